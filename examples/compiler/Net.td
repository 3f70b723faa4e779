// A dialect for small fully connected networks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Net_Dialect : Dialect {
  let name = "net";
  let cppNamespace = "::net";
}

def Net_Matrix : Type<And<[StaticShapeTensorOf<[F32]>.predicate, HasAnyRankOfPred<[2]>]>,
                      "f32 matrix of static shape", "::mlir::RankedTensorType">;

def Net_DenseOp : Op<Net_Dialect, "dense", [Pure]> {
  let summary = "Multiplies rows by a matrix of weights";
  let arguments = (ins Net_Matrix:$input, Net_Matrix:$weights);
  let results = (outs Net_Matrix:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

def Net_ReluOp : Op<Net_Dialect, "relu", [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "Replaces negative elements with zero";
  let arguments = (ins Net_Matrix:$input);
  let results = (outs Net_Matrix:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
