// The planned form of matrix products, convolutions and pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_TD
#define ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_TD

include "armature/Dialect/Armature/IR/ArmatureDialect.td"
include "mlir/Dialect/Vector/IR/VectorAttributes.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Armature_Number : AnyTypeOf<[AnySignlessInteger, AnyFloat]>;
def Armature_Array : AnyTypeOf<[RankedTensorOf<[Armature_Number]>,
                                StridedMemRefOf<[Armature_Number]>]>;

def Armature_ContractionOp : Op<Armature_Dialect, "contraction", [
    AttrSizedOperandSegments, DestinationStyleOpInterface, SingleBlock,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "A sum of products, or a windowed reduction, with both its ends";
  let description = [{
    The op ranges over dimensions of the given `sizes`, and reduces those that
    the output's map leaves out. For each element of the output:

    1. The accumulator, of the type of the region's first argument, begins as
       `start` or, without one, as the element itself. An f32 accumulator may
       also start from an array of f16 or bf16.
    2. It is combined by `kind` with each element of `lhs`, times the element of
       `rhs` if there is one. Both are first converted to its type.
    3. The region takes it and one element of each of `extras`, and yields the
       output's element.

    With a `decode` region, `rhs` holds the codes of quantised weights. The region
    takes a code as an i8 and an element of each of `parameters`, such as a
    scale, and yields the factor. A parameter's map may divide the last reduced
    dimension by the size of a group. It may also follow the rows of `lhs`, as
    the scales of activations that are quantised in groups do. The map of `rhs`
    may halve that dimension or an unreduced one: a byte then holds two codes,
    the even one in its low half unless `high_first`.

    `indexing_maps` has a map for each of `lhs`, `rhs`, `parameters`, `start`,
    `extras` and the output that is present. With `padding`, `lhs` is read as if it had
    `low_padding` more elements in front of each dimension, and any number
    behind. `kernel` names the micro-kernel to use, in place of the target's
    own choice.

    ```mlir
    %y = armature.contraction sizes [8, 16, %k]
        factors(%x : tensor<8x?xf32>, %w : tensor<?x16xf32>)
        start(%bias : tensor<16xf32>) into(%empty : tensor<8x16xf32>)
        -> tensor<8x16xf32> attributes {indexing_maps = [#mk, #kn, #n, #mn]} {
    ^bb0(%sum: f32):
      %relu = arith.maximumf %sum, %zero : f32
      armature.yield %relu : f32
    }
    ```
  }];
  let arguments = (ins
    Armature_Array:$lhs, Optional<Armature_Array>:$rhs,
    Variadic<Armature_Array>:$parameters,
    Optional<AnyTypeOf<[Armature_Array, Armature_Number]>>:$start,
    Variadic<Armature_Array>:$extras, Armature_Array:$output,
    Optional<Armature_Number>:$padding, Variadic<Index>:$sizes,
    DenseI64ArrayAttr:$static_sizes, AffineMapArrayAttr:$indexing_maps,
    DefaultValuedAttr<Vector_CombiningKindAttr,
                      "::mlir::vector::CombiningKind::ADD">:$kind,
    UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned,
    OptionalAttr<DenseI64ArrayAttr>:$low_padding, OptionalAttr<StrAttr>:$kernel,
    UnitAttr:$high_first);
  let results = (outs Optional<AnyRankedTensor>:$result);
  let regions = (region SizedRegion<1>:$finish, AnyRegion:$decode);
  let assemblyFormat = [{
    `sizes` custom<DynamicIndexList>($sizes, $static_sizes)
    `factors` `(` $lhs `:` type($lhs) (`,` $rhs^ `:` type($rhs))? `)`
    (`parameters` `(` $parameters^ `:` type($parameters) `)`)?
    (`padding` `(` $padding^ `:` type($padding) `)`)?
    (`start` `(` $start^ `:` type($start) `)`)?
    (`extras` `(` $extras^ `:` type($extras) `)`)?
    `into` `(` $output `:` type($output) `)` (`->` type($result)^)?
    attr-dict-with-keyword $finish (`decode` $decode^)?
  }];
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getOutputMutable(); }

    Type getAccumulatorType() { return getBody()->getArgument(0).getType(); }
    bool isEncoded() { return !getDecode().empty(); }
    /// The element type of the right factor, once it is decoded.
    Type getRhsElementType();
    /// How many of the mapped operands make up the factors.
    size_t getNumFactorOperands() { return getRhs() ? 2 + getParameters().size() : 1; }
    SmallVector<OpFoldResult> getMixedSizes();
    /// The operands that `indexing_maps` describes, in its order.
    OperandRange getMappedOperands();
    AffineMap getOutputMap() {
      return cast<AffineMapAttr>(getIndexingMaps().getValue().back()).getValue();
    }
  }];
  let hasCanonicalizer = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def Armature_YieldOp : Op<Armature_Dialect, "yield",
    [HasParent<"ContractionOp">, Pure, ReturnLike, Terminator]> {
  let summary = "Gives an element of a contraction's output, or of its decoded factor";
  let arguments = (ins Armature_Number:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_TD
