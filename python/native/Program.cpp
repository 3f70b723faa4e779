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
           const TargetRequest &request, const Options &options,
           const std::optional<std::string> &prefix)
      : request(request), options(options) {
    StringRef contents(text.c_str(), text.size());
    diagnostics = checked(&state.context, "compilation failed", [&] {
      nb::gil_scoped_release unlocked;
      source = parseSource(contents, name, &state.context);
      if (!source || failed(flattenModules(*source)) ||
          (prefix && failed(setEntryPrefix(*source, *prefix))))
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

  std::vector<Array> seed(size_t number, std::string shapes, Sizes sizes,
                          SeedOptions seedOptions) {
    const Entry &entry = getCallable(number);
    std::unique_lock<std::mutex> lock = waitForTurn();
    if (shapes.empty())
      shapes = getOwnShapes(*source, entry);
    seedOptions.indexWidths = findIndexWidths(*source);
    seedOptions.isFinite = options.fastFp;
    // Shape lists are for the source, whose sizes may since have been fixed.
    Entry original = entry;
    if (!options.sizes.empty()) {
      Sizes fixed = llvm::cantFail(parseSizes(options.sizes)).front();
      if (!fixed.count(""))
        fixed.merge(sizes);
      sizes = fixed;
      for (const Entry &each : describeEntries(*source))
        if (each.name == entry.name)
          original = each;
    }
    return orThrow<std::invalid_argument>(seedArguments(
        entry,
        orThrow<std::invalid_argument>(resolveSizes(original, shapes, sizes)),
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
      executable =
          orThrow<RunFailure>(Executable::create(target, object, entries));
      alignment = findAssumedAlignment(*source);
    }
    Executable &chosen = callOptions.profile ? *profiled : *executable;
    callOptions.alignment = alignment;
    Reference *reference = nullptr;
    if (referenceName)
      reference =
          &references
               .try_emplace({number, *referenceName}, *source, entry,
                            *referenceName, options.strictFp, options.fastFp)
               .first->second;

    std::vector<Trial> trials;
    for (const VectorLengths &each : lengths) {
      callOptions.lengths = each;
      Trial &trial = trials.emplace_back();
      trial.vectorBits = each.str();
      trial.outcome =
          orThrow<RunFailure>(chosen.call(entry.name, arguments, callOptions));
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
  nb::class_<Trial>(module, "Trial")
      .def_ro("vector_bits", &Trial::vectorBits)
      .def_ro("mismatches", &Trial::mismatches)
      .def_prop_ro("arguments",
                   [](Trial &self) -> auto & { return self.outcome.arguments; })
      .def_prop_ro("results",
                   [](Trial &self) -> auto & { return self.outcome.results; })
      .def_prop_ro("profile", [](Trial &self) { return self.outcome.profile; })
      .def_prop_ro("workspace_bytes",
                   [](Trial &self) { return self.outcome.workspaceBytes; })
      .def_prop_ro("printed",
                   [](Trial &self) { return toPython(self.outcome.printed); });

  using Text = const std::string &;
  using Bounds = std::optional<std::pair<double, double>>;
  nb::class_<Compiled>(module, "Compiled")
      .def(
          "__init__",
          [](Compiled *self, const nb::bytes &source, Text name, Text cpu,
             Text features, Text triple, unsigned sveBits,
             unsigned streamingBits, bool strictFp, bool fastFp, bool remarks,
             uint64_t stackLimit, const std::optional<std::string> &prefix,
             Text state, Text sizes, bool optimizeMemory) {
            new (self) Compiled(source, name,
                                {cpu, features, triple, sveBits, streamingBits},
                                {strictFp, remarks, stackLimit, fastFp, state,
                                 sizes, optimizeMemory},
                                prefix);
          },
          "source"_a, "name"_a, "cpu"_a, "features"_a, "triple"_a,
          "sve_vector_bits"_a, "streaming_vector_bits"_a, "strict_fp"_a,
          "fast_fp"_a, "remarks"_a, "stack_limit"_a, "prefix"_a.none(),
          "state"_a, "sizes"_a, "optimize_memory"_a)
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
             bool onlySizesWorkspace,
             const std::optional<std::string> &reference, Bounds tolerance) {
            CallOptions options;
            options.timeoutSeconds = timeout;
            options.profile = profile;
            options.onlySizesWorkspace = onlySizesWorkspace;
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
          "profile"_a = false, "only_sizes_workspace"_a = false,
          "reference"_a = nb::none(), "tolerance"_a = nb::none());
}
