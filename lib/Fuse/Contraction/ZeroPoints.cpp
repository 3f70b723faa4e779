// Takes zero points out of a contraction's inner loop. Over k terms,
//
//     sum((l - zl) * (r - zr)) = sum(l * r) - zl * sum(r) - zr * sum(l)
//                                + k * zl * zr
//
// holds exactly in wrapping arithmetic. The kernel computes the first sum. The
// others join the init where they are constant, and else the epilogue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Normalize.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The map that selects those of the output's dimensions, or of the reduced
/// ones, on which `operand` depends.
static AffineMap selectDimensions(const ContractionBuilder &contraction,
                                  const Mapped &operand, bool reduced) {
  SmallVector<unsigned> selected;
  for (unsigned d = 0; d < contraction.sizes.size(); ++d)
    if (reduced ? !contraction.output.map.isFunctionOfDim(d)
                : contraction.output.map.isFunctionOfDim(d) &&
                      operand.map.isFunctionOfDim(d) &&
                      !isOneInteger(contraction.sizes[d]))
      selected.push_back(d);
  return AffineMap::getMultiDimMapWithTargets(
      contraction.sizes.size(), selected, operand.map.getContext());
}

/// `scale` times the sums of a constant operand, or nothing for any other.
static Mapped foldSums(const ContractionBuilder &contraction,
                       const ProductOperand &operand, const APInt &scale) {
  DenseElementsAttr elements = getDenseConstant(operand.value);
  AffineMap reducedMap =
      selectDimensions(contraction, operand, /*reduced=*/true);
  if (!elements || !operand.map.isProjectedPermutation() ||
      !llvm::all_of(reducedMap.getResults(), [&](AffineExpr d) {
        return operand.map.getResultPosition(d) ||
               isOneInteger(
                   contraction.sizes[cast<AffineDimExpr>(d).getPosition()]);
      }))
    return {};

  AffineMap map = selectDimensions(contraction, operand, /*reduced=*/false);
  ArrayRef<int64_t> shape = elements.getType().getShape();
  SmallVector<int64_t> strides = computeSuffixProduct(shape), sumShape;
  SmallVector<unsigned> kept;
  for (AffineExpr dimension : map.getResults()) {
    kept.push_back(*operand.map.getResultPosition(dimension));
    sumShape.push_back(shape[kept.back()]);
  }

  unsigned bits = scale.getBitWidth();
  auto type = RankedTensorType::get(sumShape, contraction.getAccumulatorType());
  SmallVector<APInt> sums(type.getNumElements(), APInt::getZero(bits));
  for (auto [offset, element] : llvm::enumerate(elements.getValues<APInt>())) {
    int64_t position = 0;
    for (unsigned d : kept)
      position = position * shape[d] +
                 static_cast<int64_t>(offset) / strides[d] % shape[d];
    sums[position] +=
        scale * (operand.isUnsigned ? element.zext(bits) : element.sext(bits));
  }
  OpBuilder builder(contraction.source);
  return {arith::ConstantOp::create(builder, contraction.source->getLoc(),
                                    DenseElementsAttr::get(type, sums)),
          map};
}

static Value createSums(ContractionBuilder &contraction, AffineMap map) {
  return contraction.createTemporary(
      applyPermutationMap<OpFoldResult>(map, contraction.sizes),
      contraction.getAccumulatorType());
}

/// Sums an operand over the reduced dimensions, at run time.
static Mapped computeSums(ContractionBuilder &contraction,
                          const ProductOperand &operand) {
  ImplicitLocOpBuilder builder(contraction.source.getLoc(), contraction.source);
  Type type = contraction.getAccumulatorType();
  AffineMap map = selectDimensions(contraction, operand, /*reduced=*/false);
  AffineMap window = selectDimensions(contraction, operand, /*reduced=*/true);
  Value sums = createSums(contraction, map);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  auto fill = linalg::FillOp::create(builder, zero, sums);
  if (contraction.isOnTensors())
    sums = fill.getResult(0);

  // Dimensions of size 1 have no operand to give their bounds, and are dropped.
  // One in a compound index joins the window instead: without it, `2 * h + r`
  // would become `r`, and take its bound from the image.
  for (AffineExpr index : operand.map.getResults())
    for (unsigned d : llvm::seq(map.getNumDims()))
      if (!isa<AffineDimExpr>(index) && index.isFunctionOfDim(d) &&
          !map.isFunctionOfDim(d) && !window.isFunctionOfDim(d))
        window = window.insertResult(builder.getAffineDimExpr(d), 0);
  llvm::SmallBitVector unused = getUnusedDimsBitVector({map, window});
  Values inputs = {operand.value};
  SmallVector<AffineMap> maps = {operand.map};
  if (!llvm::all_of(window.getResults(), [&](AffineExpr d) {
        return operand.map.getResultPosition(d);
      })) {
    inputs.push_back(createSums(contraction, window));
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
                                          operand.isUnsigned);
        Value sum = arith::AddIOp::create(body, loc, elements.back(), term);
        linalg::YieldOp::create(body, loc, sum);
      });
  return {contraction.isOnTensors() ? reduction.getResult(0) : sums, map};
}

static bool isZero(linalg::LinalgOp op, Value value) {
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(value.getDefiningOp()))
    return isZero(op, value.getDefiningOp()->getOperand(0));
  value = getOutside(op, value);
  return value.getType().isInteger() && matchPattern(value, m_Zero());
}

/// The dimensions of dynamic size that the temporaries for sums have.
static SmallVector<unsigned> findDynamicSums(ContractionBuilder &contraction) {
  SmallVector<int64_t> sizes = contraction.source.getStaticLoopRanges();
  auto needs = [&](unsigned d, Value zeroPoint, const ProductOperand &summed) {
    if (!zeroPoint || isZero(contraction.source, zeroPoint))
      return false;
    if (contraction.output.map.isFunctionOfDim(d))
      return summed.map.isFunctionOfDim(d);
    // A reduced dimension that indexes the operand directly needs no memory.
    return !summed.map.isProjectedPermutation() ||
           !summed.map.isFunctionOfDim(d);
  };
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(sizes.size()), [&](unsigned d) {
        return ShapedType::isDynamic(sizes[d]) &&
               (needs(d, contraction.lhs.zeroPoint, contraction.rhs) ||
                needs(d, contraction.rhs.zeroPoint, contraction.lhs));
      });
}

bool armature::needsDynamicSums(ContractionBuilder &contraction) {
  return !findDynamicSums(contraction).empty();
}

linalg::LinalgOp armature::boundSums(ContractionBuilder &contraction) {
  // The elements that an operand's sums may have, and an outer dimension's
  // share.
  constexpr int64_t mostSums = 256, outerShare = 4;
  SmallVector<unsigned> dynamic = findDynamicSums(contraction);
  SmallVector<int64_t> sizes = contraction.source.getStaticLoopRanges();
  SmallVector<int64_t> tiles(sizes.size(), 0);
  for (const ProductOperand *operand : {&contraction.lhs, &contraction.rhs}) {
    int64_t room = mostSums;
    SmallVector<unsigned> tiled;
    for (unsigned d : llvm::seq<unsigned>(sizes.size())) {
      if (!contraction.output.map.isFunctionOfDim(d) ||
          !operand->map.isFunctionOfDim(d))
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
      !llvm::all_of(
          contraction.source.getIndexingMapsArray(),
          [&](AffineMap map) { return getLinearIndices(map) && isPlain(map); }))
    return {};

  IRRewriter rewriter(contraction.source);
  scf::SCFTilingOptions options;
  options.setTileSizes(getAsIndexOpFoldResult(rewriter.getContext(), tiles));
  FailureOr<scf::SCFTilingResult> result = scf::tileUsingSCF(
      rewriter, cast<TilingInterface>(contraction.source.getOperation()),
      options);
  if (failed(result))
    return {};
  rewriter.replaceOp(contraction.source, result->replacements);
  return cast<linalg::LinalgOp>(result->tiledOps.back());
}

/// Whether each output has a window of its own, of a single channel.
static bool isDepthwise(const ContractionBuilder &contraction) {
  bool sharesChannels = false;
  for (auto [d, size] : llvm::enumerate(contraction.sizes)) {
    if (isOneInteger(size))
      continue;
    if (contraction.output.map.isFunctionOfDim(d))
      sharesChannels |= contraction.lhs.map.isFunctionOfDim(d) &&
                        contraction.rhs.map.isFunctionOfDim(d);
    else if (contraction.lhs.map.getResultPosition(
                 getAffineDimExpr(d, contraction.lhs.map.getContext())))
      return false;
  }
  return sharesChannels;
}

/// The sums of a depthwise convolution's inputs would cost as much as its
/// products. So constant bytes lose their zero point, and take 16 bits.
static bool foldIntoWeights(ContractionBuilder &contraction, Value zero) {
  DenseElementsAttr bytes = getDenseConstant(contraction.rhs.value);
  APInt known;
  if (!bytes || !bytes.getElementType().isInteger(8) ||
      !contraction.getAccumulatorType().isInteger(32) || contraction.decoding ||
      !matchPattern(zero, m_ConstantInt(&known)) || !known.isSignedIntN(15) ||
      !isDepthwise(contraction))
    return false;
  OpBuilder builder(contraction.source);
  contraction.rhs.value = arith::ConstantOp::create(
      builder, contraction.source->getLoc(),
      bytes.mapValues(builder.getI16Type(), [&](const APInt &byte) {
        return (contraction.rhs.isUnsigned ? byte.zext(16) : byte.sext(16)) -
               known.trunc(16);
      }));
  contraction.rhs.isUnsigned = false;
  return true;
}

void armature::absorbZeroPoints(ContractionBuilder &contraction) {
  auto getZeroPoint = [&](const ProductOperand &operand) {
    Value zero = operand.zeroPoint
                     ? contraction.cloneIntoEpilogue(operand.zeroPoint)
                     : Value();
    return zero && !matchPattern(zero, m_Zero()) ? zero : Value();
  };
  Value lhsZero = getZeroPoint(contraction.lhs),
        rhsZero = getZeroPoint(contraction.rhs);
  if (rhsZero && contraction.isOnTensors() &&
      foldIntoWeights(contraction, rhsZero))
    rhsZero = nullptr;
  ImplicitLocOpBuilder epilogue = contraction.getEpilogueBuilder();

  for (auto [zero, other] : {std::tie(lhsZero, contraction.rhs),
                             std::tie(rhsZero, contraction.lhs)}) {
    if (!zero)
      continue;
    APInt known(contraction.getAccumulatorType().getIntOrFloatBitWidth(), 0);
    bool isKnown = matchPattern(zero, m_ConstantInt(&known));
    Mapped sums = foldSums(contraction, other,
                           isKnown ? -known : APInt(known.getBitWidth(), 1));
    if (sums && isKnown) {
      contraction.addToSum(sums);
      continue;
    }
    Value sum = contraction.readInEpilogue(
        sums ? sums : computeSums(contraction, other));
    contraction.yielded =
        arith::SubIOp::create(epilogue, contraction.yielded,
                              arith::MulIOp::create(epilogue, zero, sum));
  }
  if (!lhsZero || !rhsZero)
    return;

  ImplicitLocOpBuilder outside(contraction.source.getLoc(), contraction.source);
  Value terms = arith::ConstantIndexOp::create(outside, 1);
  for (auto [d, size] : llvm::enumerate(contraction.sizes))
    if (!contraction.output.map.isFunctionOfDim(d))
      terms = outside.createOrFold<arith::MulIOp>(
          terms,
          getValueOrCreateConstantIndexOp(outside, outside.getLoc(), size));
  Value count = outside.createOrFold<arith::IndexCastOp>(
      contraction.getAccumulatorType(), terms);
  Value both = arith::MulIOp::create(epilogue, lhsZero, rhsZero);
  contraction.yielded =
      arith::AddIOp::create(epilogue, contraction.yielded,
                            arith::MulIOp::create(epilogue, both, count));
}
