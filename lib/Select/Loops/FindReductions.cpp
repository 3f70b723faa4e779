// Recognises sums, products, extremes and dot products in a linalg body.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IntegerNarrower.h"
#include "ScalarBody.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;
using vector::CombiningKind;

static std::optional<CombiningKind> getKind(Operation *op) {
  if (isa<arith::SubFOp, arith::SubIOp, math::FmaOp>(op))
    return CombiningKind::ADD;
  return linalg::getCombinerOpKind(op);
}

/// Whether `op` takes the running value as its operand `position`.
static bool accumulatesAt(Operation *op, unsigned position) {
  if (isa<arith::SubFOp, arith::SubIOp>(op))
    return position == 0;
  return !isa<math::FmaOp>(op) || position == 2;
}

/// The one way in which terms join the accumulator on its way to `result`. It
/// may pass through several steps, and skip some under a condition.
static std::optional<CombiningKind> findKind(const ScalarBody &body,
                                             unsigned output) {
  DenseSet<Value> running = body.getDependents(body.getOldValue(output));
  auto isRunning = [&](Value value) { return running.contains(value); };
  std::optional<CombiningKind> kind;
  bool onBits = false;
  for (Operation &op : body.getBlock().without_terminator()) {
    if (llvm::none_of(op.getResults(), isRunning)) {
      if (llvm::any_of(op.getOperands(), isRunning))
        return std::nullopt;
      continue;
    }
    if (auto select = dyn_cast<arith::SelectOp>(op)) {
      if (isRunning(select.getCondition()) ||
          !isRunning(select.getTrueValue()) ||
          !isRunning(select.getFalseValue()))
        return std::nullopt;
      continue;
    }
    // The conversions from and to the type in memory.
    Type type = body.getOp().getDpsInits()[output].getType();
    if (getElementTypeOrSelf(type) != body.getOldValue(output).getType() &&
        isa<arith::TruncIOp, arith::ExtUIOp, arith::IndexCastUIOp>(op) &&
        (op.getOperand(0) == body.getOldValue(output) ||
         op.getResult(0) == body.getYield()->getOperand(output))) {
      onBits = getElementTypeOrSelf(type).isInteger(1);
      continue;
    }
    std::optional<CombiningKind> step = getKind(&op);
    auto from = llvm::find_if(op.getOperands(), isRunning);
    if (!step || (kind && kind != step) ||
        llvm::count_if(op.getOperands(), isRunning) != 1 ||
        !accumulatesAt(&op, from - op.operand_begin()))
      return std::nullopt;
    kind = step;
  }
  for (OpOperand &result : body.getYield()->getOpOperands())
    if (isRunning(result.get()) != (result.getOperandNumber() == output))
      return std::nullopt;
  if (onBits && kind != CombiningKind::AND && kind != CombiningKind::OR &&
      kind != CombiningKind::XOR)
    return std::nullopt;
  return kind;
}

/// Makes the body yield the term of `reduction`. Returns whether one op joined
/// it to the accumulator.
static bool isolateTerm(ScalarBody &body, const Reduction &reduction) {
  Value old = body.getOldValue(reduction.output);
  OpOperand &result = body.getYield()->getOpOperand(reduction.output);
  Operation *last = result.get().getDefiningOp();
  if (linalg::getCombinerOpKind(last) &&
      llvm::is_contained(last->getOperands(), old)) {
    result.set(last->getOperand(last->getOperand(0) == old));
    return true;
  }
  KernelBuilder b(&body.getBlock().front());
  old.replaceAllUsesWith(reduction.getIdentity(b));
  return false;
}

static void yieldOperands(ScalarBody &body, Reduction &reduction,
                          const DotProduct &dot, Value lhs, Value rhs) {
  reduction.dot = dot;
  reduction.rhsResult = body.getYield()->getNumOperands();
  body.getYield()->setOperand(reduction.output, lhs);
  body.getYield()->insertOperands(reduction.rhsResult, rhs);
}

static bool splitFloatProduct(ScalarBody &body, Reduction &reduction,
                              unsigned bits, const VectorUnit &unit) {
  auto product = body.getYield()
                     ->getOperand(reduction.output)
                     .getDefiningOp<arith::MulFOp>();
  if (!product || reduction.isOrdered || bits != 16)
    return false;
  auto lhs = product.getLhs().getDefiningOp<arith::ExtFOp>();
  auto rhs = product.getRhs().getDefiningOp<arith::ExtFOp>();
  if (!lhs || !rhs || lhs.getIn().getType() != rhs.getIn().getType())
    return false;
  DotProduct dot = {lhs.getIn().getType(), reduction.type};
  if (dot.getOperandBits() != bits || !unit.getDotAccumulator(dot))
    return false;
  yieldOperands(body, reduction, dot, lhs.getIn(), rhs.getIn());
  return true;
}

/// Makes the body yield two operands of `bits` for the term of `reduction`, if
/// the unit has an instruction that sums their products.
static bool splitIntoOperands(ScalarBody &body, Reduction &reduction,
                              unsigned bits, const VectorUnit &unit) {
  auto sum = dyn_cast<IntegerType>(reduction.type);
  if (reduction.kind != CombiningKind::ADD ||
      reduction.type.getIntOrFloatBitWidth() < bits)
    return false;
  if (!sum)
    return splitFloatProduct(body, reduction, bits, unit);
  KernelBuilder b(body.getYield());
  IntegerNarrower narrower(body.getOp(), unit);
  auto trySplit = [&](Value lhs, Value rhs, bool signedOnly) {
    for (auto [lhsUnsigned, rhsUnsigned] : {std::pair(false, false),
                                            {true, true},
                                            {true, false},
                                            {false, true}}) {
      DotProduct dot = {b.getIntegerType(bits), sum, lhsUnsigned, rhsUnsigned};
      if ((signedOnly && (lhsUnsigned || rhsUnsigned)) ||
          !narrower.fits(lhs, bits, lhsUnsigned) ||
          !narrower.fits(rhs, bits, rhsUnsigned) ||
          !unit.getDotAccumulator(dot))
        continue;
      Value first = narrower.narrow(lhs, bits);
      Value second = narrower.narrow(rhs, bits);
      if (!first || !second)
        return false;
      yieldOperands(body, reduction, dot, first, second);
      return true;
    }
    return false;
  };

  Value term = body.getYield()->getOperand(reduction.output);
  if (auto product = term.getDefiningOp<arith::MulIOp>())
    if (trySplit(product.getLhs(), product.getRhs(), /*signedOnly=*/false))
      return true;
  // A product that is extended must have been exact.
  if (auto extend = term.getDefiningOp<arith::ExtSIOp>())
    if (auto product = extend.getIn().getDefiningOp<arith::MulIOp>())
      if (product.getType().getIntOrFloatBitWidth() >= 2 * bits &&
          trySplit(product.getLhs(), product.getRhs(), /*signedOnly=*/true))
        return true;
  return sum.getWidth() > bits && trySplit(term, b.integer(sum, 1),
                                           /*signedOnly=*/false);
}

/// Uses dot products of the narrowest lanes that the whole body can run in.
static void useDotProducts(ReducedBody &reduced, const VectorUnit &unit) {
  for (unsigned bits : {8, 16, 32}) {
    ReducedBody trial = {reduced.body.clone(), reduced.reductions};
    bool any = false;
    for (Reduction &reduction : trial.reductions)
      any |= splitIntoOperands(trial.body, reduction, bits, unit);
    if (!any)
      continue;
    trial.body.eraseDeadOps();
    trial.body.narrow(unit);
    BodySummary summary = summarizeBody(unit, trial.body.getBlock());
    if (!summary.obstacle && summary.widestBits == bits) {
      reduced = std::move(trial);
      return;
    }
  }
  reduced.body.narrow(unit);
}

std::optional<ReducedBody> armature::findReductions(const ScalarBody &body,
                                                    const LoopNest &nest,
                                                    const VectorUnit &unit) {
  if (!nest.hasReduction())
    return std::nullopt;
  ReducedBody reduced = {body.clone(), {}};
  for (auto [output, access] : llvm::enumerate(nest.getOutputs())) {
    if (!access.isAccumulator)
      continue;
    std::optional<CombiningKind> kind = findKind(body, output);
    if (!kind)
      return std::nullopt;
    Reduction &reduction = reduced.reductions.emplace_back(Reduction::create(
        *kind, body.getOldValue(output).getType(), output, unit));
    bool isOneStep = isolateTerm(reduced.body, reduction);
    if (unit.isStrictFp() && isa<FloatType>(reduction.type)) {
      reduction.isOrdered = kind == CombiningKind::ADD;
      if (kind == CombiningKind::MUL || (reduction.isOrdered && !isOneStep))
        return std::nullopt;
    }
  }
  reduced.body.eraseDeadOps();
  useDotProducts(reduced, unit);
  return reduced;
}
