// The parts of `sme-expand-ops` that have files of their own.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_EXPANSIONS_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_EXPANSIONS_H

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/IR/Builders.h"

namespace armature::sme {

/// Builds the stack allocations of `sme.alloca_save_area`, and gives its
/// result.
Value buildSaveArea(ImplicitLocOpBuilder &builder);

/// Builds the loop of `sme.save_za`, or of `sme.restore_za`.
void buildZATransfer(ImplicitLocOpBuilder &builder, Value block, bool save);

/// Rewrites each slice index in `block` as an opaque base plus a constant.
void hideSliceIndices(Block &block);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_EXPANSIONS_H
