// Computes one tile of a contraction, for upstream's tiling and fusion.
//
// A tile is the same op with smaller sizes, on slices of the operands. Lines
// [i, i + 4) of a convolution that reads `x[2 * h + r]`, with three taps `r`,
// take the nine lines of `x` from 2 * i. If `x` is padded, the slice stops at
// its ends, and a copy with the padding that this tile sees takes its place.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ContractionTiling.h"

#include "ValidTiles.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace armature;
using namespace armature::tiling;

namespace {
/// A part of an array.
struct Slice {
  Indices offsets, sizes;
};

class TileBuilder {
public:
  TileBuilder(OpBuilder &b, ContractionOp op, ArrayRef<OpFoldResult> offsets,
              ArrayRef<OpFoldResult> sizes)
      : b(b), loc(op.getLoc()), op(op), offsets(offsets), sizes(sizes),
        extents(getExtents(op, offsets, sizes)) {
    bindSymbols(b.getContext(), s0, s1, s2);
    for (auto [d, whole] : llvm::enumerate(op.getMixedSizes()))
      if (!extents[d].isCut) {
        this->offsets[d] = b.getIndexAttr(0);
        this->sizes[d] = whole;
        extents[d].hasStaticSize = getConstantIntValue(whole).has_value();
      }
    (void)foldDynamicIndexList(this->sizes);
  }

  StringRef findObstacle() const { return tiling::findObstacle(op, extents); }
  TilingResult build();

private:
  OpFoldResult apply(AffineExpr expr, ArrayRef<OpFoldResult> symbols) {
    return affine::makeComposedFoldedAffineApply(
        b, loc, AffineMap::get(0, symbols.size(), expr), symbols);
  }
  OpFoldResult min(ArrayRef<AffineExpr> exprs, ArrayRef<OpFoldResult> symbols) {
    return affine::makeComposedFoldedAffineMin(
        b, loc, AffineMap::get(0, symbols.size(), exprs, b.getContext()),
        symbols);
  }
  OpFoldResult max(AffineExpr expr, int64_t least, OpFoldResult symbol) {
    return affine::makeComposedFoldedAffineMax(
        b, loc,
        AffineMap::get(0, 1, {expr, b.getAffineConstantExpr(least)},
                       b.getContext()),
        symbol);
  }

  /// The part of an operand that the tile uses, and the tile's map into that.
  /// A padded input counts with its padding.
  std::pair<Slice, AffineMap> getSlice(unsigned operand);
  Value extract(Value array, const Slice &slice);
  /// As `extract`, for a slice into which its producer may be fused.
  Value extractOperand(Value array, const Slice &slice);
  Value extractPadded(const Slice &padded);
  Value pad(Value array, const Slice &place, ArrayRef<OpFoldResult> shape);

  OpBuilder &b;
  Location loc;
  ContractionOp op;
  Indices offsets, sizes;
  SmallVector<Extent> extents;
  AffineExpr s0, s1, s2;

  TilingResult result;
  /// Set if the tile pads its input by itself, as the whole op does.
  std::optional<SmallVector<int64_t>> lowPadding;
  /// A padded copy on memrefs, to be freed after the tile.
  Value temporary;
};
} // namespace

/// The least value of `index` over static `sizes`, and one past the greatest.
static std::pair<int64_t, int64_t> getRange(const LinearIndex &index,
                                            ArrayRef<int64_t> sizes) {
  int64_t begin = index.constant, end = index.constant + 1;
  for (auto [coefficient, size] : llvm::zip_equal(index.coefficients, sizes))
    (coefficient < 0 ? begin : end) +=
        coefficient * std::max<int64_t>(size - 1, 0);
  return {begin, end};
}

std::pair<Slice, AffineMap> TileBuilder::getSlice(unsigned operand) {
  Value array = op->getOperand(operand);
  AffineMap map = getMap(op, operand), undivided = dropDivision(map);
  SmallVector<AffineExpr> indices(map.getResults());
  Slice slice;
  for (auto [i, linear] : llvm::enumerate(*getLinearIndices(undivided))) {
    AffineExpr &index = indices[i];
    if (!isCut(index, extents)) {
      int64_t length = cast<ShapedType>(array.getType()).getDimSize(i);
      if (operand == 0 && op.getPadding())
        length = std::max(length + (*op.getLowPadding())[i],
                          getRange(linear, op.getStaticSizes()).second);
      // Asking the array for its size would keep its untiled producer alive.
      auto dimension = dyn_cast<AffineDimExpr>(index);
      slice.offsets.push_back(b.getIndexAttr(0));
      slice.sizes.push_back(
          ShapedType::isStatic(length) ? b.getIndexAttr(length)
          : dimension ? sizes[dimension.getPosition()]
                      : linalg::createFoldedDimOp(b, loc, array, i));
      continue;
    }

    // A symbol stands for an offset in `first`, and for a size in `count`.
    AffineExpr first = b.getAffineConstantExpr(0), count = first + 1;
    int64_t least = linear.constant;
    for (auto [d, coefficient] : llvm::enumerate(linear.coefficients)) {
      first = first + b.getAffineSymbolExpr(d) * coefficient;
      count = count + (b.getAffineSymbolExpr(d) - 1) * std::abs(coefficient);
      if (coefficient < 0)
        least += coefficient * (*getConstantIntValue(sizes[d]) - 1);
    }
    int64_t divisor =
        index == undivided.getResult(i) ? 1 : findDivision(map)->divisor;
    slice.offsets.push_back(apply((first + least).floorDiv(divisor), offsets));
    slice.sizes.push_back(apply(count.ceilDiv(divisor), sizes));
    if (least != 0)
      index = simplifyAffineExpr(index - least, map.getNumDims(), 0);
  }
  return {slice, AffineMap::get(map.getNumDims(), 0, indices, b.getContext())};
}

Value TileBuilder::extract(Value array, const Slice &slice) {
  Indices strides(slice.sizes.size(), b.getIndexAttr(1));
  if (isa<TensorType>(array.getType()))
    return tensor::ExtractSliceOp::create(b, loc, array, slice.offsets,
                                          slice.sizes, strides);
  return memref::SubViewOp::create(b, loc, array, slice.offsets, slice.sizes,
                                   strides);
}

Value TileBuilder::extractOperand(Value array, const Slice &slice) {
  Value part = extract(array, slice);
  result.generatedSlices.push_back(part.getDefiningOp());
  return part;
}

/// Puts `array` at `place` in an array of `shape` that holds the padding.
Value TileBuilder::pad(Value array, const Slice &place,
                       ArrayRef<OpFoldResult> shape) {
  Type element = op.getPadding().getType();
  if (isa<MemRefType>(array.getType())) {
    temporary = memref::AllocOp::create(b, loc, shape, element);
    linalg::FillOp::create(b, loc, op.getPadding(), temporary);
    linalg::CopyOp::create(b, loc, array, extract(temporary, place));
    return temporary;
  }
  Indices highs;
  for (auto [total, low, size] :
       llvm::zip_equal(shape, place.offsets, place.sizes))
    highs.push_back(apply(s0 - s1 - s2, {total, low, size}));
  auto type = RankedTensorType::get(decomposeMixedValues(shape).first, element);
  return tensor::PadOp::create(b, loc, type, array, place.offsets, highs,
                               op.getPadding());
}

/// The left operand of the tile, given its slice of the input as padded.
Value TileBuilder::extractPadded(const Slice &padded) {
  Value input = op.getLhs();
  AffineMap map = getMap(op, 0);
  auto leastSizes = llvm::map_to_vector(sizes, [](OpFoldResult size) {
    return getConstantIntValue(size).value_or(1);
  });

  // What is taken from the input, and where that lies in the padded slice.
  Slice taken, place;
  for (auto [i, index, length, low, offset, span] : llvm::enumerate(
           *getLinearIndices(map), cast<ShapedType>(input.getType()).getShape(),
           *op.getLowPadding(), padded.offsets, padded.sizes)) {
    auto add = [&](OpFoldResult from, OpFoldResult to, OpFoldResult count) {
      taken.offsets.push_back(from);
      taken.sizes.push_back(count);
      place.offsets.push_back(to);
      place.sizes.push_back(count);
    };
    if (!isCut(map.getResult(i), extents)) {
      add(b.getIndexAttr(0), b.getIndexAttr(low), b.getIndexAttr(length));
      continue;
    }
    // How far the whole op reaches beyond either end of the input.
    auto [begin, end] = getRange(index, op.getStaticSizes());
    int64_t overhang = std::max(low - begin, end - low - length);
    OpFoldResult first = apply(s0 - low, offset);
    if (overhang <= 0) {
      add(first, b.getIndexAttr(0), span);
      continue;
    }
    OpFoldResult from = max(s0, 0, first);
    add(from, apply(s0 - s1, {from, first}),
        min({s1 + s2 - s0, length - s0, s2}, {from, first, span}));

    // A tile may lie wholly in the padding. It still takes an element, which it
    // then drops, since a window that produces the input has no empty tile.
    auto [tileBegin, tileEnd] = getRange(index, leastSizes);
    if (overhang < tileEnd - tileBegin)
      continue;
    place.offsets.back() = min({s0, s1}, {place.offsets.back(), span});
    place.sizes.back() = max(s0, 0, place.sizes.back());
    taken.offsets.back() = min({s0, b.getAffineConstantExpr(length - 1)}, from);
    taken.sizes.back() = min({s0, s1}, {max(s0, 1, taken.sizes.back()), span});
  }

  Value part = input;
  if (llvm::any_of(map.getResults(),
                   [&](AffineExpr index) { return isCut(index, extents); }))
    part = extractOperand(input, taken);
  if (taken.sizes != place.sizes)
    part = extract(
        part, {Indices(place.sizes.size(), b.getIndexAttr(0)), place.sizes});
  if (getConstantIntValues(sizes) &&
      cast<ShapedType>(part.getType()).hasStaticShape())
    lowPadding = getConstantIntValues(place.offsets);
  return lowPadding ? part : pad(part, place, padded.sizes);
}

TilingResult TileBuilder::build() {
  SmallVector<Value> operands(op.getMappedOperands());
  SmallVector<AffineMap> maps;
  for (auto [position, operand] : llvm::enumerate(operands)) {
    AffineMap &map = maps.emplace_back(getMap(op, position));
    bool isPadded = position == 0 && op.getPadding();
    // An operand that all tiles share stays as it is. Its producer is then not
    // fused, and constant weights can still be packed.
    if (!isPadded && position + 1 != operands.size() &&
        llvm::none_of(map.getResults(),
                      [&](AffineExpr index) { return isCut(index, extents); }))
      continue;
    Slice slice;
    std::tie(slice, map) = getSlice(position);
    operand = isPadded ? extractPadded(slice) : extractOperand(operand, slice);
  }

  auto tile = cast<ContractionOp>(b.clone(*op));
  tile->setOperands(0, operands.size(), operands);
  tile.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  auto [staticSizes, dynamicSizes] = decomposeMixedValues(sizes);
  tile.setStaticSizes(staticSizes);
  tile.getSizesMutable().assign(dynamicSizes);
  tile.setLowPadding(lowPadding);
  if (!lowPadding)
    tile.getPaddingMutable().clear();
  for (Value value : tile->getResults())
    value.setType(tile.getOutput().getType());
  if (temporary)
    memref::DeallocOp::create(b, loc, temporary);
  result.tiledOps = {tile};
  result.tiledValues = tile->getResults();
  return result;
}

namespace {
struct ContractionTiling
    : TilingInterface::ExternalModel<ContractionTiling, ContractionOp> {
  static unsigned getOutputNumber(Operation *op) {
    return cast<ContractionOp>(op).getOutputMutable().getOperandNumber();
  }

  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    auto contraction = cast<ContractionOp>(op);
    SmallVector<utils::IteratorType> types;
    for (unsigned d : llvm::seq(contraction.getStaticSizes().size()))
      types.push_back(isReduced(contraction, d)
                          ? utils::IteratorType::reduction
                          : utils::IteratorType::parallel);
    return types;
  }

  SmallVector<Range> getIterationDomain(Operation *op, OpBuilder &b) const {
    return llvm::map_to_vector(
        cast<ContractionOp>(op).getMixedSizes(), [&](OpFoldResult size) {
          return Range{b.getIndexAttr(0), size, b.getIndexAttr(1)};
        });
  }

  FailureOr<TilingResult>
  getTiledImplementation(Operation *op, OpBuilder &b,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes) const {
    TileBuilder builder(b, cast<ContractionOp>(op), offsets, sizes);
    if (StringRef obstacle = builder.findObstacle(); !obstacle.empty())
      return op->emitOpError("cannot be tiled so: ") << obstacle;
    return builder.build();
  }

  LogicalResult getResultTilePosition(Operation *op, OpBuilder &b, unsigned,
                                      ArrayRef<OpFoldResult> offsets,
                                      ArrayRef<OpFoldResult> sizes,
                                      Indices &resultOffsets,
                                      Indices &resultSizes) const {
    // Upstream may ask a tile in place of the whole op. So an offset counts
    // even where the size is all that this op has.
    auto contraction = cast<ContractionOp>(op);
    Indices wholeSizes = contraction.getMixedSizes();
    resultOffsets.clear();
    resultSizes.clear();
    for (auto [i, index] :
         llvm::enumerate(contraction.getOutputMap().getResults())) {
      auto dimension = dyn_cast<AffineDimExpr>(index);
      unsigned d = dimension ? dimension.getPosition() : 0;
      resultOffsets.push_back(dimension ? offsets[d] : b.getIndexAttr(0));
      // The output's own size shows a consumer that it gets all of a dimension.
      Value output = contraction.getOutput();
      bool knowsLess = dimension && getConstantIntValue(sizes[d]) &&
                       cast<ShapedType>(output.getType()).isDynamicDim(i);
      resultSizes.push_back(
          dimension && (knowsLess || !areEqual(sizes[d], wholeSizes[d]))
              ? sizes[d]
              : linalg::createFoldedDimOp(b, op->getLoc(), output, i));
    }
    (void)foldDynamicIndexList(resultSizes);
    return success();
  }

  // Fusion into the loop of a producer. Where it is refused, the op simply
  // stays outside, so there is no diagnostic.

  LogicalResult getIterationDomainTileFromOperandTiles(
      Operation *op, OpBuilder &, ArrayRef<unsigned> operands,
      ArrayRef<Indices> sliceOffsets, ArrayRef<Indices> sliceSizes,
      SmallVectorImpl<OpFoldResult> &offsets,
      SmallVectorImpl<OpFoldResult> &sizes) const {
    return findTileOfSlices(cast<ContractionOp>(op), operands, sliceOffsets,
                            sliceSizes, offsets, sizes);
  }

  bool isOpFusableWithProducerSlices(Operation *op, ArrayRef<unsigned> operands,
                                     ArrayRef<Indices> sliceOffsets,
                                     ArrayRef<Indices> sliceSizes) const {
    Indices offsets, sizes;
    return succeeded(findTileOfSlices(cast<ContractionOp>(op), operands,
                                      sliceOffsets, sliceSizes, offsets,
                                      sizes));
  }

  FailureOr<TilingResult> getTiledImplementationFromOperandTiles(
      Operation *op, OpBuilder &b, ArrayRef<unsigned> operands,
      ArrayRef<Indices> sliceOffsets, ArrayRef<Indices> sliceSizes) const {
    Indices offsets, sizes;
    if (failed(getIterationDomainTileFromOperandTiles(
            op, b, operands, sliceOffsets, sliceSizes, offsets, sizes)))
      return failure();
    return getTiledImplementation(op, b, offsets, sizes);
  }

  // Fusion into the loop of a consumer: the same, with the output as operand.

  LogicalResult getIterationDomainTileFromResultTile(
      Operation *op, OpBuilder &b, unsigned,
      ArrayRef<OpFoldResult> resultOffsets, ArrayRef<OpFoldResult> resultSizes,
      SmallVectorImpl<OpFoldResult> &offsets,
      SmallVectorImpl<OpFoldResult> &sizes) const {
    return getIterationDomainTileFromOperandTiles(
        op, b, getOutputNumber(op), Indices(resultOffsets),
        Indices(resultSizes), offsets, sizes);
  }

  bool isOpFusableWithConsumerSlice(Operation *op, unsigned,
                                    ArrayRef<OpFoldResult> offsets,
                                    ArrayRef<OpFoldResult> sizes) const {
    return isOpFusableWithProducerSlices(op, getOutputNumber(op),
                                         Indices(offsets), Indices(sizes));
  }

  FailureOr<TilingResult>
  generateResultTileValue(Operation *op, OpBuilder &b, unsigned,
                          ArrayRef<OpFoldResult> offsets,
                          ArrayRef<OpFoldResult> sizes) const {
    FailureOr<TilingResult> tile = getTiledImplementationFromOperandTiles(
        op, b, getOutputNumber(op), Indices(offsets), Indices(sizes));
    if (failed(tile))
      return failure();
    // The tile may know a size that the slice's type leaves open.
    Value &value = tile->tiledValues.front();
    Type type = cast<ShapedType>(value.getType())
                    .clone(decomposeMixedValues(sizes).first);
    if (type != value.getType())
      value = tensor::CastOp::create(b, op->getLoc(), type, value);
    return tile;
  }
};
} // namespace

void armature::registerContractionTiling(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ArmatureDialect *) {
    ContractionOp::attachInterface<ContractionTiling>(*context);
    context->loadDialect<affine::AffineDialect, linalg::LinalgDialect,
                         memref::MemRefDialect, tensor::TensorDialect>();
  });
}
