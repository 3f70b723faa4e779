// Recognises contractions by their indexing maps and body, never by name. A
// body that yields
//
//     sum + 2 * (extsi(a) - zero_point) * extsi(b)
//
// is a product of the signed operands `a` and `b`, with a zero point on the
// left and a scale of 2. One that yields `max(sum, a)`, where `a` is read at
// `h + r`, is pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractionBuilder.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Dialect/Overlap.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The input whose element `value` is, after conversions that keep its value.
static std::optional<ProductOperand> matchElement(linalg::LinalgOp op,
                                                  Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (argument.getOwner() != op.getBlock())
      return std::nullopt;
    OpOperand *input = op.getMatchingOpOperand(argument);
    if (!op.isDpsInput(input) || op.isScalar(input) ||
        !getLinearIndices(op.getMatchingIndexingMap(input)))
      return std::nullopt;
    return ProductOperand{
        {input->get(), op.getMatchingIndexingMap(input)}, false, {}};
  }

  Operation *cast = value.getDefiningOp();
  bool isUnsigned = isa<arith::ExtUIOp, arith::UIToFPOp>(cast);
  if (!isUnsigned && !isa<arith::ExtSIOp, arith::SIToFPOp, arith::ExtFOp>(cast))
    return std::nullopt;
  Value narrow = cast->getOperand(0);
  std::optional<ProductOperand> operand = matchElement(op, narrow);
  if (!operand)
    return std::nullopt;
  if (isa<BlockArgument>(narrow)) {
    operand->isUnsigned = isUnsigned;
    return operand;
  }
  bool mayRound = isa<arith::SIToFPOp, arith::UIToFPOp>(narrow.getDefiningOp());
  if (mayRound || (isUnsigned && !operand->isUnsigned))
    return std::nullopt;
  return operand;
}

/// Whether `value` stays the same while the op reduces.
static bool isInvariant(linalg::LinalgOp op, Value value) {
  if (value.getParentBlock() != op.getBlock() ||
      matchPattern(value, m_Constant()))
    return true;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    OpOperand *input = op.getMatchingOpOperand(argument);
    return op.isDpsInput(input) &&
           getLinearIndices(op.getMatchingIndexingMap(input)) &&
           llvm::none_of(getReducedLoops(op), [&](unsigned d) {
             return op.getMatchingIndexingMap(input).isFunctionOfDim(d);
           });
  }
  return isa<arith::ExtSIOp, arith::ExtUIOp>(value.getDefiningOp()) &&
         isInvariant(op, value.getDefiningOp()->getOperand(0));
}

/// Matches an input's element, less any zero point.
static std::optional<ProductOperand> matchOperand(linalg::LinalgOp op,
                                                  Value value) {
  Value zeroPoint;
  if (auto difference = value.getDefiningOp<arith::SubIOp>()) {
    value = difference.getLhs();
    zeroPoint = difference.getRhs();
  }
  std::optional<ProductOperand> operand = matchElement(op, value);
  if (!operand || (zeroPoint && !isInvariant(op, zeroPoint)))
    return std::nullopt;
  operand->zeroPoint = zeroPoint;
  return operand;
}

/// The dimension that serves as N: one along which only the codes vary.
static std::optional<unsigned> findN(const ContractionBuilder &contraction,
                                     AffineMap lhs, AffineMap codes) {
  std::optional<Division> pairs = findDivision(codes);
  auto isOwn = [&](unsigned d) {
    return codes.isFunctionOfDim(d) && !lhs.isFunctionOfDim(d);
  };
  if (pairs && contraction.output.map.isFunctionOfDim(pairs->dimension))
    return isOwn(pairs->dimension) ? std::optional(pairs->dimension)
                                   : std::nullopt;
  for (AffineExpr index : llvm::reverse(contraction.output.map.getResults()))
    if (auto d = dyn_cast<AffineDimExpr>(index); d && isOwn(d.getPosition()))
      return d.getPosition();
  return std::nullopt;
}

static OpOperand *findInput(linalg::LinalgOp op, const Mapped &mapped) {
  return &*llvm::find_if(op->getOpOperands(), [&](OpOperand &operand) {
    return operand.get() == mapped.value &&
           op.getMatchingIndexingMap(&operand) == mapped.map;
  });
}

/// Matches a product of `plain` and quantised weights, which are decoded in the
/// body or by the op that makes them.
static bool matchDecoding(linalg::LinalgOp op, Value plain, Value weight,
                          ContractionBuilder &contraction) {
  std::optional<ProductOperand> lhs = matchElement(op, plain);
  if (!lhs || getElementTypeOrSelf(lhs->value).getIntOrFloatBitWidth() < 8)
    return false;
  std::optional<ProductOperand> stored = matchElement(op, weight);
  OpOperand *input = nullptr;
  if (stored &&
      getElementTypeOrSelf(stored->value).getIntOrFloatBitWidth() >= 8)
    input = findInput(op, *stored);
  std::optional<Decoding> decoding = matchEncodedOperand(op, weight, input);
  if (!decoding || !findN(contraction, lhs->map, decoding->codes.map))
    return false;

  bool isUnsigned = input && stored->isUnsigned;
  if (!isUnsigned)
    narrowDecoding(*decoding, getElementTypeOrSelf(lhs->value));
  contraction.lhs = *lhs;
  contraction.rhs = {{decoding->codes.value, dropDivision(decoding->codes.map)},
                     isUnsigned,
                     {}};
  contraction.decoding = std::move(decoding);
  return true;
}

void armature::absorbDecoding(ContractionBuilder &contraction,
                              const VectorUnit &unit,
                              const TableReads &tables) {
  if (!contraction.decoding)
    return;
  Decoding &decoding = *contraction.decoding;
  EncodedInput &codes = decoding.codes;
  linalg::LinalgOp op = contraction.source;
  OpBuilder builder(op);
  SmallVector<unsigned> reduced = getReducedLoops(op);
  layOutEncoding(builder, decoding, unit.getTarget(), tables,
                 *findN(contraction, contraction.lhs.map, codes.map),
                 reduced.back());
  contraction.rhs.value = codes.value;
  contraction.rhs.map = codes.map;

  Type element = getElementTypeOrSelf(contraction.lhs.value);
  int64_t length = op.getStaticLoopRanges()[reduced.back()];
  if (unit.isStrictFp() || !unit.getTarget().has("dotprod") ||
      !contraction.getAccumulatorType().isF32() || reduced.size() != 1 ||
      length <= 0)
    return;
  std::optional<Decoding> rows;
  if (element.isF32())
    rows = matchEncodedOperand(op, nullptr, findInput(op, contraction.lhs));
  if (element.isInteger(8) || rows)
    scaleSumsOfCodes(decoding);
  if (!rows)
    return;
  scaleSumsOfCodes(*rows);
  if (auto own =
          absorbRowScales(builder, decoding, *rows, unit.getTarget(), length))
    contraction.lhs = {{own->value, own->map}, /*isUnsigned=*/false, {}};
}

static bool matchOperands(linalg::LinalgOp op, Operation *product,
                          ContractionBuilder &contraction) {
  Value first = product->getOperand(0), second = product->getOperand(1);
  // A product that is widened afterwards could wrap.
  if (product->getResult(0).getType() ==
          getElementTypeOrSelf(contraction.output.value) &&
      (matchDecoding(op, first, second, contraction) ||
       matchDecoding(op, second, first, contraction)))
    return true;

  std::optional<ProductOperand> lhs = matchOperand(op, product->getOperand(0));
  std::optional<ProductOperand> rhs = matchOperand(op, product->getOperand(1));
  if (!lhs || !rhs)
    return false;
  contraction.lhs = *lhs;
  contraction.rhs = *rhs;
  return true;
}

static unsigned getBits(const ProductOperand &operand) {
  return getElementTypeOrSelf(operand.value).getIntOrFloatBitWidth();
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

/// Matches a product of two operands and any scales, with any negations.
static bool matchScaled(linalg::LinalgOp op, Value term,
                        ContractionBuilder &contraction) {
  Values pending = {term}, scales;
  SmallVector<ProductOperand> operands;
  bool negates = false;
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    Operation *inner = value.getDefiningOp();
    if (scalesSum(op, value, contraction.assumesModerate)) {
      scales.push_back(value);
    } else if (value.getParentBlock() != op.getBlock()) {
      return false;
    } else if (isa_and_present<arith::MulFOp, arith::MulIOp, arith::NegFOp>(
                   inner) &&
               inner->hasOneUse()) {
      negates ^= isa<arith::NegFOp>(inner);
      llvm::append_range(pending, llvm::reverse(inner->getOperands()));
    } else if (std::optional<ProductOperand> operand =
                   matchOperand(op, value)) {
      operands.push_back(*operand);
    } else {
      return false;
    }
  }
  if (operands.size() != 2)
    return false;
  contraction.lhs = operands[0];
  contraction.rhs = operands[1];
  contraction.scales = scales;
  contraction.subtracts ^= negates;
  return true;
}

/// Matches a product, which may be taken in any type wide enough to be exact.
static bool matchProduct(linalg::LinalgOp op, Value term,
                         ContractionBuilder &contraction) {
  Operation *outer = term.getDefiningOp();
  if (isa_and_nonnull<arith::MulFOp, arith::MulIOp>(outer))
    return matchOperands(op, outer, contraction) ||
           matchScaled(op, term, contraction);
  if (isa_and_nonnull<arith::NegFOp>(outer))
    return matchScaled(op, term, contraction);
  if (!isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(outer))
    return false;
  auto product = outer->getOperand(0).getDefiningOp<arith::MulIOp>();
  if (!product || !matchOperands(op, product, contraction) ||
      contraction.lhs.zeroPoint || contraction.rhs.zeroPoint)
    return false;
  bool isUnsigned = contraction.lhs.isUnsigned && contraction.rhs.isUnsigned;
  bool extendsSign = isa<arith::ExtSIOp>(outer);
  return (isUnsigned || extendsSign) &&
         getBits(contraction.lhs) + getBits(contraction.rhs) +
                 (isUnsigned && extendsSign) <=
             product.getType().getIntOrFloatBitWidth();
}

static bool matchBody(linalg::LinalgOp op, Operation *update,
                      ContractionBuilder &contraction) {
  Value sum = op.getRegionOutputArgs().front();
  if (auto fma = dyn_cast<math::FmaOp>(update)) {
    contraction.kind = vector::CombiningKind::ADD;
    return fma.getC() == sum && matchOperands(op, fma, contraction);
  }

  if (isa<arith::SubFOp, arith::SubIOp>(update)) {
    contraction.kind = vector::CombiningKind::ADD;
    contraction.subtracts = true;
    return update->getOperand(0) == sum &&
           matchProduct(op, update->getOperand(1), contraction);
  }

  std::optional<vector::CombiningKind> kind = linalg::getCombinerOpKind(update);
  if (!kind)
    return false;
  contraction.kind = *kind;
  Value term = update->getOperand(update->getOperand(0) == sum);
  if (std::optional<ProductOperand> element = matchElement(op, term)) {
    contraction.lhs = *element;
    return true;
  }
  return kind == vector::CombiningKind::ADD &&
         matchProduct(op, term, contraction);
}

static bool isWindow(const Mapped &operand) {
  return operand &&
         !operand.map.isProjectedPermutation(/*allowZeroInResults=*/true);
}

/// Whether an index adds two loops, as an image's does and a flipped filter's
/// does not.
static bool slides(const Mapped &operand) {
  return llvm::any_of(operand.map.getResults(), [&](AffineExpr index) {
    return llvm::count_if(llvm::seq(operand.map.getNumDims()), [&](unsigned d) {
             return index.isFunctionOfDim(d);
           }) > 1;
  });
}

/// Whether `op` pools one long window that runs along its input's contiguous
/// dimension, as global pooling with channels first does.
static bool poolsWholePlanes(linalg::LinalgOp op,
                             const ContractionBuilder &contraction) {
  constexpr int64_t fewestTaps = 32;
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  AffineExpr last = contraction.lhs.map.getResults().back();
  int64_t taps = 1;
  bool isContiguous = false;
  for (auto [d, size] : llvm::enumerate(sizes)) {
    if (size == 1)
      continue;
    if (contraction.output.map.isFunctionOfDim(d)) {
      if (!contraction.lhs.map.getResultPosition(
              getAffineDimExpr(d, op.getContext())))
        return false;
      continue;
    }
    taps =
        std::min(taps * std::clamp<int64_t>(size, 0, fewestTaps), fewestTaps);
    isContiguous |= last.isFunctionOfDim(d);
  }
  return !contraction.rhs && !op->hasAttr(kernelAttrName) && isContiguous &&
         taps == fewestTaps;
}

/// Whether elements are used more than once. Other reductions, dot products
/// among them, gain nothing from blocking, and are left to the loop driver.
static bool reusesElements(linalg::LinalgOp op,
                           const ContractionBuilder &contraction) {
  if (isWindow(contraction.lhs))
    return !poolsWholePlanes(op, contraction);
  SmallVector<unsigned> parallel;
  op.getParallelDims(parallel);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  return contraction.rhs && llvm::any_of(parallel, [&](unsigned d) {
           return sizes[d] != 1 && contraction.lhs.map.isFunctionOfDim(d) !=
                                       contraction.rhs.map.isFunctionOfDim(d);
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
      (op.hasPureBufferSemantics() && mayOverlapOutput(op)) ||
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

std::optional<ContractionBuilder>
armature::recognizeContraction(linalg::LinalgOp op, bool assumesModerate) {
  Operation *update = findUpdate(op);
  if (!update)
    return std::nullopt;

  ContractionBuilder contraction;
  contraction.assumesModerate = assumesModerate;
  OpOperand *output = op.getDpsInitOperand(0);
  contraction.output = {output->get(), op.getMatchingIndexingMap(output)};
  if (!contraction.output.map.isProjectedPermutation(
          /*allowZeroInResults=*/true) ||
      !isCovered(*output) || !matchBody(op, update, contraction))
    return std::nullopt;
  // Codes are always on the right, even with an index that is constant.
  if (!contraction.decoding && isWindow(contraction.rhs) &&
      (slides(contraction.rhs) || !slides(contraction.lhs)))
    std::swap(contraction.lhs, contraction.rhs);
  if (!reusesElements(op, contraction))
    return std::nullopt;

  contraction.source = op;
  contraction.replaced = {op};
  contraction.yielded = contraction.epilogue->addArgument(
      getElementTypeOrSelf(output->get()), op.getLoc());
  return contraction;
}
