// Parses sizes and shape lists.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Sizes.h"

#include "armature/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace armature;

static constexpr int64_t maxCombinations = 100'000;

bool armature::isSizeName(StringRef text) {
  return !text.empty() && llvm::isUpper(text.front()) &&
         llvm::all_of(text, [](char c) {
           return llvm::isUpper(c) || llvm::isDigit(c) || c == '_';
         });
}

static bool parseSize(StringRef text, int64_t &size) {
  return llvm::to_integer(text.trim(), size, 10) && size >= 0;
}

llvm::Expected<std::vector<Sizes>> armature::parseSizes(StringRef text) {
  std::vector<Sizes> combinations(1);
  for (StringRef item : llvm::split(text, ',')) {
    auto [name, values] = item.contains('=') ? item.trim().split('=')
                                             : std::pair(StringRef(), item);
    if (item.contains('=') && !isSizeName(name))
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

int64_t armature::lookUpSize(const Sizes &sizes, StringRef name) {
  auto found = sizes.find(name.str());
  if (found == sizes.end())
    found = sizes.find("");
  return found == sizes.end() ? defaultSize : found->second;
}

llvm::Expected<int64_t> armature::evaluateSize(StringRef text,
                                               const Sizes &sizes) {
  int64_t sum = 0;
  bool overflowed = false;
  for (StringRef rest = text.trim(); !rest.empty();) {
    int64_t product = rest.consume_front("-") ? -1 : 1;
    rest.consume_front("+");
    StringRef term = rest.take_front(rest.find_first_of("+-"));
    rest = rest.drop_front(term.size());
    for (StringRef factor : llvm::split(term, '*')) {
      int64_t value = 0;
      if (factor.trim() == "?" || isSizeName(factor.trim()))
        value = lookUpSize(sizes, factor.trim());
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

SmallVector<StringRef> armature::listSizeNames(StringRef text) {
  SmallVector<StringRef> names;
  llvm::SplitString(text, names, "+-*x, ");
  llvm::erase_if(names, std::not_fn(isSizeName));
  return names;
}

llvm::Expected<SmallVector<StringRef>>
armature::splitShapes(StringRef shapes, StringRef function,
                      ArrayRef<bool> areDynamic) {
  SmallVector<StringRef> items;
  if (!shapes.empty())
    shapes.split(items, ',');
  size_t dynamicCount = llvm::count(areDynamic, true);
  bool namesAll = items.size() == areDynamic.size();
  if (!items.empty() && !namesAll && items.size() != dynamicCount)
    return makeError("'{0}' lists {1} shapes, but @{2} has {3} arguments, {4} "
                     "of them with a dynamic shape",
                     shapes, items.size(), function, areDynamic.size(),
                     dynamicCount);
  SmallVector<StringRef> assigned;
  size_t next = 0;
  for (bool isDynamic : areDynamic) {
    bool listed = next < items.size() && (namesAll || isDynamic);
    StringRef item = listed ? items[next++].trim() : "";
    assigned.push_back(item == "_" ? "" : item);
  }
  return assigned;
}
