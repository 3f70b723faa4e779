// Contiguous, gathering and interleaving loads and stores.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MEMORYOPS_TD
#define ARMATURE_DIALECT_MVE_IR_MEMORYOPS_TD

include "armature/Dialect/MVE/IR/MVEBase.td"

def MVE_MemRef : MemRefOf<[I8, I16, I32, I64, F16, F32]>;

def MVE_LoadOp : MVE_Op<"vldr", [Always<NeedsMVE, "llvm.masked.load">],
    [AttrSizedOperandSegments, MVE_MaskFits<"result">,
     MVE_PredicatedOpInterface]> {
  let summary = "Contiguous load, predicated or widening";
  let details = [{
    Loads consecutive elements, which need only their own alignment. Integers
    narrower than the lanes are extended. Inactive lanes are zero, and their
    memory is not read.

    ```mlir
    %v = mve.vldr unsigned %bytes[%i] mask %m : memref<?xi8>, vector<4xi32>
    ```
  }];
  let arguments = (ins Arg<MVE_MemRef, "", [MemRead]>:$base,
                       Variadic<Index>:$indices, Optional<MVE_Predicate>:$mask,
                       UnitAttr:$is_unsigned);
  let results = (outs MVE_Vector:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $base `[` $indices `]` (`mask` $mask^)?
    attr-dict `:` type($base) `,` type($result)
  }];
  let hasVerifier = 1;
}

def MVE_StoreOp : MVE_Op<"vstr", [Always<NeedsMVE, "llvm.masked.store">],
    [AttrSizedOperandSegments, MVE_MaskFits<"value">,
     MVE_PredicatedOpInterface]> {
  let summary = "Contiguous store, predicated or narrowing";
  let details = [{
    Stores the active lanes to consecutive elements. Integers wider than the
    elements are truncated.

    ```mlir
    mve.vstr %v, %bytes[%i] mask %m : memref<?xi8>, vector<4xi32>
    ```
  }];
  let arguments = (ins MVE_Vector:$value, Arg<MVE_MemRef, "", [MemWrite]>:$base,
                       Variadic<Index>:$indices, Optional<MVE_Predicate>:$mask);
  let assemblyFormat = [{
    $value `,` $base `[` $indices `]` (`mask` $mask^)?
    attr-dict `:` type($base) `,` type($value)
  }];
  let hasVerifier = 1;
}

class MVE_OffsetsFit<string vector> : TypesMatchWith<
    "the offsets are integers as wide as the lanes", vector, "offsets",
    "::armature::mve::getOffsetsType($_self)">;

def MVE_GatherOp : MVE_IntrinsicOp<"gather",
    MVE_Maskable<"vldr.gather.offset">.variants,
    [AttrSizedOperandSegments, MVE_OffsetsFit<"result">, MVE_MaskFits<"result">,
     MVE_PredicatedOpInterface]> {
  let summary = "Load from an address per lane";
  let details = [{
    Each lane loads from `base[indices]` plus its offset. Offsets are unsigned,
    and as wide as the lanes, so a gather of 16 bytes reaches 255 bytes ahead.
    They count elements, or bytes if `unscaled`; every address must be aligned
    to the element. Narrow integers are extended, and inactive lanes are zero.

    ```mlir
    %v = mve.gather %table[%c0][%offsets] : memref<256xi16>, vector<4xi32>
    ```
  }];
  let arguments = (ins Arg<MVE_MemRef, "", [MemRead]>:$base,
                       Variadic<Index>:$indices, MVE_AnyIntVector:$offsets,
                       Optional<MVE_Predicate>:$mask, UnitAttr:$is_unsigned,
                       UnitAttr:$unscaled);
  let results = (outs MVE_AnyVector:$result);
  let assemblyFormat = [{
    oilist(`unsigned` $is_unsigned | `unscaled` $unscaled)
    $base `[` $indices `]` `` `[` $offsets `]` (`mask` $mask^)?
    attr-dict `:` type($base) `,` type($result)
  }];
  let intrinsicArguments = [{
    call.addAddress(getBase(), getIndices());
    call.add(getOffsets());
    addOffsetScale(call, getBase().getType(), getUnscaled());
    call.addImmediate(getIsUnsigned());
    addOptionalMask(call, getMask());
  }];
  let hasVerifier = 1;
}

def MVE_ScatterOp : MVE_IntrinsicOp<"scatter",
    MVE_Maskable<"vstr.scatter.offset">.variants,
    [AttrSizedOperandSegments, MVE_OffsetsFit<"value">, MVE_MaskFits<"value">,
     MVE_PredicatedOpInterface]> {
  let summary = "Store to an address per lane";
  let details = [{
    Stores each active lane, with the offset rules of `mve.gather`. Integers
    wider than the elements are truncated.

    ```mlir
    mve.scatter %v, %out[%i][%offsets] mask %m : memref<?xf32>, vector<4xf32>
    ```
  }];
  let arguments = (ins MVE_AnyVector:$value,
                       Arg<MVE_MemRef, "", [MemWrite]>:$base,
                       Variadic<Index>:$indices, MVE_AnyIntVector:$offsets,
                       Optional<MVE_Predicate>:$mask, UnitAttr:$unscaled);
  let assemblyFormat = [{
    (`unscaled` $unscaled^)? $value `,` $base `[` $indices `]` `` `[` $offsets `]`
    (`mask` $mask^)? attr-dict `:` type($base) `,` type($value)
  }];
  let intrinsicArguments = [{
    call.addAddress(getBase(), getIndices());
    call.add({getOffsets(), getValue()});
    addOffsetScale(call, getBase().getType(), getUnscaled());
    addOptionalMask(call, getMask());
  }];
  let hasVerifier = 1;
}

class MVE_Fields<int count> {
  list<string> names = !foreach(i, !range(count), "field" # i);
  dag outputs = !dag(outs, !listsplat(MVE_Vector, count), names);
  dag inputs = !dag(ins, !listsplat(MVE_Vector, count), names);
}

class MVE_DeinterleaveOp<int count> : MVE_IntrinsicOp<"vld" # count,
    MVE_Only<"vld" # count # "q">.variants,
    [AllTypesMatch<MVE_Fields<count>.names>]> {
  let summary = "Load of records with " # count # " fields";
  let details = [{
    Loads consecutive records, and gives each field a vector of its own. The
    hardware cannot predicate this op.

    ```mlir
    %fields:}] # count # " = mve.vld" # count # [{ %x[%i] : memref<?xi16>, vector<8xi16>
    ```
  }];
  let arguments = (ins Arg<MVE_MemRef, "", [MemRead]>:$base,
                       Variadic<Index>:$indices);
  let results = MVE_Fields<count>.outputs;
  let assemblyFormat =
      "$base `[` $indices `]` attr-dict `:` type($base) `,` type($field0)";
  let intrinsicArguments = "call.addAddress(getBase(), getIndices());";
  let hasVerifier = 1;
}
def MVE_Load2Op : MVE_DeinterleaveOp<2>;
def MVE_Load4Op : MVE_DeinterleaveOp<4>;

class MVE_InterleaveOp<int count> : MVE_Op<"vst" # count,
    MVE_Only<"vst" # count # "q">.variants,
    [AllTypesMatch<MVE_Fields<count>.names>]> {
  let summary = "Store of records with " # count # " fields";
  let details = "\n    The inverse of `mve.vld" # count # "`.";
  let arguments = !con(MVE_Fields<count>.inputs,
                       (ins Arg<MVE_MemRef, "", [MemWrite]>:$base,
                            Variadic<Index>:$indices));
  let assemblyFormat =
      !interleave(!foreach(name, MVE_Fields<count>.names, "$" # name), " `,` ") #
      " `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($field0)";
  let hasVerifier = 1;
}
def MVE_Store2Op : MVE_InterleaveOp<2>;
def MVE_Store4Op : MVE_InterleaveOp<4>;

#endif // ARMATURE_DIALECT_MVE_IR_MEMORYOPS_TD
