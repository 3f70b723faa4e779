// Ops that count lanes, and that make and inspect predicates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_TD
#define ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"

def SVE_VScaleOp : Armature_HardwareOp<SVE_Dialect, "vscale", [Always<SVE_Base>],
    [Pure, DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>]> {
  let summary = "A multiple of the number of granules in a register";
  let details = [{
    Gives `vscale * factor`, where `vscale` is the vector length of the
    function's mode divided by 128 bits: from 1 to 16. With a vector type's
    lanes per granule as the factor, it is that type's element count.

    ```mlir
    %granules = sve.vscale
    %words = sve.vscale * 4
    ```
  }];
  let arguments = (ins DefaultValuedAttr<I64Attr, "1">:$factor);
  let results = (outs Index:$result);
  let assemblyFormat = "(`*` $factor^)? attr-dict";
  let builders = [
    OpBuilder<(ins "::mlir::VectorType":$elementsOf), [{
      build($_builder, $_state, elementsOf.getNumElements());
    }]>
  ];
  let extraClassDeclaration = [{
    int64_t getSignedFactor() { return static_cast<int64_t>(getFactor()); }
  }];
  let hasFolder = 1;
}

def SVE_WhileOp : SVE_PureOp<"while", !foreach(c, SVE_Conditions,
    SVE_Form<c[1], "getCondition() == Condition::" # c[0],
             !if(!eq(!substr(c[1], 0, 1), "l"), SVE_Base, SVE_2), "while" # c[1]>)> {
  let summary = "A predicate that is true while a comparison holds";
  let details = [{
    With `lt`, `le` (signed), `lo` and `ls` (unsigned), lanes are active from
    the first on, while `lhs + lane` compares true with `rhs`. With `gt`, `ge`
    (signed), `hi` and `hs` (unsigned), `lhs` counts down from the last lane.

    ```mlir
    %mask = sve.while lt %i, %n : vector<[4]xi1>
    ```
  }];
  let arguments = (ins SVE_Condition:$condition, Index:$lhs, Index:$rhs);
  let results = (outs SVE_Predicate:$result);
  let assemblyFormat = "$condition $lhs `,` $rhs attr-dict `:` type($result)";
}

def SVE_WhileCountOp : SVE_PureOp<"while_count",
    !listflatten(!foreach(c, SVE_Conditions, !foreach(width, [8, 16, 32, 64],
        SVE_Form<c[1] # ", " # width # " bits",
                 "getCondition() == Condition::" # c[0] # " && getElementBits() == " # width,
                 SVE_2p1OrSME2, "while" # c[1] # ".c" # width>)))> {
  let summary = "A counter that is true while a comparison holds";
  let details = [{
    Like `sve.while`, over the elements of two or four vectors.

    ```mlir
    %count = sve.while_count lt %i, %n bits 32 vectors 4
    ```
  }];
  let arguments = (ins SVE_Condition:$condition, Index:$lhs, Index:$rhs,
                       SVE_ElementBitsAttr:$elementBits, SVE_GroupSizeAttr:$vectors);
  let results = (outs SVE_Count:$result);
  let assemblyFormat =
      "$condition $lhs `,` $rhs `bits` $elementBits `vectors` $vectors attr-dict";
  let intrinsicArguments = [{
    call.add({getLhs(), getRhs()});
    call.addImmediate(getVectors());
  }];
}

def SVE_TrueCountOp : SVE_PureOp<"true_count", !foreach(width, [8, 16, 32, 64],
    SVE_Form<width # " bits", "getElementBits() == " # width, SVE_2p1OrSME2, "ptrue.c" # width>)> {
  let summary = "A counter with every element active";
  let details = [{
    It serves groups of two and of four vectors alike.

    ```mlir
    %all = sve.true_count bits 32
    ```
  }];
  let arguments = (ins SVE_ElementBitsAttr:$elementBits);
  let results = (outs SVE_Count:$result);
  let assemblyFormat = "`bits` $elementBits attr-dict";
}

def SVE_ExtractPredicateOp
    : SVE_PureOp<"extract_predicate", [SVE_Only<SVE_2p1OrSME2, "pext">]> {
  let summary = "The predicate for one of the vectors that a counter governs";
  let details = [{
    ```mlir
    %mask = sve.extract_predicate %count[1] : vector<[4]xi1>
    ```
  }];
  let arguments = (ins SVE_Count:$count,
      ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<3>]>:$position);
  let results = (outs SVE_Predicate:$result);
  let assemblyFormat = "$count `[` $position `]` attr-dict `:` type($result)";
  let intrinsicArguments = [{
    call.add(getCount());
    call.addImmediate(getPosition());
  }];
}

def SVE_SelectPredicateOp : Armature_HardwareOp<SVE_Dialect, "select_predicate",
    [SVE_Only<SVE_2p1OrSME, "psel">], [Pure, AllTypesMatch<["source", "result"]>]> {
  let summary = "A predicate or counter if a lane is set, else all false";
  let details = [{
    Gives `source` if lane `lane` of `selector` is set. The lane number wraps
    around the lane count.

    ```mlir
    %row = sve.select_predicate %columns if %rows[%r] : !sve.count, vector<[4]xi1>
    ```
  }];
  let arguments = (ins SVE_AnyPredicate:$source, SVE_Predicate:$selector, Index:$lane);
  let results = (outs SVE_AnyPredicate:$result);
  let assemblyFormat = [{
    $source `if` $selector `[` $lane `]` attr-dict `:` type($source) `,` type($selector)
  }];
}

def SVE_CastPredicateOp : SVE_PureOp<"cast_predicate", [
    SVE_Form<"a counter to vector<[16]xi1>",
             "isa<CountType>(getSource().getType()) && isBytePredicate(getType())",
             SVE_2p1OrSME2, "convert.to.svbool">,
    SVE_Form<"vector<[16]xi1> to a counter",
             "isa<CountType>(getType()) && isBytePredicate(getSource().getType())",
             SVE_2p1OrSME2, "convert.from.svbool">,
    SVE_Form<"to vector<[16]xi1>", "isBytePredicate(getType())", SVE_Base,
             "convert.to.svbool">,
    SVE_Form<"from vector<[16]xi1>", "isBytePredicate(getSource().getType())",
             SVE_Base, "convert.from.svbool">]> {
  let summary = "Views a predicate register as one bit per byte, or back";
  let details = [{
    A predicate for elements of n bytes occupies every nth bit of
    `vector<[16]xi1>`. Widening clears the bits in between.

    ```mlir
    %bytes = sve.cast_predicate %mask : vector<[4]xi1> to vector<[16]xi1>
    ```
  }];
  let arguments = (ins SVE_AnyPredicate:$source);
  let results = (outs SVE_AnyPredicate:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($result)";
  let hasFolder = 1;
}

def SVE_CountActiveOp : SVE_PureOp<"count_active", [SVE_Only<SVE_Base, "cntp">]> {
  let summary = "The number of active lanes";
  let details = [{
    ```mlir
    %n = sve.count_active %mask : vector<[4]xi1>
    ```
  }];
  let arguments = (ins SVE_Predicate:$mask);
  let results = (outs Index:$result);
  let assemblyFormat = "$mask attr-dict `:` type($mask)";
  let intrinsicArguments = "call.add({getMask(), getMask()});";
}

def SVE_BreakOp : SVE_PureOp<"break", [
    SVE_Form<"vector<[16]xi1>", "isBytePredicate(getType()) && !getInclusive()",
             SVE_Base, "brkb.z">,
    SVE_Form<"vector<[16]xi1>, inclusive", "isBytePredicate(getType())", SVE_Base, "brka.z">],
    [SameOperandsAndResultType]> {
  let summary = "The active lanes up to the first that meets a condition";
  let details = [{
    Keeps the lanes of `mask` before the first in which `stop` is also set, and
    with `inclusive`, that lane too.

    ```mlir
    %before = sve.break %mask, %stop : vector<[16]xi1>
    ```
  }];
  let arguments = (ins SVE_Predicate:$mask, SVE_Predicate:$stop, UnitAttr:$inclusive);
  let results = (outs SVE_Predicate:$result);
  let assemblyFormat =
      "(`inclusive` $inclusive^)? $mask `,` $stop attr-dict `:` type($result)";
}

#endif // ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_TD
