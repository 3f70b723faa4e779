// The `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD
#define ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD

include "mlir/IR/DialectBase.td"

def MVE_Dialect : Dialect {
  let name = "mve";
  let cppNamespace = "::armature::mve";
  let summary = "Arm's M-profile Vector Extension";
}

#endif // ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD
