// Ops that multiply and accumulate: indexed, widening, dot and matrix.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_TD
#define ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"

// The condition that `value` has elements of the type named `element`.
class SVE_Holds<string value, string element> {
  string when = "getElementTypeOrSelf(" # value # ")." #
      !if(!eq(!substr(element, 0, 1), "i"), "isInteger(" # !substr(element, 1) # ")",
          "is" # !toupper(element) # "()");
}

// The condition that `sign`ed operands of `source` accumulate into `sum`.
class SVE_Product<string source, string sum, string sign = "Signed"> {
  string label = !cond(!eq(sign, "Unsigned"): "unsigned ",
                       !eq(sign, "UnsignedBySigned"): "unsigned by signed ",
                       !eq(sign, "SignedByUnsigned"): "signed by unsigned ",
                       true: "") # source # " into " # sum;
  string when = SVE_Holds<"getLhs()", source>.when # " && " #
                SVE_Holds<"getAcc()", sum>.when #
                " && getSignedness() == Signedness::" # sign;
}

// The indexed and plain variants of a product.
class SVE_LaneForms<SVE_Product product, Needs needs, string plain, string indexed,
                    string also = "", string note = ""> {
  list<Variant> all = !listconcat(
      !if(!empty(indexed), []<Variant>,
          [SVE_Form<product.label # note # ", lane",
                    product.when # also # " && getLane()", needs, indexed>]),
      [SVE_Form<product.label # note, product.when # also # " && !getLane()", needs, plain>]);
}

class SVE_ProductOp<string mnemonic, list<Variant> variants>
    : SVE_PureOp<mnemonic, variants,
                 [AllTypesMatch<["acc", "result"]>, AllTypesMatch<["lhs", "rhs"]>]> {
  let results = (outs SVE_Data:$result);
}

def SVE_FmaLaneOp : SVE_PureOp<"fma_lane", [
    SVE_Form<"f16, f32, f64", "isIEEE(getAcc()) && !getSubtract()", SVE_Base, "fmla.lane">,
    SVE_Form<"f16, f32, f64, subtract", "isIEEE(getAcc())", SVE_Base, "fmls.lane">,
    SVE_Form<"i16, i32, i64", "isWideInteger(getAcc()) && !getSubtract()", SVE_2, "mla.lane">,
    SVE_Form<"i16, i32, i64, subtract", "isWideInteger(getAcc())", SVE_2, "mls.lane">],
    [SameOperandsAndResultType]> {
  let summary = "Multiply-add by one element of each granule";
  let details = [{
    Gives `acc + lhs * r`, or `acc - lhs * r`, where `r` is element `lane` of
    the same granule of `rhs`. Floats round once.

    ```mlir
    %r = sve.fma_lane %acc, %b, %a[2] : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Data:$acc, SVE_Data:$lhs, SVE_Data:$rhs, SVE_LaneAttr:$lane,
                       UnitAttr:$subtract);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = [{
    (`subtract` $subtract^)? $acc `,` $lhs `,` $rhs `[` $lane `]` attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
  let intrinsicArguments = [{
    call.add(getOperands());
    call.addImmediate(getLane());
  }];
}

defvar SVE_I8MM = NeedsAlso<SVE_Base, ["i8mm"]>;
defvar SVE_BF16 = NeedsAlso<SVE_Base, ["bf16"]>;

def SVE_DotOp : SVE_ProductOp<"dot", !listconcat(
    SVE_LaneForms<SVE_Product<"i8", "i32">, SVE_Base, "sdot", "sdot.lane">.all,
    SVE_LaneForms<SVE_Product<"i8", "i32", "Unsigned">, SVE_Base, "udot", "udot.lane">.all,
    SVE_LaneForms<SVE_Product<"i8", "i32", "UnsignedBySigned">, SVE_I8MM, "usdot", "usdot.lane">.all,
    SVE_LaneForms<SVE_Product<"i8", "i32", "SignedByUnsigned">, SVE_I8MM, "usdot", "sudot.lane">.all,
    SVE_LaneForms<SVE_Product<"i16", "i64">, SVE_Base, "sdot", "sdot.lane">.all,
    SVE_LaneForms<SVE_Product<"i16", "i64", "Unsigned">, SVE_Base, "udot", "udot.lane">.all,
    SVE_LaneForms<SVE_Product<"i16", "i32">, SVE_2p1OrSME2, "sdot.x2", "sdot.lane.x2">.all,
    SVE_LaneForms<SVE_Product<"i16", "i32", "Unsigned">, SVE_2p1OrSME2, "udot.x2", "udot.lane.x2">.all,
    SVE_LaneForms<SVE_Product<"f16", "f32">, SVE_2p1OrSME2, "fdot.x2", "fdot.lane.x2">.all,
    SVE_LaneForms<SVE_Product<"bf16", "f32">, SVE_BF16, "bfdot", "bfdot.lane.v2">.all)> {
  let summary = "Adds the dot product of the narrow elements under each wide one";
  let details = [{
    With a lane, every sum in a granule uses group `lane` of that granule of
    `rhs`. The bf16 form rounds to odd, and flushes denormals.

    ```mlir
    %r = sve.dot signed %acc, %b, %a[3] : vector<[16]xi8> into vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_Signedness:$signedness, SVE_Data:$acc, SVE_Data:$lhs,
                       SVE_Data:$rhs, OptionalAttr<SVE_LaneAttr>:$lane);
  let assemblyFormat = [{
    $signedness $acc `,` $lhs `,` $rhs (`[` $lane^ `]`)? attr-dict `:` type($lhs) `into` type($acc)
  }];
  let builders = [
    OpBuilder<(ins "Signedness":$signedness, "::mlir::Value":$acc, "::mlir::Value":$lhs,
                   "::mlir::Value":$rhs, CArg<"std::optional<unsigned>", "std::nullopt">:$lane), [{
      build($_builder, $_state, signedness, acc, lhs, rhs,
            lane ? $_builder.getI32IntegerAttr(*lane) : nullptr);
    }]>
  ];
  let hasVerifier = 1;
  let intrinsicArguments = [{
    // There is no plain SUDOT: it is USDOT with the factors exchanged.
    if (!getLane() && getSignedness() == Signedness::SignedByUnsigned)
      return call.add({getAcc(), getRhs(), getLhs()});
    call.add(getOperands());
    if (getLane())
      call.addImmediate(*getLane());
  }];
}

// The variants of a widening multiply-add, whose intrinsics start with `stem`.
class SVE_LongForms<SVE_Product product, Needs needs, string stem, string lane = ".lane"> {
  list<Variant> all = !listflatten(!foreach(half, [["Bottom", "b"], ["Top", "t"]],
      SVE_LaneForms<product, needs, stem # half[1],
                    !if(!empty(lane), "", stem # half[1] # lane),
                    " && getHalf() == Half::" # half[0], ", " # !tolower(half[0])>.all));
}

def SVE_FmaLongOp : SVE_ProductOp<"fma_long", !listconcat(
    SVE_LongForms<SVE_Product<"f16", "f32">, SVE_2, "fmlal">.all,
    SVE_LongForms<SVE_Product<"bf16", "f32">, SVE_BF16, "bfmlal", ".lane.v2">.all,
    SVE_LongForms<SVE_Product<"i8", "i16">, SVE_2, "smlal", "">.all,
    SVE_LongForms<SVE_Product<"i8", "i16", "Unsigned">, SVE_2, "umlal", "">.all,
    SVE_LongForms<SVE_Product<"i16", "i32">, SVE_2, "smlal">.all,
    SVE_LongForms<SVE_Product<"i16", "i32", "Unsigned">, SVE_2, "umlal">.all,
    SVE_LongForms<SVE_Product<"i32", "i64">, SVE_2, "smlal">.all,
    SVE_LongForms<SVE_Product<"i32", "i64", "Unsigned">, SVE_2, "umlal">.all)> {
  let summary = "Widening multiply-add of the even or the odd elements";
  let details = [{
    `bottom` multiplies the even elements, and `top` the odd ones. With a lane,
    the right factor is element `lane` of the same granule of `rhs`.

    ```mlir
    %r = sve.fma_long signed top %acc, %b, %a[7] : vector<[8]xf16> into vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Signedness:$signedness, SVE_Half:$half, SVE_Data:$acc,
                       SVE_Data:$lhs, SVE_Data:$rhs, OptionalAttr<SVE_LaneAttr>:$lane);
  let assemblyFormat = [{
    $signedness $half $acc `,` $lhs `,` $rhs (`[` $lane^ `]`)? attr-dict `:`
    type($lhs) `into` type($acc)
  }];
  let builders = [
    OpBuilder<(ins "Signedness":$signedness, "Half":$half, "::mlir::Value":$acc,
                   "::mlir::Value":$lhs, "::mlir::Value":$rhs,
                   CArg<"std::optional<unsigned>", "std::nullopt">:$lane), [{
      build($_builder, $_state, signedness, half, acc, lhs, rhs,
            lane ? $_builder.getI32IntegerAttr(*lane) : nullptr);
    }]>
  ];
  let hasVerifier = 1;
  let intrinsicArguments = [{
    call.add(getOperands());
    if (getLane())
      call.addImmediate(*getLane());
  }];
}

class SVE_MatrixForm<SVE_Product product, string feature, string intrinsic>
    : SVE_Form<product.label, product.when, SVE_NotStreaming<["sve", feature]>, intrinsic>;

def SVE_MmlaOp : SVE_ProductOp<"mmla", [
    SVE_MatrixForm<SVE_Product<"i8", "i32">, "i8mm", "smmla">,
    SVE_MatrixForm<SVE_Product<"i8", "i32", "Unsigned">, "i8mm", "ummla">,
    SVE_MatrixForm<SVE_Product<"i8", "i32", "UnsignedBySigned">, "i8mm", "usmmla">,
    SVE_MatrixForm<SVE_Product<"bf16", "f32">, "bf16", "bfmmla">]> {
  let summary = "Adds a 2x2 matrix product in each granule";
  let details = [{
    A granule of `lhs` or `rhs` is two rows, and one of `acc` is a row-major 2x2
    matrix: `acc[i][j]` gains the dot product of `lhs` row i and `rhs` row j.
    The bf16 form rounds to odd, and flushes denormals.

    ```mlir
    %r = sve.mmla signed %acc, %a, %b : vector<[16]xi8> into vector<[4]xi32>
    ```
  }];
  let arguments = (ins SVE_Signedness:$signedness, SVE_Data:$acc, SVE_Data:$lhs, SVE_Data:$rhs);
  let assemblyFormat = [{
    $signedness $acc `,` $lhs `,` $rhs attr-dict `:` type($lhs) `into` type($acc)
  }];
}

#endif // ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_TD
