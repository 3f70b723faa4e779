// Emits a nest's loops as its schedule says.
//
// Parallel loops are outermost. With lanes along one of them, each strip runs
// the reduction loops in their order, with its accumulators in registers. With
// lanes along a reduction loop, that loop is innermost, and the lanes are
// combined once after all reduction loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockAccess.h"

using namespace armature;

namespace {
class NestEmitter {
public:
  NestEmitter(KernelBuilder &b, const LoopNest &nest, const Schedule &schedule)
      : b(b), nest(nest), schedule(schedule), unit(*schedule.unit),
        vectorLoop(schedule.vectorLoop) {
    for (auto [number, access] : llvm::enumerate(nest.operands))
      if (access.isAccumulator)
        accumulators.push_back(number);
    scheduled.push_back(vectorLoop);
    if (schedule.blockLoop)
      scheduled.push_back(*schedule.blockLoop);
  }

  void emit();

private:
  /// A block's first element, and its number of rows.
  struct Block {
    Position position;
    unsigned rows;
  };
  using BlockBody = function_ref<Values(const Block &, ValueRange)>;

  bool blocksReduction() const {
    return schedule.blockLoop && nest.loops[*schedule.blockLoop].isReduction;
  }
  Position getRow(const Block &block, unsigned row) const;
  Values forEachBlock(bool reduction, const Block &outer, ValueRange carried,
                      BlockBody body);
  void preloadUniforms(const Block &block, ArrayRef<unsigned> innerLoops);
  void emitAlongParallel(const Block &block);
  void emitAlongReduction(const Block &block);
  Values emitTrip(const Block &block, const Strip &strip, ValueRange carried,
                  unsigned slots);

  KernelBuilder &b;
  const LoopNest &nest;
  const Schedule &schedule;
  const VectorUnit &unit;
  unsigned vectorLoop;
  /// The loops that are not emitted plainly.
  SmallVector<unsigned> scheduled;
  /// The operands that are accumulators. Loops carry one value of each for each
  /// vector of a row, for each row of a parallel block.
  SmallVector<unsigned> accumulators;
  /// The elements that a whole strip loop shares, by operand and row.
  SmallVector<Values> uniforms;
};
} // namespace

Position NestEmitter::getRow(const Block &block, unsigned row) const {
  Position position = block.position;
  if (row)
    position[*schedule.blockLoop] = b.add(position[*schedule.blockLoop], row);
  return position;
}

/// Emits the parallel or the reduction loops but for the vector loop. If the
/// block loop is among them, it is innermost.
Values NestEmitter::forEachBlock(bool reduction, const Block &outer,
                                 ValueRange carried, BlockBody body) {
  auto coverBlockLoop = [&](const Position &position, ValueRange values) {
    if (!schedule.blockLoop || blocksReduction() != reduction)
      return body({position, outer.rows}, values);
    Index size = nest.loops[*schedule.blockLoop].size, done = 0;
    Values current(values);
    for (unsigned rows : {schedule.blockSize, 1U}) {
      Index end = b.roundDown(size, rows);
      current = b.loop(done, end, rows, current, [&](Index i, ValueRange in) {
        Block block = {position, rows};
        block.position[*schedule.blockLoop] = i;
        return body(block, in);
      });
      done = end;
    }
    return current;
  };
  return nest.emitLoops(b, nest.getLoops(reduction, scheduled), outer.position,
                        carried, coverBlockLoop);
}

/// LLVM cannot hoist these loads past stores that might overlap them.
void NestEmitter::preloadUniforms(const Block &block,
                                  ArrayRef<unsigned> innerLoops) {
  uniforms.assign(nest.operands.size(), {});
  for (auto [access, elements] : llvm::zip(nest.operands, uniforms)) {
    auto moves = [&, &at = access](unsigned loop) {
      return at.movesAlong(loop);
    };
    if (!access.isRead || access.scalar || access.isOutput ||
        moves(vectorLoop) || llvm::any_of(innerLoops, moves))
      continue;
    bool differ = schedule.blockLoop && moves(*schedule.blockLoop);
    for (unsigned row = 0; row < (differ ? block.rows : 1); ++row)
      elements.push_back(b.load(access.locate(b, getRow(block, row))));
  }
}

Values NestEmitter::emitTrip(const Block &block, const Strip &strip,
                             ValueRange carried, unsigned slots) {
  SmallVector<BlockAccess, 0> accesses;
  for (const Access &access : nest.operands)
    accesses.emplace_back(b, nest, schedule, access, block.position, block.rows,
                          strip);
  Values state(carried);
  auto getState = [&](unsigned row, unsigned vector) {
    unsigned slot = (blocksReduction() ? 0 : row) * slots + vector % slots;
    return MutableArrayRef(state).slice(slot * accumulators.size(),
                                        accumulators.size());
  };

  for (unsigned row = 0; row < block.rows; ++row) {
    // A row's loads all precede its stores, so that neighbours can pair up.
    SmallVector<Values> values(strip.vectors, Values(nest.operands.size()));
    for (auto [number, access] : llvm::enumerate(nest.operands))
      for (unsigned vector = 0; vector < strip.vectors; ++vector) {
        const Values &shared = uniforms[number];
        if (!shared.empty())
          values[vector][number] = shared[row % shared.size()];
        else if (access.isRead && !access.isAccumulator)
          values[vector][number] = accesses[number].load(row, vector);
      }

    for (auto [vector, arguments] : llvm::enumerate(values)) {
      MutableArrayRef<Value> running = getState(row, vector);
      if (schedule.folds.empty())
        for (auto [number, value] : llvm::zip(accumulators, running))
          arguments[number] = value;
      Position position = getRow(block, row);
      position[vectorLoop] =
          b.add(position[vectorLoop],
                b.mul(unit.getLaneCount(b, schedule.shape), int64_t(vector)));
      SmallVector<Index> indices = nest.getIndices(position);
      arguments = vectorizeBody(b, unit, *schedule.body, schedule.shape,
                                arguments, strip.active,
                                {indices, nest.loops[vectorLoop].dimension});
      for (auto [which, value] : llvm::enumerate(running))
        value = schedule.folds.empty()
                    ? arguments[accumulators[which] - nest.numInputs]
                    : schedule.folds[which].add(b, unit, value, arguments,
                                                strip.active);
    }

    for (auto [output, access] : llvm::enumerate(nest.getOutputs()))
      for (unsigned vector = 0; vector < strip.vectors; ++vector)
        if (!access.isAccumulator)
          accesses[nest.numInputs + output].store(row, vector,
                                                  values[vector][output]);
  }
  return state;
}

void NestEmitter::emitAlongParallel(const Block &block) {
  preloadUniforms(block, nest.getLoops(/*reduction=*/true));
  auto emitStrip = [&](const Strip &strip, ValueRange) {
    Block start = block;
    start.position[vectorLoop] = strip.offset;
    SmallVector<BlockAccess, 0> outputs;
    for (unsigned number : accumulators)
      outputs.emplace_back(b, nest, schedule, nest.operands[number],
                           start.position, block.rows, strip);
    auto forEachAccumulator = [&](auto action) {
      for (unsigned row = 0; row < block.rows; ++row)
        for (unsigned vector = 0; vector < strip.vectors; ++vector)
          for (BlockAccess &output : outputs)
            action(output, row, vector);
    };

    Values state;
    forEachAccumulator([&](BlockAccess &output, unsigned row, unsigned vector) {
      state.push_back(output.load(row, vector));
    });
    state =
        forEachBlock(/*reduction=*/true, start, state,
                     [&](const Block &inner, ValueRange carried) {
                       return emitTrip(inner, strip, carried, strip.vectors);
                     });
    const Value *next = state.begin();
    forEachAccumulator([&](BlockAccess &output, unsigned row, unsigned vector) {
      output.store(row, vector, *next++);
    });
    return Values();
  };
  unit.stripMine(b, schedule.shape, nest.loops[vectorLoop].size, schedule.strip,
                 {}, emitStrip);
}

void NestEmitter::emitAlongReduction(const Block &block) {
  bool isOrdered = llvm::any_of(
      schedule.folds, [](const Fold &fold) { return fold.isOrdered; });
  unsigned slots = isOrdered ? 1 : schedule.strip.unroll;
  auto locate = [&](unsigned row, const Fold &fold) {
    return nest.getOutputs()[fold.output].locate(b, getRow(block, row));
  };
  Values state;
  for (unsigned row = 0; row < block.rows; ++row)
    for (unsigned slot = 0; slot < slots; ++slot)
      for (const Fold &fold : schedule.folds)
        state.push_back(fold.isOrdered ? b.load(locate(row, fold))
                                       : fold.start(b, unit, schedule.shape));

  auto emitRow = [&](const Block &inner, ValueRange carried) {
    preloadUniforms(inner, {});
    return unit.stripMine(b, schedule.shape, nest.loops[vectorLoop].size,
                          schedule.strip, carried,
                          [&](const Strip &strip, ValueRange values) {
                            Block start = inner;
                            start.position[vectorLoop] = strip.offset;
                            return emitTrip(start, strip, values, slots);
                          });
  };
  state = forEachBlock(/*reduction=*/true, block, state, emitRow);

  for (unsigned row = 0; row < block.rows; ++row)
    for (auto [which, fold] : llvm::enumerate(schedule.folds)) {
      Values partials;
      for (unsigned slot = 0; slot < slots; ++slot)
        partials.push_back(
            state[(row * slots + slot) * schedule.folds.size() + which]);
      Pointer output = locate(row, fold);
      b.store(fold.finish(b, partials, b.load(output)), output);
    }
}

void NestEmitter::emit() {
  forEachBlock(/*reduction=*/false, {Position(nest.loops.size()), 1}, {},
               [&](const Block &block, ValueRange) {
                 if (nest.loops[vectorLoop].isReduction)
                   emitAlongReduction(block);
                 else
                   emitAlongParallel(block);
                 return Values();
               });
}

void armature::emitNest(KernelBuilder &b, const LoopNest &nest,
                        const Schedule &schedule) {
  NestEmitter(b, nest, schedule).emit();
}
