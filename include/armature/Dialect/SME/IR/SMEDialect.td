// The `sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD
#define ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD

include "mlir/IR/DialectBase.td"

def SME_Dialect : Dialect {
  let name = "sme";
  let cppNamespace = "::armature::sme";
  let summary = "Arm's Scalable Matrix Extension";
}

#endif // ARMATURE_DIALECT_SME_IR_SMEDIALECT_TD
