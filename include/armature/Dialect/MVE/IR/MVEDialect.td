// The `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD
#define ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD

include "mlir/IR/DialectBase.td"

def MVE_Dialect : Dialect {
  let name = "mve";
  let cppNamespace = "::armature::mve";
  let summary = "The M-profile Vector Extension (Helium)";
  let description = [{
    The instructions of Armv8.1-M's vector extension that `arith` and `vector`
    cannot express, and its tail-predicated loop. Vectors are builtin types of
    128 bits, and predicates are vectors of `i1`. Integers are signless: an op
    reads them as signed unless it is marked `unsigned`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
  private:
    void registerArithOps();
    void registerLoopOps();
    void registerMemoryOps();
    void registerReductionOps();
    void registerResizeOps();

  public:
  }];
}

#endif // ARMATURE_DIALECT_MVE_IR_MVEDIALECT_TD
