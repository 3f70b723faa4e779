// Passes that turn structured ops into loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_EMIT_PASSES_TD
#define ARMATURE_EMIT_PASSES_TD

include "mlir/Pass/PassBase.td"

def VectorizeLoopsPass : Pass<"armature-vectorize-loops"> {
  let summary = "Turn linalg ops on memrefs into vector loops";
  let description = [{
    The one loop driver for elementwise ops, broadcasts, reductions, transposes
    and copies, on SVE, NEON and MVE. It merges contiguous loops, picks the loop
    that the lanes run along, and unrolls for the CPU's pipes. Large permuting
    copies and sums go to SME. An op that it cannot vectorise is left as it is,
    with a remark that says why.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::mve::MVEDialect",
    "::armature::sme::SMEDialect", "::armature::sve::SVEDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def EmitFallbackPass : Pass<"armature-emit-fallback", "::mlir::ModuleOp"> {
  let summary = "Turn the structured ops that no driver took into loops";
  let description = [{
    LLVM may still vectorise them. Each gets a remark.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def EmitContractionsPass : Pass<"armature-emit-contractions", "::mlir::ModuleOp"> {
  let summary = "Turn each armature.contraction into loops around a micro-kernel";
  let description = [{
    The driver sorts the dimensions into rows, columns, depth and batches, and
    asks the target for its kernels. It packs constant factors into new globals,
    pads the input a band at a time, and splits the product into blocks whose
    scratch memory has a fixed bound.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::mve::MVEDialect",
    "::armature::sme::SMEDialect", "::armature::sve::SVEDialect",
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect",
  ];
}

def MarkLayersPass : Pass<"armature-mark-layers", "::mlir::ModuleOp"> {
  let summary = "Put each layer of a model in a region of its own";
  let description = [{
    The regions keep the layers apart while their code is emitted. A function
    with only a few is left alone.
  }];
  let dependentDialects = [
    "::mlir::scf::SCFDialect"];
}

def OutlineLayersPass : Pass<"armature-outline-layers", "::mlir::ModuleOp"> {
  let summary = "Give each marked layer a function, which equal layers share";
  let description = [{
    Weights become arguments. A layer that can fail stays in its entry, which
    returns the status.
  }];
  let dependentDialects = [
    "::mlir::func::FuncDialect"];
}

#endif // ARMATURE_EMIT_PASSES_TD
