// Keeps long sums of f16 and bf16 in f32 until they are stored. In its own
// type, such a sum stops growing once its terms fall below half of its last
// place, which takes a few hundred bf16 terms or a few thousand f16 ones.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarBody.h"

#include "armature/Dialect/Accuracy.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;

static bool isNarrowFloat(Type type) { return type.isF16() || type.isBF16(); }

static bool adds(Operation *op) {
  return isa_and_present<arith::AddFOp, arith::SubFOp, math::FmaOp>(op);
}

namespace {
/// Moves all arithmetic on one accumulator to f32. The body stays valid after
/// each step: a widened op's result is rounded, and its users then look through
/// that rounding.
class Widener {
public:
  Widener(const ScalarBody &body, unsigned output)
      : body(body), output(output), b(&body.getBlock().front()) {}

  void run();

private:
  /// The f32 of which a running `value` is the rounding, or null.
  Value getUnrounded(Value value) const {
    auto rounding = value.getDefiningOp<arith::TruncFOp>();
    return rounding && running.contains(rounding.getIn()) &&
                   rounding.getIn().getType().isF32()
               ? rounding.getIn()
               : Value();
  }
  Value widen(Value value, bool isTerm);
  Value computeWide(Operation *op) {
    Values operands =
        llvm::map_to_vector(op->getOperands(), [&](Value operand) {
          return widen(operand, adds(op));
        });
    Operation *wide = b.clone(*op);
    wide->setOperands(operands);
    wide->getResult(0).setType(b.getF32Type());
    return wide->getResult(0);
  }

  const ScalarBody &body;
  unsigned output;
  KernelBuilder b;
  /// The values that depend on the accumulator.
  DenseSet<Value> running;
};
} // namespace

Value Widener::widen(Value value, bool isTerm) {
  if (!isNarrowFloat(value.getType()))
    return value;
  if (Value unrounded = getUnrounded(value))
    return unrounded;
  // Taken in f32 too, a product fuses with the addition.
  auto product = value.getDefiningOp<arith::MulFOp>();
  if (isTerm && product && product->getBlock() == &body.getBlock())
    return computeWide(product);
  return resizeFloat(b, value, b.getF32Type());
}

void Widener::run() {
  BlockArgument old = body.getOldValue(output);
  Type narrow = old.getType();
  running = body.getDependents(old);
  if (llvm::none_of(running, [](Value v) { return adds(v.getDefiningOp()); }))
    return;
  auto ops = llvm::to_vector(
      llvm::make_pointer_range(body.getBlock().without_terminator()));
  old.setType(b.getF32Type());
  Value rounded = resizeFloat(b, old, narrow);
  old.replaceAllUsesExcept(rounded, rounded.getDefiningOp());

  for (Operation *op : ops) {
    if (op->getNumResults() != 1 || !running.contains(op->getResult(0)))
      continue;
    Value result = op->getResult(0);
    b.setInsertionPoint(op);
    if (isa<arith::ExtFOp>(op)) {
      if (Value unrounded = getUnrounded(op->getOperand(0)))
        result.replaceAllUsesWith(resizeFloat(b, unrounded, result.getType()));
    } else if (isNarrowFloat(result.getType()) && !isa<CastOpInterface>(op) &&
               op->hasTrait<OpTrait::Elementwise>()) {
      Value wide = computeWide(op);
      running.insert(wide);
      result.replaceAllUsesWith(resizeFloat(b, wide, result.getType()));
    }
  }
  b.setInsertionPoint(body.getYield());
  OpOperand &result = body.getYield()->getOpOperand(output);
  result.set(widen(result.get(), /*isTerm=*/false));
}

void ScalarBody::widenSums() {
  for (auto [output, operand] : llvm::enumerate(getOp().getDpsInitsMutable()))
    if (needsWideSum(operand)) {
      Widener(*this, output).run();
      eraseDeadOps();
    }
}
