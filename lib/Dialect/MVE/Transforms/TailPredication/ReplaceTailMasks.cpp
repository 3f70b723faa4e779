// Rebuilds a loop around `vctp` of the elements that remain.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::mve;
using arith::CmpIPredicate;

namespace {
class LoopRebuilder {
public:
  LoopRebuilder(const CountedLoop &loop, const TailMasks &tail)
      : loop(loop), tail(tail), b(loop.op->getLoc(), loop.op),
        maskType(tail.inside.front().getType()),
        isKnownToRun(tail.isKnownToRun || loop.isBottomTested) {}

  TailLoop run();

private:
  Value constant(Type type, int64_t value) {
    return arith::ConstantOp::create(b, b.getIntegerAttr(type, value));
  }
  Value resize(Value value, Type type, bool isUnsigned = true);
  Value build(const LinearForm &form);
  void buildCount();
  Value buildTests();
  void hoistOperands(Operation *op);
  void keepGeneralCase(Value condition);
  Value getWithoutTrips(Value value);
  void replaceSelect(arith::SelectOp select);
  void replaceMasksAfterLoop();
  void findLive();
  TailLoop buildLoop();

  const CountedLoop &loop;
  const TailMasks &tail;
  ImplicitLocOpBuilder b;
  Type maskType;
  bool isKnownToRun;
  /// `elements` has the counter's type, and `count` is an index.
  Value runs, elements, count, lastMask;
  /// Carried values whose inactive lanes keep their old value.
  llvm::SmallPtrSet<const Carried *, 4> merged;
  SetVector<const Carried *> liveCarried;
  DenseSet<Operation *> liveOps;
  IRMapping withoutTrips;
};
} // namespace

Value LoopRebuilder::resize(Value value, Type type, bool isUnsigned) {
  if (value.getType() == type)
    return value;
  if (!value.getType().isIndex() && !type.isIndex())
    return convertScalarToDtype(b, b.getLoc(), value, type, isUnsigned);
  return isUnsigned ? b.createOrFold<arith::IndexCastUIOp>(type, value)
                    : b.createOrFold<arith::IndexCastOp>(type, value);
}

Value LoopRebuilder::build(const LinearForm &form) {
  Type i32 = b.getI32Type();
  Value sum = constant(i32, static_cast<int32_t>(form.constant));
  for (auto [term, multiple] : form.terms)
    sum = b.createOrFold<arith::AddIOp>(
        sum,
        b.createOrFold<arith::MulIOp>(
            resize(term, i32), constant(i32, static_cast<int32_t>(multiple))));
  return sum;
}

void LoopRebuilder::buildCount() {
  Type type = loop.end.getType();
  Value zero = constant(type, 0);
  runs = b.createOrFold<arith::CmpIOp>(
      loop.entry, loop.begin ? loop.begin : zero, loop.end);
  elements = b.createOrFold<arith::AddIOp>(tail.count.high,
                                           constant(type, tail.count.bias));
  if (tail.count.low)
    elements = b.createOrFold<arith::SubIOp>(elements, tail.count.low);
  uint64_t signedMax = llvm::maxIntN(getElementBits(type));
  bool isZeroWithoutTrips =
      elements == loop.end &&
      (!loop.isSigned() ||
       getUpperBound(loop.end, loop.op, /*isSigned=*/false) <= signedMax);
  if (!isKnownToRun && !isZeroWithoutTrips)
    elements = b.createOrFold<arith::SelectOp>(runs, elements, zero);
  count = resize(elements, b.getIndexType());
}

/// Builds the condition under which the proof holds, or null if it always does.
Value LoopRebuilder::buildTests() {
  Type i64 = b.getI64Type();
  Value all = loop.isBottomTested && !tail.isKnownToRun ? runs : Value();
  auto require = [&](CmpIPredicate predicate, Value left, Value right) {
    Value holds = b.createOrFold<arith::CmpIOp>(predicate, left, right);
    all = all ? b.createOrFold<arith::AndIOp>(all, holds) : holds;
  };
  for (const TailMasks::Range &range : tail.ranges) {
    Value start = resize(build(range.start), i64);
    Value limit = constant(i64, range.limit);
    require(CmpIPredicate::ule, start, limit);
    require(CmpIPredicate::ule, resize(elements, i64),
            b.createOrFold<arith::SubIOp>(limit, start));
  }
  for (const TailMasks::Extent &extent : tail.extents)
    require(extent.isExact ? CmpIPredicate::eq : CmpIPredicate::sge,
            resize(build(extent.available), i64, /*isUnsigned=*/false),
            resize(elements, i64));
  return all && !matchPattern(all, m_One()) ? all : Value();
}

/// Moves what `op` needs from after the loop to before it.
void LoopRebuilder::hoistOperands(Operation *op) {
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    if (source && source->getBlock() == loop.op->getBlock() &&
        loop.op->isBeforeInBlock(source) && !tail.epilogue.contains(source)) {
      hoistOperands(source);
      source->moveBefore(loop.op);
    }
  }
}

/// Puts the loop and its epilogue under `condition`, and a copy in the `else`.
void LoopRebuilder::keepGeneralCase(Value condition) {
  for (Operation *op : tail.epilogue)
    hoistOperands(op);
  SetVector<Operation *> ops;
  ops.insert(loop.op);
  ops.insert_range(tail.epilogue);
  auto isOutside = [&](OpOperand &use) {
    return !ops.contains(use.getOwner());
  };
  SmallVector<Value> escaping;
  for (Operation *op : ops)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isOutside))
        escaping.push_back(result);

  auto branch = scf::IfOp::create(b, ValueRange(escaping).getTypes(), condition,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (auto [value, result] : llvm::zip_equal(escaping, branch.getResults()))
    value.replaceUsesWithIf(result, isOutside);
  IRMapping copies;
  b.setInsertionPointToEnd(branch.elseBlock());
  for (Operation *op : ops) {
    b.clone(*op, copies);
    op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  }
  copies.lookup(loop.op)->setAttr(generalCaseAttrName, b.getUnitAttr());
  scf::YieldOp::create(b, llvm::map_to_vector(escaping, [&](Value value) {
                         return copies.lookup(value);
                       }));
  b.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(b, escaping);
}

/// What a value after the loop is if the loop made no trip.
Value LoopRebuilder::getWithoutTrips(Value value) {
  if (const Carried *carried = loop.findResult(value))
    return carried->init;
  Operation *op = value.getDefiningOp();
  if (!tail.epilogue.contains(op))
    return value;
  if (!withoutTrips.contains(value)) {
    for (Value operand : op->getOperands())
      withoutTrips.map(operand, getWithoutTrips(operand));
    OpBuilder(op).clone(*op, withoutTrips);
  }
  return withoutTrips.lookup(value);
}

void LoopRebuilder::replaceSelect(arith::SelectOp select) {
  Value active = select.getTrueValue(), inactive = select.getFalseValue();
  const Carried *last = loop.findResult(active);
  const Carried *earlier = loop.findResult(inactive);
  Value value = active;
  if (last && earlier && active.hasOneUse() && earlier->next == last->argument)
    merged.insert(last);
  else
    value = arith::SelectOp::create(b, lastMask, active, inactive);

  if (!isKnownToRun && !(last && earlier && last->init == earlier->init)) {
    Value otherwise = arith::SelectOp::create(
        b, getWithoutTrips(select.getCondition()), getWithoutTrips(active),
        getWithoutTrips(inactive));
    value = arith::SelectOp::create(b, runs, value, otherwise);
  }
  select.getResult().replaceAllUsesWith(value);
}

void LoopRebuilder::replaceMasksAfterLoop() {
  // From another count than the loop's, so CSE cannot merge the two masks.
  b.setInsertionPointAfter(loop.op);
  Type index = b.getIndexType();
  Value one = constant(index, 1);
  Value lastLane = arith::AndIOp::create(
      b, arith::SubIOp::create(b, count, one), constant(index, tail.lanes - 1));
  lastMask =
      VctpOp::create(b, maskType, arith::AddIOp::create(b, lastLane, one));

  SmallVector<OpOperand *> uses;
  for (Value mask : tail.after)
    llvm::append_range(uses, llvm::make_pointer_range(mask.getUses()));
  SmallVector<Operation *> replaced;
  for (OpOperand *use : uses) {
    b.setInsertionPoint(use->getOwner());
    auto select = dyn_cast<arith::SelectOp>(use->getOwner());
    if (select && use->getOperandNumber() == 0) {
      replaceSelect(select);
      if (!tail.epilogue.contains(select))
        replaced.push_back(select);
    } else if (isKnownToRun) {
      use->set(lastMask);
    } else {
      use->set(arith::SelectOp::create(b, runs, lastMask,
                                       getWithoutTrips(use->get())));
    }
  }
  for (Operation *op : replaced)
    op->erase();
  for (Operation *op : llvm::reverse(tail.epilogue))
    if (op->use_empty())
      op->erase();
}

/// Marks what the loop's effects and used results need, short of tail masks.
void LoopRebuilder::findLive() {
  SmallVector<Value> needed;
  auto keepOp = [&](Operation *op) {
    if (liveOps.insert(op).second)
      op->walk([&](Operation *inner) {
        llvm::append_range(needed, inner->getOperands());
      });
  };
  auto keepCarried = [&](const Carried *carried) {
    if (liveCarried.insert(carried))
      needed.push_back(carried->next);
  };
  for (Operation &op : loop.body->without_terminator())
    if (!wouldOpBeTriviallyDead(&op))
      keepOp(&op);
  for (const Carried &carried : loop.carried)
    if (carried.result && !carried.result.use_empty())
      keepCarried(&carried);

  while (!needed.empty()) {
    Value value = needed.pop_back_val();
    if (value.getParentBlock() != loop.body || tail.inside.contains(value))
      continue;
    if (Operation *op = value.getDefiningOp())
      keepOp(op);
    else if (const Carried *carried = loop.findArgument(value))
      keepCarried(carried);
  }
}

TailLoop LoopRebuilder::buildLoop() {
  b.setInsertionPoint(loop.op);
  SmallVector<const Carried *> kept = liveCarried.takeVector();
  llvm::sort(kept);
  SmallVector<Value> inits =
      llvm::map_to_vector(kept, [&](const Carried *value) {
        return value->init ? value->init
                           : arith::ConstantOp::create(
                                 b, b.getZeroAttr(value->next.getType()));
      });
  Type index = b.getIndexType();
  Value zero = constant(index, 0), lanes = constant(index, tail.lanes);
  auto rebuilt = scf::ForOp::create(
      b, zero, count, lanes, inits,
      [](OpBuilder &, Location, Value, ValueRange) {},
      /*unsignedCmp=*/true);

  b.setInsertionPointToEnd(rebuilt.getBody());
  Value offset = rebuilt.getInductionVar();
  Value mask =
      VctpOp::create(b, maskType, arith::SubIOp::create(b, count, offset));
  IRMapping map;
  for (Value old : tail.inside)
    map.map(old, mask);
  for (auto [value, argument] :
       llvm::zip_equal(kept, rebuilt.getRegionIterArgs()))
    if (value->argument)
      map.map(value->argument, argument);
  if (loop.inductionVar) {
    Value counter =
        loop.step == 1 ? arith::DivUIOp::create(b, offset, lanes) : offset;
    counter = resize(counter, loop.end.getType());
    map.map(loop.inductionVar,
            loop.begin ? arith::AddIOp::create(b, counter, loop.begin)
                       : counter);
  }
  for (Operation &op : loop.body->without_terminator())
    if (liveOps.contains(&op))
      b.clone(op, map);

  SmallVector<Value> next;
  for (auto [value, result] : llvm::zip_equal(kept, rebuilt.getResults())) {
    next.push_back(map.lookupOrDefault(value->next));
    if (merged.contains(value))
      next.back() = arith::SelectOp::create(b, mask, next.back(),
                                            map.lookup(value->argument));
    if (Value old = value->result)
      old.replaceAllUsesWith(result);
  }
  scf::YieldOp::create(b, next);
  loop.op->erase();
  return {rebuilt, mask, lastMask};
}

TailLoop LoopRebuilder::run() {
  buildCount();
  if (Value condition = buildTests())
    keepGeneralCase(condition);
  replaceMasksAfterLoop();
  findLive();
  return buildLoop();
}

TailLoop mve::replaceTailMasks(const CountedLoop &loop, const TailMasks &tail) {
  return LoopRebuilder(loop, tail).run();
}
