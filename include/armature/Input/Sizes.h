// The syntax of `--sizes` and of shape lists.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_SIZES_H
#define ARMATURE_INPUT_SIZES_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"

#include <map>

namespace armature {

/// One value for each size's name. The empty name stands for all others.
using Sizes = std::map<std::string, int64_t, std::less<>>;

/// The value of a size that nobody gave: a prime, and more than one vector.
constexpr int64_t defaultSize = 37;

/// Expands text such as "M=1/7,N=0..3,5" to every combination of its values.
llvm::Expected<std::vector<Sizes>> parseSizes(StringRef text);

/// Names have no lower case, which leaves `x` to separate dimensions.
bool isSizeName(StringRef text);
/// The names in a size or in a whole shape list.
SmallVector<StringRef> listSizeNames(StringRef text);

int64_t lookUpSize(const Sizes &sizes, StringRef name);
/// Evaluates sums and differences of products of names and numbers.
llvm::Expected<int64_t> evaluateSize(StringRef text, const Sizes &sizes);

/// The item of a shape list for each argument of `function`, which is empty
/// where it has none. `areDynamic` tells the arguments of dynamic shape.
llvm::Expected<SmallVector<StringRef>>
splitShapes(StringRef shapes, StringRef function, ArrayRef<bool> areDynamic);

} // namespace armature

#endif // ARMATURE_INPUT_SIZES_H
