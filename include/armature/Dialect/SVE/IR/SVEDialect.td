// The `sve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD
#define ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD

include "mlir/IR/DialectBase.td"

def SVE_Dialect : Dialect {
  let name = "sve";
  let cppNamespace = "::armature::sve";
  let summary = "Arm's Scalable Vector Extension";
}

#endif // ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD
