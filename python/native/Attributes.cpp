// The common builtin attributes. All others are made with Attribute.parse.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
using MaybeContext = const std::optional<PyMlirContext> &;
} // namespace

nb::typed<nb::object, PyAttribute>
python::toPython(const PyAttribute &attribute) {
  return TypeSwitch<Attribute, nb::object>(attribute.get())
      .Case<BoolAttr, IntegerAttr, FloatAttr, StringAttr, UnitAttr, TypeAttr,
            FlatSymbolRefAttr, ArrayAttr, DenseElementsAttr>([&](auto own) {
        return nb::cast(Specific<decltype(own), PyAttribute>::from(attribute));
      })
      .Default([&](Attribute) { return nb::cast(PyAttribute(attribute)); });
}

template <typename T>
using Own = Specific<T, PyAttribute>;

template <typename T>
static Own<T> wrap(const PyMlirContext &context, T attribute) {
  return Own<T>::from({context, attribute});
}

/// Binds an attribute that holds one plain value.
template <typename T, typename Value, typename Read>
static void bindSimple(nb::module_ &module, const char *name, Read read) {
  bindSpecific<T, PyAttribute>(module, name)
      .def_static(
          "get",
          [](const Value &value, MaybeContext given) {
            PyMlirContext context = resolve(given);
            return wrap(context, T::get(context.get(), value));
          },
          "value"_a, "context"_a = nb::none())
      .def_prop_ro("value", [=](Own<T> &self) {
        return read(self.getSpecific().getValue());
      });
}

static PyAttribute parse(const PyMlirContext &context,
                         const std::string &text) {
  PyAttribute parsed{context, {}};
  checked(context.get(), "cannot parse the attribute", [&] {
    if (succeeded(checkNesting(text, "-", context.get())))
      parsed.value = parseAttribute(text, context.get());
    return success(parsed.value != nullptr);
  });
  return parsed;
}

static void bindNumbers(nb::module_ &module) {
  bindSpecific<IntegerAttr, PyAttribute>(module, "IntegerAttr")
      .def_static(
          "get",
          [](const PyType &type, const nb::int_ &value) {
            // The parser checks the type and the range, at any width.
            std::string digits = nb::str(nb::str("{:d}").format(value)).c_str();
            return Own<IntegerAttr>::from(
                parse(type.context, digits + " : " + toString(type.get())));
          },
          "type"_a, "value"_a)
      .def_prop_ro("value", [](Own<IntegerAttr> &self) {
        IntegerAttr integer = self.getSpecific();
        Type type = integer.getType();
        bool isSigned = !type.isUnsignedInteger() && !type.isInteger(1);
        return nb::int_(
            toPython(llvm::toString(integer.getValue(), 10, isSigned)));
      });

  bindSpecific<FloatAttr, PyAttribute>(module, "FloatAttr")
      .def_static(
          "get",
          [](const PyType &type, double value) {
            if (!isa<FloatType>(type.get()))
              throw nb::value_error("a FloatAttr needs a floating-point type");
            return wrap(type.context, FloatAttr::get(type.value, value));
          },
          "type"_a, "value"_a)
      .def_prop_ro("value", [](Own<FloatAttr> &self) {
        return self.getSpecific().getValueAsDouble();
      });

  bindSpecific<DenseElementsAttr, PyAttribute>(module, "DenseElementsAttr")
      .def_static(
          "get_splat",
          [](const PyType &type, const PyAttribute &element) {
            auto shaped = dyn_cast<ShapedType>(type.get());
            auto number = dyn_cast<TypedAttr>(element.getIn(type.context));
            if (!shaped || !shaped.hasStaticShape() ||
                !isa_and_present<IntegerAttr, FloatAttr>(number) ||
                number.getType() != shaped.getElementType())
              throw nb::value_error(
                  "a splat needs a static shape, and a number "
                  "of its element type");
            return wrap(type.context, DenseElementsAttr::get(shaped, number));
          },
          "shaped_type"_a, "element_attr"_a)
      .def_static(
          "get",
          [](nb::handle array, const PyType &type) {
            nb::object text =
                nb::module_::import_("armature._arrays")
                    .attr("to_attribute_text")(array, toPython(type));
            return Own<DenseElementsAttr>::from(
                parse(type.context, nb::cast<std::string>(text)));
          },
          "array"_a, "type"_a, "Makes a constant of `type` from an array.");
}

void python::bindAttributes(nb::module_ &module) {
  nb::class_<PyAttribute> attribute(module, "Attribute");
  bindUniqued(attribute);
  attribute.def_static(
      "parse",
      [](const std::string &text, MaybeContext given) {
        return toPython(parse(resolve(given), text));
      },
      "asm"_a, "context"_a = nb::none());

  bindNumbers(module);
  auto readText = [](StringRef text) { return toPython(text); };
  bindSimple<BoolAttr, bool>(module, "BoolAttr",
                             [](bool flag) { return flag; });
  bindSimple<StringAttr, std::string>(module, "StringAttr", readText);
  bindSimple<FlatSymbolRefAttr, std::string>(module, "FlatSymbolRefAttr",
                                             readText);

  bindSpecific<UnitAttr, PyAttribute>(module, "UnitAttr")
      .def_static(
          "get",
          [](MaybeContext given) {
            PyMlirContext context = resolve(given);
            return wrap(context, UnitAttr::get(context.get()));
          },
          "context"_a = nb::none());

  bindSpecific<TypeAttr, PyAttribute>(module, "TypeAttr")
      .def_static(
          "get",
          [](const PyType &type) {
            return wrap(type.context, TypeAttr::get(type.get()));
          },
          "value"_a)
      .def_prop_ro("value", [](Own<TypeAttr> &self) {
        return toPython(PyType{self.context, self.getSpecific().getValue()});
      });

  bindSpecific<ArrayAttr, PyAttribute>(module, "ArrayAttr")
      .def_static(
          "get",
          [](const std::vector<PyAttribute> &items, MaybeContext given) {
            PyMlirContext context = resolve(given);
            return wrap(context, ArrayAttr::get(context.get(),
                                                getAllIn(context, items)));
          },
          "attributes"_a, "context"_a = nb::none())
      .def("__len__",
           [](Own<ArrayAttr> &self) { return self.getSpecific().size(); })
      .def("__getitem__", [](Own<ArrayAttr> &self, size_t index) {
        if (index >= self.getSpecific().size())
          throw nb::index_error();
        return toPython(PyAttribute{self.context, self.getSpecific()[index]});
      });
}
