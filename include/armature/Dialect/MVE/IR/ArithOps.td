// Saturating, doubling and rounding arithmetic that keeps the lanes' width.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_ARITHOPS_TD
#define ARMATURE_DIALECT_MVE_IR_ARITHOPS_TD

include "armature/Dialect/MVE/IR/MVEBase.td"

class MVE_BinaryOp<string mnemonic, string text, list<Variant> variants,
                   list<Trait> traits = []>
    : MVE_IntrinsicOp<mnemonic, variants,
          !listconcat(traits, [Pure, MVE_LaneWise, SameOperandsAndResultType])> {
  let summary = text;
  let details = "\n    ```mlir\n    %r = mve." # mnemonic #
                " %a, %b : vector<4xi32>\n    ```";
  let arguments = (ins MVE_IntVector:$lhs, MVE_IntVector:$rhs);
  let results = (outs MVE_IntVector:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def MVE_DoublingMulHighOp : MVE_BinaryOp<"vqdmulh",
    "High half of twice the signed product, saturated",
    MVE_Only<"vqdmulh">.variants, [Commutative]>;
def MVE_RoundingDoublingMulHighOp : MVE_BinaryOp<"vqrdmulh",
    "High half of twice the signed product, rounded half up and saturated",
    MVE_Only<"vqrdmulh">.variants, [Commutative]>;

class MVE_WithScalarOp<string mnemonic, string text, string formula>
    : MVE_IntrinsicOp<mnemonic, MVE_Only<mnemonic>.variants,
          [Pure, MVE_LaneWise, AllTypesMatch<["a", "b", "result"]>]> {
  let summary = text;
  let details = "\n    `" # formula # [{`, saturated, for signed lanes of `n` bits.
    Only the low `n` bits of the scalar `r` count.

    ```mlir
    %next = mve.}] # mnemonic # [{ %a, %b, %r : vector<4xi32>
    ```
  }];
  let arguments = (ins MVE_IntVector:$a, MVE_IntVector:$b, I32:$r);
  let results = (outs MVE_IntVector:$result);
  let assemblyFormat = "$a `,` $b `,` $r attr-dict `:` type($result)";
}

def MVE_DoublingMulAddOp : MVE_WithScalarOp<"vqdmlah",
    "Adds the high half of twice the product with a scalar",
    "a + floor(b * r / 2^(n - 1))">;
def MVE_RoundingDoublingMulAddOp : MVE_WithScalarOp<"vqrdmlah",
    "Adds the high half of twice the product with a scalar, rounded half up",
    "a + round(b * r / 2^(n - 1))">;
def MVE_RoundingDoublingMulAddScalarOp : MVE_WithScalarOp<"vqrdmlash",
    "High half of twice the product, rounded half up, plus a scalar",
    "round(a * b / 2^(n - 1)) + r">;

class MVE_EitherSignOp<string mnemonic, string text, list<Variant> variants>
    : MVE_BinaryOp<mnemonic, text, variants> {
  let arguments = (ins MVE_IntVector:$lhs, MVE_IntVector:$rhs,
                       UnitAttr:$is_unsigned);
  let assemblyFormat =
      "(`unsigned` $is_unsigned^)? $lhs `,` $rhs attr-dict `:` type($result)";
}

class MVE_SaturatingOp<string name, string text>
    : MVE_EitherSignOp<"vq" # name, text, [
        Variant<"signed", "!getIsUnsigned()", NeedsMVE, "llvm.s" # name # ".sat">,
        Variant<"unsigned", "true", NeedsMVE, "llvm.u" # name # ".sat">]>;
def MVE_SaturatingAddOp : MVE_SaturatingOp<"add", "Saturated sum">;
def MVE_SaturatingSubOp : MVE_SaturatingOp<"sub", "Saturated difference">;

class MVE_SignFlagOp<string mnemonic, string text>
    : MVE_EitherSignOp<mnemonic, text, MVE_Only<mnemonic>.variants> {
  let intrinsicArguments = [{
    call.add({getLhs(), getRhs()});
    call.addImmediate(getIsUnsigned());
  }];
}
def MVE_MulHighOp : MVE_SignFlagOp<"vmulh", "High half of the product">;
def MVE_RoundingMulHighOp
    : MVE_SignFlagOp<"vrmulh", "High half of the product, rounded half up">;
def MVE_HalvingAddOp : MVE_SignFlagOp<"vhadd", "Half of the sum, rounded down">;
def MVE_RoundingHalvingAddOp
    : MVE_SignFlagOp<"vrhadd", "Half of the sum, rounded up">;
def MVE_HalvingSubOp
    : MVE_SignFlagOp<"vhsub", "Half of the difference, rounded down">;
def MVE_AbsDiffOp : MVE_SignFlagOp<"vabd", "Absolute difference">;

def MVE_ShiftOp : MVE_IntrinsicOp<"vshl", [
      Variant<"an i32 amount", "getAmount().getType().isInteger(32)", NeedsMVE,
              "llvm.arm.mve.vshl.scalar">,
      Variant<"amounts of the value's type",
              "getAmount().getType() == getType()", NeedsMVE,
              "llvm.arm.mve.vshl.vector">],
    [Pure, MVE_LaneWise, AllTypesMatch<["value", "result"]>]> {
  let summary = "Shift in either direction: vshl, vrshl, vqshl or vqrshl";
  let details = [{
    Shifts left by the signed low byte of `amount`, or right if that is
    negative. Any amount is defined. With `round`, a right shift rounds half up;
    with `saturate`, a left shift saturates.

    ```mlir
    %r = mve.vshl round %v, %amounts : vector<4xi32>, vector<4xi32>
    ```
  }];
  let arguments = (ins MVE_IntVector:$value,
                       AnyTypeOf<[MVE_IntVector, I32]>:$amount, UnitAttr:$round,
                       UnitAttr:$saturate, UnitAttr:$is_unsigned);
  let results = (outs MVE_IntVector:$result);
  let assemblyFormat = [{
    oilist(`unsigned` $is_unsigned | `round` $round | `saturate` $saturate)
    $value `,` $amount attr-dict `:` type($value) `,` type($amount)
  }];
  let intrinsicArguments = [{
    call.add({getValue(), getAmount()});
    for (bool flag : {getSaturate(), getRound(), getIsUnsigned()})
      call.addImmediate(flag);
  }];
}

def MVE_RoundingShiftRightOp : MVE_IntrinsicOp<"vrshr",
    MVE_Only<"vrshr.imm">.variants,
    [Pure, MVE_LaneWise, SameOperandsAndResultType]> {
  let summary = "Shift right by a constant, rounded half up";
  let details = [{
    The amount is from 1 to the lanes' width.

    ```mlir
    %r = mve.vrshr %v, 7 : vector<8xi16>
    ```
  }];
  let arguments = (ins MVE_IntVector:$value, I32Attr:$amount,
                       UnitAttr:$is_unsigned);
  let results = (outs MVE_IntVector:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $value `,` $amount attr-dict `:` type($result)
  }];
  let intrinsicArguments = [{
    call.add(getValue());
    call.addImmediate(getAmount());
    call.addImmediate(getIsUnsigned());
  }];
  let hasVerifier = 1;
}

def MVE_FmaOp : MVE_IntrinsicOp<"vfma", [Always<NeedsMVEFloat, "llvm.fma">],
    [Pure, MVE_LaneWise, SameOperandsAndResultType]> {
  let summary = "Fused multiply-add";
  let details = [{
    `lhs * rhs + acc`, rounded once. A factor that is a broadcast stays in a
    scalar register. Like all MVE arithmetic, it flushes f32 denormals to zero.

    ```mlir
    %r = mve.vfma %a, %b, %acc : vector<4xf32>
    ```
  }];
  let arguments = (ins MVE_FloatVector:$lhs, MVE_FloatVector:$rhs,
                       MVE_FloatVector:$acc);
  let results = (outs MVE_FloatVector:$result);
  let assemblyFormat = "$lhs `,` $rhs `,` $acc attr-dict `:` type($result)";
}

#endif // ARMATURE_DIALECT_MVE_IR_ARITHOPS_TD
