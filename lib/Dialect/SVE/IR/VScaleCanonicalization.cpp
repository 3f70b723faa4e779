// Keeps a sum or multiple of vscale as one op, so that it ends as one
// instruction.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/FoldGuards.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/IR/UnitDimensions.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace armature;
using namespace armature::sve;

using Factor = std::optional<int64_t>;

/// The factor of a multiple of vscale. It is small enough that no vector
/// length, and no sum of two, overflows.
static Factor getFactor(Value value) {
  auto op = value.getDefiningOp<VScaleOp>();
  if (!op || !llvm::isInt<32>(op.getSignedFactor()))
    return std::nullopt;
  return op.getSignedFactor();
}

namespace {
/// Rules for `(vscale * a) op (vscale * b)`.
struct Sum {
  static Factor apply(int64_t a, int64_t b) { return a + b; }
};
struct Difference {
  static Factor apply(int64_t a, int64_t b) { return a - b; }
};
template <bool IsMax, bool IsSigned>
struct Extreme {
  static Factor apply(int64_t a, int64_t b) {
    if (!IsSigned && (a < 0 || b < 0))
      return std::nullopt;
    return IsMax ? std::max(a, b) : std::min(a, b);
  }
};

/// Rules for `(vscale * a) op b`.
struct Product {
  static Factor apply(int64_t a, int64_t b) { return llvm::checkedMul(a, b); }
};
struct Quotient {
  static Factor apply(int64_t a, int64_t b) {
    return a > 0 && b > 0 && a % b == 0 ? Factor(a / b) : std::nullopt;
  }
};
struct Remainder {
  static Factor apply(int64_t a, int64_t b) {
    return Quotient::apply(a, b) ? Factor(0) : std::nullopt;
  }
};
template <typename Rule>
struct ByPowerOfTwo {
  static Factor apply(int64_t a, int64_t b) {
    return llvm::isUInt<5>(b) ? Rule::apply(a, int64_t(1) << b) : std::nullopt;
  }
};
} // namespace

template <typename Op, typename Rule, bool RhsIsConstant>
static LogicalResult combine(Op op, PatternRewriter &rewriter) {
  Factor lhs = getFactor(op.getLhs());
  if (!lhs)
    return failure();
  Factor rhs =
      RhsIsConstant ? getConstantIntValue(op.getRhs()) : getFactor(op.getRhs());
  Factor factor = rhs ? Rule::apply(*lhs, *rhs) : std::nullopt;
  if (!factor)
    return failure();
  rewriter.replaceOpWithNewOp<VScaleOp>(op, *factor);
  return success();
}

namespace {
/// `base + vscale * factor`.
struct Offset {
  Value base;
  int64_t factor;
};
} // namespace

static std::optional<Offset> matchOffset(Operation *op) {
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp>(op))
    return std::nullopt;
  bool adds = isa<arith::AddIOp>(op);
  if (Factor factor = getFactor(op->getOperand(1)))
    return Offset{op->getOperand(0), adds ? *factor : -*factor};
  if (Factor factor = getFactor(op->getOperand(0)); factor && adds)
    return Offset{op->getOperand(1), *factor};
  return std::nullopt;
}

/// `(x + vscale * a) + vscale * b` is `x + vscale * (a + b)`.
template <typename Op>
static LogicalResult mergeOffsets(Op op, PatternRewriter &rewriter) {
  std::optional<Offset> outer = matchOffset(op);
  if (!outer)
    return failure();
  std::optional<Offset> inner = matchOffset(outer->base.getDefiningOp());
  if (!inner)
    return failure();
  Value step =
      VScaleOp::create(rewriter, op.getLoc(), inner->factor + outer->factor);
  rewriter.replaceOpWithNewOp<arith::AddIOp>(op, inner->base, step);
  return success();
}

/// Two multiples of vscale compare as their factors do.
static LogicalResult compareFactors(arith::CmpIOp op,
                                    PatternRewriter &rewriter) {
  Factor lhs = getFactor(op.getLhs()), rhs = getFactor(op.getRhs());
  if (!lhs || !rhs)
    return failure();
  bool holds = arith::applyCmpPredicate(op.getPredicate(), APInt(64, *lhs),
                                        APInt(64, *rhs));
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(op,
                                                 rewriter.getBoolAttr(holds));
  return success();
}

static LogicalResult foldFullMask(vector::CreateMaskOp op,
                                  PatternRewriter &rewriter) {
  VectorType type = op.getType();
  if (!type.isScalable())
    return failure();
  for (auto [bound, size, isScalable] :
       llvm::zip(op.getOperands(), type.getShape(), type.getScalableDims())) {
    Factor least = isScalable ? getFactor(bound) : getConstantIntValue(bound);
    if (!least || *least < size)
      return failure();
  }
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, DenseElementsAttr::get(type, true));
  return success();
}

void SVEDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  using namespace arith;
  patterns.add(combine<AddIOp, Sum, false>);
  patterns.add(combine<SubIOp, Difference, false>);
  patterns.add(combine<MaxSIOp, Extreme<true, true>, false>);
  patterns.add(combine<MaxUIOp, Extreme<true, false>, false>);
  patterns.add(combine<MinSIOp, Extreme<false, true>, false>);
  patterns.add(combine<MinUIOp, Extreme<false, false>, false>);
  patterns.add(combine<MulIOp, Product, true>);
  patterns.add(combine<ShLIOp, ByPowerOfTwo<Product>, true>);
  patterns.add(combine<DivSIOp, Quotient, true>);
  patterns.add(combine<DivUIOp, Quotient, true>);
  patterns.add(combine<ShRSIOp, ByPowerOfTwo<Quotient>, true>);
  patterns.add(combine<ShRUIOp, ByPowerOfTwo<Quotient>, true>);
  patterns.add(combine<RemSIOp, Remainder, true>);
  patterns.add(combine<RemUIOp, Remainder, true>);
  patterns.add(mergeOffsets<AddIOp>);
  patterns.add(mergeOffsets<SubIOp>);
  patterns.add(compareFactors);
  patterns.add(foldFullMask);
  populateUnitDimensionPatterns(patterns);
  populateFoldGuardPatterns(patterns);
}
