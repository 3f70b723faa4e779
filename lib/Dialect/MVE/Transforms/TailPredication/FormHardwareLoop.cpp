// Turns a tail loop into `mve.loop`, if its inactive lanes do not matter.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "armature/Dialect/MVE/IR/MVE.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

using namespace armature;
using namespace armature::mve;

/// Deeper arithmetic counts as unknown, which bounds the recursion.
constexpr unsigned maxDepth = 64;

Value InactiveLanes::evaluate(Value value, unsigned depth) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != mask.getParentBlock() || depth > maxDepth ||
      !isa<VectorType>(value.getType()))
    return value;
  ImplicitLocOpBuilder b(op->getLoc(), op->getContext());
  b.setInsertionPointToEnd(&scratch);
  auto isOff = [&](Value predicate) { return isWithinMask(predicate, mask); };
  if (isOff(value) || (isa<LoadOp, GatherOp>(op) &&
                       isOff(cast<PredicatedOpInterface>(op).getPredicate())))
    return arith::ConstantOp::create(b, b.getZeroAttr(value.getType()));
  if (auto load = dyn_cast<vector::MaskedLoadOp>(op);
      load && isOff(load.getMask()))
    return get(load.getPassThru(), depth + 1);
  if (auto load = dyn_cast<vector::GatherOp>(op); load && isOff(load.getMask()))
    return get(load.getPassThru(), depth + 1);
  if (!op->hasTrait<OpTrait::Elementwise>() && !op->hasTrait<LaneWise>() &&
      !isa<vector::BroadcastOp>(op))
    return value;

  Operation *copy = op->clone();
  copy->setOperands(llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return get(operand, depth + 1);
  }));
  b.insert(copy);
  SmallVector<Value> folded;
  unsigned position = cast<OpResult>(value).getResultNumber();
  if (succeeded(b.tryFold(copy, folded)) && !folded.empty())
    return folded[position];
  return copy->getResult(position);
}

Value InactiveLanes::get(Value value, unsigned depth) {
  if (Value found = known.lookup(value))
    return found;
  Value inactive = evaluate(value, depth);
  return known[value] = inactive;
}

/// Whether `value` is `old + 0.0`, which differs from `old` for -0.0.
static bool addsFloatZero(Value value, Value old) {
  Operation *op = value.getDefiningOp();
  auto isZero = [](Value term) { return matchPattern(term, m_PosZeroFloat()); };
  if (isa_and_present<arith::AddFOp>(op))
    return llvm::is_contained(op->getOperands(), old) &&
           llvm::any_of(op->getOperands(), isZero);
  return isa_and_present<vector::FMAOp, math::FmaOp, FmaOp>(op) &&
         op->getOperand(2) == old &&
         llvm::all_of(op->getOperands().take_front(2), isZero);
}

/// Whether a use of a result reads only the lanes that the last trip wrote.
static bool readsActiveLanes(OpOperand &use, Value lastMask) {
  Operation *user = use.getOwner();
  if (auto select = dyn_cast<arith::SelectOp>(user))
    return select.getCondition() == lastMask && use.getOperandNumber() == 1;
  auto store = dyn_cast<vector::MaskedStoreOp>(user);
  return store && store.getMask() == lastMask;
}

static void tidyBody(const TailLoop &tail) {
  scf::ForOp loop = tail.loop;
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*loop.getBody())))
    if (&op != tail.mask.getDefiningOp() && isOpTriviallyDead(&op))
      op.erase();
  moveLoopInvariantCode(loop);
}

std::optional<Obstacle> mve::formHardwareLoop(const TailLoop &tail) {
  scf::ForOp loop = tail.loop;
  tidyBody(tail);
  if (std::optional<Obstacle> obstacle =
          findObstacle(*loop.getBody(), tail.mask))
    return obstacle;

  // Only the last trip has inactive lanes, so they can matter only in results.
  Operation *yield = loop.getBody()->getTerminator();
  SmallVector<Value> next = yield->getOperands();
  SmallVector<unsigned> addZero;
  for (auto [position, value, old, result] :
       llvm::enumerate(next, loop.getRegionIterArgs(), loop.getResults())) {
    if (!isa<VectorType>(value.getType()))
      continue;
    InactiveLanes lanes(tail.mask);
    Value inactive = lanes.get(value);
    bool isUnobserved = llvm::all_of(result.getUses(), [&](OpOperand &use) {
      return readsActiveLanes(use, tail.lastMask);
    });
    if (inactive != old && !isUnobserved) {
      if (!addsFloatZero(inactive, old))
        return Obstacle{yield, "carries inactive lanes out of the loop"};
      addZero.push_back(position);
    }
    auto select = value.getDefiningOp<arith::SelectOp>();
    if (select && select.getCondition() == tail.mask)
      value = select.getTrueValue();
  }

  IRRewriter rewriter(loop);
  Location loc = loop.getLoc();
  // Padding is now unobservable, and the instruction pads with zero for free.
  for (auto load : loop.getOps<vector::MaskedLoadOp>())
    if (load.getMask() == tail.mask)
      load.getPassThruMutable().assign(arith::ConstantOp::create(
          rewriter, loc, rewriter.getZeroAttr(load.getType())));
  auto hardware =
      LoopOp::create(rewriter, loc, loop.getUpperBound(),
                     cast<VectorType>(tail.mask.getType()).getNumElements(),
                     loop.getInitArgs());
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<YieldOp>(yield, next);
  rewriter.replaceOp(tail.mask.getDefiningOp(), hardware.getMask());
  SmallVector<Value> arguments{hardware.getOffset()};
  llvm::append_range(arguments, hardware.getCarried());
  rewriter.mergeBlocks(loop.getBody(), hardware.getBody(), arguments);

  SmallVector<Value> results = hardware.getResults();
  rewriter.setInsertionPointAfterValue(tail.lastMask);
  for (unsigned position : addZero) {
    Value sum = results[position];
    Value zero = arith::ConstantOp::create(rewriter, loc,
                                           rewriter.getZeroAttr(sum.getType()));
    results[position] = arith::SelectOp::create(
        rewriter, loc, tail.lastMask, sum,
        arith::AddFOp::create(rewriter, loc, sum, zero));
  }
  rewriter.replaceOp(loop, results);
  return std::nullopt;
}
