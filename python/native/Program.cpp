// Compiles and runs. armature/program.py gives this its Python face.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "armature/Object/Compile.h"
#include "armature/Object/Header.h"
#include "armature/Run/Layers.h"
#include "armature/Run/Npy.h"
#include "armature/Run/Reference.h"
#include "armature/Run/Seed.h"
#include "mlir/IR/SymbolTable.h"

#include <mutex>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

using namespace armature;
using namespace armature::python;
using namespace armature::run;
using namespace nb::literals;

namespace {
/// Becomes armature.errors.RunError, and can be thrown without the GIL.
struct RunFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};
} // namespace

template <typename Exception, typename T>
static T orThrow(llvm::Expected<T> value, const Twine &prefix = "") {
  if (!value)
    throw Exception((prefix + llvm::toString(value.takeError())).str());
  return std::move(*value);
}

namespace {
/// One call at one vector length.
struct Trial {
  std::string vectorBits;
  Outcome outcome;
  std::vector<Mismatch> mismatches;
};

/// Each has a context of its own, so that programs compile in parallel.
class Compiled {
public:
  Compiled(const nb::bytes &text, const std::string &name,
           const TargetRequest &request, const Options &options)
 : request(request), options(options) {
    StringRef contents(text.c_str(), text.size());
    diagnostics = checked(&state.context, "compilation failed", [&] {
      nb::gil_scoped_release unlocked;
      source = parseSource(contents, name, &state.context);
      if (!source)
        return failure();
      lowered = source->clone();
      if (failed(lowerToLLVMDialect(*lowered, request, options)))
        return failure();
      FailureOr<std::string> bytes =
          emitOutput(*lowered, OutputKind::Object, &entries);
      if (succeeded(bytes))
        object = std::move(*bytes);
      return LogicalResult(bytes);
    });
  }

  nb::str emit(OutputKind kind) {
    std::unique_lock<std::mutex> lock = waitForTurn();
    FailureOr<std::string> text;
    checked(&state.context, "compilation failed", [&] {
      nb::gil_scoped_release unlocked;
      text = emitOutput(*lowered, kind);
      return LogicalResult(text);
    });
    return toPython(*text);
  }

  std::vector<Array> seed(size_t number, std::string shapes, const Sizes &sizes,
                          SeedOptions seedOptions) {
    const Entry &entry = getCallable(number);
    std::unique_lock<std::mutex> lock = waitForTurn();
    if (shapes.empty())
      shapes = getOwnShapes(*source, entry);
    seedOptions.indexWidths = findIndexWidths(*source);
    return orThrow<std::invalid_argument>(seedArguments(
        entry,
        orThrow<std::invalid_argument>(resolveSizes(entry, shapes, sizes)),
        seedOptions));
  }

  /// Checks against the reference if one is named; "" names the default.
  std::vector<Trial> call(size_t number, const std::vector<Array> &arguments,
                          const std::string &vectorBits,
                          CallOptions callOptions,
                          const std::optional<std::string> &referenceName,
                          std::optional<Tolerance> tolerance) {
    const Entry &entry = getCallable(number);
    std::unique_lock<std::mutex> lock = waitForTurn();
    if (callOptions.profile && !profiled)
      compileForProfiles();
    nb::gil_scoped_release unlocked;
    Target target = *findTarget(*lowered);
    auto lengths =
        orThrow<std::invalid_argument>(parseVectorLengths(vectorBits, target));
    if (!executable) {
      executable = orThrow<RunFailure>(Executable::create(target, object, entries));
      alignment = findAssumedAlignment(*source);
    }
    Executable &chosen = callOptions.profile ? *profiled : *executable;
    callOptions.alignment = alignment;
    Reference *reference = nullptr;
    if (referenceName)
      reference = &references
                       .try_emplace({number, *referenceName}, *source, entry,
                                    *referenceName)
                       .first->second;

    std::vector<Trial> trials;
    for (const VectorLengths &each : lengths) {
      callOptions.lengths = each;
      Trial &trial = trials.emplace_back();
      trial.vectorBits = each.str();
      trial.outcome = orThrow<RunFailure>(
          chosen.call(entry.name, arguments, callOptions));
      if (trial.outcome.profile)
        layers->describe(*trial.outcome.profile, entry, arguments, each);
      if (reference)
        trial.mismatches = orThrow<RunFailure>(reference->check(
            entry, arguments, callOptions, trial.outcome, tolerance));
    }
    return trials;
  }

  const Entry &getCallable(size_t number) const {
    if (llvm::Error error = checkCallable(entries.at(number)))
      throw nb::type_error(llvm::toString(std::move(error)).c_str());
    return entries[number];
  }

private:
  std::unique_lock<std::mutex> waitForTurn() {
    nb::gil_scoped_release unlocked;
    return std::unique_lock(mutex);
  }

  /// The same code again, with the line table that tells its layers apart.
  void compileForProfiles() {
    OwningOpRef<ModuleOp> module = source->clone();
    FailureOr<std::string> bytes;
    checked(&state.context, "compilation failed", [&] {
      nb::gil_scoped_release unlocked;
      layers = Layers::lower(*module, request, options);
      if (succeeded(layers))
        bytes = emitOutput(*module, OutputKind::Object);
      return LogicalResult(bytes);
    });
    profiled = orThrow<RunFailure>(
        Executable::create(*findTarget(*module), *bytes, entries));
  }

  ContextState state;
  TargetRequest request;
  Options options;
  FailureOr<Layers> layers;
  OwningOpRef<ModuleOp> source, lowered;
  std::mutex mutex;
  std::unique_ptr<Executable> executable, profiled;
  uint64_t alignment = 1;
  std::map<std::pair<size_t, std::string>, Reference> references;

public:
  std::string object;
  std::vector<Entry> entries;
  nb::object diagnostics;
};
} // namespace

template <typename T>
static std::vector<T> toVector(const SmallVector<T> &items) {
  return {items.begin(), items.end()};
}

/// NumPy cannot import bf16 through DLPack, so this passes it off as uint16.
template <typename... Access>
static std::optional<std::pair<nb::object, bool>>
viewAsNumPy(nb::handle tensor) {
  nb::ndarray<nb::device::cpu, Access...> source;
  if (!nb::try_cast(tensor, source, /*convert=*/false))
    return std::nullopt;
  nb::dlpack::dtype type = source.dtype();
  bool isBFloat = type.code == uint8_t(nb::dlpack::dtype_code::Bfloat);
  std::vector<size_t> shape(source.shape_ptr(),
                            source.shape_ptr() + source.ndim());
  nb::capsule owner(new auto(source), [](void *held) noexcept {
    delete static_cast<decltype(source) *>(held);
  });
  nb::ndarray<nb::numpy, Access...> view(
      source.data(), shape.size(), shape.data(), owner, source.stride_ptr(),
      isBFloat ? nb::dtype<uint16_t>() : type);
  return std::pair(view.cast(nb::rv_policy::reference), isBFloat);
}

static void bindData(nb::module_ &module) {
  nb::class_<Array>(module, "Array")
      .def_prop_ro("dtype",
                   [](Array &self) { return getNumPyType(self.element); })
      .def_prop_ro("shape", [](Array &self) { return toVector(self.shape); })
      .def_prop_ro("data", [](Array &self) {
        return nb::bytearray(self.data.data(), self.data.size());
      });
  module.def("view_as_numpy", [](nb::handle tensor) {
    auto view = viewAsNumPy<>(tensor);
    return view ? view : viewAsNumPy<nb::ro>(tensor);
  });

  nb::class_<Parameter>(module, "Parameter", "An argument or a result.")
      .def_prop_ro("name", [](Parameter &self) { return toPython(self.name); })
      .def_prop_ro("type", [](Parameter &self) { return toPython(self.type); })
      .def_prop_ro("kind",
                   [](Parameter &self) {
                     constexpr const char *kinds[] = {"scalar", "tensor",
                                                      "memref", "other"};
                     return kinds[static_cast<int>(self.kind)];
                   })
      .def_prop_ro("element_type",
                   [](Parameter &self) { return self.element.name; })
      .def_prop_ro(
          "shape",
          [](Parameter &self) {
            std::vector<std::optional<int64_t>> shape;
            for (int64_t size : self.shape)
              shape.push_back(size == Parameter::dynamic ? std::nullopt
                                                         : std::optional(size));
            return shape;
          },
          "None stands for a dynamic size.");
  nb::class_<Entry>(module, "Entry", "A function that the object exports.")
      .def_prop_ro("name", [](Entry &self) { return toPython(self.name); })
      .def_prop_ro("symbol", [](Entry &self) { return toPython(self.symbol); })
      .def_ro("arguments", &Entry::arguments)
      .def_ro("results", &Entry::results)
      .def_ro("workspace_bytes", &Entry::workspaceBytes)
      .def_ro("stack_bytes", &Entry::stackBytes);
}

static void bindReports(nb::module_ &module) {
  nb::class_<Cost>(module, "Cost", "Executed instructions, by class.")
      .def_prop_ro("instructions", &Cost::countInstructions)
      .def_ro("outer_products", &Cost::outerProducts)
      .def_ro("vector_arithmetic", &Cost::vectorArithmetic)
      .def_ro("memory", &Cost::memory)
      .def_ro("scalar", &Cost::scalar)
      .def_ro("modelled_cycles", &Cost::modelledCycles,
              "None where LLVM has no model.");
  auto byName = [](const std::vector<NamedCost> &costs) {
    nb::typed<nb::dict, nb::str, Cost> named;
    for (const NamedCost &row : costs)
      named[toPython(row.name)] = Cost(row.cost);
    return named;
  };
  nb::class_<LayerCost>(module, "Layer", "The cost of one op of the fused program.")
      .def_prop_ro("name", [](LayerCost &self) { return toPython(self.name); })
      .def_prop_ro("cost", [](LayerCost &self) { return self.cost; })
      .def_ro("floor", &LayerCost::floor,
              "In modelled cycles if the cost has any, or else in instructions.");
  nb::class_<Profile>(module, "Profile", "What a call executed.")
      .def_ro("layers", &Profile::layers)
      .def_ro("total", &Profile::total)
      .def_prop_ro("functions",
                   [=](Profile &self) { return byName(self.functions); });

  nb::class_<Mismatch>(module, "Mismatch",
                       "An argument or result that is not as expected.")
      .def_ro("what", &Mismatch::what)
      .def_ro("count", &Mismatch::count)
      .def_ro("total", &Mismatch::total)
      .def_prop_ro(
          "first_differences",
          [](Mismatch &self) {
            std::vector<
                std::tuple<std::vector<int64_t>, std::string, std::string>>
                rows;
            for (const Difference &each : self.firstDifferences)
              rows.emplace_back(toVector(each.position), each.got,
                                each.expected);
            return rows;
          },
          "Each is a position, the value there, and the expected value.")
      .def("__repr__", &Mismatch::str);

  nb::class_<Trial>(module, "Trial")
      .def_ro("vector_bits", &Trial::vectorBits)
      .def_ro("mismatches", &Trial::mismatches)
      .def_prop_ro("arguments",
                   [](Trial &self) -> auto & { return self.outcome.arguments; })
      .def_prop_ro("results",
                   [](Trial &self) -> auto & { return self.outcome.results; })
      .def_prop_ro("profile", [](Trial &self) { return self.outcome.profile; })
      .def_prop_ro("printed",
                   [](Trial &self) { return toPython(self.outcome.printed); });
}

static Array makeArgument(Compiled &self, size_t entry, size_t number,
                          const std::string &type,
                          const std::vector<int64_t> &shape,
                          const nb::bytes &data) {
  std::string name = "argument " + std::to_string(number);
  Array array{
      {}, SmallVector<int64_t>(ArrayRef(shape)), {data.c_str(), data.size()}};
  llvm::Error error = parseNumPyType(type).moveInto(array.element);
  if (error)
    throw nb::type_error(
        (name + ": " + llvm::toString(std::move(error))).c_str());
  if (array.size() != llvm::product_of(shape))
    throw nb::value_error("the data does not fit the shape");
  error =
      conform(std::move(array), self.getCallable(entry).arguments.at(number))
          .moveInto(array);
  if (error)
    throw nb::type_error(
        (name + " " + llvm::toString(std::move(error))).c_str());
  return array;
}

void python::bindProgram(nb::module_ &module) {
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *) {
        try {
          std::rethrow_exception(thrown);
        } catch (const RunFailure &failure) {
          PyErr_SetObject(
              nb::module_::import_("armature.errors").attr("RunError").ptr(),
              toPython(failure.what()).ptr());
        }
      });
  bindData(module);
  bindReports(module);
  module.def("list_cpus", [] { return toVector(listCpus()); });

  using Text = const std::string &;
  using Bounds = std::optional<std::pair<double, double>>;
  nb::class_<Compiled>(module, "Compiled")
      .def("__init__",
           [](Compiled *self, const nb::bytes &source, Text name, Text cpu,
              Text features, Text triple, unsigned sveBits,
              unsigned streamingBits, bool strictFp, bool remarks,
              uint64_t stackLimit) {
             new (self) Compiled(
                 source, name, {cpu, features, triple, sveBits, streamingBits},
                 {strictFp, remarks, stackLimit});
           })
      .def_ro("entries", &Compiled::entries)
      .def_ro("diagnostics", &Compiled::diagnostics)
      .def("object",
           [](Compiled &self) {
             return nb::bytes(self.object.data(), self.object.size());
           })
      .def("assembly",
           [](Compiled &self) { return self.emit(OutputKind::Assembly); })
      .def("llvm_ir",
           [](Compiled &self) { return self.emit(OutputKind::LLVMIR); })
      .def("header",
           [](Compiled &self) { return toPython(writeHeader(self.entries)); })
      .def("make_argument", makeArgument)
      .def(
          "make_scalar",
          [](Compiled &self, size_t entry, size_t number, Text text) {
            return orThrow<std::invalid_argument>(
                parseScalar(
                    text, self.getCallable(entry).arguments.at(number).element),
                "argument " + Twine(number) + ": ");
          })
      .def(
          "seed",
          [](Compiled &self, size_t entry, Text shapes,
             const std::map<std::string, uint32_t> &sizes, uint64_t seed,
             unsigned distribution, Bounds range) {
            return self.seed(
                entry, shapes, Sizes(sizes.begin(), sizes.end()),
                {seed, static_cast<Distribution>(distribution), range, {}});
          },
          "entry"_a, "shapes"_a, "sizes"_a, "seed"_a, "distribution"_a,
          "range"_a.none())
      .def(
          "call",
          [](Compiled &self, size_t entry, const std::vector<Array> &arguments,
             const std::vector<std::tuple<size_t, unsigned, uint32_t>>
                 &overlaps,
             Text vectorBits, unsigned timeout, bool profile,
             const std::optional<std::string> &reference, Bounds tolerance) {
            CallOptions options;
            options.timeoutSeconds = timeout;
            options.profile = profile;
            options.spreadStrides = reference.has_value();
            for (auto [argument, group, offset] : overlaps)
              if (argument < arguments.size())
                options.overlaps.push_back({argument, group, offset});
            std::optional<Tolerance> slack;
            if (tolerance)
              slack = {tolerance->first, tolerance->second};
            return self.call(entry, arguments, vectorBits, options, reference,
                             slack);
          },
          "entry"_a, "arguments"_a, "overlaps"_a, "vector_bits"_a, "timeout"_a,
          "profile"_a = false, "reference"_a = nb::none(),
          "tolerance"_a = nb::none());
}
