// Utilities for tiles that control flow passes from one block to another.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_FORWARDING_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_FORWARDING_H

#include "armature/Namespace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <optional>

namespace mlir {
class Liveness;
} // namespace mlir

namespace armature::sme {

/// An operand that control flow hands to a block argument or a region result.
struct Forwarding {
  OpOperand *operand;
  Value input;
};

/// Whether `op` is a branch, a region op or a terminator whose forwarded
/// operands the functions below can rewrite.
bool isForwarder(Operation *op);

SmallVector<Forwarding> collectForwardings(FunctionOpInterface function,
                                           function_ref<bool(Type)> filter);

/// The types that replace a forwarded type, or nothing to keep it.
using TypeExpansion = function_ref<std::optional<SmallVector<Type>>(Type)>;

/// Replaces each forwarded value by zero or more, which unrealized casts join
/// to their producers and users.
void expandForwardedValues(FunctionOpInterface function, TypeExpansion expand);

/// Whether no path leads from `use` to another use of the same definition.
bool isLastUse(OpOperand &use, const Liveness &liveness);

/// `Moved` promises that a forwarded tile is never reached by its old handle.
enum class Ownership { Unknown, Moved };

/// Makes every op name its tiles directly, so that no handle passes through
/// control flow. Fails on a handle that could be any of unboundedly many tiles.
LogicalResult resolveHandles(FunctionOpInterface function, Ownership ownership);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_FORWARDING_H
