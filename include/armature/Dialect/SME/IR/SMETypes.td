// Handles to ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMETYPES_TD
#define ARMATURE_DIALECT_SME_IR_SMETYPES_TD

include "armature/Dialect/SME/IR/SMEDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/CommonTypeConstraints.td"

def SME_TileElement : AnyTypeOf<[I8, I16, I32, I64, I128, F16, BF16, F32, F64]>;

def SME_TileType : TypeDef<SME_Dialect, "Tile"> {
  let mnemonic = "tile";
  let summary = "handle to a ZA tile";
  let description = [{
    A square of elements whose side is one streaming vector. ZA holds as many
    tiles as the element has bytes: slice `s` of tile `t` among `n` is array
    vector `n * s + t`.

    No register type has 128-bit elements, so a slice of `i128` is a
    `vector<[2]xi64>`. In its mask, the first lane of each pair decides.
  }];
  let parameters = (ins SME_TileElement:$elementType);
  let assemblyFormat = "`<` $elementType `>`";
  let extraClassDeclaration = [{
    unsigned getElementBits() const {
      return getElementType().getIntOrFloatBitWidth();
    }
    /// How many tiles of this type ZA holds.
    unsigned getTileCount() const { return getElementBits() / 8; }
    /// Slices, and elements in a slice, at the shortest vector length.
    unsigned getMinSlices() const { return 128 / getElementBits(); }
    ::mlir::VectorType getSliceType() const;
    ::mlir::VectorType getMaskType() const;
  }];
}

def SME_ArrayType : TypeDef<SME_Dialect, "Array"> {
  let mnemonic = "array";
  let summary = "handle to all of ZA";
  let description = "SVL array vectors of SVL bytes each.";
}

#endif // ARMATURE_DIALECT_SME_IR_SMETYPES_TD
