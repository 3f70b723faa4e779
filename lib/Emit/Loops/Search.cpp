// Emits reductions that keep whatever goes with the best element, as argmax
// does.
//
// Front ends differ over ties, NaN and the sign of zero, so only the scalar
// body decides those. A first vector pass finds the best key. A second finds
// the few strips that hold it, and runs the body on them alone: a key that is
// plainly worse can leave no trace in the result.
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
  /// The key body's results for each vector of `strip`.
  SmallVector<Values> computeKeys(const Strip &strip);
  Value findBest(Value old);
  Value holdsContender(const Strip &strip, Value best);

  KernelBuilder &b;
  const LoopNest &nest;
  const Schedule &schedule;
  const VectorUnit &unit;
  const Reduction &reduction;
  const NestPosition &row;
  Index count;
};
} // namespace

SmallVector<Values> RowSearch::computeKeys(const Strip &strip) {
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
Value RowSearch::findBest(Value old) {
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

Value RowSearch::holdsContender(const Strip &strip, Value best) {
  Value bests = splat(b, schedule.shape, best), any;
  for (const Values &keys : computeKeys(strip)) {
    Value key = keys[reduction.output];
    Value equal = isa<FloatType>(reduction.type)
                      ? b.createOrFold<arith::CmpFOp>(arith::CmpFPredicate::UEQ,
                                                      key, bests)
                      : b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                                      key, bests);
    any = any ? arith::OrIOp::create(b, any, equal) : equal;
  }
  if (!strip.active.isAll())
    any = b.both(any, strip.active.mask);
  return vector::ReductionOp::create(b, vector::CombiningKind::OR, any);
}

void RowSearch::emit() {
  Values state = nest.loadAccumulators(b, row);
  Value best = findBest(state[reduction.output]);

  auto visit = [&](const Strip &strip, ValueRange current) {
    auto runScalars = [&] {
      Index length = b.mul(unit.getLaneCount(b, schedule.shape), strip.vectors);
      Index end = b.min(b.add(strip.offset, length), count);
      return b.loop(strip.offset, end, 1, current, [&](Index i, ValueRange in) {
        return nest.runScalarBody(b, *schedule.searchBody, at(i), in);
      });
    };
    return b.updateIf(holdsContender(strip, best), current, runScalars);
  };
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
