// What the cost functions of several kernels share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_ESTIMATES_H
#define ARMATURE_LIB_KERNELS_SUPPORT_ESTIMATES_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

/// Adds up the `price` of each chunk's length, as `Chunks` cuts `total`. Unless
/// the tail `isKnown` to the code, it is cut into chunks of `small`. A `size`
/// of 0 makes a single chunk.
inline double sumOverChunks(int64_t total, int64_t size,
                            function_ref<double(int64_t)> price,
                            bool isKnown = true, int64_t small = 1) {
  int64_t whole = size ? total / size : 0, tail = total - whole * size;
  double cycles = whole ? double(whole) * price(size) : 0;
  if (tail)
    cycles += isKnown ? price(tail) : sumOverChunks(tail, small, price);
  return cycles;
}

/// The cycles of code that is left in LLVM's order. A core that runs in order
/// then overlaps only about three quarters of what its pipes could.
inline double estimateUnscheduled(const CostModel &model, const Work &work) {
  double overlapped = model.getCycles(work), serial = 0;
  if (model.getCpu().isOutOfOrder)
    return overlapped;
  for (unsigned task = 0; task < numTasks; ++task)
    serial += work[Task(task)] * model.getRate(Task(task)).cycles;
  return overlapped + std::max(serial - overlapped, 0.0) / 4;
}

/// What `convertElements` does for each register that it gives.
inline Work getConversionWork(const VectorUnit &unit, Type from, Type to) {
  if (from == to)
    return {};
  if (isa<FloatType>(from))
    return {{from.isBF16() ? Task::VectorInteger : Task::VectorWiden, 1}};
  // SVE and MVE extend as they load. NEON takes a step for each doubling.
  unsigned doublings = llvm::Log2_64(getByteSize(to) / getByteSize(from) | 1);
  return {{Task::VectorShuffle, unit.getTraits().predicated ? 0 : doublings},
          {Task::VectorFloat, isa<FloatType>(to)}};
}

/// What a load of `columns` of `operand` does, into a vector of `lanes`.
inline Work getLoadWork(const VectorUnit &unit, const Operand &operand,
                        int64_t columns, int64_t lanes) {
  bool isMVE = unit.getTarget().isMProfile();
  // NEON's LD1R spreads its element in a vector pipe.
  if (operand.nStride.is(0))
    return {{isMVE ? Task::ScalarLoad : Task::VectorLoad, 1},
            {Task::VectorShuffle, !unit.getTraits().predicated}};
  if (!operand.nStride.is(1)) {
    // MVE gathers words, and merges them, if narrower offsets do not reach.
    int64_t parts =
        isMVE ? lanes * unit.getStridedLaneBits(operand.nStride) / 128 : 1;
    return unit.getStridedWork(operand.nStride, columns, /*isLoad=*/true) +
           Work{{Task::VectorLoad, 2}, {Task::VectorInteger, 2}} *
               double(std::max<int64_t>(parts - 1, 0));
  }
  if (columns == lanes || unit.getTraits().predicated)
    return {{Task::VectorLoad, 1}, {Task::Predicate, isMVE && columns < lanes}};
  // NEON loads a piece for each binary digit of the count.
  int64_t pieces = llvm::popcount(uint64_t(columns));
  return {{Task::VectorLoad, pieces},
          {Task::VectorShuffle, pieces - 1},
          {Task::Scalar, pieces - 1}};
}

/// `cycles` of work on a depthwise convolution or a pooling, lengthened by the
/// wait for its input and output, each of which passes through L1 once.
inline double addWindowTraffic(const CostModel &model, const Workload &block,
                               double cycles) {
  const Product &whole = block.whole;
  // A stride between pixels is most often the same between lines.
  int64_t stride = whole.lhs.mAxes.getStride().getConstantOr(0) / block.n;
  int64_t inputs =
      std::min(std::max<int64_t>(stride * stride, 1), block.outerK * block.k);
  auto bytes = double(block.m * block.n *
                      (inputs * getByteSize(whole.lhs.getElementType()) +
                       getByteSize(whole.acc.epilogue.output.base.element)));
  // The shorter of the two mostly hides behind the longer.
  double wait = model.getCycles(model.getTraffic(bytes, bytes));
  return std::max(cycles, wait) + std::min(cycles, wait) / 4;
}

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_ESTIMATES_H
