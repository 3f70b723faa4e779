// Splits a product into the blocks that a micro-kernel takes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CacheBlocks.h"

#include "armature/Kernels/Copies.h"

#include <numeric>

using namespace armature;

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

static bool isCopied(const Packing &packing) {
  return packing.form == Packing::KContiguous ||
         packing.form == Packing::LanesContiguous;
}

/// It cannot if it is narrower, or if the epilogue still has to read it.
static bool outputHoldsPartialSums(const Product &product) {
  const Epilogue &epilogue = product.acc.epilogue;
  return epilogue.output.base.element == product.accumulator &&
         llvm::none_of(epilogue.extras, [&](const Matrix &extra) {
           return extra.base.address == epilogue.output.base.address;
         });
}

/// The most whole units that fit in `room`, and at least one.
static int64_t fitUnits(int64_t room, int64_t unit) {
  return std::max(room / unit, int64_t(1)) * unit;
}

/// The smaller of two block sizes, where 0 is no limit.
static Index limitStep(KernelBuilder &b, Index step, Index limit) {
  return step.is(0) ? limit : b.min(step, limit);
}

/// Calls `body` with the origin and size of each block, at least once.
static void forEachBlock(KernelBuilder &b, Index size, Index step,
                         function_ref<void(Index, Index)> body) {
  if (step.is(0) || size.getConstantOr(unlimited) <= step.getConstantOr(1))
    return body(0, size);
  bool even = size.isConstant() && step.isConstant() &&
              size.getConstant() % step.getConstant() == 0;
  b.loop(0, b.max(size, 1), step, [&](Index origin) {
    body(origin, even ? step : b.min(b.sub(size, origin), step));
  });
}

CacheBlocks::CacheBlocks(KernelBuilder &b, MicroKernel &kernel,
                         const Product &whole, const Packings &packings,
                         int64_t scratchBytes)
    : kernel(kernel), whole(whole), packings(packings) {
  if (chooseBlocks(b, scratchBytes))
    return;
  buffersPartialSums = true;
  chooseBlocks(b, scratchBytes);
}

void CacheBlocks::chooseDepth(KernelBuilder &b, int64_t limit, int64_t unit) {
  step.outerK = step.k = 0;
  if (limit == unlimited)
    return;
  limit = fitUnits(limit, unit);
  if (!whole.k.isConstant()) {
    step.k = limit;
    if (!whole.outerK.is(1))
      step.outerK = b.max(b.div(limit, b.roundUp(b.max(whole.k, 1), unit)), 1);
    return;
  }

  int64_t run =
      llvm::alignTo(std::max<int64_t>(whole.k.getConstant(), 1), unit);
  if (run > limit)
    step.k = static_cast<int64_t>(llvm::alignTo(
        llvm::divideCeil(run, llvm::divideCeil(run, limit)), unit));
  int64_t runs = std::max(limit / run, int64_t(1));
  if (whole.outerK.getConstantOr(unlimited) <= runs)
    return;
  while (whole.outerK.getConstantOr(0) % runs != 0)
    --runs;
  step.outerK = runs;
}

bool CacheBlocks::chooseBlocks(KernelBuilder &b, int64_t scratchBytes) {
  bool copiesLhs = isCopied(packings.lhs);
  bool copiesRhs = isCopied(packings.rhs);
  int64_t buffers = copiesLhs + copiesRhs + buffersPartialSums;
  // The kernel keeps two thirds, unless the driver has more than one buffer.
  int64_t share = scratchBytes / (buffers + 2);
  Blocking blocking =
      kernel.getBlocking(b, whole, scratchBytes - buffers * share);

  int64_t mUnit = blocking.mUnit, nUnit = blocking.nUnit;
  int64_t kUnit = blocking.kUnit;
  step = {blocking.rows, blocking.columns};
  for (auto [packing, laneUnit, laneStep] :
       {std::tie(packings.lhs, mUnit, step.m),
        std::tie(packings.rhs, nUnit, step.n)}) {
    if (packing.form != Packing::Packed)
      continue;
    laneUnit = std::lcm(laneUnit, packing.layout.panelWidth);
    laneStep = b.roundUp(laneStep, packing.layout.panelWidth);
    kUnit = std::lcm(kUnit, packing.layout.kGroup);
  }
  mUnit = std::min(mUnit, fitUnits(whole.m.getConstantOr(mUnit), 1));
  nUnit = std::min(nUnit, fitUnits(whole.n.getConstantOr(nUnit), 1));
  if (whole.encoding) {
    kUnit = std::lcm(kUnit, whole.encoding->getKUnit());
    if (whole.encoding->pairs == Encoding::Columns) {
      nUnit = std::lcm(nUnit, 2);
      step.n = b.roundUp(step.n, 2);
    }
  }

  int64_t lhsBytes = getByteSize(whole.lhs.getElementType());
  int64_t rhsBytes = whole.rhs ? getByteSize(whole.rhs->getElementType()) : 0;
  int64_t depthLimit = blocking.depth ? blocking.depth : unlimited;
  if (copiesLhs)
    depthLimit = std::min(depthLimit, share / (mUnit * lhsBytes));
  if (copiesRhs)
    depthLimit = std::min(depthLimit, share / (nUnit * rhsBytes));
  chooseDepth(b, depthLimit, kUnit);
  if (splitsDepth() && !buffersPartialSums && !outputHoldsPartialSums(whole))
    return false;

  int64_t depth = std::min(
      fitUnits(depthLimit, kUnit),
      fitUnits(b.mul(whole.outerK, whole.k).getConstantOr(unlimited), 1));
  auto sizeCopy = [&](Scratch &copy, Index &laneStep, Index lanes, int64_t room,
                      int64_t unit) {
    int64_t count = fitUnits(room / depth, unit);
    // A product that turns out shallow fits more lanes in the same room.
    Index fitting = count;
    if (!whole.k.isConstant()) {
      Index used = b.max(b.min(b.mul(whole.outerK, whole.k), depth), 1);
      fitting = b.roundDown(b.div(count * depth, used), unit);
    }
    laneStep = limitStep(b, laneStep, fitting);
    copy.elements = std::min(count, lanes.getConstantOr(count)) * depth;
  };
  if (copiesLhs) {
    // This copy is used at once, so it need only amortise the loops around it.
    constexpr int64_t ample = 4096;
    int64_t cached = kernel.getUnit().getTarget().getTuning().l1Bytes / 2;
    sizeCopy(lhsCopy, step.m, whole.m,
             std::min(share, std::max(cached, ample)) / lhsBytes, mUnit);
  }
  if (copiesRhs)
    sizeCopy(rhsCopy, step.n, whole.n, share / rhsBytes, nUnit);

  if (buffersPartialSums && splitsDepth()) {
    int64_t room = share / getByteSize(whole.accumulator);
    // A square, unless there are too few rows to fill it.
    int64_t side = std::min(static_cast<int64_t>(std::sqrt(room)),
                            std::max(whole.m.getConstantOr(room), mUnit));
    partialColumns = fitUnits(room / std::max<int64_t>(side, 1), nUnit);
    partialColumns =
        std::min(partialColumns, whole.n.getConstantOr(partialColumns));
    int64_t rows = fitUnits(room / partialColumns, mUnit);
    partialSums.elements =
        std::min(rows, whole.m.getConstantOr(rows)) * partialColumns;
    // A product that turns out shallow has no partial sums, so no more blocks.
    Value shallow =
        b.both(b.lessOrEqual(whole.outerK,
                             step.outerK.is(0) ? whole.outerK : step.outerK),
               b.lessOrEqual(whole.k, step.k.is(0) ? whole.k : step.k));
    shallow = b.both(shallow, b.equal(blocking.alwaysUsesPartialSums, 0));
    partialRows = b.select(shallow, whole.m, rows);
    step.n = limitStep(b, step.n, b.select(shallow, whole.n, partialColumns));
  }
  return true;
}

bool CacheBlocks::mergesRuns() const {
  if (isCopied(packings.lhs))
    return isCopied(packings.rhs) || packings.rhs.form == Packing::Packed;
  // Runs that only the parameters told apart are one again once decoded.
  const Operand &lhs = whole.lhs;
  return whole.encoding && isCopied(packings.rhs) &&
         packings.lhs.form == Packing::InPlace && lhs.outerKAxes.isLinear() &&
         step.k.is(0) &&
         lhs.outerKAxes.getStride().isProductOf(whole.k, lhs.kStride);
}

int64_t CacheBlocks::getRunsPerGroup() const {
  if (!mergesRuns())
    return 1;
  return (step.outerK.is(0) ? whole.outerK : step.outerK).getConstant();
}

void CacheBlocks::allocate(KernelBuilder &b) {
  if (isCopied(packings.lhs))
    lhsCopy.memory = b.allocate(whole.lhs.getElementType(), lhsCopy.elements);
  if (isCopied(packings.rhs))
    rhsCopy.memory = b.allocate(whole.rhs->getElementType(), rhsCopy.elements);
  if (whole.encoding && isCopied(packings.rhs))
    decoder = kernel.createDecoder(b, whole, packings.rhs.form,
                                   whole.rhs->getElementType());
  if (partialSums.elements)
    partialSums.memory = b.allocate(whole.accumulator, partialSums.elements);
}

void CacheBlocks::emit(KernelBuilder &b, const Product &batch) const {
  forEachBlock(b, batch.m, partialRows, [&](Index row, Index rows) {
    forEachBlock(b, batch.n, step.n, [&](Index column, Index columns) {
      emitDepthBlocks(b, batch.slice(b, {row, column},
                                     {rows, columns, batch.outerK, batch.k}));
    });
  });
}

void CacheBlocks::emitDepthBlocks(KernelBuilder &b, const Product &part) const {
  const Accumulation &acc = part.acc;
  Matrix partial = acc.epilogue.output;
  // The buffer is contiguous the same way as the output.
  if (partialSums.elements && partial.isTransposed())
    partial = {partialSums.memory, 1, partialSums.elements / partialColumns};
  else if (partialSums.elements)
    partial = {partialSums.memory, partialColumns, 1};
  bool initIsOutput = !partialSums.elements && acc.initIsOutput;
  bool endsInOutput = !partialSums.elements && !acc.epilogue.body;

  forEachBlock(b, part.outerK, step.outerK, [&](Index run, Index runs) {
    forEachBlock(b, part.k, step.k, [&](Index depth, Index depths) {
      Product block =
          part.slice(b, {0, 0, run, depth}, {part.m, part.n, runs, depths});
      if (part.rhs && part.rhs->packed)
        block.rhs =
            part.rhs->slice(b, {0, 0, b.div(run, getRunsPerGroup()), depth});
      if (splitsDepth()) {
        block.acc.partial = partial;
        if (!initIsOutput)
          block.acc.isFirst = b.equal(b.add(run, depth), 0);
        if (!endsInOutput)
          block.acc.isLast =
              b.both(b.lessOrEqual(part.outerK, b.add(run, runs)),
                     b.lessOrEqual(part.k, b.add(depth, depths)));
      }
      emitRowBlocks(b, block);
    });
  });
}

void CacheBlocks::emitRowBlocks(KernelBuilder &b, Product block) const {
  const VectorUnit &unit = kernel.getUnit();
  auto present = [&](Product product) {
    if (mergesRuns()) {
      product.k = b.mul(product.outerK, product.k);
      product.outerK = 1;
    }
    return product;
  };

  if (decoder) {
    block.rhs =
        decodeOperand(b, *decoder, block, packings.rhs.form, rhsCopy.memory);
    block.encoding.reset();
  } else if (isCopied(packings.rhs)) {
    block.rhs = copyOperand(b, unit, block, Side::Right, packings.rhs.form,
                            rhsCopy.memory);
  }
  kernel.prepareRhs(b, present(block));
  forEachBlock(b, block.m, step.m, [&](Index row, Index rows) {
    Product part =
        block.slice(b, {row}, {rows, block.n, block.outerK, block.k});
    if (isCopied(packings.lhs))
      part.lhs = copyOperand(b, unit, part, Side::Left, packings.lhs.form,
                             lhsCopy.memory);
    kernel.multiply(b, present(part));
  });
}
