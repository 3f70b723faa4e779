// Proves masks equal to a loop's tail mask. Each spelling says that a lane is
// active while some difference is positive. The difference must equal the
// elements that remain, less the lane's number, and none of its parts may wrap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TailMasks.h"

#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/TypeSwitch.h"

#include <map>

using namespace armature;
using namespace armature::mve;
using arith::CmpIPredicate;

template <typename... Ops>
static Value matchWithConstant(Value value, int64_t constant) {
  Operation *op = value ? value.getDefiningOp() : nullptr;
  if (isa_and_present<Ops...>(op) &&
      getConstantIntValue(op->getOperand(1)) == constant)
    return op->getOperand(0);
  return {};
}

/// Reads `trips` as ceil(count / lanes). If the addition that rounds up wraps,
/// or a signed quotient is negative, the loop's entry test fails.
static std::optional<ElementCount> matchCeilDiv(Value trips, int64_t lanes,
                                                bool isSigned) {
  int64_t shift = llvm::Log2_64(lanes);
  for (Value sum :
       {matchWithConstant<arith::DivUIOp>(trips, lanes),
        matchWithConstant<arith::ShRUIOp>(trips, shift),
        isSigned ? matchWithConstant<arith::DivSIOp>(trips, lanes) : Value(),
        isSigned ? matchWithConstant<arith::ShRSIOp>(trips, shift) : Value()})
    if (sum)
      return ElementCount{sum, Value(), 1 - lanes};
  for (Value count :
       {matchWithConstant<arith::CeilDivUIOp>(trips, lanes),
        isSigned ? matchWithConstant<arith::CeilDivSIOp>(trips, lanes)
                 : Value()})
    if (count)
      return ElementCount{count, Value()};
  return std::nullopt;
}

/// Reads `end` as the count rounded up to whole vectors.
static std::optional<ElementCount> matchRoundUp(Value end, int64_t lanes) {
  if (Value sum = matchWithConstant<arith::AndIOp>(end, -lanes))
    return ElementCount{sum, Value(), 1 - lanes};
  if (auto less = end.getDefiningOp<arith::SubIOp>();
      less &&
      less.getLhs() == matchWithConstant<arith::RemUIOp>(less.getRhs(), lanes))
    return ElementCount{less.getLhs(), Value(), 1 - lanes};
  Value trips = matchWithConstant<arith::MulIOp>(end, lanes);
  if (!trips)
    trips = matchWithConstant<arith::ShLIOp>(end, llvm::Log2_64(lanes));
  return trips ? matchCeilDiv(trips, lanes, /*isSigned=*/false) : std::nullopt;
}

/// The counts that give the loop's number of trips at `lanes` elements a trip.
static SmallVector<ElementCount> listCounts(const CountedLoop &loop,
                                            int64_t lanes) {
  SmallVector<ElementCount> counts;
  if (loop.step != lanes && loop.step != 1)
    return counts;
  if (loop.step == lanes)
    counts.push_back({loop.end, loop.begin});
  if (loop.begin)
    return counts;
  std::optional<int64_t> end = getConstantIntValue(loop.end);
  if (end && *end > 0 && *end <= INT32_MAX / lanes) {
    int64_t covered = llvm::divideCeil(*end, loop.step) * lanes;
    for (int64_t spare : llvm::seq(lanes))
      counts.push_back({loop.end, Value(), covered - spare - *end});
  } else if (std::optional<ElementCount> rounded =
                 loop.step == lanes
                     ? matchRoundUp(loop.end, lanes)
                     : matchCeilDiv(loop.end, lanes, loop.isSigned())) {
    counts.push_back(*rounded);
  }
  return counts;
}

/// Looks through clamps that make no difference to a mask of `lanes`, given
/// that the value inside is positive.
static Value stripClamps(Value value, int64_t lanes) {
  while (Operation *op = value.getDefiningOp()) {
    if (!isa<arith::MinSIOp, arith::MinUIOp, arith::MaxSIOp>(op))
      break;
    std::optional<int64_t> limit = getConstantIntValue(op->getOperand(1));
    if (!limit || (isa<arith::MaxSIOp>(op) ? *limit != 0 : *limit < lanes))
      break;
    value = op->getOperand(0);
  }
  return value;
}

static bool extendsFrom32Bits(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp,
                         arith::ExtSIOp, arith::ExtUIOp>(op) &&
         getElementBits(op->getOperand(0).getType()) == 32;
}

namespace {
/// Tests masks against one reading of a loop's count.
class Prover {
public:
  Prover(const CountedLoop &loop, TailMasks &tail) : loop(loop), tail(tail) {}

  bool prove(Value mask);
  /// Accepts a transfer's bounds on a run-time test of the memref's size.
  bool assume(const BoundsMask &mask);
  void requireRange(const LinearForm &start, uint64_t limit);

private:
  Linearizer &at(unsigned bits) {
    return linearizers.try_emplace(bits, loop, bits).first->second;
  }
  LinearForm getRemaining(unsigned bits);
  bool isAvailableBeforeLoop(const LinearForm &form);
  bool proveRemaining(Value remaining, bool isSigned);
  bool proveBelow(LinearForm left, const LinearForm &right, bool orEqual,
                  bool isSigned, unsigned bits);
  bool proveCompare(arith::CmpIOp compare);
  bool proveLaneMask(LLVM::GetActiveLaneMaskOp mask);
  bool isWiderThanCounter(unsigned bits) const {
    return bits > getElementBits(loop.end.getType());
  }

  const CountedLoop &loop;
  TailMasks &tail;
  std::map<unsigned, Linearizer> linearizers;
  DominanceInfo dominance;
};
} // namespace

/// The elements that remain at the start of a trip.
LinearForm Prover::getRemaining(unsigned bits) {
  LinearForm count =
      at(bits).get(tail.count.high).minus(at(bits).get(tail.count.low));
  return count.plus({1}, tail.count.bias).minus({0, tail.lanes});
}

bool Prover::isAvailableBeforeLoop(const LinearForm &form) {
  return llvm::all_of(llvm::make_first_range(form.terms), [&](Value term) {
    return term.getType().isIntOrIndex() &&
           dominance.properlyDominates(term, loop.op);
  });
}

void Prover::requireRange(const LinearForm &start, uint64_t limit) {
  uint64_t signedMax = llvm::maxIntN(getElementBits(loop.end.getType()));
  const ElementCount &count = tail.count;
  bool isPlain = count.high == loop.end;
  bool beginsAtOrAfterZero =
      getUpperBound(loop.begin, loop.op, /*isSigned=*/false) <= signedMax;

  // `end` bounds `begin + count`, and so the count too.
  uint64_t end = llvm::maxUIntN(getElementBits(loop.end.getType()));
  if (!isPlain && loop.isSigned() && loop.step > 1)
    end = signedMax;
  else if (!isPlain)
    end = getUpperBound(count.high, loop.op, /*isSigned=*/false);
  else if (!loop.begin || (loop.isSigned() && beginsAtOrAfterZero))
    end = getUpperBound(loop.end, loop.op, loop.isSigned()) + count.bias;

  Linearizer &forms = at(32);
  bool startsAtZero = forms.areEqual(start, {});
  bool startsAtBegin = !isWiderThanCounter(32) && beginsAtOrAfterZero &&
                       forms.areEqual(start, forms.get(loop.begin));
  if (end > limit || !(startsAtZero || startsAtBegin))
    tail.ranges.push_back({start, limit});
}

bool Prover::proveRemaining(Value remaining, bool isSigned) {
  Value bare = stripClamps(remaining, tail.lanes);
  if (isWiderThanCounter(32) ||
      !at(32).areEqual(at(32).get(bare), getRemaining(32)))
    return false;
  if (isSigned || bare != remaining)
    requireRange({}, INT32_MAX);
  return true;
}

/// Proves the mask `left < right`, or `left <= right`. `left` counts up through
/// all the elements, or through the lanes alone.
bool Prover::proveBelow(LinearForm left, const LinearForm &right, bool orEqual,
                        bool isSigned, unsigned bits) {
  Linearizer &forms = at(bits);
  if (!forms.areEqual(right.minus(left).plus({orEqual}),
                      getRemaining(bits).minus({0, 0, 1})) ||
      forms.wrap(left.lane) != 1 ||
      (forms.wrap(left.trip) && forms.wrap(left.trip) != tail.lanes))
    return false;

  left.lane = left.trip = 0;
  left.constant = forms.wrap(left.constant);
  bool isConstant = !forms.hasTerms(left);
  if (isConstant)
    left.terms.clear();
  if (left.constant > UINT32_MAX || (!isConstant && bits != 32) ||
      !isAvailableBeforeLoop(left))
    return false;
  // From an aligned start, the last trip's lanes wrap no sooner than the count.
  bool isAligned = isConstant && left.constant % tail.lanes == 0;
  uint64_t limit = llvm::maxUIntN(std::min(bits - isSigned, 32u));
  requireRange(left, isAligned ? limit : limit - tail.lanes + 1);
  return true;
}

bool Prover::proveCompare(arith::CmpIOp compare) {
  CmpIPredicate predicate = compare.getPredicate();
  auto isAny = [&](std::initializer_list<CmpIPredicate> predicates) {
    return llvm::is_contained(predicates, predicate);
  };
  unsigned bits = getElementBits(compare.getLhs().getType());
  if (isAny({CmpIPredicate::eq, CmpIPredicate::ne}) || bits < 8 || bits > 64)
    return false;
  Value left = compare.getLhs(), right = compare.getRhs();
  if (isAny({CmpIPredicate::sgt, CmpIPredicate::sge, CmpIPredicate::ugt,
             CmpIPredicate::uge}))
    std::swap(left, right);
  bool orEqual = isAny({CmpIPredicate::sle, CmpIPredicate::sge,
                        CmpIPredicate::ule, CmpIPredicate::uge});
  if (!isWiderThanCounter(bits))
    return proveBelow(at(bits).get(left), at(bits).get(right), orEqual,
                      isAny({CmpIPredicate::slt, CmpIPredicate::sle,
                             CmpIPredicate::sgt, CmpIPredicate::sge}),
                      bits);

  // 64-bit lanes over a 32-bit counter. Between 0 and INT32_MAX, an extension
  // changes nothing, so the sides must be extensions, give or take the lane.
  if (bits != 64 || isWiderThanCounter(32))
    return false;
  auto narrow = [&](Value side) -> std::optional<LinearForm> {
    LinearForm wide = at(64).get(side);
    if (wide.terms.size() > 1 || wide.lane > 1 || wide.constant + 1 > 1 ||
        (side == left && wide.constant != 0))
      return std::nullopt;
    for (auto [term, multiple] : wide.terms)
      if (multiple != 1 || !extendsFrom32Bits(term))
        return std::nullopt;
    return at(32).get(side);
  };
  std::optional<LinearForm> narrowLeft = narrow(left),
                            narrowRight = narrow(right);
  return narrowLeft && narrowRight &&
         proveBelow(*narrowLeft, *narrowRight, orEqual, /*isSigned=*/true, 32);
}

bool Prover::proveLaneMask(LLVM::GetActiveLaneMaskOp mask) {
  unsigned bits = getElementBits(mask.getN().getType());
  return bits >= 8 && !isWiderThanCounter(bits) &&
         proveBelow(at(bits).get(mask.getBase()).plus({0, 0, 1}),
                    at(bits).get(mask.getN()), /*orEqual=*/false,
                    /*isSigned=*/false, bits);
}

bool Prover::prove(Value mask) {
  auto type = dyn_cast<VectorType>(mask.getType());
  if (!type || type != VectorType::get(tail.lanes,
                                       IntegerType::get(type.getContext(), 1)))
    return false;
  if (const Carried *carried = loop.findResult(mask))
    return tail.inside.contains(carried->next);
  auto isTail = [&](Value other) {
    return tail.inside.contains(other) || tail.after.contains(other);
  };
  return TypeSwitch<Operation *, bool>(mask.getDefiningOp())
      .Case([&](VctpOp op) { return proveRemaining(op.getCount(), false); })
      .Case([&](vector::CreateMaskOp op) {
        return proveRemaining(op.getOperand(0), true);
      })
      .Case([&](arith::CmpIOp op) { return proveCompare(op); })
      .Case([&](LLVM::GetActiveLaneMaskOp op) { return proveLaneMask(op); })
      .Case([&](arith::AndIOp op) {
        return llvm::all_of(op->getOperands(), isTail);
      })
      .Default(false);
}

bool Prover::assume(const BoundsMask &mask) {
  auto op = mask.bounds.getDefiningOp<vector::CreateMaskOp>();
  if (isWiderThanCounter(32) || op.getType().getNumElements() != tail.lanes)
    return false;
  LinearForm available = at(32).get(op.getOperand(0)).plus({0, tail.lanes});
  if (at(32).wrap(available.trip) || !isAvailableBeforeLoop(available))
    return false;
  // Under the tail mask, memory past the count makes no difference.
  tail.extents.push_back({available, !tail.inside.contains(mask.own)});
  return true;
}

/// Finds the pure ops that depend on the loop's results, and otherwise only on
/// values that can be had before it.
static SetVector<Operation *> findEpilogue(Operation *loop) {
  SetVector<Operation *> epilogue;
  llvm::SmallPtrSet<Operation *, 8> pinned;
  for (Operation *op = loop->getNextNode();
       op && op->getNumRegions() == 0 && !op->hasTrait<OpTrait::IsTerminator>();
       op = op->getNextNode()) {
    auto producers = llvm::map_range(
        op->getOperands(), [](Value value) { return value.getDefiningOp(); });
    if (!isPure(op) || llvm::any_of(producers, [&](Operation *p) {
          return pinned.contains(p);
        }))
      pinned.insert(op);
    else if (llvm::any_of(producers, [&](Operation *p) {
               return p == loop || epilogue.contains(p);
             }))
      epilogue.insert(op);
  }
  return epilogue;
}

static bool proveAll(const CountedLoop &loop, ArrayRef<BoundsMask> boundsMasks,
                     TailMasks &tail) {
  Prover prover(loop, tail);
  auto proveResults = [&](Operation *op, SetVector<Value> &proven) {
    for (Value result : op->getResults())
      if (!proven.contains(result) && prover.prove(result))
        proven.insert(result);
  };
  for (Operation &op : *loop.body)
    proveResults(&op, tail.inside);
  if (tail.inside.empty())
    return false;

  for (const BoundsMask &mask : boundsMasks)
    if (!tail.inside.contains(mask.bounds) && prover.assume(mask))
      tail.inside.insert(mask.bounds);
  for (auto both : loop.body->getOps<arith::AndIOp>())
    proveResults(both, tail.inside);

  tail.epilogue = findEpilogue(loop.op);
  proveResults(loop.op, tail.after);
  for (Operation *op : tail.epilogue)
    proveResults(op, tail.after);
  prover.requireRange({}, UINT32_MAX);
  return true;
}

static bool isKnownToRun(const CountedLoop &loop, const ElementCount &count) {
  if (loop.begin)
    return false;
  std::optional<int64_t> end = getConstantIntValue(loop.end);
  if ((end && *end > 0) ||
      isGuardedPositive(loop.end, loop.op, loop.isSigned()))
    return true;
  // A positive count that is rounded up stays above zero, read as unsigned.
  Value unrounded = matchWithConstant<arith::AddIOp>(count.high, -count.bias);
  return unrounded && !loop.isSigned() &&
         isGuardedPositive(unrounded, loop.op, /*isSigned=*/true);
}

std::optional<TailMasks> mve::findTailMasks(const CountedLoop &loop,
                                            ArrayRef<BoundsMask> boundsMasks) {
  for (unsigned lanes : {4, 8, 16}) {
    for (const ElementCount &count : listCounts(loop, lanes)) {
      TailMasks tail;
      tail.lanes = lanes;
      tail.count = count;
      tail.isKnownToRun = isKnownToRun(loop, count);
      if (proveAll(loop, boundsMasks, tail))
        return tail;
    }
  }
  return std::nullopt;
}
