// Patterns that convert Armature's dialects to the LLVM dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_TOLLVM_H
#define ARMATURE_CONVERSION_TOLLVM_H

#include "armature/Namespace.h"

namespace mlir {
class LLVMTypeConverter;
class Operation;
class RewritePatternSet;
} // namespace mlir

namespace armature {

/// Converts every op that names its intrinsic to `llvm.call_intrinsic`.
void populateIntrinsicsToLLVMPatterns(const LLVMTypeConverter &converter,
                                      RewritePatternSet &patterns);

/// Converts the `mve` ops that are more than one intrinsic call.
void populateMVEToLLVMPatterns(const LLVMTypeConverter &converter,
                               RewritePatternSet &patterns);

/// Converts `armature.address`, `armature.view` and `armature.opaque`.
void populatePointersToLLVMPatterns(const LLVMTypeConverter &converter,
                                    RewritePatternSet &patterns);

/// Converts `!sve.count`, and the `sve` ops that are more than one intrinsic.
void populateSVEToLLVMPatterns(LLVMTypeConverter &converter,
                               RewritePatternSet &patterns);

/// Converts handles to ZA, in IR that checkSMEIsLowerable accepts.
void populateSMEToLLVMPatterns(LLVMTypeConverter &converter,
                               RewritePatternSet &patterns);

/// Fails, with an error, if a tile in `root` has no number.
LogicalResult checkSMEIsLowerable(Operation *root);

} // namespace armature

#endif // ARMATURE_CONVERSION_TOLLVM_H
