// The `sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD
#define ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD

include "mlir/IR/DialectBase.td"

def SME_Dialect : Dialect {
  let name = "sme";
  let cppNamespace = "::armature::sme";
  let summary = "Arm's Scalable Matrix Extension";
  let description = [{
    ZA and ZT0 are storage. Ops reach ZA through handles and declare what they
    read and write. SVL is the streaming vector length in bytes.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
  private:
    void registerTypes();
    void registerTileOps();
    void registerArrayOps();
    void registerStateOps();
  public:
  }];
}

#endif // ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD
