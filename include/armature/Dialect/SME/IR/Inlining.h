// Keeps MLIR's inliner from moving code to another mode or another ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_INLINING_H
#define ARMATURE_DIALECT_SME_IR_INLINING_H

#include "armature/Namespace.h"

namespace mlir {
class DialectRegistry;
class Operation;
} // namespace mlir

namespace armature::sme {

/// Whether `callee` means the same wherever it is inlined: it states no mode
/// and no ZA, and nothing in it depends on either.
bool isIndifferentToState(Operation *callee);

/// Gives the `func` dialect an inliner interface that heeds streaming mode and
/// ZA. It must come before upstream's, as the first to be registered stays.
void registerStateAwareInliner(DialectRegistry &registry);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_IR_INLINING_H
