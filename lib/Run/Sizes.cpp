// Parses size sets and shape lists, and applies them to an entry.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Sizes.h"

#include "Support.h"
#include "armature/Input/AttributeNames.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace armature;
using namespace armature::run;

static constexpr int64_t maxCombinations = 100'000;

StringRef run::getOwnShapes(ModuleOp source, const Entry &entry) {
  Operation *function = source.lookupSymbol(entry.name);
  auto shapes =
      function ? function->getAttrOfType<StringAttr>(shapesAttrName) : nullptr;
  return shapes ? shapes.getValue() : "";
}

/// Names have no lower case, which leaves `x` to separate dimensions.
static bool isName(StringRef text) {
  return !text.empty() && llvm::isUpper(text.front()) &&
         llvm::all_of(text, [](char c) {
           return llvm::isUpper(c) || llvm::isDigit(c) || c == '_';
         });
}

static bool parseSize(StringRef text, int64_t &size) {
  return llvm::to_integer(text.trim(), size, 10) && size >= 0;
}

llvm::Expected<std::vector<Sizes>> run::parseSizes(StringRef text) {
  std::vector<Sizes> combinations(1);
  for (StringRef item : llvm::split(text, ',')) {
    auto [name, values] = item.contains('=') ? item.trim().split('=')
                                             : std::pair(StringRef(), item);
    if (item.contains('=') && !isName(name))
      return makeError("'{0}' is not a size's name; use capitals, as in M=8",
                       name);
    std::vector<Sizes> extended;
    for (const Sizes &sizes : combinations) {
      for (StringRef range : llvm::split(values, '/')) {
        auto [from, to] = range.split("..");
        int64_t first = 0, last = 0;
        if (!parseSize(from, first) ||
            !parseSize(range.contains("..") ? to : from, last) || last < first)
          return makeError("'{0}' is not a size or a range such as 0..8",
                           range);
        if (last - first >= maxCombinations - int64_t(extended.size()))
          return makeError("'{0}' has more than {1} combinations", text,
                           maxCombinations);
        for (int64_t step = 0; step <= last - first; ++step)
          extended.emplace_back(sizes)[name.str()] = first + step;
      }
    }
    combinations = std::move(extended);
  }
  return combinations;
}

static int64_t lookUp(const Sizes &sizes, StringRef name) {
  auto found = sizes.find(name.str());
  if (found == sizes.end())
    found = sizes.find("");
  return found == sizes.end() ? defaultSize : found->second;
}

/// Evaluates sums and differences of products of names and numbers.
static llvm::Expected<int64_t> evaluate(StringRef text, const Sizes &sizes) {
  int64_t sum = 0;
  bool overflowed = false;
  for (StringRef rest = text.trim(); !rest.empty();) {
    int64_t product = rest.consume_front("-") ? -1 : 1;
    rest.consume_front("+");
    StringRef term = rest.take_front(rest.find_first_of("+-"));
    rest = rest.drop_front(term.size());
    for (StringRef factor : llvm::split(term, '*')) {
      int64_t value = 0;
      if (factor.trim() == "?" || isName(factor.trim()))
        value = lookUp(sizes, factor.trim());
      else if (!parseSize(factor, value))
        return makeError("'{0}' is not a size such as 8, N or 2*N+1", text);
      overflowed |= llvm::MulOverflow(product, value, product) != 0;
    }
    overflowed |= llvm::AddOverflow(sum, product, sum) != 0;
  }
  if (overflowed)
    return makeError("size '{0}' is too large", text);
  return sum;
}

static llvm::Expected<ArgumentSize> resolveArgument(const Parameter &parameter,
                                                    StringRef item,
                                                    const Sizes &sizes) {
  ArgumentSize result;
  if (item.empty()) {
    for (int64_t size : parameter.shape)
      result.shape.push_back(size == Parameter::dynamic ? lookUp(sizes, "")
                                                        : size);
    if (parameter.kind == Parameter::Kind::Scalar &&
        parameter.element.name == "index")
      result.value = lookUp(sizes, "");
    return result;
  }

  for (StringRef dimension : llvm::split(item, 'x')) {
    llvm::Expected<int64_t> size = evaluate(dimension, sizes);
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

/// Each argument's item of a shape list, which is empty where it has none.
static llvm::Expected<SmallVector<StringRef>> assignItems(const Entry &entry,
                                                          StringRef shapes) {
  SmallVector<StringRef> items;
  if (!shapes.empty())
    shapes.split(items, ',');
  size_t dynamicCount = llvm::count_if(entry.arguments, [](auto &argument) {
    return argument.hasDynamicShape();
  });
  bool namesAll = items.size() == entry.arguments.size();
  if (!items.empty() && !namesAll && items.size() != dynamicCount)
    return makeError("'{0}' lists {1} shapes, but @{2} has {3} arguments, {4} "
                     "of them with a dynamic shape",
                     shapes, items.size(), entry.name, entry.arguments.size(),
                     dynamicCount);

  SmallVector<StringRef> assigned;
  size_t next = 0;
  for (const Parameter &argument : entry.arguments) {
    bool listed =
        next < items.size() && (namesAll || argument.hasDynamicShape());
    StringRef item = listed ? items[next++].trim() : "";
    assigned.push_back(item == "_" ? "" : item);
  }
  return assigned;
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
    SmallVector<StringRef> names;
    llvm::SplitString(text, names, "+-* ");
    llvm::erase_if(names, [&](StringRef name) {
      return !isName(name) || known.count(name);
    });
    return names;
  }

  /// Adds to `known` the nearest value of the one unknown, which is linear.
  void solve(StringRef name, Sizes &known) const {
    auto at = [&](int64_t value) {
      known[name.str()] = value;
      return llvm::expectedToOptional(evaluate(text, known)).value_or(0);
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
    if (isName(equation.text))
      known.emplace(equation.text, equation.size);
  for (size_t round = 0; round < equations.size(); ++round)
    for (const Equation &equation : equations)
      if (auto names = equation.findUnknowns(known); names.size() == 1)
        equation.solve(names.front(), known);

  std::vector<ShapeConflict> conflicts;
  for (const Equation &equation : equations) {
    if (equation.text.contains('?') || !equation.findUnknowns(known).empty())
      continue;
    llvm::Expected<int64_t> wanted = evaluate(equation.text, known);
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
