// Applies sizes and shape lists to an entry.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Sizes.h"

#include "armature/Errors.h"
#include "armature/Input/AttributeNames.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace armature;
using namespace armature::run;

StringRef run::getOwnShapes(ModuleOp source, const Entry &entry) {
  Operation *function = source.lookupSymbol(entry.name);
  auto shapes =
      function ? function->getAttrOfType<StringAttr>(shapesAttrName) : nullptr;
  return shapes ? shapes.getValue() : "";
}

static llvm::Expected<ArgumentSize> resolveArgument(const Parameter &parameter,
                                                    StringRef item,
                                                    const Sizes &sizes) {
  ArgumentSize result;
  if (item.empty()) {
    for (int64_t size : parameter.shape)
      result.shape.push_back(size == Parameter::dynamic ? lookUpSize(sizes, "")
                                                        : size);
    if (parameter.kind == Parameter::Kind::Scalar &&
        parameter.element.name == "index")
      result.value = lookUpSize(sizes, "");
    return result;
  }

  for (StringRef dimension : llvm::split(item, 'x')) {
    llvm::Expected<int64_t> size = evaluateSize(dimension, sizes);
    if (!size)
      return size.takeError();
    result.shape.push_back(*size);
  }
  if (parameter.kind == Parameter::Kind::Scalar && result.shape.size() == 1)
    return ArgumentSize{{}, result.shape.front()};
  if (!llvm::equal(result.shape, parameter.shape, [](auto size, auto wanted) {
        return size >= 0 && (size == wanted || wanted == Parameter::dynamic);
      }))
    return makeError("shape {0:$[x]} does not fit {1}",
                     llvm::iterator_range(result.shape), parameter.type);
  return result;
}

static llvm::Expected<SmallVector<StringRef>> assignItems(const Entry &entry,
                                                          StringRef shapes) {
  return splitShapes(
      shapes, entry.name,
      llvm::map_to_vector(entry.arguments,
                          std::mem_fn(&Parameter::hasDynamicShape)));
}

llvm::Expected<std::vector<ArgumentSize>>
run::resolveSizes(const Entry &entry, StringRef shapes, const Sizes &sizes) {
  llvm::Expected<SmallVector<StringRef>> items = assignItems(entry, shapes);
  if (!items)
    return items.takeError();
  std::vector<ArgumentSize> resolved;
  for (auto [number, argument, item] :
       llvm::enumerate(entry.arguments, *items)) {
    llvm::Expected<ArgumentSize> size = resolveArgument(argument, item, sizes);
    if (!size)
      return prefixError("argument " + Twine(number) + " of @" + entry.name +
                             ": ",
                         size.takeError());
    resolved.push_back(*size);
  }
  return resolved;
}

namespace {
/// A dimension or a scalar of an argument, beside the text for its size.
struct Equation {
  size_t argument;
  std::string subject;
  StringRef text;
  int64_t size;

  /// The names in `text` that `known` lacks.
  SmallVector<StringRef> findUnknowns(const Sizes &known) const {
    SmallVector<StringRef> names = listSizeNames(text);
    llvm::erase_if(names, [&](StringRef name) { return known.count(name); });
    return names;
  }

  /// Adds to `known` the nearest value of the one unknown, which is linear.
  void solve(StringRef name, Sizes &known) const {
    auto at = [&](int64_t value) {
      known[name.str()] = value;
      return llvm::expectedToOptional(evaluateSize(text, known)).value_or(0);
    };
    int64_t offset = at(0), slope = 0, rest = 0;
    if (!llvm::SubOverflow(at(1), offset, slope) && slope > 0 &&
        !llvm::SubOverflow(size, offset, rest))
      at(rest / slope);
    else
      known.erase(name.str());
  }
};
} // namespace

llvm::Expected<std::vector<ShapeConflict>>
run::findShapeConflicts(const Entry &entry, StringRef shapes,
                        ArrayRef<Array> arguments) {
  llvm::Expected<SmallVector<StringRef>> items = assignItems(entry, shapes);
  if (!items)
    return items.takeError();
  std::vector<Equation> equations;
  for (auto [number, array, item] : llvm::enumerate(arguments, *items)) {
    if (item.empty())
      continue;
    SmallVector<StringRef> texts(llvm::split(item, 'x'));
    if (array.shape.empty() && texts.size() == 1 && array.holdsIntegers())
      equations.push_back({number, "its value", item, array.getInteger(0)});
    else if (texts.size() != array.shape.size())
      return makeError("argument {0} of @{1}: shape {2} does not fit {3}",
                       number, entry.name, item, entry.arguments[number].type);
    for (auto [dim, size] : llvm::enumerate(array.shape))
      equations.push_back({number, "dimension " + std::to_string(dim),
                           texts[dim].trim(), size});
  }

  // A name that stands alone is the surest, and each value may lead to another.
  Sizes known;
  for (const Equation &equation : equations)
    if (isSizeName(equation.text))
      known.emplace(equation.text, equation.size);
  for (size_t round = 0; round < equations.size(); ++round)
    for (const Equation &equation : equations)
      if (auto names = equation.findUnknowns(known); names.size() == 1)
        equation.solve(names.front(), known);

  std::vector<ShapeConflict> conflicts;
  for (const Equation &equation : equations) {
    if (equation.text.contains('?') || !equation.findUnknowns(known).empty())
      continue;
    llvm::Expected<int64_t> wanted = evaluateSize(equation.text, known);
    if (!wanted)
      return wanted.takeError();
    bool isNamed = !equation.findUnknowns({}).empty();
    std::string expected =
        (isNamed ? equation.text.str() + " = " : "") + std::to_string(*wanted);
    if (*wanted != equation.size)
      conflicts.push_back(
          {equation.argument,
           llvm::formatv("{0} is {1}, not {2}", equation.subject, equation.size,
                         expected),
           isNamed});
  }
  return conflicts;
}
