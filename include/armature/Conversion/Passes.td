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

def ConvertToLLVMPass : Pass<"armature-convert-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert Armature's and upstream's ops to the LLVM dialect";
  let description = [{
    Hardware ops become `llvm.call_intrinsic`. Every other op is converted by
    its own dialect's patterns, with the target's width of `index`. An op that
    is left over is an error.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // ARMATURE_CONVERSION_PASSES_TD
