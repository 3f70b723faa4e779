// Passes on the `sve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD
#define ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def CanonicalizeVScalePass : Pass<"sve-canonicalize-vscale"> {
  let summary = "Give every spelling of vscale one form, and fold what its range decides";
  let description = [{
    `vector.vscale`, `llvm.intr.vscale` and the `ptrtoint` of a `getelementptr`
    from null over a scalable type become `sve.vscale`. That becomes a constant
    only if the target fixes the vector length of the mode in which it runs.
    Comparisons and masks that are the same at every length are folded.
  }];
  let dependentDialects = ["::armature::sve::SVEDialect", "::mlir::arith::ArithDialect"];
}

def GuardAgainstFoldsPass : Pass<"sve-guard-against-folds"> {
  let summary = "Rewrite what upstream's folds would take for fixed vectors";
  let description = [{
    Some of upstream's folds read a scalable size as if `vscale` were 1. They
    would call a transfer in bounds that is so only at the shortest length, and
    drop a dimension of `[1]` as a unit one. So this pass runs before any fold:
    it turns such bounds into masks, and pads `[1]` to `[2]`.
  }];
  let dependentDialects = [
    "::armature::sve::SVEDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def UnrollVectorsPass : Pass<"sve-unroll-vectors", "::mlir::ModuleOp"> {
  let summary = "Turn vectors with one scalable dimension into rows that LLVM supports";
  let description = [{
    Ops on such vectors, of any rank and with the scalable dimension anywhere,
    become ops on one-dimensional vectors whose lane count is a power of two.
    Transfers, `vector.mask`, contractions and scans are expanded on the way,
    with no scratch memory. Types change to match, in signatures and memrefs too.
  }];
  let dependentDialects = [
    "::armature::sve::SVEDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"];
}

def LegalizeRowsPass : Pass<"sve-legalize-rows"> {
  let summary = "Rewrite the one-dimensional scalable ops that LLVM cannot select";
  let description = [{
    Math functions and remainders that have no instruction, and reductions that
    have none, become loops over their lanes. `vector.create_mask` becomes
    `sve.while`, and a narrow predicate is loaded and stored as bytes.
  }];
  let dependentDialects = [
    "::armature::sve::SVEDialect", "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

#endif // ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD
