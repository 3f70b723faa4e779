// Takes zero points out of a contraction's inner loop. Over k terms,
//
//     sum((l - zl) * (r - zr)) = sum(l * r) - zl * sum(r) - zr * sum(l)
//                                + k * zl * zr
//
// holds exactly in wrapping arithmetic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Respell.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The map that selects those of the output's dimensions, or of the reduced
/// ones, on which `factor` depends.
static AffineMap selectDimensions(const Draft &draft, const Mapped &factor,
                                  bool reduced) {
  SmallVector<unsigned> selected;
  for (unsigned d = 0; d < draft.sizes.size(); ++d)
    if (reduced ? !draft.output.map.isFunctionOfDim(d)
                : draft.output.map.isFunctionOfDim(d) &&
                      factor.map.isFunctionOfDim(d) &&
                      !isOneInteger(draft.sizes[d]))
      selected.push_back(d);
  return AffineMap::getMultiDimMapWithTargets(draft.sizes.size(), selected,
                                              factor.map.getContext());
}

/// `scale` times the sums of a constant factor, or nothing for any other.
static Mapped foldSums(const Draft &draft, const DraftFactor &factor,
                       const APInt &scale) {
  DenseElementsAttr elements = getDenseConstant(factor.value);
  AffineMap reducedMap = selectDimensions(draft, factor, /*reduced=*/true);
  if (!elements || !factor.map.isProjectedPermutation() ||
      !llvm::all_of(reducedMap.getResults(), [&](AffineExpr d) {
        return factor.map.getResultPosition(d) ||
               isOneInteger(draft.sizes[cast<AffineDimExpr>(d).getPosition()]);
      }))
    return {};

  AffineMap map = selectDimensions(draft, factor, /*reduced=*/false);
  ArrayRef<int64_t> shape = elements.getType().getShape();
  SmallVector<int64_t> strides = computeSuffixProduct(shape), sumShape;
  SmallVector<unsigned> kept;
  for (AffineExpr dimension : map.getResults()) {
    kept.push_back(*factor.map.getResultPosition(dimension));
    sumShape.push_back(shape[kept.back()]);
  }

  unsigned bits = scale.getBitWidth();
  auto type = RankedTensorType::get(sumShape, draft.getAccumulatorType());
  SmallVector<APInt> sums(type.getNumElements(), APInt::getZero(bits));
  for (auto [offset, element] : llvm::enumerate(elements.getValues<APInt>())) {
    int64_t position = 0;
    for (unsigned d : kept)
      position = position * shape[d] +
                 static_cast<int64_t>(offset) / strides[d] % shape[d];
    sums[position] +=
        scale * (factor.isUnsigned ? element.zext(bits) : element.sext(bits));
  }
  OpBuilder builder(draft.source);
  return {arith::ConstantOp::create(builder, draft.source->getLoc(),
                                    DenseElementsAttr::get(type, sums)),
          map};
}

static Value createSums(Draft &draft, AffineMap map) {
  return draft.createTemporary(
      applyPermutationMap<OpFoldResult>(map, draft.sizes),
      draft.getAccumulatorType());
}

/// Sums a factor over the reduced dimensions, at run time.
static Mapped computeSums(Draft &draft, const DraftFactor &factor) {
  ImplicitLocOpBuilder builder(draft.source.getLoc(), draft.source);
  Type type = draft.getAccumulatorType();
  AffineMap map = selectDimensions(draft, factor, /*reduced=*/false);
  AffineMap window = selectDimensions(draft, factor, /*reduced=*/true);
  Value sums = createSums(draft, map);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  auto fill = linalg::FillOp::create(builder, zero, sums);
  if (draft.isOnTensors())
    sums = fill.getResult(0);

  // Dimensions of size 1 have no operand to give their bounds.
  llvm::SmallBitVector unused = getUnusedDimsBitVector({map, window});
  Values inputs = {factor.value};
  SmallVector<AffineMap> maps = {factor.map};
  if (!llvm::all_of(window.getResults(), [&](AffineExpr d) {
        return factor.map.getResultPosition(d);
      })) {
    inputs.push_back(createSums(draft, window));
    maps.push_back(window);
  }
  maps.push_back(map);
  for (AffineMap &each : maps)
    each = projectDims(each, unused, /*compressDimsFlag=*/true);
  SmallVector<utils::IteratorType> iterators;
  for (unsigned d = 0; d < maps.back().getNumDims(); ++d)
    iterators.push_back(maps.back().isFunctionOfDim(d)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);

  auto reduction = linalg::GenericOp::create(
      builder, fill.getResultTypes(), inputs, sums, maps, iterators,
      [&](OpBuilder &body, Location loc, ValueRange elements) {
        Value term = convertScalarToDtype(body, loc, elements.front(), type,
                                          factor.isUnsigned);
        Value sum = arith::AddIOp::create(body, loc, elements.back(), term);
        linalg::YieldOp::create(body, loc, sum);
      });
  return {draft.isOnTensors() ? reduction.getResult(0) : sums, map};
}

static bool isZero(linalg::LinalgOp op, Value value) {
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(value.getDefiningOp()))
    return isZero(op, value.getDefiningOp()->getOperand(0));
  value = getOutside(op, value);
  return value.getType().isInteger() && matchPattern(value, m_Zero());
}

/// The dimensions of dynamic size that the temporaries for sums have.
static SmallVector<unsigned> findDynamicSums(Draft &draft) {
  SmallVector<int64_t> sizes = draft.source.getStaticLoopRanges();
  auto needs = [&](unsigned d, Value zeroPoint, const DraftFactor &summed) {
    if (!zeroPoint || isZero(draft.source, zeroPoint))
      return false;
    if (draft.output.map.isFunctionOfDim(d))
      return summed.map.isFunctionOfDim(d);
    // A reduced dimension that indexes the factor directly needs no memory.
    return !summed.map.isProjectedPermutation() ||
           !summed.map.isFunctionOfDim(d);
  };
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(sizes.size()), [&](unsigned d) {
        return ShapedType::isDynamic(sizes[d]) &&
               (needs(d, draft.lhs.zeroPoint, draft.rhs) ||
                needs(d, draft.rhs.zeroPoint, draft.lhs));
      });
}

bool armature::needsDynamicSums(Draft &draft) {
  return !findDynamicSums(draft).empty();
}

linalg::LinalgOp armature::boundSums(Draft &draft) {
  // The elements that a factor's sums may have, and an outer dimension's share.
  constexpr int64_t mostSums = 256, outerShare = 4;
  SmallVector<unsigned> dynamic = findDynamicSums(draft);
  SmallVector<int64_t> sizes = draft.source.getStaticLoopRanges();
  SmallVector<int64_t> tiles(sizes.size(), 0);
  for (const DraftFactor *factor : {&draft.lhs, &draft.rhs}) {
    int64_t room = mostSums;
    SmallVector<unsigned> tiled;
    for (unsigned d : llvm::seq<unsigned>(sizes.size())) {
      if (!draft.output.map.isFunctionOfDim(d) ||
          !factor->map.isFunctionOfDim(d))
        continue;
      if (llvm::is_contained(dynamic, d))
        tiled.push_back(d);
      else
        room /= std::max<int64_t>(sizes[d], 1);
    }
    for (unsigned d : llvm::reverse(tiled)) {
      int64_t size =
          std::max<int64_t>(d == tiled.front() ? room : room / outerShare, 1);
      tiles[d] = tiles[d] ? std::min(tiles[d], size) : size;
      room /= size;
    }
  }
  // Upstream tiles only indices that grow with their loops, from zero.
  auto isPlain = [](AffineMap map) {
    return llvm::all_of(*getLinearIndices(map), [](const LinearIndex &index) {
      return index.constant == 0 && *llvm::min_element(index.coefficients) >= 0;
    });
  };
  if (llvm::any_of(dynamic, [&](unsigned d) { return tiles[d] == 0; }) ||
      !llvm::all_of(draft.source.getIndexingMapsArray(), [&](AffineMap map) {
        return getLinearIndices(map) && isPlain(map);
      }))
    return {};

  IRRewriter rewriter(draft.source);
  scf::SCFTilingOptions options;
  options.setTileSizes(getAsIndexOpFoldResult(rewriter.getContext(), tiles));
  FailureOr<scf::SCFTilingResult> result = scf::tileUsingSCF(
      rewriter, cast<TilingInterface>(draft.source.getOperation()), options);
  if (failed(result))
    return {};
  rewriter.replaceOp(draft.source, result->replacements);
  return cast<linalg::LinalgOp>(result->tiledOps.back());
}

/// Whether each output has a window of its own, of a single channel.
static bool isDepthwise(const Draft &draft) {
  bool sharesChannels = false;
  for (auto [d, size] : llvm::enumerate(draft.sizes)) {
    if (isOneInteger(size))
      continue;
    if (draft.output.map.isFunctionOfDim(d))
      sharesChannels |=
          draft.lhs.map.isFunctionOfDim(d) && draft.rhs.map.isFunctionOfDim(d);
    else if (draft.lhs.map.getResultPosition(
                 getAffineDimExpr(d, draft.lhs.map.getContext())))
      return false;
  }
  return sharesChannels;
}

/// The sums of a depthwise convolution's inputs would cost as much as its
/// products. So constant bytes lose their zero point, and take 16 bits.
static bool foldIntoWeights(Draft &draft, Value zero) {
  DenseElementsAttr bytes = getDenseConstant(draft.rhs.value);
  APInt known;
  if (!bytes || !bytes.getElementType().isInteger(8) ||
      !draft.getAccumulatorType().isInteger(32) || draft.decoding ||
      !matchPattern(zero, m_ConstantInt(&known)) || !known.isSignedIntN(15) ||
      !isDepthwise(draft))
    return false;
  OpBuilder builder(draft.source);
  draft.rhs.value = arith::ConstantOp::create(
      builder, draft.source->getLoc(),
      bytes.mapValues(builder.getI16Type(), [&](const APInt &byte) {
        return (draft.rhs.isUnsigned ? byte.zext(16) : byte.sext(16)) -
               known.trunc(16);
      }));
  draft.rhs.isUnsigned = false;
  return true;
}

void armature::absorbZeroPoints(Draft &draft) {
  auto getZeroPoint = [&](const DraftFactor &factor) {
    Value zero =
        factor.zeroPoint ? draft.cloneIntoFinish(factor.zeroPoint) : Value();
    return zero && !matchPattern(zero, m_Zero()) ? zero : Value();
  };
  Value lhsZero = getZeroPoint(draft.lhs), rhsZero = getZeroPoint(draft.rhs);
  if (rhsZero && draft.isOnTensors() && foldIntoWeights(draft, rhsZero))
    rhsZero = nullptr;
  ImplicitLocOpBuilder finish = draft.getFinishBuilder();

  for (auto [zero, other] :
       {std::tie(lhsZero, draft.rhs), std::tie(rhsZero, draft.lhs)}) {
    if (!zero)
      continue;
    APInt known(draft.getAccumulatorType().getIntOrFloatBitWidth(), 0);
    bool isKnown = matchPattern(zero, m_ConstantInt(&known));
    Mapped sums = foldSums(draft, other,
                           isKnown ? -known : APInt(known.getBitWidth(), 1));
    if (sums && isKnown) {
      draft.addToSum(sums);
      continue;
    }
    Value sum = draft.readInFinish(sums ? sums : computeSums(draft, other));
    draft.finished = arith::SubIOp::create(
        finish, draft.finished, arith::MulIOp::create(finish, zero, sum));
  }
  if (!lhsZero || !rhsZero)
    return;

  ImplicitLocOpBuilder outside(draft.source.getLoc(), draft.source);
  Value terms = arith::ConstantIndexOp::create(outside, 1);
  for (auto [d, size] : llvm::enumerate(draft.sizes))
    if (!draft.output.map.isFunctionOfDim(d))
      terms = outside.createOrFold<arith::MulIOp>(
          terms,
          getValueOrCreateConstantIndexOp(outside, outside.getLoc(), size));
  Value count = outside.createOrFold<arith::IndexCastOp>(
      draft.getAccumulatorType(), terms);
  Value both = arith::MulIOp::create(finish, lhsZero, rhsZero);
  draft.finished = arith::AddIOp::create(
      finish, draft.finished, arith::MulIOp::create(finish, both, count));
}
