// Recognises contractions by their indexing maps and body, never by name.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Dialect/Accuracy.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The input whose element `value` is, after conversions that keep its value.
static std::optional<DraftFactor> matchElement(linalg::LinalgOp op,
                                               Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (argument.getOwner() != op.getBlock())
      return std::nullopt;
    OpOperand *input = op.getMatchingOpOperand(argument);
    if (!op.isDpsInput(input) || op.isScalar(input) ||
        !getLinearIndices(op.getMatchingIndexingMap(input)))
      return std::nullopt;
    return DraftFactor{
        {input->get(), op.getMatchingIndexingMap(input)}, false, {}};
  }

  Operation *cast = value.getDefiningOp();
  bool isUnsigned = isa<arith::ExtUIOp, arith::UIToFPOp>(cast);
  if (!isUnsigned && !isa<arith::ExtSIOp, arith::SIToFPOp, arith::ExtFOp>(cast))
    return std::nullopt;
  Value narrow = cast->getOperand(0);
  std::optional<DraftFactor> factor = matchElement(op, narrow);
  if (!factor)
    return std::nullopt;
  if (isa<BlockArgument>(narrow)) {
    factor->isUnsigned = isUnsigned;
    return factor;
  }
  bool mayRound = isa<arith::SIToFPOp, arith::UIToFPOp>(narrow.getDefiningOp());
  if (mayRound || (isUnsigned && !factor->isUnsigned))
    return std::nullopt;
  return factor;
}

/// Whether `value` stays the same while the op reduces.
static bool isInvariant(linalg::LinalgOp op, Value value) {
  if (value.getParentBlock() != op.getBlock() ||
      matchPattern(value, m_Constant()))
    return true;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    OpOperand *input = op.getMatchingOpOperand(argument);
    SmallVector<unsigned> reduced;
    op.getReductionDims(reduced);
    return op.isDpsInput(input) &&
           getLinearIndices(op.getMatchingIndexingMap(input)) &&
           llvm::none_of(reduced, [&](unsigned d) {
             return op.getMatchingIndexingMap(input).isFunctionOfDim(d);
           });
  }
  return isa<arith::ExtSIOp, arith::ExtUIOp>(value.getDefiningOp()) &&
         isInvariant(op, value.getDefiningOp()->getOperand(0));
}

static std::optional<DraftFactor> matchFactor(linalg::LinalgOp op,
                                              Value value) {
  Value zeroPoint;
  if (auto difference = value.getDefiningOp<arith::SubIOp>()) {
    value = difference.getLhs();
    zeroPoint = difference.getRhs();
  }
  std::optional<DraftFactor> factor = matchElement(op, value);
  if (!factor || (zeroPoint && !isInvariant(op, zeroPoint)))
    return std::nullopt;
  factor->zeroPoint = zeroPoint;
  return factor;
}

/// The dimension along which only the decoded factor varies.
static std::optional<unsigned> findColumns(const Draft &draft, AffineMap lhs,
                                           AffineMap codes) {
  std::optional<Division> pairs = findDivision(codes);
  auto isOwn = [&](unsigned d) {
    return codes.isFunctionOfDim(d) && !lhs.isFunctionOfDim(d);
  };
  if (pairs && draft.output.map.isFunctionOfDim(pairs->dimension))
    return isOwn(pairs->dimension) ? std::optional(pairs->dimension)
                                   : std::nullopt;
  for (AffineExpr index : llvm::reverse(draft.output.map.getResults()))
    if (auto d = dyn_cast<AffineDimExpr>(index); d && isOwn(d.getPosition()))
      return d.getPosition();
  return std::nullopt;
}

/// Matches a product of `plain` and quantised weights, which are decoded in the
/// body or by the op that makes them.
static bool matchDecoding(linalg::LinalgOp op, Value plain, Value weight,
                          Draft &draft) {
  std::optional<DraftFactor> lhs = matchElement(op, plain);
  if (!lhs || getElementTypeOrSelf(lhs->value).getIntOrFloatBitWidth() < 8)
    return false;
  std::optional<DraftFactor> stored = matchElement(op, weight);
  OpOperand *input = nullptr;
  if (stored &&
      getElementTypeOrSelf(stored->value).getIntOrFloatBitWidth() >= 8)
    input = &*llvm::find_if(op->getOpOperands(), [&](OpOperand &operand) {
      return operand.get() == stored->value &&
             op.getMatchingIndexingMap(&operand) == stored->map;
    });
  std::optional<Decoding> decoding = matchEncodedFactor(op, weight, input);
  if (!decoding || !findColumns(draft, lhs->map, decoding->codes.map))
    return false;

  bool isUnsigned = input && stored->isUnsigned;
  if (!isUnsigned)
    narrowDecoding(*decoding, getElementTypeOrSelf(lhs->value));
  draft.lhs = *lhs;
  draft.rhs = {{decoding->codes.value, dropDivision(decoding->codes.map)},
               isUnsigned,
               {}};
  draft.decoding = std::move(decoding);
  return true;
}

void armature::absorbDecoding(Draft &draft, const Target &target) {
  if (!draft.decoding)
    return;
  SmallVector<unsigned> reduced;
  draft.source.getReductionDims(reduced);
  EncodedInput &codes = draft.decoding->codes;
  OpBuilder builder(draft.source);
  layOutEncoding(builder, *draft.decoding, target,
                 *findColumns(draft, draft.lhs.map, codes.map), reduced.back());
  draft.rhs.value = codes.value;
  draft.rhs.map = codes.map;
}

static bool matchFactors(linalg::LinalgOp op, Operation *product,
                         Draft &draft) {
  Value first = product->getOperand(0), second = product->getOperand(1);
  // A product that is widened afterwards could wrap.
  if (product->getResult(0).getType() ==
          getElementTypeOrSelf(draft.output.value) &&
      (matchDecoding(op, first, second, draft) ||
       matchDecoding(op, second, first, draft)))
    return true;

  std::optional<DraftFactor> lhs = matchFactor(op, product->getOperand(0));
  std::optional<DraftFactor> rhs = matchFactor(op, product->getOperand(1));
  if (!lhs || !rhs)
    return false;
  draft.lhs = *lhs;
  draft.rhs = *rhs;
  return true;
}

static unsigned getBits(const DraftFactor &factor) {
  return getElementTypeOrSelf(factor.value).getIntOrFloatBitWidth();
}

Value armature::getOutside(linalg::LinalgOp op, Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner() == op.getBlock()
             ? op.getMatchingOpOperand(argument)->get()
             : value;
}

/// Whether `value` may multiply the sum in place of each of its terms. With a
/// very small or large float, the unscaled sum could overflow or underflow.
static bool scalesSum(linalg::LinalgOp op, Value value, bool assumesModerate) {
  if (value.getType().isInteger())
    return isInvariant(op, value);
  value = getOutside(op, value);
  if (!isa<FloatType>(value.getType()))
    return false;
  if (FloatAttr number; matchPattern(value, m_Constant(&number)))
    return isModerate(number.getValueAsDouble());
  return assumesModerate && value.getParentBlock() != op.getBlock();
}

/// Matches a product of two factors and any scales, with any negations.
static bool matchScaled(linalg::LinalgOp op, Value term, Draft &draft) {
  Values pending = {term}, scales;
  SmallVector<DraftFactor> factors;
  bool negates = false;
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    Operation *inner = value.getDefiningOp();
    if (scalesSum(op, value, draft.assumesModerate)) {
      scales.push_back(value);
    } else if (value.getParentBlock() != op.getBlock()) {
      return false;
    } else if (isa_and_present<arith::MulFOp, arith::MulIOp, arith::NegFOp>(
                   inner) &&
               inner->hasOneUse()) {
      negates ^= isa<arith::NegFOp>(inner);
      llvm::append_range(pending, llvm::reverse(inner->getOperands()));
    } else if (std::optional<DraftFactor> factor = matchFactor(op, value)) {
      factors.push_back(*factor);
    } else {
      return false;
    }
  }
  if (factors.size() != 2)
    return false;
  draft.lhs = factors[0];
  draft.rhs = factors[1];
  draft.scales = scales;
  draft.subtracts ^= negates;
  return true;
}

/// Matches a product, which may be taken in any type wide enough to be exact.
static bool matchProduct(linalg::LinalgOp op, Value term, Draft &draft) {
  Operation *outer = term.getDefiningOp();
  if (isa_and_nonnull<arith::MulFOp, arith::MulIOp>(outer))
    return matchFactors(op, outer, draft) || matchScaled(op, term, draft);
  if (isa_and_nonnull<arith::NegFOp>(outer))
    return matchScaled(op, term, draft);
  if (!isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(outer))
    return false;
  auto product = outer->getOperand(0).getDefiningOp<arith::MulIOp>();
  if (!product || !matchFactors(op, product, draft) || draft.lhs.zeroPoint ||
      draft.rhs.zeroPoint)
    return false;
  bool isUnsigned = draft.lhs.isUnsigned && draft.rhs.isUnsigned;
  bool extendsSign = isa<arith::ExtSIOp>(outer);
  return (isUnsigned || extendsSign) &&
         getBits(draft.lhs) + getBits(draft.rhs) +
                 (isUnsigned && extendsSign) <=
             product.getType().getIntOrFloatBitWidth();
}

static bool matchBody(linalg::LinalgOp op, Operation *update, Draft &draft) {
  Value sum = op.getRegionOutputArgs().front();
  if (auto fma = dyn_cast<math::FmaOp>(update)) {
    draft.kind = vector::CombiningKind::ADD;
    return fma.getC() == sum && matchFactors(op, fma, draft);
  }

  if (isa<arith::SubFOp, arith::SubIOp>(update)) {
    draft.kind = vector::CombiningKind::ADD;
    draft.subtracts = true;
    return update->getOperand(0) == sum &&
           matchProduct(op, update->getOperand(1), draft);
  }

  std::optional<vector::CombiningKind> kind = linalg::getCombinerOpKind(update);
  if (!kind)
    return false;
  draft.kind = *kind;
  Value term = update->getOperand(update->getOperand(0) == sum);
  if (std::optional<DraftFactor> element = matchElement(op, term)) {
    draft.lhs = *element;
    return true;
  }
  return kind == vector::CombiningKind::ADD && matchProduct(op, term, draft);
}

static bool isWindow(const Mapped &factor) {
  return factor &&
         !factor.map.isProjectedPermutation(/*allowZeroInResults=*/true);
}

/// Whether `op` pools one long window that runs along its input's contiguous
/// dimension, as global pooling with channels first does.
static bool poolsWholePlanes(linalg::LinalgOp op, const Draft &draft) {
  constexpr int64_t fewestTaps = 32;
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  AffineExpr last = draft.lhs.map.getResults().back();
  int64_t taps = 1;
  bool isContiguous = false;
  for (auto [d, size] : llvm::enumerate(sizes)) {
    if (size == 1)
      continue;
    if (draft.output.map.isFunctionOfDim(d)) {
      if (!draft.lhs.map.getResultPosition(
              getAffineDimExpr(d, op.getContext())))
        return false;
      continue;
    }
    taps =
        std::min(taps * std::clamp<int64_t>(size, 0, fewestTaps), fewestTaps);
    isContiguous |= last.isFunctionOfDim(d);
  }
  return !draft.rhs && !op->hasAttr(kernelAttrName) && isContiguous &&
         taps == fewestTaps;
}

/// Whether elements are used more than once. Other reductions, dot products
/// among them, gain nothing from blocking, and are left to the loop driver.
static bool reusesElements(linalg::LinalgOp op, const Draft &draft) {
  if (isWindow(draft.lhs))
    return !poolsWholePlanes(op, draft);
  SmallVector<unsigned> parallel;
  op.getParallelDims(parallel);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  return draft.rhs && llvm::any_of(parallel, [&](unsigned d) {
           return sizes[d] != 1 && draft.lhs.map.isFunctionOfDim(d) !=
                                       draft.rhs.map.isFunctionOfDim(d);
         });
}

static bool hasPlainOperands(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() && !op.hasPureBufferSemantics())
    return false;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    auto buffer = dyn_cast<MemRefType>(operand.get().getType());
    return (!buffer || buffer.isStrided()) &&
           getElementTypeOrSelf(operand.get()).isSignlessIntOrFloat();
  });
}

Operation *armature::findUpdate(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1 || op.getNumReductionLoops() == 0 ||
      !hasPlainOperands(op) ||
      !llvm::all_of(op.getBlock()->without_terminator(), [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return nullptr;
  Value sum = op.getRegionOutputArgs().front();
  Operation *update =
      op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
  return update && sum.hasOneUse() && *sum.user_begin() == update ? update
                                                                  : nullptr;
}

std::optional<Draft> armature::recognizeContraction(linalg::LinalgOp op,
                                                    bool assumesModerate) {
  Operation *update = findUpdate(op);
  if (!update)
    return std::nullopt;

  Draft draft;
  draft.assumesModerate = assumesModerate;
  OpOperand *init = op.getDpsInitOperand(0);
  draft.output = {init->get(), op.getMatchingIndexingMap(init)};
  if (!draft.output.map.isProjectedPermutation(/*allowZeroInResults=*/true) ||
      !matchBody(op, update, draft))
    return std::nullopt;
  if (isWindow(draft.rhs))
    std::swap(draft.lhs, draft.rhs);
  if (!reusesElements(op, draft))
    return std::nullopt;

  draft.source = op;
  draft.replaced = {op};
  draft.finished =
      draft.finish->addArgument(getElementTypeOrSelf(init->get()), op.getLoc());
  return draft;
}
