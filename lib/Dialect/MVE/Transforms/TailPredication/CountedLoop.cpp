// Finds the trip count and carried values of `scf` loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CountedLoop.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::mve;
using arith::CmpIPredicate;

std::optional<int64_t> Carried::getStep() const {
  Operation *update = next.getDefiningOp();
  APInt step;
  if (!isa_and_present<arith::AddIOp, arith::SubIOp>(update) ||
      update->getOperand(0) != argument ||
      !matchPattern(update->getOperand(1), m_ConstantInt(&step)))
    return std::nullopt;
  return (isa<arith::AddIOp>(update) ? step : -step).trySExtValue();
}

const Carried *CountedLoop::findArgument(Value argument) const {
  const Carried *found = llvm::find_if(carried, [&](const Carried &value) {
    return value.argument == argument;
  });
  return found == carried.end() ? nullptr : found;
}

const Carried *CountedLoop::findResult(Value result) const {
  const Carried *found = llvm::find_if(
      carried, [&](const Carried &value) { return value.result == result; });
  return found == carried.end() ? nullptr : found;
}

static bool matchFor(scf::ForOp op, CountedLoop &loop) {
  loop.body = op.getBody();
  loop.inductionVar = op.getInductionVar();
  loop.begin = op.getLowerBound();
  loop.end = op.getUpperBound();
  loop.step = getConstantIntValue(op.getStep()).value_or(0);
  loop.entry = op.getUnsignedCmp() ? CmpIPredicate::ult : CmpIPredicate::slt;
  for (auto [argument, init, next, result] :
       llvm::zip_equal(op.getRegionIterArgs(), op.getInitArgs(),
                       op.getYieldedValues(), op.getResults()))
    loop.carried.push_back({argument, init, next, result});
  return true;
}

/// The `after` region only passes values back.
static bool matchBottomTested(scf::WhileOp op, CountedLoop &loop) {
  loop.body = op.getBeforeBody();
  loop.isBottomTested = true;
  ValueRange forwarded = op.getConditionOp().getArgs();
  llvm::SmallDenseSet<Value> claimed;
  for (auto [argument, init, yielded] :
       llvm::zip_equal(op.getBeforeArguments(), op.getInits(),
                       op.getYieldOp().getResults())) {
    auto back = dyn_cast<BlockArgument>(yielded);
    if (!back || back.getOwner() != op.getAfterBody())
      return false;
    Value result = op.getResult(back.getArgNumber());
    loop.carried.push_back({argument, init, forwarded[back.getArgNumber()],
                            claimed.insert(result).second ? result : Value()});
  }
  for (auto [next, result] : llvm::zip_equal(forwarded, op.getResults())) {
    if (claimed.contains(result))
      continue;
    if (!getElementTypeOrSelf(result).isIntOrIndexOrFloat() ||
        isa<BaseMemRefType>(result.getType()))
      return false;
    loop.carried.push_back({Value(), Value(), next, result});
  }
  return true;
}

/// The `before` region only compares, and passes its arguments on.
static bool matchTopTested(scf::WhileOp op, CountedLoop &loop) {
  loop.body = op.getAfterBody();
  if (!llvm::hasNItems(*op.getBeforeBody(), 2))
    return false;
  for (auto [init, next] :
       llvm::zip_equal(op.getInits(), op.getYieldOp().getResults()))
    loop.carried.push_back({Value(), init, next, Value()});
  for (auto [forwarded, argument, result] :
       llvm::zip_equal(op.getConditionOp().getArgs(), op.getAfterArguments(),
                       op.getResults())) {
    auto source = dyn_cast<BlockArgument>(forwarded);
    if (!source || source.getOwner() != op.getBeforeBody() ||
        loop.carried[source.getArgNumber()].argument)
      return false;
    loop.carried[source.getArgNumber()].argument = argument;
    loop.carried[source.getArgNumber()].result = result;
  }
  return true;
}

static CmpIPredicate swapOperands(CmpIPredicate predicate) {
  switch (predicate) {
  case CmpIPredicate::slt:
    return CmpIPredicate::sgt;
  case CmpIPredicate::sgt:
    return CmpIPredicate::slt;
  case CmpIPredicate::ult:
    return CmpIPredicate::ugt;
  case CmpIPredicate::ugt:
    return CmpIPredicate::ult;
  case CmpIPredicate::ne:
    return CmpIPredicate::ne;
  default:
    return CmpIPredicate::eq;
  }
}

/// Reads the test `counter predicate limit`, on which the loop goes on. With a
/// step that is a power of two, a counter that wraps never meets its limit, so
/// a loop that ends has the plain trip count.
static bool matchTest(scf::WhileOp op, CountedLoop &loop,
                      CmpIPredicate predicate, Value counter, Value limit) {
  if (op->isAncestor(limit.getParentRegion()->getParentOp()))
    return false;
  for (auto [before, value] :
       llvm::zip(op.getBeforeArguments(), loop.carried)) {
    int64_t step = value.getStep().value_or(0);
    if (step == 0 || step == INT64_MIN)
      continue;
    Value tested = loop.isBottomTested ? value.next : before;
    // `remaining > step`, before the decrement, is `remaining > 0` after it.
    bool testsEarly = loop.isBottomTested && counter == before && step < 0 &&
                      getConstantIntValue(limit) == -step;
    if (counter != tested && !testsEarly)
      continue;
    loop.step = std::abs(step);
    loop.entry = step > 0 ? predicate : swapOperands(predicate);
    loop.begin = step > 0 ? value.init : testsEarly ? Value() : limit;
    loop.end = step > 0 ? limit : value.init;
    return llvm::is_contained(
        {CmpIPredicate::slt, CmpIPredicate::ult, CmpIPredicate::ne},
        loop.entry);
  }
  return false;
}

static bool matchWhile(scf::WhileOp op, CountedLoop &loop) {
  auto test = op.getConditionOp().getCondition().getDefiningOp<arith::CmpIOp>();
  bool hasForm = llvm::hasSingleElement(*op.getAfterBody())
                     ? matchBottomTested(op, loop)
                     : matchTopTested(op, loop);
  return test && hasForm &&
         (matchTest(op, loop, test.getPredicate(), test.getLhs(),
                    test.getRhs()) ||
          matchTest(op, loop, swapOperands(test.getPredicate()), test.getRhs(),
                    test.getLhs()));
}

std::optional<CountedLoop> CountedLoop::match(Operation *op) {
  CountedLoop loop;
  loop.op = op;
  auto forOp = dyn_cast<scf::ForOp>(op);
  if (!(forOp ? matchFor(forOp, loop)
              : matchWhile(cast<scf::WhileOp>(op), loop)) ||
      loop.step <= 0 || loop.end.getType().isInteger(1) ||
      (loop.end.getType().isInteger() &&
       loop.end.getType().getIntOrFloatBitWidth() > 64))
    return std::nullopt;
  if (loop.begin && matchPattern(loop.begin, m_Zero()))
    loop.begin = Value();
  return loop;
}
