// The pass that chooses how each structured op is computed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_PASSES_TD
#define ARMATURE_SELECT_PASSES_TD

include "mlir/Pass/PassBase.td"

def SelectPlansPass : Pass<"armature-select-plans", "::mlir::ModuleOp"> {
  let summary = "Write on each op the plan that takes the fewest modelled cycles";
  let description = [{
    Every kernel that can compute a contraction is configured and priced, and so
    is every schedule of a linalg op on memrefs. Neighbouring ops are priced
    together, since data that crosses between the core and the SME unit costs
    time. What a plan that is already there says is kept. Where sizes are
    dynamic, the op becomes a branch over planned copies.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

#endif // ARMATURE_SELECT_PASSES_TD
