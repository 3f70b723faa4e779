// Emits reductions that keep whatever goes with the best element, as argmax
// does.
//
// Front ends differ over ties, NaN and the sign of zero, so only the scalar
// body decides those. A first vector pass finds the best key. A second finds
// the few strips that hold it, and runs the body on them alone: a key that is
// plainly worse can leave no trace in the result. If ties go to the first, as
// in most front ends, one such strip is all that it needs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockAccess.h"

using namespace armature;

namespace {
/// Emits the search of one row.
class RowSearch {
public:
  RowSearch(KernelBuilder &b, const Schedule &schedule, const NestPosition &row)
      : b(b), nest(*schedule.nest), schedule(schedule), unit(*schedule.unit),
        reduction(schedule.reductions.front()), row(row),
        count(nest.loops[schedule.vectorLoop].size) {}

  void emit();

private:
  NestPosition at(Index offset) const {
    NestPosition position = row;
    position[schedule.vectorLoop] = offset;
    return position;
  }
  /// Whether they are equal, or either is NaN.
  Value compareKeys(Value x, Value y) {
    if (isa<FloatType>(reduction.type))
      return arith::CmpFOp::create(b, arith::CmpFPredicate::UEQ, x, y);
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, x, y);
  }
  /// The key body's results for each vector of `strip`.
  SmallVector<Values> computeKeys(const Strip &strip) {
    SmallVector<Values> values(strip.vectors, Values(nest.operands.size()));
    for (BlockArgument argument : schedule.body->getArguments()) {
      if (argument.use_empty())
        continue;
      const Access &access = nest.operands[argument.getArgNumber()];
      BlockAccess input(b, schedule, access,
                        locateRows(b, schedule, access, at(strip.offset), 1), 1,
                        strip);
      for (auto [vector, arguments] : llvm::enumerate(values))
        arguments[argument.getArgNumber()] = input.load(0, vector);
    }
    Index lanes = unit.getLaneCount(b, schedule.shape), offset = strip.offset;
    for (Values &arguments : values) {
      SmallVector<Index> indices = nest.getIndices(at(offset));
      arguments = vectorizeBody(
          b, unit, *schedule.body, schedule.shape, arguments, strip.active,
          {indices, nest.loops[schedule.vectorLoop].indexDimension});
      offset = b.add(offset, lanes);
    }
    return values;
  }
  /// The best key, or NaN if there is one: then no strip is skipped.
  Value findBest(Value old) {
    StripOptions options = schedule.strip;
    if (unit.getTraits().hardwareLoops)
      options.unroll = 1;
    Values partials;
    for (unsigned vector = 0; vector < options.unroll; ++vector)
      partials.append(reduction.start(b, unit, schedule.shape, old));
    auto addStrip = [&](const Strip &strip, ValueRange current) {
      Values next(current);
      size_t size = reduction.getStateSize();
      for (auto [vector, keys] : llvm::enumerate(computeKeys(strip)))
        reduction.add(b, unit, MutableArrayRef(next).slice(vector * size, size),
                      keys, strip.active);
      return next;
    };
    partials =
        unit.stripMine(b, schedule.shape, count, options, partials, addStrip);
    return reduction.finish(b, partials, old);
  }
  Value holdsContender(const Strip &strip, Value best) {
    Value bests = splat(b, schedule.shape, best), any;
    for (const Values &keys : computeKeys(strip)) {
      Value equal = compareKeys(keys[reduction.output], bests);
      any = any ? arith::OrIOp::create(b, any, equal) : equal;
    }
    if (!strip.active.isAll())
      any = b.both(any, strip.active.mask);
    return vector::ReductionOp::create(b, vector::CombiningKind::OR, any);
  }

  KernelBuilder &b;
  const LoopNest &nest;
  const Schedule &schedule;
  const VectorUnit &unit;
  const Reduction &reduction;
  const NestPosition &row;
  Index count;
};
} // namespace

void RowSearch::emit() {
  Values state = nest.loadAccumulators(b, row);
  Value best = findBest(state[reduction.output]);

  // Zeros of both signs tie, yet differ. A best of NaN decides nothing.
  Value goesOn = b.integer(b.getI1Type(), !reduction.keepsFirst);
  if (reduction.keepsFirst && isa<FloatType>(reduction.type))
    goesOn = compareKeys(best, b.zero(reduction.type));

  // The state ends with whether any later strip matters.
  auto visit = [&](const Strip &strip, ValueRange current) {
    auto runScalars = [&] {
      Index length = b.mul(unit.getLaneCount(b, schedule.shape), strip.vectors);
      Index end = b.min(b.add(strip.offset, length), count);
      Values next = b.loop(strip.offset, end, 1, current.drop_back(),
                           [&](Index i, ValueRange in) {
                             return nest.runScalarBody(b, *schedule.searchBody,
                                                       at(i), in);
                           });
      next.push_back(goesOn);
      return next;
    };
    return b.updateIf(current.back(), current, [&] {
      return b.updateIf(holdsContender(strip, best), current, runScalars);
    });
  };
  state.push_back(b.equal(0, 0));
  state = unit.stripMine(b, schedule.shape, count, {schedule.strip.unroll},
                         state, visit);
  nest.storeAccumulators(b, row, state);
}

void armature::emitSearch(KernelBuilder &b, const Schedule &schedule) {
  const LoopNest &nest = *schedule.nest;
  nest.forEach(
      b, nest.getLoops(/*reduction=*/false), nest.getOrigin(),
      [&](const NestPosition &row) { RowSearch(b, schedule, row).emit(); });
}
