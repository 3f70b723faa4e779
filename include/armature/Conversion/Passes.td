// Passes that convert between dialects.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_PASSES_TD
#define ARMATURE_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertArmSVEToSVEPass : Pass<"armature-convert-arm-sve-to-sve"> {
  let summary = "Convert upstream's arm_sve ops to sve and arith";
  let description = [{
    Where the CPU or the function's mode lacks MMLA, a multi-vector zip or PSEL,
    the op becomes a sequence with the same result.
  }];
  let dependentDialects = [
    "::armature::sve::SVEDialect", "::mlir::arith::ArithDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def ConvertArmSMEIntrinsicsPass : Pass<"armature-convert-arm-sme-intrinsics"> {
  let summary = "Convert the `arm_sme.intr` ops to `sme` ops";
  let description = "Their tile numbers become views of `sme.get_array`.";
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::sme::SMEDialect",
    "::mlir::vector::VectorDialect"];
}

def PassTilesInMemoryPass : Pass<"sme-pass-tiles-in-memory", "::mlir::ModuleOp"> {
  let summary = "Pass 2-D scalable vectors to and from functions as memrefs";
  let description = [{
    Such an argument becomes a memref in its place, and such a result a memref
    after the last argument. Callers and callees get a streaming body.
  }];
  let dependentDialects = [
    "::mlir::memref::MemRefDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def SplitIntoTilesPass : Pass<"sme-split-into-tiles", "::mlir::ModuleOp"> {
  let summary = "Rewrite ops on 2-D scalable vectors in terms of tile slices";
  let description = [{
    Each vector with two scalable dimensions becomes a grid of `arm_sme` tiles,
    and each op on it outer products or loops over slices. Elementwise ops,
    masks, broadcasts and transposes run inside the loop of their user.
  }];
  let dependentDialects = [
    "::armature::sme::SMEDialect", "::mlir::arm_sme::ArmSMEDialect",
    "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect",
    "::mlir::LLVM::LLVMDialect"];
}

def FuseOuterProductsPass : Pass<"sme-fuse-outer-products", "::mlir::ModuleOp"> {
  let summary = "Fuse chains of outer products into widening ones";
  let description = [{
    Two or four `arm_sme.outerproduct` ops on extended values, chained by their
    accumulator, become one op on the narrow values. An integer product that no
    instruction of the CPU computes becomes a loop over rows.
  }];
  let dependentDialects = [
    "::armature::sme::SMEDialect", "::mlir::LLVM::LLVMDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"];
}

def ConvertArmSMEToSMEPass : Pass<"armature-convert-arm-sme-to-sme", "::mlir::ModuleOp"> {
  let summary = "Turn tile values into handles, and `arm_sme` ops into `sme` ops";
  let description = [{
    The last use of a value updates its tile in place; an earlier one works on
    a copy. The input must have been split into tiles.
  }];
  let dependentDialects = [
    "::armature::sme::SMEDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

def ConvertToLLVMPass : Pass<"armature-convert-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert Armature's and upstream's ops to the LLVM dialect";
  let description = [{
    Hardware ops become `llvm.call_intrinsic`. Every other op is converted by
    its own dialect's patterns, with the target's width of `index`. An op that
    is left over is an error.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def DetachPass : Pass<"armature-detach", "::mlir::ModuleOp"> {
  let summary = "Prepare a lowered module for stock `mlir-translate` and `llc`";
  let description = [{
    Runs LLVM's optimiser and Armature's workarounds for its faults, and imports
    the result. That states the triple, CPU and features in the LLVM dialect's
    own attributes, and has none of Armature's. No Armature pass can follow it.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def SetPlatformAttributesPass : Pass<"armature-set-platform-attributes", "::mlir::ModuleOp"> {
  let summary = "Ask for stack probes, branch protection and unwind tables";
  let description = [{
    They are attributes of each `llvm.func`, and module flags. An attribute that
    a function already has stays as it is.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def LowerVectorsPass : Pass<"armature-lower-vectors"> {
  let summary = "Break vector ops down to those that LLVM has";
  let description = [{
    Contractions, transfers, masks and n-D ops become ops on rows.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def CallLibmPass : Pass<"armature-call-libm", "::mlir::ModuleOp"> {
  let summary = "Call the C library for math ops that LLVM lacks";
  let description = [{
    These are the error functions, the inverse hyperbolic ones, `cbrt`, `expm1`
    and `log1p`. First, private symbols give up the names of library functions.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::func::FuncDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def ExpandArithPass : Pass<"armature-expand-arith"> {
  let summary = "Expand the arithmetic that LLVM lacks or gets wrong";
  let description = [{
    Floats for which the CPU has no instructions are computed in f32 and
    converted with integer ops, as are integers that its runtime cannot convert.
    Directed rounding and extended multiplies of vectors are spelled out.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::vector::VectorDialect"];
}

def ExpandMemRefOpsPass : Pass<"armature-expand-memref-ops"> {
  let summary = "Expand the memref ops that upstream cannot convert";
  let description = [{
    Atomic products and atomics on floats become loops of compare and exchange,
    and `vector.type_cast` becomes a view, as does an `expand_shape` into several
    dynamic sizes.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect",
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

#endif // ARMATURE_CONVERSION_PASSES_TD
