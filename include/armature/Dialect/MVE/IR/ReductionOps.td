// Reductions and multiply-accumulates across lanes, into a scalar register.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_TD
#define ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_TD

include "armature/Dialect/MVE/IR/MVEBase.td"

class MVE_DotOperands<Type accumulator, Type vector> {
  dag all = (ins accumulator:$acc, vector:$lhs, vector:$rhs,
                 Optional<MVE_Predicate>:$mask, UnitAttr:$is_unsigned,
                 UnitAttr:$subtract, UnitAttr:$exchange);
}
defvar MVE_DotTraits = [Pure, AllTypesMatch<["lhs", "rhs"]>,
                        MVE_MaskFits<"lhs">, MVE_PredicatedOpInterface];
defvar MVE_DotFormat = [{
  oilist(`unsigned` $is_unsigned | `subtract` $subtract | `exchange` $exchange)
  $acc `,` $lhs `,` $rhs (`mask` $mask^)? attr-dict `:` type($lhs)
}];

def MVE_DotOp : MVE_IntrinsicOp<"vmlava", MVE_Maskable<"vmldava">.variants,
                                MVE_DotTraits> {
  let summary = "Multiply-accumulate across lanes into 32 bits";
  let details = [{
    Adds the full products of the active lanes to `acc`, wrapping. For complex
    numbers, signed only, `subtract` negates the products of odd lanes and
    `exchange` swaps each pair of lanes in `lhs`.

    ```mlir
    %next = mve.vmlava %acc, %a, %b mask %m : vector<16xi8>
    ```
  }];
  let arguments = MVE_DotOperands<I32, MVE_IntVector>.all;
  let results = (outs I32:$result);
  let assemblyFormat = MVE_DotFormat;
  let intrinsicArguments = [{
    for (bool flag : {getIsUnsigned(), getSubtract(), getExchange()})
      call.addImmediate(flag);
    call.add({getAcc(), getLhs(), getRhs()});
    addOptionalMask(call, getMask());
  }];
  let hasVerifier = 1;
}

def MVE_LongDotOp : MVE_Op<"vmlalva", MVE_Maskable<"vmlldava">.variants,
                           MVE_DotTraits> {
  let summary = "Multiply-accumulate across lanes into 64 bits";
  let details = [{
    As `mve.vmlava`, with an `i64` accumulator and lanes of 16 or 32 bits.

    ```mlir
    %next = mve.vmlalva %acc, %a, %b : vector<8xi16>
    ```
  }];
  let arguments = MVE_DotOperands<I64, MVE_WideIntVector>.all;
  let results = (outs I64:$result);
  let assemblyFormat = MVE_DotFormat;
  let hasVerifier = 1;
}

def MVE_SumOp : MVE_IntrinsicOp<"vaddv", !listconcat(
        MVE_Maskable<"addv", "into i32", "getType().isInteger(32)">.variants,
        MVE_Maskable<"addlv", "i32 into i64",
            "getVector().getType().getElementType().isInteger(32)">.variants),
    [Pure, MVE_MaskFits<"vector">, MVE_PredicatedOpInterface]> {
  let summary = "Sum of lanes";
  let details = [{
    Extends the active lanes and adds them. An `arith.addi` of the result joins
    the instruction.

    ```mlir
    %sum = mve.vaddv unsigned %v mask %m : vector<16xi8> -> i32
    ```
  }];
  let arguments = (ins MVE_IntVector:$vector, Optional<MVE_Predicate>:$mask,
                       UnitAttr:$is_unsigned);
  let results = (outs AnyTypeOf<[I32, I64]>:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $vector (`mask` $mask^)?
    attr-dict `:` type($vector) `->` type($result)
  }];
  let intrinsicArguments = [{
    call.add(getVector());
    call.addImmediate(getIsUnsigned());
    addOptionalMask(call, getMask());
  }];
}

class MVE_IntExtremeOp<string name, string word> : MVE_IntrinsicOp<
    "v" # name # "v", MVE_Maskable<name # "v">.variants,
    [Pure, MVE_MaskFits<"vector">, MVE_PredicatedOpInterface]> {
  let summary = word # " of integer lanes and a scalar";
  let details = [{
    Only as many low bits of `acc` count as a lane has. The result is extended.

    ```mlir
    %next = mve.v}] # name # [{v %acc, %v mask %m : vector<8xi16>
    ```
  }];
  let arguments = (ins I32:$acc, MVE_IntVector:$vector,
                       Optional<MVE_Predicate>:$mask, UnitAttr:$is_unsigned);
  let results = (outs I32:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $acc `,` $vector (`mask` $mask^)?
    attr-dict `:` type($vector)
  }];
  let intrinsicArguments = [{
    call.add({getAcc(), getVector()});
    call.addImmediate(getIsUnsigned());
    addOptionalMask(call, getMask());
  }];
}
def MVE_MinOp : MVE_IntExtremeOp<"min", "Least">;
def MVE_MaxOp : MVE_IntExtremeOp<"max", "Greatest">;

class MVE_FloatExtremeOp<string name, string word> : MVE_IntrinsicOp<
    "v" # name # "nmv",
    MVE_Maskable<name # "nmv", "", "true", NeedsMVEFloat>.variants,
    [Pure, MVE_MaskFits<"vector">, MVE_PredicatedOpInterface,
     TypesMatchWith<"the result has the lanes' type", "vector", "result",
                    "::mlir::getElementTypeOrSelf($_self)">,
     TypesMatchWith<"the accumulator has the lanes' type", "vector", "acc",
                    "::mlir::getElementTypeOrSelf($_self)">]> {
  let summary = word # " of float lanes and a scalar";
  let details = [{
    A NaN is passed over, unless every value is one.

    ```mlir
    %next = mve.v}] # name # [{nmv %acc, %v mask %m : vector<4xf32>
    ```
  }];
  let arguments = (ins AnyTypeOf<[F16, F32]>:$acc, MVE_FloatVector:$vector,
                       Optional<MVE_Predicate>:$mask);
  let results = (outs AnyTypeOf<[F16, F32]>:$result);
  let assemblyFormat =
      "$acc `,` $vector (`mask` $mask^)? attr-dict `:` type($vector)";
}
def MVE_MinNumOp : MVE_FloatExtremeOp<"min", "Least">;
def MVE_MaxNumOp : MVE_FloatExtremeOp<"max", "Greatest">;

def MVE_AbsDiffSumOp : MVE_IntrinsicOp<"vabav", MVE_Maskable<"vabav">.variants,
                                       MVE_DotTraits> {
  let summary = "Sum of absolute differences";
  let details = [{
    Adds the absolute difference of each active pair of lanes to `acc`.

    ```mlir
    %next = mve.vabav unsigned %acc, %a, %b : vector<16xi8>
    ```
  }];
  let arguments = (ins I32:$acc, MVE_IntVector:$lhs, MVE_IntVector:$rhs,
                       Optional<MVE_Predicate>:$mask, UnitAttr:$is_unsigned);
  let results = (outs I32:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $acc `,` $lhs `,` $rhs (`mask` $mask^)?
    attr-dict `:` type($lhs)
  }];
  let intrinsicArguments = [{
    call.addImmediate(getIsUnsigned());
    call.add(getOperation()->getOperands());
  }];
}

#endif // ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_TD
