// Decides which tiles a contraction has.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ValidTiles.h"

#include "armature/Dialect/Armature/IR/ContractionTiling.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace armature;
using namespace armature::tiling;

/// A number of which `index` is always a multiple.
static int64_t findAlignment(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return std::abs(*constant);
  auto value = cast<Value>(index);
  if (auto apply = value.getDefiningOp<affine::AffineApplyOp>()) {
    AffineMap map = apply.getMap();
    SmallVector<AffineExpr> multiples;
    for (auto [i, operand] : llvm::enumerate(apply.getMapOperands()))
      multiples.push_back(getAffineSymbolExpr(i, map.getContext()) *
                          findAlignment(getAsOpFoldResult(operand)));
    return map.getResult(0)
        .replaceDimsAndSymbols(ArrayRef(multiples).take_front(map.getNumDims()),
                               ArrayRef(multiples).drop_front(map.getNumDims()))
        .getLargestKnownDivisor();
  }
  auto loop =
      dyn_cast<LoopLikeOpInterface>(value.getParentBlock()->getParentOp());
  if (!isa_and_present<scf::ForOp, scf::ForallOp>(loop))
    return 1;
  for (auto [counter, first, step] :
       llvm::zip_equal(*loop.getLoopInductionVars(), *loop.getLoopLowerBounds(),
                       *loop.getLoopSteps()))
    if (counter == value)
      return std::gcd(findAlignment(first), findAlignment(step));
  return 1;
}

/// A number, or else a dimension of an array: where a size comes from.
/// Upstream's analysis of bounds would find more, but it crashes in a
/// half-built loop.
using Origin = std::pair<OpFoldResult, std::optional<int64_t>>;

static Origin findOrigin(OpFoldResult size);

static Origin findOrigin(Value array, int64_t dimension) {
  int64_t size = cast<ShapedType>(array.getType()).getDimSize(dimension);
  if (ShapedType::isStatic(size))
    return {getAsIndexOpFoldResult(array.getContext(), size), {}};
  if (auto writer = array.getDefiningOp<DestinationStyleOpInterface>())
    return findOrigin(writer.getTiedOpOperand(cast<OpResult>(array))->get(),
                      dimension);
  if (auto empty = array.getDefiningOp<tensor::EmptyOp>())
    return findOrigin(empty.getDynamicSize(dimension));
  return {array, dimension};
}

static Origin findOrigin(OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return {getAsIndexOpFoldResult(size.getContext(), *constant), {}};
  auto query = cast<Value>(size).getDefiningOp<ShapedDimOpInterface>();
  std::optional<int64_t> dimension =
      query ? getConstantIntValue(query.getDimension()) : std::nullopt;
  if (dimension && cast<ShapedType>(query.getShapedValue().getType()).hasRank())
    return findOrigin(query.getShapedValue(), *dimension);
  return {size, {}};
}

bool tiling::areEqual(OpFoldResult a, OpFoldResult b) {
  return findOrigin(a) == findOrigin(b);
}

SmallVector<Extent> tiling::getExtents(ContractionOp op,
                                       ArrayRef<OpFoldResult> offsets,
                                       ArrayRef<OpFoldResult> sizes) {
  SmallVector<Extent> extents;
  for (auto [whole, offset, size] :
       llvm::zip_equal(op.getMixedSizes(), offsets, sizes))
    extents.push_back({!areEqual(size, whole), findAlignment(offset),
                       getConstantIntValue(size).has_value()});
  return extents;
}

bool tiling::isCut(AffineExpr index, ArrayRef<Extent> extents) {
  return llvm::any_of(llvm::seq<unsigned>(extents.size()), [&](unsigned d) {
    return extents[d].isCut && index.isFunctionOfDim(d);
  });
}

StringRef tiling::findObstacle(ContractionOp op, ArrayRef<Extent> extents) {
  // The output can carry a partial sum from tile to tile only as it is.
  Block *epilogue = op.getBody();
  bool onlyAccumulates = !op.getStart() && epilogue->back().getOperand(0) ==
                                               epilogue->getArgument(0);
  for (auto [d, extent] : llvm::enumerate(extents))
    if (extent.isCut && isReduced(op, d) && !onlyAccumulates)
      return "each tile of a reduced dimension would repeat the init or the "
             "epilogue";

  for (auto [position, operand] : llvm::enumerate(op.getMappedOperands())) {
    AffineMap map = getMap(op, position);
    if (std::optional<Division> division = findDivision(map)) {
      const Extent &extent = extents[division->dimension];
      if (extent.isCut && extent.alignment % division->divisor != 0)
        return position == 1 ? "a tile could begin between two codes of a byte"
                             : "a tile could begin inside a group of weights";
    }
    map = dropDivision(map);
    for (auto [i, index] : llvm::enumerate(*getLinearIndices(map))) {
      if (!isCut(map.getResult(i), extents))
        continue;
      // The tile's map would need the size as its constant.
      for (auto [coefficient, extent] : llvm::zip(index.coefficients, extents))
        if (coefficient < 0 && !extent.hasStaticSize)
          return "an index runs backwards along a tile of dynamic size";
      if (position == 0 && op.getPadding() &&
          cast<ShapedType>(operand.getType()).getDimSize(i) == 0)
        return "the input is nothing but padding";
    }
  }
  return "";
}

StringRef armature::findTilingObstacle(ContractionOp op,
                                       ArrayRef<int64_t> tileSizes) {
  SmallVector<Extent> extents;
  for (auto [d, whole] : llvm::enumerate(op.getStaticSizes())) {
    int64_t size = d < tileSizes.size() ? tileSizes[d] : 0;
    bool isStatic = ShapedType::isStatic(whole);
    if (size == 0 || size == whole)
      extents.push_back({false, 0, isStatic});
    else
      extents.push_back(
          {true, size, size == 1 || (isStatic && whole % size == 0)});
  }
  return findObstacle(op, extents);
}

LogicalResult tiling::findTileOfSlices(ContractionOp op,
                                       ArrayRef<unsigned> operands,
                                       ArrayRef<Indices> sliceOffsets,
                                       ArrayRef<Indices> sliceSizes,
                                       SmallVectorImpl<OpFoldResult> &offsets,
                                       SmallVectorImpl<OpFoldResult> &sizes) {
  const Indices wholeSizes = op.getMixedSizes();
  sizes.assign(wholeSizes.begin(), wholeSizes.end());
  offsets.assign(sizes.size(), getAsIndexOpFoldResult(op.getContext(), 0));
  llvm::SmallBitVector isSet(sizes.size());
  SmallVector<AffineExpr> wholeIndices;
  for (auto [operand, ownOffsets, ownSizes] :
       llvm::zip_equal(operands, sliceOffsets, sliceSizes)) {
    Value array = op->getOperand(operand);
    for (auto [i, index, offset, size] : llvm::enumerate(
             getMap(op, operand).getResults(), ownOffsets, ownSizes)) {
      int64_t length = cast<ShapedType>(array.getType()).getDimSize(i);
      auto dimension = dyn_cast<AffineDimExpr>(index);
      // A dimension that alone indexes an operand spans it, unless it is
      // static and says otherwise.
      bool spans = dimension && !(operand == 0 && op.getPadding() &&
                                  (*op.getLowPadding())[i] != 0);
      unsigned d = spans ? dimension.getPosition() : 0;
      spans = spans && (ShapedType::isDynamic(length) ||
                        ShapedType::isDynamic(op.getStaticSizes()[d]) ||
                        op.getStaticSizes()[d] == length);
      if ((spans && areEqual(size, wholeSizes[d])) ||
          findOrigin(size) == findOrigin(array, int64_t(i))) {
        wholeIndices.push_back(index);
        continue;
      }
      // A window would need its neighbours' elements, and a sum all of them.
      if (!spans || isReduced(op, d) ||
          (isSet[d] &&
           !(areEqual(offset, offsets[d]) && areEqual(size, sizes[d]))))
        return failure();
      isSet.set(d);
      offsets[d] = offset;
      sizes[d] = size;
    }
  }

  SmallVector<Extent> extents = getExtents(op, offsets, sizes);
  // With dynamic sizes, the tile would take a padded copy and not the slice.
  bool copiesInput = op.getPadding() && llvm::is_contained(operands, 0U) &&
                     !getConstantIntValues(sizes);
  return success(!copiesInput && findObstacle(op, extents).empty() &&
                 llvm::none_of(wholeIndices, [&](AffineExpr index) {
                   return isCut(index, extents);
                 }));
}
