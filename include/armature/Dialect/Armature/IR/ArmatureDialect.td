// The `armature` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_TD
#define ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_TD

include "mlir/IR/DialectBase.td"

def Armature_Dialect : Dialect {
  let name = "armature";
  let cppNamespace = "::armature";
  let summary = "What Armature's stages share";
  let description = [{
    The target and options that a module is compiled for, the planned forms of
    structured ops, and the pointer ops with which kernels step through memory.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::vector::VectorDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
    void registerContractionOps();
    void registerPlannedOps();
    void registerPointerOps();
  }];
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_TD
