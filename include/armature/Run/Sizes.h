// Sizes for the dynamic dimensions of an entry's arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_SIZES_H
#define ARMATURE_RUN_SIZES_H

#include "armature/Input/Sizes.h"
#include "armature/Object/Entry.h"
#include "armature/Run/Array.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace armature::run {

/// Returns the shape list in the function's `armature.shapes` attribute, if
/// any.
StringRef getOwnShapes(ModuleOp source, const Entry &entry);

using armature::defaultSize;
using armature::parseSizes;
using armature::Sizes;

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
