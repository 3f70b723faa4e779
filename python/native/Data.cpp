// Arrays, entries, profiles and mismatches, as plain data.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Run/Compare.h"
#include "armature/Run/Npy.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

using namespace armature;
using namespace armature::python;
using namespace armature::run;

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

static void bindArraysAndEntries(nb::module_ &module) {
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
          "None stands for a dynamic size.")
      .def_ro("state_partner", &Parameter::statePartner,
              "The result that is written over this argument, or the reverse.")
      .def_ro("workspace_offset", &Parameter::workspaceOffset);
  nb::class_<Entry>(module, "Entry", "A function that the object exports.")
      .def_prop_ro("name", [](Entry &self) { return toPython(self.name); })
      .def_prop_ro("symbol", [](Entry &self) { return toPython(self.symbol); })
      .def_ro("arguments", &Entry::arguments)
      .def_ro("results", &Entry::results)
      .def_ro("workspace_bytes", &Entry::workspaceBytes,
              "Only the fixed part, if the workspace is dynamic.")
      .def_ro("has_dynamic_workspace", &Entry::hasDynamicWorkspace)
      .def_prop_ro("size_symbol",
                   [](Entry &self) { return toPython(self.sizeSymbol); })
      .def_prop_ro("sized_symbol",
                   [](Entry &self) { return toPython(self.sizedSymbol); })
      .def_ro("stack_bytes", &Entry::stackBytes);
}

static void bindReports(nb::module_ &module) {
  nb::class_<Cost>(module, "Cost",
                   "Executed instructions by class, and their modelled time.")
      .def_prop_ro("instructions", &Cost::countInstructions)
      .def_ro("outer_products", &Cost::outerProducts)
      .def_ro("vector_arithmetic", &Cost::vectorArithmetic)
      .def_ro("memory", &Cost::memory)
      .def_ro("scalar", &Cost::scalar)
      .def_ro("modelled_cycles", &Cost::modelledCycles)
      .def_ro("milliseconds", &Cost::milliseconds, "At the profile's clock.")
      .def_ro("pipe_cycles", &Cost::pipeCycles,
              "How long each pipe of the model was busy.")
      .def_prop_ro("busiest_pipe", &Cost::getBusiestPipe);
  auto byName = [](const std::vector<NamedCost> &costs) {
    nb::typed<nb::dict, nb::str, Cost> named;
    for (const NamedCost &row : costs)
      named[toPython(row.name)] = Cost(row.cost);
    return named;
  };
  nb::class_<LayerCost>(module, "Layer",
                        "The cost of one op of the fused program.")
      .def_prop_ro("name", [](LayerCost &self) { return toPython(self.name); })
      .def_prop_ro("cost", [](LayerCost &self) { return self.cost; })
      .def_ro("floor", &LayerCost::floor,
              "The fewest cycles that it could take, if its sizes are known.");
  nb::class_<Profile>(module, "Profile", "What a call executed.")
      .def_ro("gigahertz", &Profile::gigahertz, "The clock that is assumed.")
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
}

void python::bindData(nb::module_ &module) {
  bindArraysAndEntries(module);
  bindReports(module);
  module.def("list_cpus", [] { return toVector(listCpus()); });
}
