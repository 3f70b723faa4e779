// Passes that give tensors their memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_PASSES_TD
#define ARMATURE_BUFFERIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def CreateEntriesPass : Pass<"armature-create-entries", "::mlir::ModuleOp"> {
  let summary = "Give each public function on tensors buffers from its caller";
  let description = [{
    The function takes the entry prefix, and arguments for its results and its
    workspace. The capacity of a dynamic result is checked first if the sizes of
    the arguments determine its shape.
  }];
  let dependentDialects = [
    "::mlir::scf::SCFDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::tensor::TensorDialect"];
}

def PrepareTensorsPass : Pass<"armature-prepare-tensors", "::mlir::ModuleOp"> {
  let summary = "Arrange tensor ops for short-lived buffers and few copies";
  let description = [{
    Pads and concatenations become insertions, a reshape of a result moves to
    its destination, and each op gets its own `tensor.empty` or fill. The ops that
    compute a new state, or a variable's next value, start from the old one.
  }];
  let dependentDialects = [
    "::mlir::cf::ControlFlowDialect", "::mlir::scf::SCFDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect", "::mlir::ub::UBDialect"];
}

def BufferizePass : Pass<"armature-bufferize-tensors", "::mlir::ModuleOp"> {
  let summary = "Bufferize, and free each temporary after its last use";
  let description = [{
    Loops over static shapes keep their buffers in place. The program's own
    allocations are marked `armature.explicit`, and are never freed for it.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

def ExposeCopiesPass : Pass<"armature-expose-copies", "::mlir::ModuleOp"> {
  let summary = "Turn each copy that is not contiguous into a structured op";
  let description = [{
    The loop driver can then vectorise it, and no runtime is needed.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

def WorkInPlacePass : Pass<"armature-work-in-place", "::mlir::func::FuncOp"> {
  let summary = "Write results over operands that are read for the last time";
  let description = [{
    It takes elementwise ops, and the operands of a contraction's epilogue, in
    entries on M-profile or under `--optimize=memory`.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect"];
}

def RunInBandsPass : Pass<"armature-run-in-bands", "::mlir::func::FuncOp"> {
  let summary = "Lower an entry's peak of memory by computing bands of lines";
  let description = [{
    Layers at the peak become chains that take turns in one loop. Their
    temporaries shrink to rolling buffers, and their output is marked as free to
    overlap their input. Each contraction is told how much scratch fits beside
    the tensors. It acts on M-profile, and under `--optimize=memory`.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def PlaceBuffersPass : Pass<"armature-place-buffers", "::mlir::ModuleOp"> {
  let summary = "Move temporaries to the workspace or the stack";
  let description = [{
    In an entry, temporaries and the kernels' scratch go to the workspace, and
    only a few small buffers to the stack. Where sizes are dynamic, the pass adds
    a function that gives the workspace's size. Other functions use their stack,
    up to the limit. Buffers that are not live together share memory. What fits
    nowhere stays on the heap, which on M-profile is an error.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def HoistAllocasPass : Pass<"armature-hoist-allocas"> {
  let summary = "Keep the stack from growing in loops";
  let description = [{
    An `alloca` of static size moves to its function's entry. The stack is
    restored after a block that holds any other.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect"];
}

def ExpandDMAPass : Pass<"armature-expand-dma", "::mlir::ModuleOp"> {
  let summary = "Carry out DMA transfers as ordinary copies";
  let description = [{
    Each `memref.dma_start` is complete when it returns, so `memref.dma_wait`
    goes.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

#endif // ARMATURE_BUFFERIZE_PASSES_TD
