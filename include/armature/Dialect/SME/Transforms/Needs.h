// What any op, ours or upstream's, needs of the CPU, of PSTATE and of its
// function's state.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_NEEDS_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_NEEDS_H

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Target/Requirement.h"
#include "armature/Target/Target.h"

namespace armature::sme {

struct Need {
  Requirement requirement;
  /// Completes "needs ... ", as in "for scalable vectors". May be empty.
  StringRef reason = "";
  /// Whether legalisation may replace the op with ones that do without.
  bool mayBeRewritten = false;
};

SmallVector<Need, 2> getNeeds(Operation *op);

/// What a value of scalable type needs.
Need getScalableNeed();

/// Whether a feature or PSTATE condition holds in or out of streaming mode.
bool holds(StringRef condition, const Target &target, bool streaming,
           bool zaOn);

/// Whether `need` is met in every PSTATE that code in `mode` may run in.
bool isMet(const Need &need, const Target &target, Mode mode, bool zaOn = true);

/// Whether `op` can run in `mode`, given ZA.
bool isLegalIn(Operation *op, const Target &target, Mode mode);

/// Whether `op` can run where it is. Without a target, any op can.
bool canRunHere(Operation *op);

/// The name of the intrinsic that `op` calls directly, or an empty string.
std::string getIntrinsicName(Operation *op);

/// Fails, with an error, if `op` calls an intrinsic on a tile that ZA lacks.
LogicalResult verifyIntrinsicTileNumber(Operation *op);

/// Whether `op` turns ZA on or off, or manages a lazy save.
bool isAbiStep(Operation *op);

/// The storage that an op itself touches, calls and nested ops aside.
struct StorageUse {
  bool za = false;
  bool zt0 = false;
};
StorageUse getStorageUse(Operation *op);

/// The storage that the ops in `region` touch, streaming regions aside.
StorageUse getStorageUse(Region &region);

/// The state of a function with `body`, entered in `interface`, that shares
/// nothing with its caller.
FunctionState getOwnState(Region &body, Mode interface);

/// Visits the ops in `region`, but none in a nested `sme.streaming`.
void walkOwnOps(Region &region, function_ref<void(Operation *)> visit);

/// The state of the function that `call` names. An indirect callee has none.
FunctionState getCalleeState(CallOpInterface call,
                             SymbolTableCollection &symbols);

bool hasScalableValues(Operation *op);
bool hasScalableSignature(FunctionOpInterface function);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_NEEDS_H
