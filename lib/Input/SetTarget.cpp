// Stores the target and the options on the module.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"

namespace armature {
#define GEN_PASS_DEF_SETTARGETPASS
#include "armature/Input/Passes.h.inc"

namespace {
struct SetTarget : impl::SetTargetPassBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    TargetRequest request{cpu, features, triple, sveVectorBits,
                          streamingVectorBits};
    if (failed(setTarget(getOperation(), request,
                         {strictFp, remarks, stackLimit, fastFp, state, sizes,
                          optimizeMemory})))
      signalPassFailure();
  }
};
} // namespace
} // namespace armature
