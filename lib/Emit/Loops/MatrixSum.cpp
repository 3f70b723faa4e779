// Emits sums that run in ZA's four vector groups, of four vectors each.
//
// One instruction adds a *chunk* of four vectors, or of their products, to a
// group. It must wait for the last one on that group, so the groups take turns:
// each has a row of its own, or every few chunks of one row. For `out[i] +=
// x[i][k]` in blocks of four rows:
//
//   for each block of rows:
//     for each chunk of k:  group[0..3] += x[i + 0..3][chunk]
//     out[i + 0..3] += the sum of the lanes of group[0..3]
//
// Sums of columns start each group from the output, and need no last step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Kernels/SME/MatrixUnit.h"
#include "Emitters.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Kernels/Chunks.h"

using namespace armature;
using namespace armature::sme;

constexpr unsigned kGroupSize = Schedule::groupSize;

namespace {
class SumEmitter {
public:
  SumEmitter(KernelBuilder &b, const MatrixUnit &unit, const Schedule &schedule)
      : b(b), unit(unit), schedule(schedule), nest(*schedule.nest),
        sum(schedule.reductions.front()), output(nest.operands.back()),
        along(schedule.vectorLoop), unroll(schedule.strip.unroll),
        length(nest.loops[along].size),
        chunk(b.mul(unit.words, kGroupSize * unit.kGroup)) {}

  void sumRows(const NestPosition &first, unsigned rows) const;
  void sumColumns(const NestPosition &first) const;

private:
  Values read(unsigned group) const {
    return unit.readGroup(b, group, unit.sumType, kGroupSize);
  }
  /// `at`, moved by `rows` along the block loop and to `offset` in its row.
  NestPosition move(NestPosition at, unsigned rows, Index offset) const {
    if (rows)
      at[*schedule.blockLoop] = b.add(at[*schedule.blockLoop], rows);
    at[along] = offset;
    return at;
  }
  void addChunk(unsigned group, const NestPosition &at,
                std::optional<Index> count) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Schedule &schedule;
  const LoopNest &nest;
  const Reduction &sum;
  const Access &output;
  unsigned along, unroll;
  /// In elements.
  Index length, chunk;
};
} // namespace

/// Adds the terms from `at` on: a whole chunk, or only the first `count`.
void SumEmitter::addChunk(unsigned group, const NestPosition &at,
                          std::optional<Index> count) const {
  VectorType type = unit.operandType;
  GroupMask mask = unit.getMask(b, type, kGroupSize, count);
  const Access &lhs = nest.operands.front(),
               &rhs = nest.operands[nest.numInputs - 1];
  Values x = unit.load(b, lhs.locate(b, at), mask);
  bool isSquare =
      lhs.base.address == rhs.base.address && lhs.strides == rhs.strides;
  Values y = isSquare ? x : unit.load(b, rhs.locate(b, at), mask);
  if (count && schedule.isAlongReduction())
    for (auto [vector, part] : llvm::zip_equal(
             x, unit.getVectors().split(b, type, 0, kGroupSize, count)))
      vector = part.active.pad(b, vector);

  if (unit.kGroup == 1)
    return unit.addToGroup(b, group, x, nest.numInputs == 1 ? Values() : y);
  // Only products widen, so narrow terms are multiplied by one.
  if (nest.numInputs == 1)
    y = {arith::ConstantOp::create(b, b.getOneAttr(type))};
  DotOp::create(b, unit.array, b.get(group), x, y, sum.type, IntegerAttr(),
                sum.dot && sum.dot->lhsUnsigned,
                sum.dot && sum.dot->rhsUnsigned);
}

/// Row r has the `unroll` groups from `r * unroll` on.
void SumEmitter::sumRows(const NestPosition &first, unsigned rows) const {
  Values identity(kGroupSize, splat(b, unit.sumType, sum.getIdentity(b)));
  for (unsigned group : llvm::seq(rows * unroll))
    unit.writeGroup(b, group, identity);
  Index trip = b.mul(chunk, unroll), unrolled = b.roundDown(length, trip);
  Index whole = b.roundDown(length, chunk);
  nest.forEach(b, nest.getLoops(true, along), first, [&](NestPosition at) {
    auto addChunks = [&](Index offset, unsigned chunks,
                         std::optional<Index> count = std::nullopt) {
      for (unsigned row : llvm::seq(rows))
        for (unsigned i : llvm::seq(chunks))
          addChunk(row * unroll + i,
                   move(at, row, b.add(offset, b.mul(chunk, i))), count);
    };
    b.loop(0, unrolled, trip, [&](Index offset) { addChunks(offset, unroll); });
    if (unroll > 1)
      b.loop(unrolled, whole, chunk, [&](Index k) { addChunks(k, 1); });
    b.ifThen(b.less(whole, length),
             [&] { addChunks(whole, 1, b.sub(length, whole)); });
  });

  for (unsigned row : llvm::seq(rows)) {
    for (unsigned i : llvm::seq(1U, unroll))
      unit.addToGroup(b, row * unroll, read(row * unroll + i));
    Pointer total = output.locate(b, move(first, row, 0));
    Values partials = read(row * unroll);
    b.store(sum.finish(b, partials, b.load(total)), total);
  }
}

void SumEmitter::sumColumns(const NestPosition &first) const {
  b.loop(0, length, b.mul(chunk, unroll), [&](Index column) {
    SmallVector<Index> offsets, counts;
    SmallVector<GroupMask> masks;
    auto locate = [&](unsigned group) {
      return output.locate(b, move(first, 0, offsets[group]));
    };
    for (unsigned group : llvm::seq(unroll)) {
      offsets.push_back(b.add(column, b.mul(chunk, group)));
      counts.push_back(b.sub(length, offsets[group]));
      masks.push_back(unit.getMask(b, unit.sumType, kGroupSize, counts[group]));
      unit.writeGroup(b, group, unit.load(b, locate(group), masks[group]));
    }
    nest.forEach(b, nest.getLoops(true), first, [&](const NestPosition &at) {
      for (unsigned group : llvm::seq(unroll))
        addChunk(group, move(at, 0, offsets[group]), counts[group]);
    });
    for (unsigned group : llvm::seq(unroll))
      unit.store(b, read(group), locate(group), masks[group]);
  });
}

void armature::emitMatrixSum(KernelBuilder &b, const Schedule &schedule) {
  const LoopNest &nest = *schedule.nest;
  MatrixUnit unit(schedule.unit->getTarget(), /*strictFp=*/false,
                  nest.operands.front().base.element,
                  nest.operands.back().base.element);
  unsigned rowLoop = schedule.blockLoop.value_or(schedule.vectorLoop);
  unit.enter(b, [&] {
    SumEmitter emitter(b, unit, schedule);
    nest.forEach(
        b, nest.getLoops(false, rowLoop), nest.getOrigin(),
        [&](NestPosition at) {
          if (!schedule.isAlongReduction())
            return emitter.sumColumns(at);
          if (!schedule.blockLoop)
            return emitter.sumRows(at, 1);
          Chunks{nest.loops[rowLoop].size, schedule.blockSize}.forEachConstant(
              b, [&](Index row, int64_t rows) {
                at[rowLoop] = row;
                emitter.sumRows(at, rows);
              });
        });
  });
}
