// SME2's arithmetic on groups of two or four vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_GROUPOPS_TD
#define ARMATURE_DIALECT_SVE_IR_GROUPOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"

// An instruction, and the elements and attributes that select it.
class SVE_GroupForm<string words, code check, string mnemonic> {
  string label = words;
  string test = check;
  string name = mnemonic;
}

defvar SVE_GroupIsInteger = "::mlir::getElementTypeOrSelf(getLhs()[0]).isInteger()";

// The results overwrite `lhs`. `rhs` is a like group or, with `single`, one
// vector for all.
class SVE_GroupOp<string mnemonic, list<SVE_GroupForm> forms, string suffix = "x",
                  list<string> rhsKinds = [".single", ""]>
    : SVE_PureOp<mnemonic # "_multi", !listflatten(!foreach(f, forms,
        !listflatten(!foreach(n, [2, 4], !foreach(single, rhsKinds,
            SVE_Form<f.label # ", " # n # " by " # !if(!empty(single), !cast<string>(n), "1"),
                "getLhs().size() == " # n # " && getRhs().size() == " #
                    !if(!empty(single), !cast<string>(n), "1") # " && " # f.test,
                SVE_SME2, f.name # single # "." # suffix # n>))))),
        [AttrSizedOperandSegments]> {
  dag groups = (ins Variadic<SVE_Data>:$lhs, Variadic<SVE_Data>:$rhs);
  string groupsFormat = [{
    ` ` `(` $lhs `)` `,` `(` $rhs `)` attr-dict `:`
    custom<SameGroups>(type($lhs), type($vectors))
    `` custom<LikeTypes>(ref(type($lhs)), ref($rhs), type($rhs))
  }];
  let arguments = groups;
  let results = (outs Variadic<SVE_Data>:$vectors);
  let assemblyFormat = groupsFormat;
  let hasVerifier = 1;
}

class SVE_GroupExtremumOp<string verb> : SVE_GroupOp<verb, [
    SVE_GroupForm<"floats", "isIEEE(getLhs()[0]) && !getIsUnsigned() && !getNumber()", "f" # verb>,
    SVE_GroupForm<"floats, number", "isIEEE(getLhs()[0]) && !getIsUnsigned()", "f" # verb # "nm">,
    SVE_GroupForm<"signed", SVE_GroupIsInteger # " && !getIsUnsigned() && !getNumber()", "s" # verb>,
    SVE_GroupForm<"unsigned", SVE_GroupIsInteger # " && !getNumber()", "u" # verb>]> {
  let details = "\n    Floats follow `arith." # verb # "imumf`, or with `number`, `arith." # verb #
      "numf`.\n\n    ```mlir\n    %r:2 = sve." # verb #
      "_multi (%a, %b), (%bound) : 2 x vector<[4]xf32>\n    ```";
  let arguments = !con(groups, (ins UnitAttr:$isUnsigned, UnitAttr:$number));
  let assemblyFormat = "(`unsigned` $isUnsigned^)? (`number` $number^)?" # groupsFormat;
}

def SVE_MaxMultiOp : SVE_GroupExtremumOp<"max"> { let summary = "The maxima of a group"; }
def SVE_MinMultiOp : SVE_GroupExtremumOp<"min"> { let summary = "The minima of a group"; }

def SVE_AddMultiOp : SVE_GroupOp<"add",
    [SVE_GroupForm<"integers", SVE_GroupIsInteger, "add">], "x", [".single"]> {
  let summary = "Adds one vector of integers to each of a group";
  let details = [{
    ```mlir
    %r:2 = sve.add_multi (%a, %b), (%c) : 2 x vector<[4]xi32>
    ```
  }];
}

def SVE_RoundingShiftMultiOp : SVE_GroupOp<"rounding_shift",
    [SVE_GroupForm<"signed", SVE_GroupIsInteger, "srshl">]> {
  let summary = "A signed `sve.rounding_shift` of a group";
  let details = [{
    ```mlir
    %r:2 = sve.rounding_shift_multi (%a, %b), (%m, %n) : 2 x vector<[4]xi32>
    ```
  }];
}

def SVE_DoublingMulHighMultiOp : SVE_GroupOp<"doubling_mul_high",
    [SVE_GroupForm<"truncating", SVE_GroupIsInteger, "sqdmulh">], "vgx"> {
  let summary = "A truncating `sve.doubling_mul_high` of a group";
  let details = [{
    ```mlir
    %r:2 = sve.doubling_mul_high_multi (%a, %b), (%m) : 2 x vector<[4]xi32>
    ```
  }];
}

def SVE_ClampMultiOp : SVE_PureOp<"clamp_multi", !listflatten(!foreach(f, [
        SVE_GroupForm<"floats", "isIEEE(getLow()) && !getIsUnsigned()", "fclamp">,
        SVE_GroupForm<"signed", "getLow().getType().getElementType().isInteger() && !getIsUnsigned()", "sclamp">,
        SVE_GroupForm<"unsigned", "getLow().getType().getElementType().isInteger()", "uclamp">],
        !foreach(n, [2, 4], SVE_Form<f.label # ", " # n # " vectors",
            "getSources().size() == " # n # " && " # f.test, SVE_SME2, f.name # ".single.x" # n>))),
    [AllTypesMatch<["low", "high"]>]> {
  let summary = "An `sve.clamp` of a group";
  let details = [{
    ```mlir
    %r:2 = sve.clamp_multi (%a, %b), %low, %high : 2 x vector<[4]xi32>, vector<[4]xi32>
    ```
  }];
  let arguments = (ins Variadic<SVE_Data>:$sources, SVE_Data:$low, SVE_Data:$high,
                       UnitAttr:$isUnsigned);
  let results = (outs Variadic<SVE_Data>:$vectors);
  let assemblyFormat = [{
    (`unsigned` $isUnsigned^)? ` ` `(` $sources `)` `,` $low `,` $high attr-dict `:`
    custom<SameGroups>(type($sources), type($vectors)) `,` type($low)
  }];
  let hasVerifier = 1;
}

def SVE_TruncateMultiOp : SVE_PureOp<"truncate_multi",
    !listflatten(!foreach(t, [["F16", "fcvt"], ["BF16", "bfcvt"]], !foreach(mix, [false, true],
        SVE_Form<!tolower(t[0]) # !if(mix, ", interleave", ""),
                 "getType().getElementType().is" # t[0] # "() && " #
                     !if(mix, "", "!") # "getInterleave()",
                 SVE_SME2, t[1] # !if(mix, "n", "") # ".x2">)))> {
  let summary = "Rounds two vectors of f32 into one of f16 or bf16";
  let details = [{
    The sources follow one another in the result, or with `interleave`, take turns.

    ```mlir
    %r = sve.truncate_multi interleave %even, %odd : 2 x vector<[4]xf32> to vector<[8]xf16>
    ```
  }];
  let arguments = (ins Variadic<SVE_Data>:$sources, UnitAttr:$interleave);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = [{
    (`interleave` $interleave^)? $sources attr-dict `:` custom<Group>(type($sources))
    `to` type($result)
  }];
  let hasVerifier = 1;
}

#endif // ARMATURE_DIALECT_SVE_IR_GROUPOPS_TD
