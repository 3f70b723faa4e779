// Saturating, rounding and narrowing arithmetic, and float estimates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_ARITHOPS_TD
#define ARMATURE_DIALECT_SVE_IR_ARITHOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"

//===----------------------------------------------------------------------===//
// Fixed point
//===----------------------------------------------------------------------===//

class SVE_SameTypeOp<string mnemonic, list<Variant> variants>
    : SVE_PureOp<mnemonic, variants, [SameOperandsAndResultType]>;

class SVE_SaturatingOp<string verb> : SVE_SameTypeOp<verb # "_sat", [
    Variant<"signed", "!getIsUnsigned()", SVE_Base, "llvm.s" # verb # ".sat">,
    Variant<"unsigned", "true", SVE_Base, "llvm.u" # verb # ".sat">]> {
  let details = "\n    ```mlir\n    %r = sve." # verb #
                "_sat unsigned %a, %b : vector<[16]xi8>\n    ```";
  let arguments = (ins SVE_IntegerData:$lhs, SVE_IntegerData:$rhs, UnitAttr:$isUnsigned);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat =
      "(`unsigned` $isUnsigned^)? $lhs `,` $rhs attr-dict `:` type($result)";
}

def SVE_AddSatOp : SVE_SaturatingOp<"add"> { let summary = "Saturating addition"; }
def SVE_SubSatOp : SVE_SaturatingOp<"sub"> { let summary = "Saturating subtraction"; }

def SVE_DoublingMulHighOp : SVE_SameTypeOp<"doubling_mul_high", [
    SVE_Form<"truncating", "!getRound()", SVE_2, "sqdmulh">,
    SVE_Form<"round", "true", SVE_2, "sqrdmulh">]> {
  let summary = "The saturated high half of twice a signed product";
  let details = [{
    For n-bit elements it gives `(2 * lhs * rhs) >> n`. `round` adds
    `1 << (n - 1)` before the shift.

    ```mlir
    %r = sve.doubling_mul_high round %a, %multiplier : vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$lhs, SVE_IntegerData:$rhs, UnitAttr:$round);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat = "(`round` $round^)? $lhs `,` $rhs attr-dict `:` type($result)";
}

def SVE_RoundingShiftOp : SVE_SameTypeOp<"rounding_shift", [
    SVE_Form<"signed", "!getIsUnsigned() && !getSaturate()", SVE_2, "srshl">,
    SVE_Form<"unsigned", "!getSaturate()", SVE_2, "urshl">,
    SVE_Form<"signed, saturate", "!getIsUnsigned()", SVE_2, "sqrshl">,
    SVE_Form<"unsigned, saturate", "true", SVE_2, "uqrshl">]> {
  let summary = "Shifts left, or right with rounding, by a signed amount";
  let details = [{
    A negative amount shifts right and rounds halves up. A left shift wraps, or
    with `saturate`, saturates.

    ```mlir
    %r = sve.rounding_shift %a, %amounts : vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$source, SVE_IntegerData:$amounts,
                       UnitAttr:$isUnsigned, UnitAttr:$saturate);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat = [{
    (`unsigned` $isUnsigned^)? (`saturate` $saturate^)? $source `,` $amounts
    attr-dict `:` type($result)
  }];
  let intrinsicArguments = [{
    call.addMask(nullptr, getType());
    call.add(getOperands());
  }];
}

def SVE_RoundingShiftRightOp : SVE_SameTypeOp<"rounding_shift_right", [
    SVE_Form<"signed", "!getIsUnsigned()", SVE_2, "srshr">,
    SVE_Form<"unsigned", "true", SVE_2, "urshr">]> {
  let summary = "Shifts right by a constant, and rounds halves up";
  let details = [{
    ```mlir
    %r = sve.rounding_shift_right %a by 7 : vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$source, I32Attr:$shift, UnitAttr:$isUnsigned);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat =
      "(`unsigned` $isUnsigned^)? $source `by` $shift attr-dict `:` type($result)";
  let hasVerifier = 1;
  let intrinsicArguments = [{
    call.addMask(nullptr, getType());
    call.add(getSource());
    call.addImmediate(getShift());
  }];
}

// Each is a Saturation case, its keyword, and the parts of its mnemonics.
defvar SVE_Saturations = [["Signed", "signed", "sq", ""], ["Unsigned", "unsigned", "uq", ""],
                          ["SignedToUnsigned", "signed_to_unsigned", "sq", "u"]];

def SVE_NarrowOp : SVE_PureOp<"narrow",
    !listflatten(!foreach(s, SVE_Saturations,
        !listflatten(!foreach(shift, [false, true], !foreach(top, [false, true],
            SVE_Form<s[1] # !if(shift, ", shift", "") # !if(top, ", into", ""),
                     "getSaturation() == Saturation::" # s[0] # " && getShift() " #
                         !if(shift, "!=", "==") # " 0 && " # !if(top, "", "!") # "getEven()",
                     SVE_2,
                     s[2] # !if(shift, "rshr", "xt") # s[3] # "n" # !if(top, "t", "b")>))))),
    [OptionalTypesMatchWith<"even has the result's type", "result", "even", "$_self">]> {
  let summary = "Saturates to elements of half the width, in the even or odd lanes";
  let details = [{
    `shift` first shifts right and rounds halves up. The values go to the even
    lanes, with zeros between them; or with `into`, to the odd lanes of `even`.

    ```mlir
    %e = sve.narrow signed %a shift 8 : vector<[4]xi32> to vector<[8]xi16>
    %r = sve.narrow signed %b shift 8 into %e : vector<[4]xi32> to vector<[8]xi16>
    ```
  }];
  let arguments = (ins SVE_Saturation:$saturation, SVE_IntegerData:$source,
                       Optional<SVE_IntegerData>:$even,
                       DefaultValuedAttr<I32Attr, "0">:$shift);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat = [{
    $saturation $source (`shift` $shift^)? (`into` $even^)? attr-dict `:`
    type($source) `to` type($result)
  }];
  let hasVerifier = 1;
  let intrinsicArguments = [{
    if (getEven())
      call.add(getEven());
    call.add(getSource());
    if (getShift() != 0)
      call.addImmediate(getShift());
  }];
}

def SVE_NarrowMultiOp : SVE_PureOp<"narrow_multi",
    !listflatten(!foreach(s, SVE_Saturations,
        !listflatten(!foreach(n, [2, 4], !foreach(mix, [false, true],
            SVE_Form<s[1] # ", " # n # " vectors" # !if(mix, ", interleave", ""),
                     "getSaturation() == Saturation::" # s[0] # " && getSources().size() == " #
                         n # " && " # !if(mix, "", "!") # "getInterleave()",
                     !if(!and(mix, !eq(n, 2)), SVE_2p1OrSME2, SVE_SME2),
                     s[2] # "cvt" # s[3] # !if(mix, "n", "") # ".x" # n>)))))> {
  let summary = "Saturates two or four vectors into one";
  let details = [{
    Two vectors of i32 give i16; four of i32 or i64 give i8 or i16. The sources
    follow one another in the result, or with `interleave`, take turns.

    ```mlir
    %r = sve.narrow_multi signed %a, %b, %c, %d : 4 x vector<[4]xi32> to vector<[16]xi8>
    ```
  }];
  let arguments = (ins SVE_Saturation:$saturation, Variadic<SVE_IntegerData>:$sources,
                       UnitAttr:$interleave);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat = [{
    $saturation (`interleave` $interleave^)? $sources attr-dict `:`
    custom<Group>(type($sources)) `to` type($result)
  }];
  let hasVerifier = 1;
}

def SVE_ClampOp : SVE_SameTypeOp<"clamp", [
    SVE_Form<"f16, f32, f64", "isIEEE(getSource()) && !getIsUnsigned()", SVE_2p1OrSME2, "fclamp">,
    SVE_Form<"signed integers", "getType().getElementType().isInteger() && !getIsUnsigned()",
             SVE_2p1OrSME, "sclamp">,
    SVE_Form<"unsigned integers", "getType().getElementType().isInteger()",
             SVE_2p1OrSME, "uclamp">]> {
  let summary = "Clamps between two bounds in one instruction";
  let details = [{
    Gives `min(max(source, low), high)`. Floats follow `arith.maxnumf` and
    `arith.minnumf`, so a quiet NaN becomes a bound.

    ```mlir
    %r = sve.clamp %a, %low, %high : vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_Data:$source, SVE_Data:$low, SVE_Data:$high, UnitAttr:$isUnsigned);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = [{
    (`unsigned` $isUnsigned^)? $source `,` $low `,` $high attr-dict `:` type($result)
  }];
}

//===----------------------------------------------------------------------===//
// Widening sums
//===----------------------------------------------------------------------===//

def SVE_AddPairsOp : SVE_PureOp<"add_pairs", [
    SVE_Form<"signed", "!getIsUnsigned()", SVE_2, "sadalp">,
    SVE_Form<"unsigned", "true", SVE_2, "uadalp">],
    [AllTypesMatch<["acc", "result"]>]> {
  let summary = "Adds each pair of narrow elements to the wide one above it";
  let details = [{
    ```mlir
    %r = sve.add_pairs %acc, %v : vector<[8]xi16> into vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$acc, SVE_IntegerData:$source, UnitAttr:$isUnsigned);
  let results = (outs SVE_IntegerData:$result);
  let assemblyFormat = [{
    (`unsigned` $isUnsigned^)? $acc `,` $source attr-dict `:` type($source) `into` type($acc)
  }];
  let hasVerifier = 1;
  let intrinsicArguments = [{
    call.addMask(nullptr, getType());
    call.add(getOperands());
  }];
}

def SVE_SumOp : SVE_PureOp<"sum", [
    SVE_Form<"signed", "!getIsUnsigned()", SVE_Base, "saddv">,
    SVE_Form<"unsigned", "true", SVE_Base, "uaddv">],
    [OptionalTypesMatchWith<"mask has one lane per element", "source", "mask",
                            "::armature::sve::getMaskType($_self)">]> {
  let summary = "The 64-bit sum of the active elements";
  let details = [{
    Unlike `vector.reduction`, it does not wrap at the elements' width.

    ```mlir
    %total = sve.sum unsigned %v, %mask : vector<[16]xi8>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$source, Optional<SVE_Predicate>:$mask,
                       UnitAttr:$isUnsigned);
  let results = (outs I64:$result);
  let assemblyFormat =
      "(`unsigned` $isUnsigned^)? $source (`,` $mask^)? attr-dict `:` type($source)";
  let intrinsicArguments = [{
    call.addMask(getMask(), getSource().getType());
    call.add(getSource());
  }];
}

//===----------------------------------------------------------------------===//
// Building blocks of float functions
//===----------------------------------------------------------------------===//

class SVE_IntegersOf<string floats, string integers> : TypesMatchWith<
    integers # " holds integers as wide as the floats", floats, integers,
    "::armature::sve::getIntegerVectorType($_self)">;

def SVE_ExpTableOp : SVE_PureOp<"exp_table",
    [SVE_Only<SVE_NotStreaming<["sve"], [["ssve-fexpa", "pstate-sm1"]]>, "fexpa.x">],
    [SVE_IntegersOf<"result", "source">]> {
  let summary = "A power of two from a fixed-point exponent (FEXPA)";
  let details = [{
    In f32 and f64 the low 6 bits of `source` pick the fraction of `2^(i/64)`,
    and the bits above them become the exponent field. In f16 it is 5 bits.

    ```mlir
    %r = sve.exp_table %bits : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_IntegerData:$source);
  let results = (outs SVE_FloatData:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
}

def SVE_ScaleOp : SVE_PureOp<"scale", [SVE_Only<SVE_Base, "fscale">],
    [AllTypesMatch<["source", "result"]>, SVE_IntegersOf<"source", "exponents">]> {
  let summary = "Multiplies by a power of two, with one rounding (FSCALE)";
  let details = [{
    ```mlir
    %r = sve.scale %a, %exponents : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_FloatData:$source, SVE_IntegerData:$exponents);
  let results = (outs SVE_FloatData:$result);
  let assemblyFormat = "$source `,` $exponents attr-dict `:` type($source)";
  let intrinsicArguments = [{
    call.addMask(nullptr, getType());
    call.add(getOperands());
  }];
}

class SVE_EstimateOp<string name, string intrinsic, string of>
    : SVE_SameTypeOp<name # "_estimate", [SVE_Only<SVE_Base, intrinsic>]> {
  let summary = "About 8 bits of `" # of # "`";
  let details = "\n    ```mlir\n    %x = sve." # name #
                "_estimate %a : vector<[4]xf32>\n    ```";
  let arguments = (ins SVE_FloatData:$source);
  let results = (outs SVE_FloatData:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
}

class SVE_NewtonStepOp<string name, string intrinsic, string formula>
    : SVE_SameTypeOp<name # "_step", [SVE_Only<SVE_Base, intrinsic>]> {
  let summary = "The factor `" # formula # "` that refines an estimate";
  let details = "\n    It rounds once, and takes zero times infinity as zero.\n\n" #
                "    ```mlir\n    %factor = sve." # name #
                "_step %a, %x : vector<[4]xf32>\n    ```";
  let arguments = (ins SVE_FloatData:$lhs, SVE_FloatData:$rhs);
  let results = (outs SVE_FloatData:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def SVE_RecipEstimateOp : SVE_EstimateOp<"recip", "frecpe.x", "1 / source">;
def SVE_RsqrtEstimateOp : SVE_EstimateOp<"rsqrt", "frsqrte.x", "1 / sqrt(source)">;
def SVE_RecipStepOp : SVE_NewtonStepOp<"recip", "frecps.x", "2 - lhs * rhs">;
def SVE_RsqrtStepOp : SVE_NewtonStepOp<"rsqrt", "frsqrts.x", "(3 - lhs * rhs) / 2">;

#endif // ARMATURE_DIALECT_SVE_IR_ARITHOPS_TD
