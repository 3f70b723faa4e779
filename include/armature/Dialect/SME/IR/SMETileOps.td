// Handles, and ops on tiles and their slices.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMETILEOPS_TD
#define ARMATURE_DIALECT_SME_IR_SMETILEOPS_TD

include "armature/Dialect/SME/IR/SMEBase.td"

//===----------------------------------------------------------------------===//
// Handles
//===----------------------------------------------------------------------===//

def SME_AllocTileOp : SME_HardwareOp<"alloc_tile", [Always<SME_ZAOn>]> {
  let summary = "Makes a tile";
  let details = [{
    The contents are undefined. Without a number the tile is private, and tile
    allocation places it. With one it is that architectural tile.

    ```mlir
    %tile = sme.alloc_tile : !sme.tile<f32>
    %placed = sme.alloc_tile 2 : !sme.tile<f32>
    ```
  }];
  let arguments = (ins OptionalAttr<I32Attr>:$number);
  let results = (outs Res<SME_TileType, "", [MemAlloc<SME_ZA>]>:$tile);
  let builders = [OpBuilder<(ins "TileType":$type), [{
    $_state.addTypes(type);
  }]>];
  let assemblyFormat = "($number^)? attr-dict `:` qualified(type($tile))";
  let hasVerifier = 1;
}

class SME_ArrayHandleOp<string mnemonic, list<Trait> traits = []>
    : SME_HardwareOp<mnemonic, [Always<SME_ZAOn>], traits> {
  let builders = [OpBuilder<(ins), [{
    $_state.addTypes(ArrayType::get($_builder.getContext()));
  }]>];
  let skipDefaultBuilders = 1;
  let assemblyFormat = "attr-dict `:` qualified(type($array))";
}

def SME_AllocArrayOp : SME_ArrayHandleOp<"alloc_array"> {
  let summary = "Takes all of ZA";
  let details = [{
    The contents are undefined.

    ```mlir
    %za = sme.alloc_array : !sme.array
    ```
  }];
  let results = (outs Res<SME_ArrayType, "", [MemAlloc<SME_ZA>]>:$array);
}

def SME_GetArrayOp : SME_ArrayHandleOp<"get_array", [Pure]> {
  let summary = "Names the function's own ZA state";
  let details = [{
    This is the ZA that the function shares with its caller and its callees. It
    starts as zero in a new-ZA function.

    ```mlir
    %za = sme.get_array : !sme.array
    ```
  }];
  let results = (outs SME_ArrayType:$array);
}

def SME_TileViewOp : SME_HardwareOp<"tile_view", [Always<SME_ZAOn>], [Pure]> {
  let summary = "Names one architectural tile of an array";
  let details = [{
    Views of different element sizes overlap as the hardware's tiles do.

    ```mlir
    %tile = sme.tile_view %za[3] : !sme.tile<f32>
    ```
  }];
  let arguments = (ins SME_ArrayType:$array, I32Attr:$number);
  let results = (outs SME_TileType:$tile);
  let assemblyFormat = "$array `[` $number `]` attr-dict `:` qualified(type($tile))";
  let hasVerifier = 1;
}

def SME_CopyOp : SME_HardwareOp<"copy", [Always<SME_StreamingZA<>>],
    [AllTypesMatch<["source", "target"]>]> {
  let summary = "Copies one tile to another";
  let details = [{
    Tile allocation turns it into a loop of slice moves.

    ```mlir
    sme.copy %source, %target : !sme.tile<f32>
    ```
  }];
  let arguments = (ins SME_Reads<SME_TileType>:$source,
                       SME_Writes<SME_TileType>:$target);
  let assemblyFormat = "$source `,` $target attr-dict `:` qualified(type($source))";
  let hasCanonicalizeMethod = 1;
}

def SME_ZeroOp : SME_IntrinsicOp<"zero", [Always<SME_ZAOn, "llvm.aarch64.sme.zero">]> {
  let summary = "Zeroes tiles, or the whole array";
  let details = [{
    One instruction zeroes any set of tiles with elements of up to 64 bits. A
    tile of 128-bit elements takes a loop, in streaming mode.

    ```mlir
    sme.zero %a, %b : !sme.tile<f32>, !sme.tile<i64>
    ```
  }];
  let arguments = (ins SME_Writes<Variadic<SME_Handle>>:$handles);
  let assemblyFormat = "$handles attr-dict `:` type($handles)";
  let intrinsicArguments = [{
    unsigned mask = 0;
    for (::mlir::Value handle : getHandles())
      mask |= *getFootprint(handle) & 0xff;
    call.addImmediate(mask);
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

//===----------------------------------------------------------------------===//
// Arithmetic on whole tiles
//===----------------------------------------------------------------------===//

// An op that updates the elements of `tile` whose row and column are active.
class SME_TileUpdateOp<string mnemonic, list<Variant> variants, string input,
                       list<Trait> traits = []>
    : SME_IntrinsicOp<mnemonic, variants, !listconcat(traits, [
        AttrSizedOperandSegments,
        OptionalTypesMatchWith<"the row mask has a lane for each input element",
            input, "row_mask", "::armature::sme::getMaskType($_self)">,
        OptionalTypesMatchWith<"the column mask has a lane for each input element",
            input, "column_mask", "::armature::sme::getMaskType($_self)">])> {
  string masksAndTypes = [{
    (`rows` `(` $row_mask^ `)`)? (`columns` `(` $column_mask^ `)`)?
    attr-dict `:` qualified(type($tile)) `,` type($}] # input # ")";
  let hasCanonicalizeMethod = 1;
}

defvar SME_OuterProducts = !listconcat([
    SME_Product<"f32", "f32">,
    SME_Product<"f64", "f64", "", ["sme-f64f64"]>,
    SME_Product<"f16", "f16", "", ["sme-f16f16"]>,
    SME_Product<"bf16", "bf16", "", ["sme-b16b16"]>,
    SME_Product<"f32", "f16">,
    SME_Product<"f32", "bf16">],
  !foreach(s, ["s", "u", "su", "us"], SME_Product<"i32", "i8", s>),
  !foreach(s, ["s", "u"], SME_Product<"i32", "i16", s, ["sme2"]>),
  !foreach(s, ["s", "u", "su", "us"], SME_Product<"i64", "i16", s, ["sme-i16i64"]>));

class SME_OuterProductOp<string mnemonic>
    : SME_TileUpdateOp<mnemonic, !foreach(p, SME_OuterProducts,
        Variant<p.label, p.test,
            SME_StreamingZA<!if(!empty(p.features), ["sme"], p.features)>,
            "llvm.aarch64.sme." # p.prefix # mnemonic # !cond(
                !eq(p.accumulator, p.source): "",
                !eq(p.accumulator # p.source, "i32i16"): ".za32",
                true: ".wide")>),
        "lhs", [AllTypesMatch<["lhs", "rhs"]>]> {
  let arguments = (ins SME_Updates<SME_TileType>:$tile,
                       SME_Vector:$lhs, SME_Vector:$rhs,
                       Optional<SME_Mask>:$row_mask, Optional<SME_Mask>:$column_mask,
                       UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned);
  let builders = [OpBuilder<(ins "::mlir::Value":$tile, "::mlir::Value":$lhs,
                                 "::mlir::Value":$rhs), [{
    build($_builder, $_state, tile, lhs, rhs, ::mlir::Value(), ::mlir::Value());
  }]>];
  let assemblyFormat = [{
    $tile `,` (`unsigned` $lhs_unsigned^)? $lhs `,` (`unsigned` $rhs_unsigned^)? $rhs
  }] # masksAndTypes;
  let extraClassDeclaration = [{
    ::mlir::Type getAccumulatorType() { return getTile().getType().getElementType(); }
    ::mlir::Type getInputType() { return getLhs().getType().getElementType(); }
  }];
  let intrinsicArguments = [{
    call.addImmediate(*getTileNumber(getTile()));
    call.addMask(getRowMask(), getLhs().getType());
    call.addMask(getColumnMask(), getLhs().getType());
    call.add({getLhs(), getRhs()});
  }];
}

def SME_MopaOp : SME_OuterProductOp<"mopa"> {
  let summary = "Adds an outer product to a tile";
  let details = [{
    With inputs `w` times narrower than the tile's elements,
    `tile[i][j] += lhs[w*i + k] * rhs[w*j + k]` for each `k < w`. The masks have
    a lane for each input element; a product with an inactive factor is left out.

    ```mlir
    sme.mopa %tile, %a, %b : !sme.tile<f32>, vector<[4]xf32>
    sme.mopa %sums, unsigned %x, %y rows(%m) columns(%n) : !sme.tile<i32>, vector<[16]xi8>
    ```
  }];
}

def SME_MopsOp : SME_OuterProductOp<"mops"> {
  let summary = "Subtracts an outer product from a tile";
  let details = [{
    The operands are those of `sme.mopa`.

    ```mlir
    sme.mops %tile, %a, %b rows(%m) : !sme.tile<f32>, vector<[8]xf16>
    ```
  }];
}

class SME_AddToTileOp<string mnemonic>
    : SME_TileUpdateOp<mnemonic, [
        Variant<"i32", "getTile().getType().getElementType().isInteger(32)",
                SME_StreamingZA<>, "llvm.aarch64.sme." # mnemonic>,
        Variant<"i64", "getTile().getType().getElementType().isInteger(64)",
                SME_StreamingZA<["sme-i16i64"]>, "llvm.aarch64.sme." # mnemonic>],
        "vector",
        [TypesMatchWith<"the vector is one slice of the tile", "tile", "vector",
            "::llvm::cast<::armature::sme::TileType>($_self).getSliceType()">]> {
  let arguments = (ins SME_Updates<SME_TileType>:$tile, SME_Vector:$vector,
                       Optional<SME_Mask>:$row_mask, Optional<SME_Mask>:$column_mask);
  let builders = [OpBuilder<(ins "::mlir::Value":$tile, "::mlir::Value":$vector), [{
    build($_builder, $_state, tile, vector, ::mlir::Value(), ::mlir::Value());
  }]>];
  let assemblyFormat = "$tile `,` $vector" # masksAndTypes;
  let intrinsicArguments = [{
    call.addImmediate(*getTileNumber(getTile()));
    call.addMask(getRowMask(), getVector().getType());
    call.addMask(getColumnMask(), getVector().getType());
    call.add(getVector());
  }];
}

def SME_AddhaOp : SME_AddToTileOp<"addha"> {
  let summary = "Adds a vector to each row of a tile";
  let details = [{
    `tile[i][j] += vector[j]`.

    ```mlir
    sme.addha %tile, %bias rows(%m) : !sme.tile<i32>, vector<[4]xi32>
    ```
  }];
}

def SME_AddvaOp : SME_AddToTileOp<"addva"> {
  let summary = "Adds a vector to each column of a tile";
  let details = [{
    `tile[i][j] += vector[i]`.

    ```mlir
    sme.addva %tile, %sums : !sme.tile<i32>, vector<[4]xi32>
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

class SME_Direction<string word, string check, string longName, string shortName> {
  string label = word;
  string test = check;
  string single = longName;
  string multi = shortName;
}
defvar SME_Directions = [
    SME_Direction<"horizontal", "!getVertical()", "horiz", "hor">,
    SME_Direction<"vertical", "getVertical()", "vert", "ver">];

class SME_SliceMemoryOp<string mnemonic, string instruction, dag storage>
    : SME_IntrinsicOp<mnemonic, !listflatten(!foreach(d, SME_Directions,
        !foreach(size, [["8", "b"], ["16", "h"], ["32", "w"], ["64", "d"], ["128", "q"]],
            Variant<d.label # ", " # size[0] # "-bit",
                d.test # " && getTile().getType().getElementBits() == " # size[0],
                SME_StreamingZA<>,
                "llvm.aarch64.sme." # instruction # size[1] # "." # d.single>))),
        [AttrSizedOperandSegments,
         OptionalTypesMatchWith<"the mask has the lanes of a slice",
            "tile", "mask",
            "::llvm::cast<::armature::sme::TileType>($_self).getMaskType()">]> {
  let arguments = !con(storage, (ins Variadic<Index>:$indices,
      Optional<SME_Mask>:$mask, UnitAttr:$vertical,
      DefaultValuedAttr<I32Attr, "1">:$count));
  let assemblyFormat = [{
    (`vertical` $vertical^)? $tile `[` $slice `]` `,` $base `[` $indices `]`
    (`mask` `(` $mask^ `)`)? (`count` $count^)?
    attr-dict `:` qualified(type($tile)) `,` type($base)
  }];
  let intrinsicArguments = [{
    addMemoryMask(call, getLoc(), getMask(), getTile().getType());
    call.addAddress(getBase(), getIndices());
    call.addImmediate(*getTileNumber(getTile()));
    call.addInteger(getSlice(), 32);
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def SME_LoadSliceOp : SME_SliceMemoryOp<"load_slice", "ld1",
    (ins SME_Writes<SME_TileType>:$tile, Index:$slice,
         Arg<AnyMemRef, "", [MemRead]>:$base)> {
  let summary = "Loads rows or columns of a tile";
  let details = [{
    Copies consecutive bytes, whatever the memref's element type. Inactive
    elements are not read, and become zero. With a `count` of 2 or 4, that many
    slices come from consecutive rows of the memref. Slice indices wrap around.

    ```mlir
    sme.load_slice %tile[%i], %a[%row, %column] mask(%m) : !sme.tile<f32>, memref<?x?xf32>
    sme.load_slice vertical %tile[%i], %a[%row, %column] count 4 : !sme.tile<f32>, memref<?x?xf32>
    ```
  }];
}

def SME_StoreSliceOp : SME_SliceMemoryOp<"store_slice", "st1",
    (ins SME_Reads<SME_TileType>:$tile, Index:$slice,
         Arg<AnyMemRef, "", [MemWrite]>:$base)> {
  let summary = "Stores rows or columns of a tile";
  let details = [{
    The reverse of `sme.load_slice`. Inactive elements are not written.

    ```mlir
    sme.store_slice %tile[%i], %c[%row, %column] mask(%m) : !sme.tile<f32>, memref<?x?xf32>
    ```
  }];
}

class SME_SliceMoveOp<string mnemonic, string verb, list<Trait> traits>
    : SME_IntrinsicOp<mnemonic, !listflatten(!foreach(d, SME_Directions, !listconcat(
        [Variant<d.label # ", 128-bit",
            d.test # " && getTile().getType().getElementBits() == 128",
            SME_StreamingZA<>, "llvm.aarch64.sme." # verb # "q." # d.single>,
         Variant<d.label # ", 1 vector", d.test # " && getVectors().size() == 1",
            SME_StreamingZA<>, "llvm.aarch64.sme." # verb # "." # d.single>],
        !foreach(n, ["2", "4"],
            Variant<d.label # ", " # n # " vectors",
                d.test # " && getVectors().size() == " # n, SME_StreamingZA<>,
                "llvm.aarch64.sme." # verb # "." # d.multi # ".vg" # n>)))),
        traits> {
  let extraClassDeclaration = [{
    ::mlir::VectorType getVectorType() {
      return ::llvm::cast<::mlir::VectorType>(getVectors()[0].getType());
    }
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def SME_ReadSlicesOp : SME_SliceMoveOp<"read_slices", "read", [AttrSizedOperandSegments]> {
  let summary = "Moves 1, 2 or 4 consecutive slices of a tile to vectors";
  let details = [{
    The first slice must be a multiple of the number of vectors. A move that the
    CPU has no instruction for, as without SME2, is split. One vector may take a
    mask; its inactive lanes come from `passthru`.

    ```mlir
    %rows:4 = sme.read_slices %tile[%i] : !sme.tile<f32>, 4 x vector<[4]xf32>
    %column = sme.read_slices vertical %tile[%i] mask(%m, %old) : !sme.tile<f32>, vector<[4]xf32>
    ```
  }];
  let arguments = (ins SME_Reads<SME_TileType>:$tile, Index:$slice,
                       Optional<SME_Mask>:$mask, Optional<SME_Vector>:$passthru,
                       UnitAttr:$vertical);
  let results = (outs Variadic<SME_Vector>:$vectors);
  let builders = [OpBuilder<(ins "::mlir::Value":$tile, "::mlir::Value":$slice,
      CArg<"unsigned", "1">:$count, CArg<"bool", "false">:$vertical), [{
    ::llvm::SmallVector<::mlir::Type> types(
        count, ::llvm::cast<TileType>(tile.getType()).getSliceType());
    build($_builder, $_state, types, tile, slice, ::mlir::Value(), ::mlir::Value(), vertical);
  }]>];
  let assemblyFormat = [{
    (`vertical` $vertical^)? $tile `[` $slice `]` (`mask` `(` $mask^ `,` $passthru `)`)?
    attr-dict `:` qualified(type($tile)) `,` custom<VectorGroup>(type($vectors))
    `` custom<MaskAndPassthru>(ref(type($vectors)), ref($mask), type($mask), type($passthru))
  }];
  let intrinsicArguments = [{
    if (getVectors().size() == 1) {
      if (getPassthru())
        call.add(getPassthru());
      else
        call.addLowered(::mlir::LLVM::PoisonOp::create(call.getBuilder(), getLoc(), getVectorType()));
      call.addMask(getMask(), getVectorType());
    }
    call.addImmediate(*getTileNumber(getTile()));
    call.addInteger(getSlice(), 32);
  }];
}

def SME_WriteSlicesOp : SME_SliceMoveOp<"write_slices", "write", [AttrSizedOperandSegments]> {
  let summary = "Moves 1, 2 or 4 vectors to consecutive slices of a tile";
  let details = [{
    The reverse of `sme.read_slices`. One vector may take a mask; the tile keeps
    its inactive elements.

    ```mlir
    sme.write_slices %tile[%i], %a, %b : !sme.tile<f32>, 2 x vector<[4]xf32>
    sme.write_slices vertical %tile[%i], %a mask(%m) : !sme.tile<f32>, vector<[4]xf32>
    ```
  }];
  let arguments = (ins SME_Writes<SME_TileType>:$tile, Index:$slice,
                       Variadic<SME_Vector>:$vectors, Optional<SME_Mask>:$mask,
                       UnitAttr:$vertical);
  let builders = [OpBuilder<(ins "::mlir::Value":$tile, "::mlir::Value":$slice,
                                 "::mlir::ValueRange":$vectors), [{
    build($_builder, $_state, tile, slice, vectors, ::mlir::Value());
  }]>];
  let assemblyFormat = [{
    (`vertical` $vertical^)? $tile `[` $slice `]` `,` $vectors (`mask` `(` $mask^ `)`)?
    attr-dict `:` qualified(type($tile)) `,` custom<VectorGroup>(type($vectors))
    `` custom<Mask>(ref(type($vectors)), ref($mask), type($mask))
  }];
  let intrinsicArguments = [{
    call.addImmediate(*getTileNumber(getTile()));
    call.addInteger(getSlice(), 32);
    if (getVectors().size() == 1)
      call.addMask(getMask(), getVectorType());
    call.add(getVectors());
  }];
}

#endif // ARMATURE_DIALECT_SME_IR_SMETILEOPS_TD
