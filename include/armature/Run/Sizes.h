// Sizes for the dynamic dimensions of an entry's arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_SIZES_H
#define ARMATURE_RUN_SIZES_H

#include "armature/Namespace.h"
#include "armature/Object/Entry.h"
#include "armature/Run/Array.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>

namespace armature::run {

/// Returns the shape list in the function's `armature.shapes` attribute, if
/// any.
StringRef getOwnShapes(ModuleOp source, const Entry &entry);

/// One value for each size's name. The empty name stands for all others.
using Sizes = std::map<std::string, int64_t, std::less<>>;

/// The value of a size that nobody gave: a prime, and more than one vector.
constexpr int64_t defaultSize = 37;

/// Expands text such as "M=1/7,N=0..3,5" to every combination of its values.
llvm::Expected<std::vector<Sizes>> parseSizes(StringRef text);

/// What is known of an argument before its data is made.
struct ArgumentSize {
  SmallVector<int64_t> shape;
  /// The value of an integer scalar that is a size.
  std::optional<int64_t> value;

  bool operator==(const ArgumentSize &other) const {
    return shape == other.shape && value == other.value;
  }
};

/// Evaluates a shape list such as "MxK,Kx8,2*N+1,_". It has one item for each
/// argument, or one for each argument of dynamic shape, and may be empty.
llvm::Expected<std::vector<ArgumentSize>>
resolveSizes(const Entry &entry, StringRef shapes, const Sizes &sizes);

/// A way in which an argument differs from its item in a shape list.
struct ShapeConflict {
  size_t argument;
  std::string message;
  /// Whether the size has a name, as opposed to being a plain number.
  bool isNamed;
};

/// Gives each name in `shapes` the value that it first has in `arguments`, and
/// lists the sizes that then disagree.
llvm::Expected<std::vector<ShapeConflict>>
findShapeConflicts(const Entry &entry, StringRef shapes,
                   ArrayRef<Array> arguments);

} // namespace armature::run

#endif // ARMATURE_RUN_SIZES_H
