// Recognises a search by evaluating its body for a winning and a losing key.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarBody.h"

#include "mlir/IR/IRMapping.h"

using namespace armature;
using vector::CombiningKind;

namespace {
/// What a body's results come to, given only that neither `greater` nor
/// `lesser` is NaN, and that the first exceeds the second, or in a tie equals
/// it.
class Evaluation {
public:
  Evaluation(Block &body, Value greater, Value lesser, bool isUnsigned,
             bool isTie = false)
      : greater(greater), lesser(lesser), isUnsigned(isUnsigned), isTie(isTie) {
    for (Operation &op : body.without_terminator())
      if (op.getNumResults() == 1)
        evaluate(op);
  }

  /// The earliest value that `value` is known to equal.
  Value resolve(Value value) const { return aliases.lookupOrDefault(value); }

private:
  void evaluate(Operation &op);
  std::optional<bool> compare(Operation &op) const;
  bool isRanked(Value value) const {
    return resolve(value) == greater || resolve(value) == lesser;
  }
  std::optional<bool> getTruth(Value value) const {
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return *constant != 0;
    return truths.lookup(resolve(value));
  }

  Value greater, lesser;
  bool isUnsigned, isTie;
  IRMapping aliases;
  DenseMap<Value, std::optional<bool>> truths;
};
} // namespace

/// Compares 1 for the greater value and 0 for the lesser.
std::optional<bool> Evaluation::compare(Operation &op) const {
  if (!llvm::all_of(op.getOperands(), [&](Value v) { return isRanked(v); }))
    return std::nullopt;
  bool lhs = isTie || resolve(op.getOperand(0)) == greater;
  bool rhs = isTie || resolve(op.getOperand(1)) == greater;
  if (auto floats = dyn_cast<arith::CmpFOp>(op))
    return arith::applyCmpPredicate(floats.getPredicate(),
                                    APFloat(lhs ? 1.0 : 0.0),
                                    APFloat(rhs ? 1.0 : 0.0));
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(op).getPredicate();
  if (predicate > arith::CmpIPredicate::ne &&
      (predicate >= arith::CmpIPredicate::ult) != isUnsigned)
    return std::nullopt;
  return arith::applyCmpPredicate(predicate, APInt(8, lhs), APInt(8, rhs));
}

void Evaluation::evaluate(Operation &op) {
  Value result = op.getResult(0);
  if (isa<arith::CmpFOp, arith::CmpIOp>(op)) {
    truths[result] = compare(op);
  } else if (auto select = dyn_cast<arith::SelectOp>(op)) {
    if (std::optional<bool> taken = getTruth(select.getCondition()))
      aliases.map(result, resolve(select->getOperand(*taken ? 1 : 2)));
  } else if (isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op) &&
             result.getType().isInteger(1)) {
    std::optional<bool> lhs = getTruth(op.getOperand(0));
    std::optional<bool> rhs = getTruth(op.getOperand(1));
    bool decisive = isa<arith::OrIOp>(op);
    if (!isa<arith::XOrIOp>(op) && (lhs == decisive || rhs == decisive))
      truths[result] = decisive;
    else if (lhs && rhs)
      truths[result] = isa<arith::XOrIOp>(op) ? *lhs != *rhs : !decisive;
  } else if (op.getNumOperands() == 2 && isRanked(op.getOperand(0)) &&
             isRanked(op.getOperand(1)) &&
             resolve(op.getOperand(0)) != resolve(op.getOperand(1))) {
    if (isa<arith::MaximumFOp, arith::MaxNumFOp>(op) ||
        (isUnsigned ? isa<arith::MaxUIOp>(op) : isa<arith::MaxSIOp>(op)))
      aliases.map(result, greater);
    if (isa<arith::MinimumFOp, arith::MinNumFOp>(op) ||
        (isUnsigned ? isa<arith::MinUIOp>(op) : isa<arith::MinSIOp>(op)))
      aliases.map(result, lesser);
  }
}

/// Whether `value` is `key` or `best`, however they compare.
static bool isEither(Value value, Value key, Value best, unsigned depth = 4) {
  if (value == key || value == best)
    return true;
  Operation *op = value.getDefiningOp();
  return depth > 0 &&
         isa_and_present<arith::SelectOp, arith::MaximumFOp, arith::MaxNumFOp,
                         arith::MinimumFOp, arith::MinNumFOp, arith::MaxSIOp,
                         arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(op) &&
         llvm::all_of(op->getOperands().take_back(2), [&](Value operand) {
           return isEither(operand, key, best, depth - 1);
         });
}

/// How the best `key` is found, if a better one replaces every output and a
/// worse one none. `running` holds all that depends on the accumulators.
static std::optional<Reduction> findOrder(const ScalarBody &body, Value key,
                                          unsigned output,
                                          const DenseSet<Value> &running,
                                          const VectorUnit &unit) {
  Value best = body.getOldValue(output);
  OperandRange results = body.getYield()->getOperands();
  if (running.contains(key) || !isEither(results[output], key, best))
    return std::nullopt;
  bool isFloat = isa<FloatType>(key.getType());
  constexpr CombiningKind kinds[][2] = {
      {CombiningKind::MINIMUMF, CombiningKind::MAXIMUMF},
      {CombiningKind::MINSI, CombiningKind::MAXSI},
      {CombiningKind::MINUI, CombiningKind::MAXUI}};
  for (int type : isFloat ? llvm::seq(0, 1) : llvm::seq(1, 3))
    for (bool greatest : {true, false}) {
      Value high = greatest ? key : best, low = greatest ? best : key;
      Evaluation wins(body.getBlock(), high, low, type == 2),
          loses(body.getBlock(), low, high, type == 2),
          ties(body.getBlock(), high, low, type == 2, /*isTie=*/true);
      bool isSearch = wins.resolve(results[output]) == key;
      auto found =
          Reduction::create(kinds[type][greatest], key.getType(), output, unit);
      found.keepsFirst = true;
      for (auto [i, result] : llvm::enumerate(results)) {
        Value old = body.getOldValue(i);
        isSearch &= !running.contains(wins.resolve(result)) &&
                    loses.resolve(result) == old;
        found.keepsFirst &= i == output || ties.resolve(result) == old;
      }
      if (isSearch)
        return found;
    }
  return std::nullopt;
}

std::optional<ReducedBody> armature::findSearchKey(const ScalarBody &original,
                                                   const LoopNest &nest,
                                                   const VectorUnit &unit) {
  ScalarBody body = original.clone();
  DenseSet<Value> running;
  for (auto [output, access] : llvm::enumerate(nest.getOutputs())) {
    if (!access.isAccumulator || access.wideSum)
      return std::nullopt;
    running.insert_range(body.getDependents(body.getOldValue(output)));
  }
  if (nest.getLoops(/*reduction=*/true).size() != 1 ||
      !llvm::all_of(body.getBlock(), [](Operation &op) {
        return !op.getNumRegions() && isMemoryEffectFree(&op);
      }))
    return std::nullopt;

  for (unsigned output : llvm::seq(nest.getOutputs().size())) {
    Value best = body.getOldValue(output);
    for (Operation *user : best.getUsers()) {
      if (!isa<arith::CmpFOp, arith::CmpIOp>(user))
        continue;
      Value key = user->getOperand(user->getOperand(0) == best);
      auto order = findOrder(body, key, output, running, unit);
      if (!order)
        continue;
      body.getYield()->setOperands(Values(output + 1, key));
      body.eraseDeadOps();
      return ReducedBody{std::move(body), {*order}};
    }
  }
  return std::nullopt;
}
