// The builtin types. Those of dialects are made with Type.parse.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
template <typename T, typename Base = PyType>
using Typed = Specific<T, Base>;
using PyShaped = Typed<ShapedType>;
using PyFloat = Typed<FloatType>;
using MaybeContext = const std::optional<PyMlirContext> &;
} // namespace

nb::typed<nb::object, PyType> python::toPython(const PyType &type) {
  return TypeSwitch<Type, nb::object>(type.get())
      .Case<Float16Type, BFloat16Type, Float32Type, Float64Type>([&](auto own) {
        return nb::cast(Typed<decltype(own), PyFloat>::from(type));
      })
      .Case<VectorType, MemRefType, RankedTensorType>([&](auto own) {
        return nb::cast(Typed<decltype(own), PyShaped>::from(type));
      })
      .Case<IndexType, IntegerType, FunctionType, FloatType>(
          [&](auto own) { return nb::cast(Typed<decltype(own)>::from(type)); })
      .Default([&](Type) { return nb::cast(PyType(type)); });
}

template <typename T, typename Base = PyType>
static void bindPlainType(nb::module_ &module, const char *name) {
  bindSpecific<T, Base>(module, name)
      .def_static(
          "get",
          [](MaybeContext given) {
            PyMlirContext context = resolve(given);
            return Typed<T, Base>::from({context, T::get(context.get())});
          },
          "context"_a = nb::none());
}

template <typename T, typename Base, typename... Arguments>
static Typed<T, Base> makeChecked(const PyMlirContext &context,
                                  Arguments... arguments) {
  T type;
  checked(context.get(), "invalid type", [&] {
    type =
        T::getChecked([&] { return emitError(UnknownLoc::get(context.get())); },
                      arguments...);
    return success(type != nullptr);
  });
  return Typed<T, Base>::from({context, type});
}

static void bindIntegerType(nb::module_ &module) {
  using Self = Typed<IntegerType>;
  auto binding = bindSpecific<IntegerType, PyType>(module, "IntegerType");
  for (auto [name, signedness] :
       {std::pair("get_signless", IntegerType::Signless),
        std::pair("get_signed", IntegerType::Signed),
        std::pair("get_unsigned", IntegerType::Unsigned)})
    binding.def_static(
        name,
        [signedness = signedness](unsigned width, MaybeContext given) {
          PyMlirContext context = resolve(given);
          return makeChecked<IntegerType, PyType>(context, context.get(), width,
                                                  signedness);
        },
        "width"_a, "context"_a = nb::none());
  binding
      .def_prop_ro("width",
                   [](Self &self) { return self.getSpecific().getWidth(); })
      .def_prop_ro("is_unsigned",
                   [](Self &self) { return self.getSpecific().isUnsigned(); });
}

static int64_t getDimSize(PyShaped &self, int64_t dim) {
  ShapedType type = self.getSpecific();
  if (!type.hasRank() || dim < 0 || dim >= type.getRank())
    throw nb::index_error("the type has no such dimension");
  return type.getDimSize(dim);
}

static void bindShapedTypes(nb::module_ &module) {
  using Shape = const std::vector<int64_t> &;
  bindSpecific<ShapedType, PyType>(module, "ShapedType")
      .def_static("get_dynamic_size", [] { return ShapedType::kDynamic; })
      .def_prop_ro("element_type",
                   [](PyShaped &self) {
                     return toPython(PyType{
                         self.context, self.getSpecific().getElementType()});
                   })
      .def_prop_ro("shape",
                   [](PyShaped &self) {
                     if (!self.getSpecific().hasRank())
                       throw nb::value_error("the type has no rank");
                     return self.getSpecific().getShape().vec();
                   })
      .def_prop_ro("has_rank",
                   [](PyShaped &self) { return self.getSpecific().hasRank(); })
      .def_prop_ro(
          "has_static_shape",
          [](PyShaped &self) { return self.getSpecific().hasStaticShape(); })
      .def("get_dim_size", getDimSize, "dim"_a)
      .def(
          "is_dynamic_dim",
          [](PyShaped &self, int64_t dim) {
            return ShapedType::isDynamic(getDimSize(self, dim));
          },
          "dim"_a)
      .def_prop_ro("rank", [](nb::handle_t<PyShaped> self) {
        return nb::len(nb::object(self.attr("shape")));
      });

  bindSpecific<VectorType, PyShaped>(module, "VectorType")
      .def_static(
          "get",
          [](Shape shape, const PyType &element,
             const std::optional<std::vector<bool>> &scalable) {
            SmallVector<bool> dims(shape.size(), false);
            if (scalable)
              dims.assign(scalable->begin(), scalable->end());
            if (dims.size() != shape.size())
              throw nb::value_error("scalable needs one flag per dimension");
            return makeChecked<VectorType, PyShaped>(
                element.context, ArrayRef(shape), element.get(),
                ArrayRef(dims));
          },
          "shape"_a, "element_type"_a, nb::kw_only(), "scalable"_a = nb::none())
      .def_prop_ro("scalable_dims", [](Typed<VectorType, PyShaped> &self) {
        return self.getSpecific().getScalableDims().vec();
      });

  bindSpecific<MemRefType, PyShaped>(module, "MemRefType")
      .def_static(
          "get",
          [](Shape shape, const PyType &element,
             const std::optional<PyAttribute> &layout) {
            MemRefLayoutAttrInterface map;
            if (layout && !(map = dyn_cast<MemRefLayoutAttrInterface>(
                                layout->getIn(element.context))))
              throw nb::value_error("the attribute is not a layout");
            return makeChecked<MemRefType, PyShaped>(
                element.context, ArrayRef(shape), element.get(), map,
                Attribute());
          },
          "shape"_a, "element_type"_a, "layout"_a = nb::none());

  bindSpecific<RankedTensorType, PyShaped>(module, "RankedTensorType")
      .def_static(
          "get",
          [](Shape shape, const PyType &element) {
            return makeChecked<RankedTensorType, PyShaped>(
                element.context, ArrayRef(shape), element.get(), Attribute());
          },
          "shape"_a, "element_type"_a);
}

static void bindFunctionType(nb::module_ &module) {
  using Self = Typed<FunctionType>;
  auto wrapAll = [](const Self &self, ArrayRef<Type> types) {
    std::vector<nb::typed<nb::object, PyType>> wrapped;
    for (Type type : types)
      wrapped.push_back(toPython(PyType{self.context, type}));
    return wrapped;
  };
  bindSpecific<FunctionType, PyType>(module, "FunctionType")
      .def_static(
          "get",
          [](const std::vector<PyType> &inputs,
             const std::vector<PyType> &results, MaybeContext given) {
            PyMlirContext context = resolve(given);
            return Self::from(
                {context,
                 FunctionType::get(context.get(), getAllIn(context, inputs),
                                   getAllIn(context, results))});
          },
          "inputs"_a, "results"_a, "context"_a = nb::none())
      .def_prop_ro("inputs",
                   [=](Self &self) {
                     return wrapAll(self, self.getSpecific().getInputs());
                   })
      .def_prop_ro("results", [=](Self &self) {
        return wrapAll(self, self.getSpecific().getResults());
      });
}

void python::bindTypes(nb::module_ &module) {
  nb::class_<PyType> type(module, "Type");
  bindUniqued(type);
  type.def_static(
      "parse",
      [](const std::string &text, MaybeContext given) {
        PyType parsed{resolve(given), {}};
        checked(parsed.context.get(), "cannot parse the type", [&] {
          if (succeeded(checkNesting(text, "-", parsed.context.get())))
            parsed.value = parseType(text, parsed.context.get());
          return success(parsed.value != nullptr);
        });
        return toPython(parsed);
      },
      "asm"_a, "context"_a = nb::none());

  bindPlainType<IndexType>(module, "IndexType");
  bindIntegerType(module);
  bindSpecific<FloatType, PyType>(module, "FloatType")
      .def_prop_ro("width",
                   [](PyFloat &self) { return self.getSpecific().getWidth(); });
  bindPlainType<Float16Type, PyFloat>(module, "F16Type");
  bindPlainType<BFloat16Type, PyFloat>(module, "BF16Type");
  bindPlainType<Float32Type, PyFloat>(module, "F32Type");
  bindPlainType<Float64Type, PyFloat>(module, "F64Type");
  bindShapedTypes(module);
  bindFunctionType(module);
}
