// The `sve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD
#define ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD

include "mlir/IR/DialectBase.td"

def SVE_Dialect : Dialect {
  let name = "sve";
  let cppNamespace = "::armature::sve";
  let summary = "Arm's Scalable Vector Extension, in and out of streaming mode";
  let description = [{
    The SVE instructions that `arith` and `vector` cannot express. Ops work on
    whole registers: a data vector has 128 bits per granule, and a predicate has
    2, 4, 8 or 16 lanes per granule. A register holds `vscale` granules.
  }];
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let hasCanonicalizer = 1;
  let extraClassDeclaration = [{
    void registerArithOps();
    void registerGroupOps();
    void registerMemoryOps();
    void registerMultiplyOps();
    void registerPredicateOps();
    void registerShuffleOps();
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

#endif // ARMATURE_DIALECT_SVE_IR_SVEDIALECT_TD
