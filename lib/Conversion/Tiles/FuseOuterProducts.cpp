// Fuses chains of outer products of extended values into widening ones.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lines.h"
#include "OuterProducts.h"

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"

#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace armature {
#define GEN_PASS_DEF_FUSEOUTERPRODUCTSPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

namespace armature::tiles {

using arm_sme::OuterProductOp;

static bool isZero(Value value) {
  return matchPattern(value, m_Zero()) || matchPattern(value, m_PosZeroFloat());
}

/// Whether `op` only picks and moves the elements of its first operand.
static bool movesElements(Operation *op) {
  if (auto insert = dyn_cast_or_null<vector::ScalableInsertOp>(op))
    return isZero(insert.getDest());
  return isa_and_nonnull<vector::ExtractOp, vector::ScalableExtractOp,
                         vector::ShapeCastOp, vector::TransposeOp,
                         vector::BroadcastOp>(op);
}

/// The extension that all elements of `factor` come from, or null.
static Operation *findExtension(Value factor) {
  Operation *op = factor.getDefiningOp();
  while (movesElements(op))
    op = op->getOperand(0).getDefiningOp();
  return isa_and_nonnull<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op)
             ? op
             : nullptr;
}

/// Recomputes `factor` with its extension going no further than `element`.
static Value narrow(KernelBuilder &b, Value factor, Type element) {
  Operation *op = factor.getDefiningOp();
  Value source = op->getOperand(0);
  if (movesElements(op))
    source = narrow(b, source, element);
  else if (getElementTypeOrSelf(source) == element)
    return source;
  Type type = withElement(factor.getType(), element);
  Value zero = isa<vector::ScalableInsertOp>(op) ? b.zero(type) : Value();
  Operation *clone = b.clone(*op);
  clone->setOperand(0, source);
  if (zero)
    clone->setOperand(1, zero);
  clone->getResult(0).setType(type);
  return clone->getResult(0);
}

/// The widening instruction that `op` could be a part of.
static std::optional<ProductKind> findWideningKind(OuterProductOp op) {
  Operation *lhs = findExtension(op.getLhs()),
            *rhs = findExtension(op.getRhs());
  if (!lhs || !rhs)
    return std::nullopt;
  ProductKind kind = *ProductKind::of(op);
  Type lhsType = getElementTypeOrSelf(lhs->getOperand(0));
  Type rhsType = getElementTypeOrSelf(rhs->getOperand(0));
  if (isa<FloatType>(kind.accumulator)) {
    // The instruction sums its pair first, which changes the rounding.
    kind.input = lhsType;
    if (lhsType == rhsType && !getOptions(op).strictFp && kind.isAvailable(op))
      return kind;
    return std::nullopt;
  }
  kind.lhsUnsigned = isa<arith::ExtUIOp>(lhs);
  kind.rhsUnsigned = isa<arith::ExtUIOp>(rhs);
  for (unsigned bits : {8, 16}) {
    kind.input = IntegerType::get(op.getContext(), bits);
    if (lhsType.getIntOrFloatBitWidth() <= bits &&
        rhsType.getIntOrFloatBitWidth() <= bits && kind.isAvailable(op))
      return kind;
  }
  return std::nullopt;
}

namespace {
/// A product's masks, less a condition that switches both off at once.
struct Masks {
  Value rows, columns, condition;

  explicit Masks(OuterProductOp op)
      : rows(op.getLhsMask()), columns(op.getRhsMask()) {
    auto getGate = [](Value mask) {
      auto select = mask ? mask.getDefiningOp<arith::SelectOp>() : nullptr;
      return select && select.getCondition().getType().isInteger(1) &&
                     isZero(select.getFalseValue())
                 ? select
                 : nullptr;
    };
    arith::SelectOp row = getGate(rows), column = getGate(columns);
    if (row && column && row.getCondition() == column.getCondition()) {
      rows = row.getTrueValue();
      columns = column.getTrueValue();
      condition = row.getCondition();
    }
  }
  bool hasLanesOf(const Masks &other) const {
    auto same = [](Value a, Value b) {
      auto isFull = [](Value mask) {
        return !mask || matchPattern(mask, m_One());
      };
      return a == b || (isFull(a) && isFull(b));
    };
    return same(rows, other.rows) && same(columns, other.columns);
  }
};
} // namespace

/// The products that start with `first` and fit one instruction of `kind`.
static SmallVector<OuterProductOp> collectChain(OuterProductOp first,
                                                const ProductKind &kind) {
  SmallVector<OuterProductOp> chain{first};
  while (chain.size() < kind.getWays() && chain.back()->hasOneUse()) {
    auto next = dyn_cast<OuterProductOp>(*chain.back()->user_begin());
    if (!next || next->getBlock() != first->getBlock() ||
        !(findWideningKind(next) == kind))
      break;
    // The instruction takes an inactive factor for zero. Under unequal masks
    // its partner could be infinite, and the product NaN.
    if (isa<FloatType>(kind.input) && !Masks(first).hasLanesOf(Masks(next)))
      break;
    chain.push_back(next);
  }
  return chain;
}

/// Lane `i` of vector `k` goes to lane `i * vectors.size() + k`.
static Value interleave(KernelBuilder &b, Values vectors) {
  while (vectors.size() > 1) {
    size_t half = vectors.size() / 2;
    for (size_t i : llvm::seq(half))
      vectors[i] =
          vector::InterleaveOp::create(b, vectors[i], vectors[i + half]);
    vectors.truncate(half);
  }
  return vectors.front();
}

static void fuse(MutableArrayRef<OuterProductOp> chain,
                 const ProductKind &kind) {
  KernelBuilder b(chain.back());
  VectorType type = chain.front().getLhsType().clone(kind.input);
  bool masked =
      llvm::any_of(chain, [](OuterProductOp op) { return op.getLhsMask(); });
  Value zero = b.zero(type);
  Value allLanes = vector::BroadcastOp::create(
      b, type.clone(b.getI1Type()), arith::ConstantIntOp::create(b, 1, 1));
  // A product that is switched off must leave even a sum of -0.0 as it is.
  Value neutral = isa<FloatType>(kind.input) && !kind.subtracts
                      ? b.createOrFold<arith::NegFOp>(zero)
                      : zero;

  unsigned ways = kind.getWays();
  Values lhs(ways, zero), rhs(ways, zero), rows(ways, allLanes),
      columns(ways, allLanes);
  for (auto [k, op] : llvm::enumerate(chain)) {
    Masks masks(op);
    lhs[k] = narrow(b, op.getLhs(), kind.input);
    rhs[k] = narrow(b, op.getRhs(), kind.input);
    if (masks.condition)
      lhs[k] = arith::SelectOp::create(b, masks.condition, lhs[k], neutral);
    if (masks.condition && isa<FloatType>(kind.input))
      rhs[k] = arith::SelectOp::create(b, masks.condition, rhs[k], zero);
    if (masks.rows) {
      rows[k] = masks.rows;
      columns[k] = masks.columns;
    }
  }

  Value accumulator = chain.front().getAcc();
  OperationState state(b.getLoc(), kind.getOpName());
  state.addOperands({interleave(b, lhs), interleave(b, rhs)});
  if (masked)
    state.addOperands({interleave(b, rows), interleave(b, columns)});
  if (accumulator)
    state.addOperands(accumulator);
  state.addAttribute(
      "operandSegmentSizes",
      b.getDenseI32ArrayAttr({1, 1, masked, masked, bool(accumulator)}));
  state.addTypes(chain.back().getType());
  chain.back()->replaceAllUsesWith(b.OpBuilder::create(state));
  for (OuterProductOp op : llvm::reverse(chain))
    op.erase();
}

/// SME multiplies no integers at their own width.
static void expandIntegerProduct(OuterProductOp op) {
  KernelBuilder b(op);
  VectorType type = op.getResultType();
  Value initial = op.getAcc() ? op.getAcc() : arm_sme::ZeroOp::create(b, type);
  auto dropInactive = [&](Value factor, Value mask) {
    return vector::selectPassthru(b, mask, factor, b.zero(factor.getType()));
  };
  Value lhs = dropInactive(op.getLhs(), op.getLhsMask());
  Value rhs = dropInactive(op.getRhs(), op.getRhsMask());
  if (op.getKind() == arm_sme::CombiningKind::Sub)
    rhs = arith::SubIOp::create(b, b.zero(rhs.getType()), rhs);
  op->replaceAllUsesWith(b.loop(
      0, scaled(b, type.getDimSize(0)), 1, initial,
      [&](Index i, ValueRange tile) -> Values {
        Value row = b.get(i);
        Value factor = vector::BroadcastOp::create(
            b, rhs.getType(),
            vector::ExtractOp::create(b, lhs, OpFoldResult(row)));
        Value product = arith::MulIOp::create(b, factor, rhs);
        Value sum = arith::AddIOp::create(
            b, arm_sme::ExtractTileSliceOp::create(b, tile[0], row), product);
        return {arm_sme::InsertTileSliceOp::create(b, sum, tile[0], row)};
      }));
  op.erase();
}

namespace {
struct FuseOuterProducts
    : armature::impl::FuseOuterProductsPassBase<FuseOuterProducts> {
  void runOnOperation() override {
    SmallVector<OuterProductOp> products;
    getOperation().walk([&](OuterProductOp op) { products.push_back(op); });
    DenseSet<Operation *> fused;
    for (OuterProductOp op : products) {
      if (fused.contains(op))
        continue;
      bool isInteger = op.getResultType().getElementType().isInteger();
      std::optional<ProductKind> kind = findWideningKind(op);
      SmallVector<OuterProductOp> chain;
      if (kind)
        chain = collectChain(op, *kind);
      // A short chain of integer products is filled up with zeros.
      if (chain.size() > (isInteger ? 0 : 1)) {
        fused.insert_range(chain);
        fuse(chain, *kind);
      } else if (isInteger) {
        remark(op, "no outer-product instruction fits; computed row by row");
        expandIntegerProduct(op);
      }
    }
  }
};
} // namespace

} // namespace armature::tiles
