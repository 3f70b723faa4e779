// Emits a nest's loops as its schedule says.
//
// Parallel loops are outermost. With lanes along one of them, each strip runs
// the reduction loops in their order, with its accumulators in registers. With
// lanes along a reduction loop, that loop is innermost, and the lanes are
// combined once after all reduction loops. For `out[i] += x[i][k] * y[k]`, with
// lanes along k, 2 rows and 2 vectors a trip:
//
//   for each block of 2 rows:
//     for each strip of 2 vectors of k:
//       partial[row][v] += x[i + row][k + v] * y[k + v]    (y is loaded once)
//     the same for each vector that is left, and for the last lanes
//     out[i + row] += the sum of all lanes of partial[row]
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockAccess.h"

#include "armature/Kernels/Chunks.h"

using namespace armature;

namespace {
class NestEmitter {
public:
  NestEmitter(KernelBuilder &b, const Schedule &schedule)
      : b(b), nest(*schedule.nest), schedule(schedule), unit(*schedule.unit),
        vectorLoop(schedule.vectorLoop) {
    for (auto [number, access] : llvm::enumerate(nest.operands))
      if (access.isAccumulator)
        accumulators.push_back(number);
    slotSize = schedule.reductions.empty() ? accumulators.size() : 0;
    for (const Reduction &reduction : schedule.reductions)
      slotSize += reduction.getStateSize();
    scheduled.push_back(vectorLoop);
    if (schedule.blockLoop)
      scheduled.push_back(*schedule.blockLoop);
  }

  void emit();

private:
  /// A block's first element, and its number of rows.
  struct Block {
    NestPosition position;
    unsigned rows;
  };
  using Accesses = std::vector<BlockAccess>;
  using BlockBody = function_ref<Values(const Block &, ValueRange)>;

  bool blocksReduction() const {
    return schedule.blockLoop && nest.loops[*schedule.blockLoop].isReduction;
  }
  NestPosition getRow(const Block &block, unsigned row) const {
    NestPosition position = block.position;
    if (row)
      position[*schedule.blockLoop] = b.add(position[*schedule.blockLoop], row);
    return position;
  }
  Values forEachBlock(bool reduction, const Block &outer, ValueRange carried,
                      BlockBody body);
  void preloadUniforms(const Block &block, ArrayRef<unsigned> innerLoops);
  void emitAlongParallel(const Block &block);
  void emitAlongReduction(const Block &block);
  Values emitStrips(const Block &block, ValueRange carried);
  Accesses openAccesses(const Block &block, const Strip &strip,
                        ArrayRef<Pointers> pointers = {});
  Values emitTrip(const Block &block, const Strip &strip, Accesses &accesses,
                  ValueRange carried);
  void emitVectors(const Block &block, const Strip &strip, Accesses &accesses,
                   unsigned row, ArrayRef<unsigned> vectors,
                   MutableArrayRef<Value> state);

  KernelBuilder &b;
  const LoopNest &nest;
  const Schedule &schedule;
  const VectorUnit &unit;
  unsigned vectorLoop;
  /// The loops that are not emitted plainly.
  SmallVector<unsigned> scheduled;
  /// The operands that are accumulators.
  SmallVector<unsigned> accumulators;
  /// Loops carry some slots for each row of a parallel block. A slot is a
  /// vector of each accumulator, or a partial result of each reduction: this
  /// many values.
  size_t slotSize;
  /// The elements that a whole strip loop shares, by operand and row.
  SmallVector<Values> uniforms;
};
} // namespace

/// Emits the parallel or the reduction loops but for the vector loop. If the
/// block loop is among them, it is innermost.
Values NestEmitter::forEachBlock(bool reduction, const Block &outer,
                                 ValueRange carried, BlockBody body) {
  auto coverBlockLoop = [&](const NestPosition &position, ValueRange values) {
    if (!schedule.blockLoop || blocksReduction() != reduction)
      return body({position, outer.rows}, values);
    Index size = nest.loops[*schedule.blockLoop].size, done = 0;
    Values current(values);
    bool overlaps =
        schedule.overlapsLastStep(*schedule.blockLoop, schedule.blockSize);
    for (unsigned rows : {schedule.blockSize, 1U}) {
      Index end = overlaps ? size : b.roundDown(size, rows);
      current = b.loop(done, end, rows, current, [&](Index i, ValueRange in) {
        Block block = {position, rows};
        block.position[*schedule.blockLoop] =
            overlaps ? b.min(i, b.sub(size, rows)) : i;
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

/// Without `pointers`, the operands are found from the block's position.
NestEmitter::Accesses NestEmitter::openAccesses(const Block &block,
                                                const Strip &strip,
                                                ArrayRef<Pointers> pointers) {
  Accesses accesses;
  for (auto [number, access] : llvm::enumerate(nest.operands))
    accesses.emplace_back(
        b, schedule, access,
        pointers.empty() || pointers[number].empty()
            ? locateRows(b, schedule, access, block.position, block.rows)
            : pointers[number],
        block.rows, strip);
  return accesses;
}

/// Runs the body on some vectors of one row, and updates that row's `state`.
void NestEmitter::emitVectors(const Block &block, const Strip &strip,
                              Accesses &accesses, unsigned row,
                              ArrayRef<unsigned> vectors,
                              MutableArrayRef<Value> state) {
  SmallVector<Values> values(vectors.size(), Values(nest.operands.size()));
  for (auto [number, access] : llvm::enumerate(nest.operands))
    for (auto [vector, arguments] : llvm::zip(vectors, values)) {
      const Values &shared = uniforms[number];
      if (!shared.empty())
        arguments[number] = shared[row % shared.size()];
      else if (access.isRead && !access.isAccumulator)
        arguments[number] = accesses[number].load(row, vector);
    }

  for (auto [vector, arguments] : llvm::zip(vectors, values)) {
    MutableArrayRef<Value> running =
        slotSize ? state.slice(vector * slotSize % state.size(), slotSize)
                 : state;
    if (schedule.reductions.empty())
      for (auto [number, value] : llvm::zip(accumulators, running))
        arguments[number] = value;
    NestPosition position = getRow(block, row);
    position[vectorLoop] =
        b.add(position[vectorLoop],
              b.mul(unit.getLaneCount(b, schedule.shape), vector));
    SmallVector<Index> indices = nest.getIndices(position);
    arguments = vectorizeBody(b, unit, *schedule.body, schedule.shape,
                              arguments, strip.active,
                              {indices, nest.loops[vectorLoop].indexDimension});
    if (schedule.reductions.empty())
      for (auto [number, value] : llvm::zip(accumulators, running))
        value = arguments[number - nest.numInputs];
    for (const Reduction &reduction : schedule.reductions) {
      reduction.add(b, unit, running, arguments, strip.active);
      running = running.drop_front(reduction.getStateSize());
    }
  }

  for (auto [output, access] : llvm::enumerate(nest.getOutputs()))
    for (auto [vector, results] : llvm::zip(vectors, values))
      if (!access.isAccumulator)
        accesses[nest.numInputs + output].store(row, vector, results[output]);
}

/// LLVM moves no load past a store, so the order chosen here decides what can
/// overlap or pair up, and how many registers it takes.
Values NestEmitter::emitTrip(const Block &block, const Strip &strip,
                             Accesses &accesses, ValueRange carried) {
  Values state(carried);
  size_t perRow = state.size() / (blocksReduction() ? 1 : block.rows);
  // Out of order, long bursts of loads or stores only leave pipes idle.
  unsigned together = block.rows > 1 ? 2 : schedule.countLiveVectors();
  if (unit.getCostModel().getCpu().isOutOfOrder)
    together = std::min(together, 4U);
  for (unsigned first = 0; first < strip.vectors; first += together) {
    auto vectors = llvm::to_vector(
        llvm::seq(first, std::min(first + together, strip.vectors)));
    for (unsigned row = 0; row < block.rows; ++row)
      emitVectors(block, strip, accesses, row, vectors,
                  MutableArrayRef(state).slice(
                      blocksReduction() ? 0 : row * perRow, perRow));
  }
  return state;
}

/// Emits the vector loop as the innermost loop. It carries the pointers too:
/// left to itself, LLVM gives many accesses an address computation of their
/// own.
Values NestEmitter::emitStrips(const Block &block, ValueRange carried) {
  preloadUniforms(block, {});
  Index count = nest.loops[vectorLoop].size;
  int64_t trip = schedule.strip.unroll * schedule.shape.getNumElements();
  bool steps = schedule.stepsPointers() &&
               nest.loops[vectorLoop].expectedSize >= 2 * trip;
  SmallVector<Pointers> pointers(nest.operands.size());
  Values values(carried);
  for (auto [access, own] : llvm::zip(nest.operands, pointers)) {
    if (steps && access.movesAlong(vectorLoop))
      own = locateRows(b, schedule, access, block.position, block.rows);
    for (Pointer pointer : own)
      values.push_back(pointer.address);
  }

  auto emitStrip = [&](const Strip &strip, ValueRange current) {
    auto address = current.begin() + carried.size();
    for (Pointers &own : pointers)
      for (Pointer &pointer : own)
        pointer.address = *address++;
    Block start = block;
    start.position[vectorLoop] = strip.offset;
    Accesses accesses = openAccesses(start, strip, pointers);
    Values next =
        emitTrip(start, strip, accesses, current.take_front(carried.size()));
    bool isMain =
        strip.active.isAll() && strip.vectors == schedule.strip.unroll;
    for (auto [access, own] : llvm::zip(accesses, pointers))
      if (!own.empty())
        for (Pointer pointer : access.getPointers(strip.vectors))
          next.push_back((isMain ? b.opaque(pointer) : pointer).address);
    return next;
  };
  int64_t lanes = schedule.shape.getNumElements();
  bool overlaps = schedule.overlapsLastStep(vectorLoop, lanes);
  values = unit.stripMine(b, schedule.shape,
                          overlaps ? b.roundDown(count, lanes) : count,
                          schedule.strip, values, emitStrip);
  if (overlaps) {
    pointers.assign(pointers.size(), {});
    emitStrip({b.sub(count, lanes), 1, {}}, {});
  }
  values.truncate(carried.size());
  return values;
}

void NestEmitter::emitAlongParallel(const Block &block) {
  if (accumulators.empty()) {
    emitStrips(block, {});
    return;
  }
  preloadUniforms(block, nest.getLoops(/*reduction=*/true));
  auto emitStrip = [&](const Strip &strip) {
    Block start = block;
    start.position[vectorLoop] = strip.offset;
    Accesses outputs = openAccesses(start, strip);
    auto forEachAccumulator = [&](auto action) {
      for (unsigned row = 0; row < block.rows; ++row)
        for (unsigned vector = 0; vector < strip.vectors; ++vector)
          for (unsigned number : accumulators)
            action(number, row, vector);
    };

    Values state;
    forEachAccumulator([&](unsigned number, unsigned row, unsigned vector) {
      state.push_back(
          nest.operands[number].widen(b, outputs[number].load(row, vector)));
    });
    state = forEachBlock(/*reduction=*/true, start, state,
                         [&](const Block &inner, ValueRange carried) {
                           Accesses accesses = openAccesses(inner, strip);
                           return emitTrip(inner, strip, accesses, carried);
                         });
    const Value *next = state.begin();
    forEachAccumulator([&](unsigned number, unsigned row, unsigned vector) {
      outputs[number].store(row, vector,
                            nest.operands[number].round(b, *next++));
    });
  };
  unit.forEachStrip(b, schedule.shape, nest.loops[vectorLoop].size,
                    schedule.strip, emitStrip);
}

void NestEmitter::emitAlongReduction(const Block &block) {
  unsigned slots = schedule.slots;
  auto load = [&](unsigned row, const Reduction &reduction) {
    const Access &output = nest.getOutputs()[reduction.output];
    return output.widen(b, b.load(output.locate(b, getRow(block, row))));
  };
  Values state;
  for (unsigned row = 0; row < block.rows; ++row)
    for (unsigned slot = 0; slot < slots; ++slot)
      for (const Reduction &reduction : schedule.reductions)
        state.append(
            reduction.start(b, unit, schedule.shape, load(row, reduction)));

  state = forEachBlock(/*reduction=*/true, block, state,
                       [&](const Block &inner, ValueRange carried) {
                         return emitStrips(inner, carried);
                       });

  for (unsigned row = 0; row < block.rows; ++row) {
    size_t first = row * slots * slotSize;
    for (const Reduction &reduction : schedule.reductions) {
      Values partials;
      for (unsigned slot = 0; slot < slots; ++slot)
        llvm::append_range(partials,
                           ArrayRef(state).slice(first + slot * slotSize,
                                                 reduction.getStateSize()));
      first += reduction.getStateSize();
      const Access &output = nest.getOutputs()[reduction.output];
      Value total =
          output.round(b, reduction.finish(b, partials, load(row, reduction)));
      b.store(total, output.locate(b, getRow(block, row)));
    }
  }
}

void NestEmitter::emit() {
  forEachBlock(/*reduction=*/false, {nest.getOrigin(), 1}, {},
               [&](const Block &block, ValueRange) {
                 if (nest.loops[vectorLoop].isReduction)
                   emitAlongReduction(block);
                 else
                   emitAlongParallel(block);
                 return Values();
               });
}

/// A transposed block takes only part of a cache line at each index of the
/// vector loop. That loop is cut into bands, so that the lines stay in L1 until
/// the following blocks have taken the rest.
void armature::emitNest(KernelBuilder &b, const Schedule &schedule) {
  constexpr int64_t lineBytes = 64, cacheShare = 4;
  int64_t band =
      schedule.unit->getTarget().getTuning().l1Bytes / cacheShare / lineBytes;
  const NestLoop &loop = schedule.nest->loops[schedule.vectorLoop];
  if (!schedule.takes(Route::Transposed) || loop.isReduction ||
      loop.indexDimension ||
      schedule.nest->loops[*schedule.blockLoop].isReduction ||
      loop.size.getConstantOr(INT64_MAX) <= 2 * band)
    band = 0;
  Chunks{loop.size, band}.forEachAlike(b, [&](Index first, Index size) {
    LoopNest nest = *schedule.nest;
    nest.narrowLoop(b, schedule.vectorLoop, first, size);
    Schedule part = schedule;
    part.nest = &nest;
    NestEmitter(b, part).emit();
  });
}
