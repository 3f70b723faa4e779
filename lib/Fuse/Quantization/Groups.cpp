// Rewrites products whose operands have parameters for each group along the
// sum, so that the kernels for scaled groups can take them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Interpreter.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using linalg::GenericOp;

static bool hasPlainMaps(linalg::LinalgOp op) {
  return llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
    return map.dropZeroResults().isProjectedPermutation();
  });
}

/// The groups of a reshape that only cuts dimension `cut` of `rank` in two.
static SmallVector<ReassociationIndices> getCut(int64_t rank, int64_t cut) {
  SmallVector<ReassociationIndices> groups;
  for (int64_t d : llvm::seq(rank))
    groups.push_back({d + (d > cut)});
  groups[cut].push_back(cut + 1);
  return groups;
}

LogicalResult armature::giveGroupsALoop(RewriterBase &rewriter, GenericOp op) {
  if (!isMovable(op) || op.getNumResults() != 1 || op.hasIndexSemantics() ||
      op.hasDynamicShape() || !op.getIndexingMapsArray().back().isIdentity() ||
      op.payloadUsesValueFromOperand(op.getDpsInitOperand(0)))
    return failure();
  std::optional<Division> group;
  for (AffineMap map : op.getIndexingMapsArray()) {
    std::optional<Division> own = findDivision(map);
    if (own ? (group && !(group == own)) ||
                  !dropDivision(map).isProjectedPermutation()
            : !map.isIdentity() && !map.getResults().empty())
      return failure();
    group = own ? own : group;
  }
  auto type = cast<RankedTensorType>(op.getResult(0).getType());
  SmallVector<int64_t> shape(type.getShape());
  if (!group || group->divisor % groupUnit ||
      shape[group->dimension] % group->divisor ||
      llvm::any_of(op.getDpsInputOperands(), [&](OpOperand *input) {
        AffineMap map = op.getMatchingIndexingMap(input);
        return map.isIdentity() && op.getShape(input) != type.getShape();
      }))
    return failure();

  shape[group->dimension] /= group->divisor;
  shape.insert(shape.begin() + group->dimension + 1, group->divisor);
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<ReassociationIndices> cut =
      getCut(type.getRank(), group->dimension);
  AffineMap same = b.getMultiDimIdentityMap(shape.size());
  SmallVector<Value> inputs = op.getInputs();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [input, map] : llvm::zip(inputs, maps)) {
    bool isWhole = map.isIdentity();
    map =
        isWhole
            ? same
            : dropDivision(map).compose(same.dropResult(group->dimension + 1));
    if (isWhole)
      input = tensor::ExpandShapeOp::create(
          b, cast<ShapedType>(input.getType()).clone(shape), input, cut);
  }
  maps.back() = same;
  Value room = tensor::EmptyOp::create(b, shape, type.getElementType());
  auto grouped = GenericOp::create(
      b, room.getType(), inputs, room, maps,
      SmallVector(shape.size(), utils::IteratorType::parallel));
  grouped.getRegion().takeBody(op.getRegion());
  rewriter.replaceOp(
      op, tensor::CollapseShapeOp::create(b, grouped.getResult(0), cut));
  return success();
}

//===----------------------------------------------------------------------===//
// Sums of blocks
//
//     before:  dots[m, n, g] = sum(a[m, g, k] * w[n, g, k])
//              y[m, n] = sum(dots[m, n, g] * sa[m, g] * sw[n, g])
//     after:   y[m, n] = sum((a * sa)[m, gk] * (w * sw)[n, gk])
//===----------------------------------------------------------------------===//

/// The product from zero that `tensor` is, if it sums blocks of bytes.
static linalg::LinalgOp findBlockSums(RewriterBase &rewriter, Value tensor) {
  auto op = tensor.getDefiningOp<linalg::LinalgOp>();
  if (!op || !tensor.hasOneUse() || op.getNumReductionLoops() != 1 ||
      !isPlainProduct(op) || !hasPlainMaps(op) ||
      !startsAtZero(op.getDpsInits()[0]) || getReducedLoops(op).size() != 1)
    return nullptr;
  // Such a sum is exact in f32, as in any integer of 32 bits.
  constexpr int64_t longestBlock = 256;
  int64_t length = op.getStaticLoopRanges()[getReducedLoops(op).front()];
  auto holdsCodes = [&](Value input) {
    return getElementTypeOrSelf(input).isInteger(8) ||
           findDequantized(rewriter, input);
  };
  return length > 0 && length <= longestBlock && length % groupUnit == 0 &&
                 llvm::all_of(op.getDpsInputs(), holdsCodes)
             ? op
             : nullptr;
}

/// The factors of `term`, as the operands of `op` whose elements they convert.
static LogicalResult findFactors(Value term,
                                 SmallVectorImpl<OpOperand *> &factors) {
  if (auto product = term.getDefiningOp<arith::MulFOp>())
    return success(succeeded(findFactors(product.getLhs(), factors)) &&
                   succeeded(findFactors(product.getRhs(), factors)));
  if (isa_and_present<arith::ExtFOp, arith::SIToFPOp>(term.getDefiningOp()))
    term = term.getDefiningOp()->getOperand(0);
  return success(factors.emplace_back(getInputOf(term)) != nullptr);
}

/// `input` of a product as f32, times `scales`, whose `maps` are from the
/// product's loops. Its last dimension joins the loops `block` and `within`.
static Value scaleBlocks(ImplicitLocOpBuilder &b, OpOperand *input,
                         SmallVector<Value> scales, SmallVector<AffineMap> maps,
                         unsigned block, unsigned within, AffineMap &joined) {
  auto dots = cast<linalg::LinalgOp>(input->getOwner());
  scales.insert(scales.begin(), input->get());
  maps.insert(maps.begin(), dots.getMatchingIndexingMap(input));
  auto order =
      llvm::filter_to_vector(llvm::seq(dots.getNumLoops()), [&](unsigned d) {
        return d != block && d != within && maps[0].isFunctionOfDim(d);
      });
  order.append({block, within});
  AffineMap own = AffineMap::getMultiDimMapWithTargets(dots.getNumLoops(),
                                                       order, b.getContext());
  joined = own.dropResult(order.size() - 1);
  for (AffineMap &map : maps)
    map = map.compose(inverseAndBroadcastProjectedPermutation(own));
  maps.push_back(b.getMultiDimIdentityMap(order.size()));
  SmallVector<Range> ranges = dots.createLoopRanges(b, b.getLoc());
  Value room = tensor::EmptyOp::create(
      b, llvm::map_to_vector(order, [&](unsigned d) { return ranges[d].size; }),
      b.getF32Type());
  auto scaled = GenericOp::create(
      b, room.getType(), scales, room, maps,
      SmallVector(order.size(), utils::IteratorType::parallel),
      [&](OpBuilder &, Location loc, ValueRange x) {
        Value product;
        for (Value factor : x.drop_back()) {
          factor = convertScalarToDtype(b, loc, factor, b.getF32Type(),
                                        /*isUnsignedCast=*/false);
          product =
              product ? arith::MulFOp::create(b, product, factor) : factor;
        }
        linalg::YieldOp::create(b, product);
      });
  return tensor::CollapseShapeOp::create(
      b, scaled.getResult(0), getCut(order.size() - 1, order.size() - 2));
}

LogicalResult armature::joinBlockSums(RewriterBase &rewriter, GenericOp op) {
  if (!isMovable(op) || op.getNumResults() != 1 ||
      op.getNumReductionLoops() != 1 || op.getNumDpsInputs() == 0)
    return failure();
  auto findDots = [&](GenericOp user) -> OpOperand * {
    for (OpOperand *input : user.getDpsInputOperands())
      if (findBlockSums(rewriter, input->get()))
        return input;
    return nullptr;
  };
  // The scaling may be an op of its own.
  OpOperand *first = op.getDpsInputOperand(0);
  if (auto scaling = first->get().getDefiningOp<GenericOp>();
      scaling && op.getNumDpsInputs() == 1 && scaling->hasOneUse() &&
      isElementwise(scaling) && linalg::areElementwiseOpsFusable(first) &&
      findDots(scaling)) {
    rewriter.setInsertionPoint(op);
    auto fused = linalg::fuseElementwiseOps(rewriter, first);
    if (failed(fused))
      return failure();
    rewriter.replaceOp(op, fused->fusedOp);
    rewriter.eraseOp(scaling);
    op = cast<GenericOp>(fused->fusedOp);
  }

  OpOperand *sums = findDots(op);
  auto add = op.getBody()->back().getOperand(0).getDefiningOp<arith::AddFOp>();
  Value total = op.getRegionOutputArgs().front();
  SmallVector<OpOperand *> factors;
  if (!sums || !add || !total.getType().isF32() || !hasPlainMaps(op) ||
      !llvm::is_contained(add.getOperands(), total) || !total.hasOneUse() ||
      !op.getMatchingIndexingMap(sums).isPermutation() ||
      !op.getBody()->getOps<cf::AssertOp>().empty() ||
      failed(findFactors(add.getOperand(add.getLhs() == total), factors)) ||
      llvm::count(factors, sums) != 1 || getReducedLoops(op).size() != 1)
    return failure();

  auto dots = sums->get().getDefiningOp<linalg::LinalgOp>();
  SmallVector<AffineMap> maps = dots.getIndexingMapsArray();
  AffineMap toOwn =
      inversePermutation(op.getMatchingIndexingMap(sums)).compose(maps[2]);
  auto block = dyn_cast<AffineDimExpr>(toOwn.getResult(getReducedLoops(op)[0]));
  unsigned within = getReducedLoops(dots).front();
  for (AffineMap map : ArrayRef(maps).take_front(2))
    if (!block || !map.isFunctionOfDim(block.getPosition()) ||
        !map.isFunctionOfDim(within))
      return failure();
  auto countLoops = [&](size_t side) {
    return getLoopsOf(*dots.getDpsInputOperand(side)).count();
  };
  std::array<SmallVector<Value>, 2> scales;
  std::array<SmallVector<AffineMap>, 2> scaleMaps;
  for (OpOperand *factor : factors) {
    AffineMap map =
        zeroUnitLoops(dots, op.getMatchingIndexingMap(factor).compose(toOwn));
    auto fits = [&](size_t side) {
      return !getUnusedDimsBitVector(maps[side])
                  .test(getUnusedDimsBitVector(map));
    };
    // A scale that suits both is that of a single row, on the smaller side.
    size_t side = fits(1) && (!fits(0) || countLoops(1) < countLoops(0));
    if (factor == sums)
      continue;
    if (!fits(side))
      return failure();
    scales[side].push_back(factor->get());
    scaleMaps[side].push_back(map);
  }

  ImplicitLocOpBuilder b(dots.getLoc(), op);
  SmallVector<Value> inputs;
  for (unsigned side : {0, 1})
    inputs.push_back(scaleBlocks(b, dots.getDpsInputOperand(side), scales[side],
                                 scaleMaps[side], block.getPosition(), within,
                                 maps[side]));
  maps[2] = op.getIndexingMapsArray().back().compose(toOwn);
  SmallVector<utils::IteratorType> iterators = dots.getIteratorTypesArray();
  iterators[block.getPosition()] = utils::IteratorType::reduction;
  iterators.erase(iterators.begin() + within);
  llvm::SmallBitVector dropped(dots.getNumLoops());
  for (AffineMap &map : maps)
    map = compressDims(map, dropped.set(within));
  rewriter.replaceOp(
      op,
      GenericOp::create(b, op.getResultTypes(), inputs, op.getOutputs(), maps,
                        iterators, [&](OpBuilder &, Location, ValueRange x) {
                          Value term = arith::MulFOp::create(b, x[0], x[1]);
                          linalg::YieldOp::create(
                              b, Value(arith::AddFOp::create(b, x[2], term)));
                        }));
  return success();
}

//===----------------------------------------------------------------------===//
// Zero points of groups
//
//     before:  y = sum(x * (code - z) * s)
//     after:   y = sum(x * (code - c) * s)
//                + sum(sum of x's group * (c - z) * s)
//
// The constant `c` is the middle of the codes' range, so little cancels.
//===----------------------------------------------------------------------===//

static int64_t getMiddleCode(GenericOp decoding, const Formula &formula) {
  BodySlice slice(decoding, formula.code);
  if (!slice.ops.empty())
    return isa<arith::AndIOp, arith::ShRUIOp>(slice.ops.back()) ? 8 : 0;
  if (std::optional<ArrayRef<char>> codes =
          getConstantData(slice.operands.front()->get()))
    if (std::optional<bool> isSigned = findNibbleSign(*codes))
      return *isSigned ? 0 : 8;
  return formula.isUnsigned ? 128 : 0;
}

/// `(value - zero point) * scale`, for an f32 `value`.
static Value dequantize(ImplicitLocOpBuilder &b, const Formula &formula,
                        Value value, Value zeroPoint) {
  value = b.createOrFold<arith::SubFOp>(
      value, convertScalarToDtype(b, b.getLoc(), zeroPoint, value.getType(),
                                  /*isUnsignedCast=*/false));
  for (Value factor : formula.factors)
    value = arith::MulFOp::create(b, value, factor);
  return value;
}

/// Combines the elements of `tensor` along `dimensions`, from zero.
static Value reduce(ImplicitLocOpBuilder &b, Value tensor,
                    ArrayRef<int64_t> dimensions,
                    function_ref<Value(Value, Value)> combine) {
  SmallVector<OpFoldResult> shape;
  for (auto [d, size] :
       llvm::enumerate(tensor::getMixedSizes(b, b.getLoc(), tensor)))
    if (!llvm::is_contained(dimensions, d))
      shape.push_back(size);
  Value zeros = createFill(b, b.getF32FloatAttr(0),
                           tensor::EmptyOp::create(b, shape, b.getF32Type()));
  return linalg::ReduceOp::create(b, tensor, zeros, dimensions,
                                  [&](OpBuilder &, Location, ValueRange x) {
                                    linalg::YieldOp::create(
                                        b, combine(x[0], x[1]));
                                  })
      .getResult(0);
}

static Value isAllFinite(ImplicitLocOpBuilder &b, Value tensor) {
  auto all = llvm::to_vector(
      llvm::seq(cast<RankedTensorType>(tensor.getType()).getRank()));
  Value largest = reduce(b, tensor, all, [&](Value x, Value most) {
    return arith::MaximumFOp::create(b, math::AbsFOp::create(b, x), most);
  });
  largest = tensor::ExtractOp::create(b, largest, ValueRange());
  return arith::CmpFOp::create(
      b, arith::CmpFPredicate::OLT, largest,
      arith::ConstantOp::create(b, b.getF32FloatAttr(INFINITY)));
}

linalg::LinalgOp armature::correctGroups(RewriterBase &rewriter,
                                         linalg::LinalgOp op, unsigned number) {
  OpOperand *weights = op.getDpsInputOperand(number),
            *other = op.getDpsInputOperand(1 - number);
  auto collapse = weights->get().getDefiningOp<tensor::CollapseShapeOp>();
  auto decoding =
      collapse ? collapse.getSrc().getDefiningOp<GenericOp>() : nullptr;
  std::optional<Formula> formula =
      decoding ? matchDequantization(decoding) : std::nullopt;
  SmallVector<unsigned> summed = getReducedLoops(op);
  if (!formula || !formula->zeroPoint || formula->factors.size() != 1 ||
      !formula->divisors.empty() || decoding.hasDynamicShape() ||
      !decoding.getIndexingMapsArray().back().isIdentity() ||
      summed.size() != 1 || !hasPlainMaps(op) ||
      BodySlice(decoding, formula->zeroPoint).operands.empty())
    return op;
  auto findSummed = [&](OpOperand *input) {
    return op.getMatchingIndexingMap(input).getResultPosition(
        rewriter.getAffineDimExpr(summed.front()));
  };
  std::optional<unsigned> cut = findSummed(weights), along = findSummed(other);
  if (!cut || !along ||
      collapse.getReassociationIndices() !=
          getCut(collapse.getType().getRank(), *cut))
    return op;
  for (Value parameter : {formula->zeroPoint, formula->factors.front()})
    if (BodySlice(decoding, parameter).getLoops()[*cut + 1])
      return op;

  // With more rows of floats, each weight is decoded once for them all.
  constexpr int64_t fewRows = 2;
  auto type = cast<RankedTensorType>(other->get().getType());
  SmallVector<int64_t> sizes = decoding.getStaticLoopRanges();
  bool hasCodes =
      findDequantized(rewriter, skipReshapes(other->get())).has_value();
  if (sizes[*cut + 1] % groupUnit || type.isDynamicDim(*along) ||
      (!hasCodes &&
       (!type.hasStaticShape() ||
        type.getNumElements() > fewRows * type.getDimSize(*along))))
    return op;

  ImplicitLocOpBuilder b(op.getLoc(), &decoding.getBody()->back());
  Value middle = arith::ConstantOp::create(
      b, b.getF32FloatAttr(float(getMiddleCode(decoding, *formula))));
  Value corrections =
      BodySlice(decoding, dequantize(b, *formula, middle, formula->zeroPoint))
          .outline(rewriter,
                   llvm::SmallBitVector(sizes.size(), true).reset(*cut + 1));
  Value code = convertScalarToDtype(b, b.getLoc(), formula->code,
                                    b.getF32Type(), formula->isUnsigned);
  Value centred =
      yieldInstead(rewriter, decoding, dequantize(b, *formula, code, middle));

  b.setInsertionPoint(op);
  if (DenseElementsAttr folded = interpret(corrections))
    corrections = arith::ConstantOp::create(b, folded);
  centred = tensor::CollapseShapeOp::create(b, centred,
                                            collapse.getReassociationIndices());
  SmallVector<int64_t> shape(type.getShape());
  shape[*along] = sizes[*cut + 1];
  shape.insert(shape.begin() + *along, sizes[*cut]);
  Value groups = tensor::ExpandShapeOp::create(
      b, type.clone(shape), other->get(), getCut(type.getRank(), *along));
  Value sums = reduce(b, groups, *along + 1, [&](Value x, Value sum) {
    return arith::AddFOp::create(b, x, sum);
  });

  linalg::LinalgOp main;
  auto multiply = [&] {
    Operation *correction = b.clone(*op);
    correction->setOperand(number, corrections);
    correction->setOperand(1 - number, sums);
    main = cast<linalg::LinalgOp>(b.clone(*op));
    main->setOperand(number, centred);
    main.setDpsInitOperand(0, correction->getResult(0));
    return main->getResult(0);
  };
  if (hasCodes) {
    rewriter.replaceOp(op, multiply());
    return main;
  }
  // An infinity would meet its own correction, and give NaN.
  auto branch = scf::IfOp::create(
      b, isAllFinite(b, sums),
      [&](OpBuilder &, Location) { scf::YieldOp::create(b, multiply()); },
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(b, b.clone(*op)->getResults());
      });
  rewriter.replaceOp(op, branch);
  return main;
}
