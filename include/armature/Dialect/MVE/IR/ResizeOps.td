// Ops that widen from, or narrow into, the even (bottom) or odd (top) lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_RESIZEOPS_TD
#define ARMATURE_DIALECT_MVE_IR_RESIZEOPS_TD

include "armature/Dialect/MVE/IR/MVEBase.td"

class MVE_Widens<string narrow, string wide> : TypesMatchWith<
    "the lanes of the " # wide # " are twice as wide", narrow, wide,
    "::armature::mve::getWidenedType($_self)">;

def MVE_LongMulOp : MVE_IntrinsicOp<"vmull", MVE_Only<"vmull">.variants,
    [Pure, AllTypesMatch<["lhs", "rhs"]>, MVE_Widens<"lhs", "result">]> {
  let summary = "Full product of alternate lanes";
  let details = [{
    Multiplies the even lanes, or with `top` the odd ones.

    ```mlir
    %wide = mve.vmull top %a, %b : vector<8xi16>
    ```
  }];
  let arguments = (ins MVE_IntVector:$lhs, MVE_IntVector:$rhs, UnitAttr:$top,
                       UnitAttr:$is_unsigned);
  let results = (outs MVE_AnyIntVector:$result);
  let assemblyFormat = [{
    oilist(`unsigned` $is_unsigned | `top` $top) $lhs `,` $rhs
    attr-dict `:` type($lhs)
  }];
  let intrinsicArguments = [{
    call.add({getLhs(), getRhs()});
    call.addImmediate(getIsUnsigned());
    call.addImmediate(getTop());
  }];
}

def MVE_DoublingLongMulOp : MVE_IntrinsicOp<"vqdmull",
    MVE_Only<"vqdmull">.variants,
    [Pure, AllTypesMatch<["lhs", "rhs"]>, MVE_Widens<"lhs", "result">]> {
  let summary = "Twice the signed product of alternate lanes, saturated";
  let details = [{
    Multiplies the even lanes, or with `top` the odd ones.

    ```mlir
    %wide = mve.vqdmull %a, %b : vector<8xi16>
    ```
  }];
  let arguments = (ins MVE_WideIntVector:$lhs, MVE_WideIntVector:$rhs,
                       UnitAttr:$top);
  let results = (outs MVE_AnyIntVector:$result);
  let assemblyFormat = "(`top` $top^)? $lhs `,` $rhs attr-dict `:` type($lhs)";
  let intrinsicArguments = [{
    call.add({getLhs(), getRhs()});
    call.addImmediate(getTop());
  }];
}

defvar MVE_NarrowTraits = [Pure, AllTypesMatch<["into", "result"]>,
                           MVE_Widens<"into", "value">];

def MVE_SaturatingNarrowOp : MVE_IntrinsicOp<"vqmovn",
    MVE_Only<"vqmovn">.variants, MVE_NarrowTraits> {
  let summary = "Saturating narrow";
  let details = [{
    Saturates `value` to half its width, and puts it in the even lanes of
    `into`, or with `top` the odd ones. With `to_unsigned`, signed lanes
    saturate to the unsigned range.

    ```mlir
    %r = mve.vqmovn top %wide into %v : vector<16xi8>
    ```
  }];
  let arguments = (ins MVE_WideIntVector:$value, MVE_NarrowIntVector:$into,
                       UnitAttr:$top, UnitAttr:$is_unsigned,
                       UnitAttr:$to_unsigned);
  let results = (outs MVE_NarrowIntVector:$result);
  let assemblyFormat = [{
    oilist(`unsigned` $is_unsigned | `to_unsigned` $to_unsigned | `top` $top)
    $value `into` $into attr-dict `:` type($into)
  }];
  let intrinsicArguments = [{
    call.add({getInto(), getValue()});
    for (bool flag : {getIsUnsigned() || getToUnsigned(), getIsUnsigned(), getTop()})
      call.addImmediate(flag);
  }];
}

def MVE_ShiftNarrowOp : MVE_IntrinsicOp<"vshrn", MVE_Only<"vshrn">.variants,
                                        MVE_NarrowTraits> {
  let summary = "Shift right and narrow, with rounding or saturation";
  let details = [{
    Shifts `value` right by 1 to the narrow width, and places it as `mve.vqmovn`
    does. It is truncated unless `saturate` is given, which `to_unsigned` needs.

    ```mlir
    %r = mve.vshrn round saturate %wide, 8 into %v : vector<8xi16>
    ```
  }];
  let arguments = (ins MVE_WideIntVector:$value, I32Attr:$amount,
                       MVE_NarrowIntVector:$into, UnitAttr:$top, UnitAttr:$round,
                       UnitAttr:$saturate, UnitAttr:$is_unsigned,
                       UnitAttr:$to_unsigned);
  let results = (outs MVE_NarrowIntVector:$result);
  let assemblyFormat = [{
    oilist(`unsigned` $is_unsigned | `to_unsigned` $to_unsigned | `top` $top |
           `round` $round | `saturate` $saturate)
    $value `,` $amount `into` $into attr-dict `:` type($into)
  }];
  let intrinsicArguments = [{
    call.add({getInto(), getValue()});
    call.addImmediate(getAmount());
    for (bool flag : {getSaturate(), getRound(), getIsUnsigned() || getToUnsigned(),
                      getIsUnsigned(), getTop()})
      call.addImmediate(flag);
  }];
  let hasVerifier = 1;
}

def MVE_WidenFloatOp : MVE_IntrinsicOp<"vcvt_widen",
    [Always<NeedsMVEFloat, "llvm.arm.mve.vcvt.widen">],
    [Pure, MVE_Widens<"value", "result">]> {
  let summary = "f16 to f32";
  let details = [{
    Converts the even lanes, or with `top` the odd ones.

    ```mlir
    %wide = mve.vcvt_widen top %v : vector<8xf16>
    ```
  }];
  let arguments = (ins MVE_F16Vector:$value, UnitAttr:$top);
  let results = (outs MVE_F32Vector:$result);
  let assemblyFormat = "(`top` $top^)? $value attr-dict `:` type($value)";
  let intrinsicArguments = "call.add(getValue()); call.addImmediate(getTop());";
}

def MVE_NarrowFloatOp : MVE_IntrinsicOp<"vcvt_narrow",
    [Always<NeedsMVEFloat, "llvm.arm.mve.vcvt.narrow">], MVE_NarrowTraits> {
  let summary = "f32 to f16";
  let details = [{
    Rounds `value` into the even lanes of `into`, or with `top` the odd ones.

    ```mlir
    %r = mve.vcvt_narrow %wide into %v : vector<8xf16>
    ```
  }];
  let arguments = (ins MVE_F32Vector:$value, MVE_F16Vector:$into, UnitAttr:$top);
  let results = (outs MVE_F16Vector:$result);
  let assemblyFormat =
      "(`top` $top^)? $value `into` $into attr-dict `:` type($into)";
  let intrinsicArguments = [{
    call.add({getInto(), getValue()});
    call.addImmediate(getTop());
  }];
}

#endif // ARMATURE_DIALECT_MVE_IR_RESIZEOPS_TD
