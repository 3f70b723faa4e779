// Emits the two passes of a search.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search.h"

#include "BlockAccess.h"

#include "mlir/IR/IRMapping.h"

using namespace armature;

/// Longer strips test less often, but leave more to the scalar body.
constexpr unsigned kMaxStripElements = 16;

void armature::scheduleSearch(Schedule &schedule, const LoopNest &nest,
                              Block &body) {
  unsigned lanes = schedule.shape.getNumElements();
  schedule.searchBody = &body;
  schedule.blockLoop.reset();
  schedule.blockSize = 1;
  int64_t count = nest.loops[schedule.vectorLoop].expectedSize;
  unsigned elements = std::min<int64_t>(kMaxStripElements, count / 16);
  schedule.strip.unroll = llvm::bit_floor(std::max(1U, elements / lanes));
  schedule.cost =
      2.5 * schedule.cost + static_cast<double>(body.getOperations().size()) *
                                2 * schedule.strip.unroll * lanes / count;
}

namespace {
/// Emits the search of one row.
class RowSearch {
public:
  RowSearch(KernelBuilder &b, const LoopNest &nest, const Schedule &schedule,
            const NestPosition &row)
      : b(b), nest(nest), schedule(schedule), unit(*schedule.unit),
        fold(schedule.folds.front()), row(row),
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
  Values runBody(Index offset, ValueRange state);

  KernelBuilder &b;
  const LoopNest &nest;
  const Schedule &schedule;
  const VectorUnit &unit;
  const Fold &fold;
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
    BlockAccess input(
        b, nest, schedule, access,
        locateRows(b, nest, schedule, access, at(strip.offset), 1), 1, strip);
    for (auto [vector, arguments] : llvm::enumerate(values))
      arguments[argument.getArgNumber()] = input.load(0, vector);
  }
  Index lanes = unit.getLaneCount(b, schedule.shape), offset = strip.offset;
  for (Values &arguments : values) {
    SmallVector<Index> indices = nest.getIndices(at(offset));
    arguments = vectorizeBody(
        b, unit, *schedule.body, schedule.shape, arguments, strip.active,
        {indices, nest.loops[schedule.vectorLoop].dimension});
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
    partials.append(fold.start(b, unit, schedule.shape, old));
  auto addStrip = [&](const Strip &strip, ValueRange current) {
    Values next(current);
    size_t size = fold.getStateSize();
    for (auto [vector, keys] : llvm::enumerate(computeKeys(strip)))
      fold.add(b, unit, MutableArrayRef(next).slice(vector * size, size), keys,
               strip.active);
    return next;
  };
  partials =
      unit.stripMine(b, schedule.shape, count, options, partials, addStrip);
  return fold.finish(b, partials, old);
}

Value RowSearch::holdsContender(const Strip &strip, Value best) {
  Value bests = splat(b, schedule.shape, best), any;
  for (const Values &keys : computeKeys(strip)) {
    Value key = keys[fold.output];
    Value equal = isa<FloatType>(fold.type)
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

Values RowSearch::runBody(Index offset, ValueRange state) {
  Block &body = *schedule.searchBody;
  NestPosition position = at(offset);
  IRMapping mapping;
  mapping.map(body.getArguments().drop_front(nest.numInputs), state);
  for (auto [argument, access] :
       llvm::zip(body.getArguments().take_front(nest.numInputs), nest.operands))
    if (access.isRead)
      mapping.map(argument, access.scalar ? access.scalar
                                          : b.load(access.locate(b, position)));
  SmallVector<Index> indices = nest.getIndices(position);
  for (Operation &op : body.without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      mapping.map(index.getResult(), b.get(indices[index.getDim()]));
    else
      b.clone(op, mapping);
  }
  return llvm::map_to_vector(body.back().getOperands(), [&](Value result) {
    return mapping.lookupOrDefault(result);
  });
}

void RowSearch::emit() {
  Values state;
  for (const Access &output : nest.getOutputs())
    state.push_back(b.load(output.locate(b, row)));
  Value best = findBest(state[fold.output]);

  auto visit = [&](const Strip &strip, ValueRange current) {
    auto runScalars = [&] {
      Index length = b.mul(unit.getLaneCount(b, schedule.shape), strip.vectors);
      Index end = b.min(b.add(strip.offset, length), count);
      return b.loop(strip.offset, end, 1, current,
                    [&](Index i, ValueRange in) { return runBody(i, in); });
    };
    return b.ifElse(holdsContender(strip, best), runScalars,
                    [&] { return Values(current); });
  };
  state = unit.stripMine(b, schedule.shape, count, {schedule.strip.unroll},
                         state, visit);
  for (auto [output, value] : llvm::zip(nest.getOutputs(), state))
    b.store(value, output.locate(b, row));
}

void armature::emitSearch(KernelBuilder &b, const LoopNest &nest,
                          const Schedule &schedule) {
  nest.emitLoops(b, nest.getLoops(/*reduction=*/false),
                 NestPosition(nest.loops.size()), {},
                 [&](const NestPosition &row, ValueRange) {
                   RowSearch(b, nest, schedule, row).emit();
                   return Values();
                 });
}
