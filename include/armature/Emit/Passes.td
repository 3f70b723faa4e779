// Passes that turn structured ops into loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_EMIT_PASSES_TD
#define ARMATURE_EMIT_PASSES_TD

include "mlir/Pass/PassBase.td"

def VectorizeLoopsPass : Pass<"armature-vectorize-loops"> {
  let summary = "Turn linalg ops on memrefs into vector loops";
  let description = [{
    The one loop driver for elementwise ops, broadcasts, reductions, transposes
    and copies, on SVE, NEON, MVE and SME. It obeys each op's
    `armature.schedule`, and takes the cheapest where there is none. An op that
    it cannot vectorise is left as it is, with a remark that says why.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::mve::MVEDialect",
    "::armature::sme::SMEDialect", "::armature::sve::SVEDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def WarnOfSlowPathsPass : Pass<"armature-warn-of-slow-paths", "::mlir::ModuleOp"> {
  let summary = "Warn of large products without a kernel, and of large copies";
  let description = [{
    It reads bufferized IR, and changes nothing.
  }];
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

def SeparateEpiloguesPass : Pass<"armature-separate-epilogues", "::mlir::ModuleOp"> {
  let summary = "Make a linalg op of each epilogue that is planned apart";
  let description = [{
    The contraction then stores its sums: in its output, or where that cannot hold
    them, in a buffer.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::linalg::LinalgDialect"];
}

def LowerBatchesPass : Pass<"armature-lower-batches", "::mlir::ModuleOp"> {
  let summary = "Put each planned contraction in loops over its batches";
  let description = [{
    The result is an `armature.planned`, which multiplies one whole batch at a
    time. Bands of a padded input are batches too.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def LowerCacheBlocksPass : Pass<"armature-lower-cache-blocks", "::mlir::ModuleOp"> {
  let summary = "Cut each batch into the plan's blocks";
  let description = [{
    Where K is cut, partial sums wait in the output or in a buffer.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def LowerPackingPass : Pass<"armature-lower-packing", "::mlir::ModuleOp"> {
  let summary = "Pack the operands of each block as the plan says";
  let description = [{
    Each `armature.pack` goes outside the loops that share it. That of a constant is
    folded: the bytes go to a new global, in the kernel's layout.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def EmitKernelsPass : Pass<"armature-emit-kernels", "::mlir::ModuleOp"> {
  let summary = "Turn each armature.planned into its loops, copies and micro-kernel";
  let description = [{
    Parts of the product become pointers, and the steps move into the mode that
    the kernel needs.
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
    Weights become arguments. A layer with an assertion returns a status, which
    its entry passes on. One that can fail otherwise stays in the entry.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::func::FuncDialect"];
}

#endif // ARMATURE_EMIT_PASSES_TD
