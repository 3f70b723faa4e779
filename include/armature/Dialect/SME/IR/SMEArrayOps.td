// Ops on ZA's array vectors, and on the lookup table ZT0.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEARRAYOPS_TD
#define ARMATURE_DIALECT_SME_IR_SMEARRAYOPS_TD

include "armature/Dialect/SME/IR/SMEBase.td"

//===----------------------------------------------------------------------===//
// Single array vectors
//===----------------------------------------------------------------------===//

class SME_VectorMemoryOp<string mnemonic, string instruction, dag storage>
    : SME_IntrinsicOp<mnemonic, [Always<SME_ZAOn, "llvm.aarch64.sme." # instruction>]> {
  let arguments = !con(storage, (ins Variadic<Index>:$indices));
  let assemblyFormat = [{
    $array `[` $slice `]` `,` $base `[` $indices `]` attr-dict `:` type($base)
  }];
  let intrinsicArguments = [{
    call.addInteger(getSlice(), 32);
    call.addAddress(getBase(), getIndices());
    call.addImmediate(0);
  }];
  let hasVerifier = 1;
}

def SME_LoadVectorOp : SME_VectorMemoryOp<"load_vector", "ldr",
    (ins SME_Writes<SME_ArrayType>:$array, Index:$slice,
         Arg<AnyMemRef, "", [MemRead]>:$base)> {
  let summary = "Loads one array vector";
  let details = [{
    Reads SVL bytes, in or out of streaming mode.

    ```mlir
    sme.load_vector %za[%i], %buffer[%offset] : memref<?xi8>
    ```
  }];
}

def SME_StoreVectorOp : SME_VectorMemoryOp<"store_vector", "str",
    (ins SME_Reads<SME_ArrayType>:$array, Index:$slice,
         Arg<AnyMemRef, "", [MemWrite]>:$base)> {
  let summary = "Stores one array vector";
  let details = [{
    Writes SVL bytes, in or out of streaming mode.

    ```mlir
    sme.store_vector %za[%i], %buffer[%offset] : memref<?xi8>
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Vector groups
//===----------------------------------------------------------------------===//

class SME_GroupMoveOp<string mnemonic, string verb>
    : SME_IntrinsicOp<mnemonic, !foreach(n, ["2", "4"],
        Variant<n # " vectors", "getVectors().size() == " # n,
            SME_StreamingZA<["sme2"]>, "llvm.aarch64.sme." # verb # ".vg1x" # n>)> {
  let hasVerifier = 1;
}

defvar SME_GroupOperandFormat = [{
  $array `[` $slice `]` `,` $vectors attr-dict `:` custom<VectorGroup>(type($vectors))
}];
defvar SME_GroupArguments = "call.addInteger(getSlice(), 32); call.add(getVectors());";

def SME_ReadGroupOp : SME_GroupMoveOp<"read_group", "read"> {
  let summary = "Moves a vector group out of ZA";
  let details = [{
    Group `s` of `n` vectors is the array vectors `s + k * SVL / n` for `k < n`,
    with `s` taken modulo `SVL / n`.

    ```mlir
    %v:4 = sme.read_group %za[%i] : 4 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins SME_Reads<SME_ArrayType>:$array, Index:$slice);
  let results = (outs Variadic<SME_Vector>:$vectors);
  let assemblyFormat = [{
    $array `[` $slice `]` attr-dict `:` custom<VectorGroup>(type($vectors))
  }];
  let intrinsicArguments = "call.addInteger(getSlice(), 32);";
}

def SME_WriteGroupOp : SME_GroupMoveOp<"write_group", "write"> {
  let summary = "Moves vectors into a vector group";
  let details = [{
    ```mlir
    sme.write_group %za[%i], %a, %b : 2 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins SME_Writes<SME_ArrayType>:$array, Index:$slice,
                       Variadic<SME_Vector>:$vectors);
  let assemblyFormat = SME_GroupOperandFormat;
  let intrinsicArguments = SME_GroupArguments;
}

// An element type of arithmetic on vector groups, with its features.
class SME_GroupElement<string type, list<string> extraFeatures = []> {
  string name = type;
  string width = !substr(type, !sub(!size(type), 2));
  string test = SME_Is<"getInputType()", type>.test;
  list<string> features = !listconcat(["sme2"], extraFeatures);
}
defvar SME_GroupFloats = [
    SME_GroupElement<"f32">, SME_GroupElement<"f64", ["sme-f64f64"]>,
    SME_GroupElement<"f16", ["sme-f16f16"]>, SME_GroupElement<"bf16", ["sme-b16b16"]>];
defvar SME_GroupIntegers = [
    SME_GroupElement<"i32">, SME_GroupElement<"i64", ["sme-i16i64"]>];

class SME_GroupAddOp<string verb>
    : SME_IntrinsicOp<verb # "_group", !listflatten(
        !foreach(t, !listconcat(SME_GroupFloats, SME_GroupIntegers), !foreach(n, ["2", "4"],
            Variant<n # " x " # t.name, "getVectors().size() == " # n # " && " # t.test,
                SME_StreamingZA<t.features>,
                "llvm.aarch64.sme." # verb # ".za" # t.width # ".vg1x" # n>)))> {
  let arguments = (ins SME_Updates<SME_ArrayType>:$array, Index:$slice,
                       Variadic<SME_Vector>:$vectors);
  let assemblyFormat = SME_GroupOperandFormat;
  let extraClassDeclaration = [{
    ::mlir::Type getInputType() { return ::mlir::getElementTypeOrSelf(getVectors()[0]); }
  }];
  let intrinsicArguments = SME_GroupArguments;
  let hasVerifier = 1;
}

def SME_AddGroupOp : SME_GroupAddOp<"add"> {
  let summary = "Adds vectors to a vector group";
  let details = [{
    ```mlir
    sme.add_group %za[%i], %a, %b : 2 x vector<[4]xi32>
    ```
  }];
}

def SME_SubGroupOp : SME_GroupAddOp<"sub"> {
  let summary = "Subtracts vectors from a vector group";
  let details = [{
    ```mlir
    sme.sub_group %za[%i], %a, %b : 2 x vector<[4]xf32>
    ```
  }];
}

// How the right-hand side of a product is given, for a group of `n` vectors.
class SME_RhsForm<string n, string words, string check, string suffix> {
  string count = n;
  string label = ", " # n # " by " # words;
  string test = "getLhs().size() == " # n # " && " # check;
  string infix = suffix;
}
class SME_LaneForm<string n> : SME_RhsForm<n, "lane", "getLane()", ".lane">;
defvar SME_RhsForms = !listflatten(!foreach(n, ["2", "4"], [
    SME_LaneForm<n>,
    SME_RhsForm<n, "1", "getRhs().size() == 1", ".single">,
    SME_RhsForm<n, n, "getRhs().size() == " # n, "">]));

class SME_GroupProductOp<string mnemonic, list<Variant> variants>
    : SME_IntrinsicOp<mnemonic, variants, [AttrSizedOperandSegments]> {
  dag factors = (ins SME_Updates<SME_ArrayType>:$array, Index:$slice,
                     Variadic<SME_Vector>:$lhs, Variadic<SME_Vector>:$rhs);
  string factorTypes = [{
    (`lane` $lane^)? attr-dict `:` custom<VectorGroup>(type($lhs)) `,`
    custom<VectorGroup>(type($rhs))
  }];
  let extraClassDeclaration = [{
    ::mlir::Type getInputType() { return ::mlir::getElementTypeOrSelf(getLhs()[0]); }
  }];
  let intrinsicArguments = [{
    call.addInteger(getSlice(), 32);
    call.add(getLhs());
    call.add(getRhs());
    if (getLane())
      call.addImmediate(*getLane());
  }];
  let hasVerifier = 1;
}

class SME_FmaOp<string mnemonic>
    : SME_GroupProductOp<mnemonic, !listflatten(
        !foreach(t, SME_GroupFloats, !foreach(f, SME_RhsForms,
            Variant<t.name # f.label, f.test # " && " # t.test, SME_StreamingZA<t.features>,
                "llvm.aarch64.sme." # mnemonic # f.infix # ".vg1x" # f.count>)))> {
  let arguments = !con(factors, (ins OptionalAttr<I32Attr>:$lane));
  let assemblyFormat = "$array `[` $slice `]` `,` `(` $lhs `)` `,` `(` $rhs `)`" # factorTypes;
}

def SME_FmlaOp : SME_FmaOp<"fmla"> {
  let summary = "Multiplies vectors, and adds the products to a vector group";
  let details = [{
    Vector `k` of the group gains `lhs[k] * rhs[k]`, rounded once. A single `rhs`
    serves every `k`. With `lane`, that element of each 128 bits of `rhs` stands
    for all of them.

    ```mlir
    sme.fmla %za[%i], (%b0, %b1, %b2, %b3), (%a) lane 2 : 4 x vector<[4]xf32>, vector<[4]xf32>
    ```
  }];
}

def SME_FmlsOp : SME_FmaOp<"fmls"> {
  let summary = "Multiplies vectors, and subtracts the products from a vector group";
  let details = [{
    The operands are those of `sme.fmla`.

    ```mlir
    sme.fmls %za[%i], (%a0, %a1), (%b0, %b1) : 2 x vector<[4]xf32>, 2 x vector<[4]xf32>
    ```
  }];
}

defvar SME_TwoWayDots = !listconcat(
    [SME_Product<"f32", "f16">, SME_Product<"f32", "bf16">],
    !foreach(s, ["s", "u"], SME_Product<"i32", "i16", s>));
defvar SME_FourWayDots = !listconcat(
    !foreach(s, ["s", "u", "su", "us"], SME_Product<"i32", "i8", s>),
    !foreach(s, ["s", "u"], SME_Product<"i64", "i16", s, ["sme-i16i64"]>));

class SME_DotVariant<string mnemonic, SME_Product p, SME_RhsForm f>
    : Variant<p.label # f.label, f.test # " && " # p.test,
        SME_StreamingZA<!listconcat(["sme2"], p.features)>,
        "llvm.aarch64.sme." # !if(!empty(p.prefix), "f", p.prefix) # mnemonic #
        f.infix # ".za" # !substr(p.accumulator, 1) # ".vg1x" # f.count>;

class SME_DotLikeOp<string mnemonic, list<Variant> variants>
    : SME_GroupProductOp<mnemonic, variants> {
  let arguments = !con(factors, (ins TypeAttr:$accumulator_type,
      OptionalAttr<I32Attr>:$lane, UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned));
  let assemblyFormat = [{
    $array `[` $slice `]` `,` (`unsigned` $lhs_unsigned^)? ` ` `(` $lhs `)` `,`
    (`unsigned` $rhs_unsigned^)? ` ` `(` $rhs `)`
  }] # factorTypes # "`into` $accumulator_type";
}

// Signed by unsigned has no form with several right-hand vectors.
def SME_DotOp : SME_DotLikeOp<"dot", !listflatten(
    !foreach(p, !listconcat(SME_TwoWayDots, SME_FourWayDots),
        !foreach(f, !filter(form, SME_RhsForms, !ne(p.prefix # form.infix, "su")),
            SME_DotVariant<"dot", p, f>)))> {
  let summary = "Adds dot products of neighbouring elements to a vector group";
  let details = [{
    With inputs `w` times narrower than the accumulator, element `i` of vector
    `k` gains `lhs[k][w*i + j] * rhs[k][w*i + j]` for each `j < w`. A single `rhs`
    serves every `k`. With `lane`, that run of `w` elements in each 128 bits of
    `rhs` stands for all of them.

    ```mlir
    sme.dot %za[%i], unsigned (%b0, %b1), (%a) lane 1 : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
    ```
  }];
}

def SME_VdotOp : SME_DotLikeOp<"vdot", !listconcat(
    !foreach(p, SME_TwoWayDots, SME_DotVariant<"vdot", p, SME_LaneForm<"2">>),
    !foreach(p, SME_FourWayDots, SME_DotVariant<"vdot", p, SME_LaneForm<"4">>))> {
  let summary = "Adds dot products taken across vectors to a vector group";
  let details = [{
    With `w` vectors in `lhs`, element `i` of vector `k` gains
    `lhs[j][w*i + k] * r[j]` for each `j < w`, where `r` is run `lane` in the
    same 128 bits of `rhs`. Rows of a matrix thus need no interleaving.

    ```mlir
    sme.vdot %za[%i], (%b0, %b1), (%a) lane 3 : 2 x vector<[8]xf16>, vector<[8]xf16> into f32
    ```
  }];
}

class SME_MlalVariant<SME_Product p, SME_RhsForm f, string stem, string ways>
    : Variant<p.label # f.label, f.test # " && " # p.test,
        SME_StreamingZA<!listconcat(["sme2"], p.features)>,
        "llvm.aarch64.sme." # !if(!empty(p.prefix), "f", p.prefix) # stem #
        f.infix # ".vg" # ways # "x" # f.count>;

def SME_MlalOp : SME_DotLikeOp<"mlal", !listconcat(
    !listflatten(!foreach(p, SME_TwoWayDots,
        !foreach(f, SME_RhsForms, SME_MlalVariant<p, f, "mlal", "2">))),
    !listflatten(!foreach(p, SME_FourWayDots,
        !foreach(f, !filter(form, SME_RhsForms, !ne(p.prefix # form.infix, "su")),
            SME_MlalVariant<p, f, "mla.za" # !substr(p.accumulator, 1), "4">))))> {
  let summary = "Adds widened products, lane by lane, to several vector groups";
  let details = [{
    With inputs `w` times narrower than the accumulator, it updates `w` groups,
    from the multiple of `w` at or below the index. Element `i` of vector `k` of
    the `j`th gains `lhs[k][w*i + j] * rhs[k][w*i + j]`. A single `rhs` serves
    every `k`. With `lane`, that element of each 128 bits of `rhs` stands for all
    of them.

    ```mlir
    sme.mlal %za[%i], (%a0, %a1), (%b0, %b1) : 2 x vector<[8]xf16>, 2 x vector<[8]xf16> into f32
    ```
  }];
}

//===----------------------------------------------------------------------===//
// ZT0
//===----------------------------------------------------------------------===//

def SME_TableOn : Needs<[["sme2", "pstate-za1"]]>;

def SME_ZeroTableOp : SME_IntrinsicOp<"zero_table",
    [Always<SME_TableOn, "llvm.aarch64.sme.zero.zt">],
    [MemoryEffects<[MemWrite<SME_ZT0>]>]> {
  let summary = "Zeroes ZT0";
  let details = [{
    ```mlir
    sme.zero_table
    ```
  }];
  let assemblyFormat = "attr-dict";
  let intrinsicArguments = "call.addImmediate(0);";
}

class SME_TableMemoryOp<string mnemonic, string instruction, MemoryEffect onTable,
                        MemoryEffect onMemory>
    : SME_IntrinsicOp<mnemonic,
        [Always<SME_TableOn, "llvm.aarch64.sme." # instruction # ".zt">],
        [MemoryEffects<[onTable]>]> {
  let arguments = (ins Arg<AnyMemRef, "", [onMemory]>:$base, Variadic<Index>:$indices);
  let assemblyFormat = "$base `[` $indices `]` attr-dict `:` type($base)";
  let intrinsicArguments = [{
    call.addImmediate(0);
    call.addAddress(getBase(), getIndices());
  }];
  let hasVerifier = 1;
}

def SME_LoadTableOp : SME_TableMemoryOp<"load_table", "ldr", MemWrite<SME_ZT0>, MemRead> {
  let summary = "Loads ZT0";
  let details = [{
    The table is 64 bytes: sixteen entries of 32 bits.

    ```mlir
    sme.load_table %table[%c0] : memref<16xi32>
    ```
  }];
}

def SME_StoreTableOp : SME_TableMemoryOp<"store_table", "str", MemRead<SME_ZT0>, MemWrite> {
  let summary = "Stores ZT0";
  let details = [{
    ```mlir
    sme.store_table %table[%c0] : memref<16xi32>
    ```
  }];
}

class SME_LookupOp<string mnemonic>
    : SME_IntrinsicOp<mnemonic, !foreach(n, ["1", "2", "4"],
        Variant<n # !if(!eq(n, "1"), " vector", " vectors"),
            "getVectors().size() == " # n, SME_StreamingZA<["sme2"]>,
            "llvm.aarch64.sme." # mnemonic # ".lane.zt" # !if(!eq(n, "1"), "", ".x" # n)>),
        [MemoryEffects<[MemRead<SME_ZT0>]>]> {
  let arguments = (ins
      ConfinedType<SME_Vector, [CPred<"::mlir::getElementTypeOrSelf($_self).isInteger(8)">],
                   "vector<[16]xi8>">:$indices,
      I32Attr:$segment);
  let results = (outs Variadic<SME_Vector>:$vectors);
  let assemblyFormat = [{
    $indices `[` $segment `]` attr-dict `:` type($indices) `to`
    custom<VectorGroup>(type($vectors))
  }];
  let intrinsicArguments = [{
    call.addImmediate(0);
    call.add(getIndices());
    call.addImmediate(getSegment());
  }];
  let hasVerifier = 1;
}

def SME_Luti2Op : SME_LookupOp<"luti2"> {
  let summary = "Looks up 2-bit indices in ZT0";
  let details = [{
    `indices` holds packed indices, lowest bits first. Each result element, of 8
    to 32 bits, is the low part of the entry that its index picks. The results
    use only some of the indices: `segment` says which run of that many.

    ```mlir
    %v:4 = sme.luti2 %packed[0] : vector<[16]xi8> to 4 x vector<[16]xi8>
    ```
  }];
}

def SME_Luti4Op : SME_LookupOp<"luti4"> {
  let summary = "Looks up 4-bit indices in ZT0";
  let details = [{
    As `sme.luti2`. Four results must have elements of 16 or 32 bits.

    ```mlir
    %v:2 = sme.luti4 %packed[1] : vector<[16]xi8> to 2 x vector<[8]xf16>
    ```
  }];
}

#endif // ARMATURE_DIALECT_SME_IR_SMEARRAYOPS_TD
