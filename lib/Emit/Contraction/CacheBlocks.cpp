// Splits a product into the blocks that a micro-kernel takes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CacheBlocks.h"

#include "armature/Kernels/Copies.h"

#include <numeric>

using namespace armature;

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

static bool isCopied(const Presentation &presentation) {
  return presentation.form == Presentation::DepthContiguous ||
         presentation.form == Presentation::LanesContiguous;
}

/// It cannot if it is narrower, or if the finish still has to read it.
static bool outputHoldsPartialSums(const Product &product) {
  const Finish &finish = product.ends.finish;
  return finish.output.base.element == product.accumulator &&
         llvm::none_of(finish.extras, [&](const Matrix &extra) {
           return extra.base.address == finish.output.base.address;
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
                         const Product &whole,
                         const Presentations &presentations,
                         int64_t scratchBytes)
    : kernel(kernel), whole(whole), presentations(presentations) {
  if (chooseBlocks(b, scratchBytes))
    return;
  buffersPartialSums = true;
  chooseBlocks(b, scratchBytes);
}

void CacheBlocks::chooseDepth(KernelBuilder &b, int64_t limit, int64_t unit) {
  step.run = step.depth = 0;
  if (limit == unlimited)
    return;
  limit = fitUnits(limit, unit);
  if (!whole.depth.isConstant()) {
    step.depth = limit;
    if (!whole.runs.is(1))
      step.run = b.max(b.div(limit, b.roundUp(b.max(whole.depth, 1), unit)), 1);
    return;
  }

  int64_t run =
      llvm::alignTo(std::max<int64_t>(whole.depth.getConstant(), 1), unit);
  if (run > limit)
    step.depth = static_cast<int64_t>(llvm::alignTo(
        llvm::divideCeil(run, llvm::divideCeil(run, limit)), unit));
  int64_t runs = std::max(limit / run, int64_t(1));
  if (whole.runs.getConstantOr(unlimited) <= runs)
    return;
  while (whole.runs.getConstantOr(0) % runs != 0)
    --runs;
  step.run = runs;
}

bool CacheBlocks::chooseBlocks(KernelBuilder &b, int64_t scratchBytes) {
  bool copiesLhs = isCopied(presentations.lhs);
  bool copiesRhs = isCopied(presentations.rhs);
  int64_t buffers = copiesLhs + copiesRhs + buffersPartialSums;
  // The kernel keeps two thirds, unless the driver has more than one buffer.
  int64_t share = scratchBytes / (buffers + 2);
  Blocking blocking =
      kernel.getBlocking(b, whole, scratchBytes - buffers * share);

  int64_t rowUnit = blocking.rowUnit, columnUnit = blocking.columnUnit;
  int64_t depthUnit = blocking.depthUnit;
  step = {blocking.rows, blocking.columns};
  for (auto [presentation, laneUnit, laneStep] :
       {std::tie(presentations.lhs, rowUnit, step.row),
        std::tie(presentations.rhs, columnUnit, step.column)}) {
    if (presentation.form != Presentation::Packed)
      continue;
    laneUnit = std::lcm(laneUnit, presentation.layout.panelWidth);
    laneStep = b.roundUp(laneStep, presentation.layout.panelWidth);
    depthUnit = std::lcm(depthUnit, presentation.layout.depthGroup);
  }
  rowUnit = std::min(rowUnit, fitUnits(whole.rows.getConstantOr(rowUnit), 1));
  columnUnit = std::min(columnUnit,
                        fitUnits(whole.columns.getConstantOr(columnUnit), 1));
  if (whole.encoding) {
    depthUnit = std::lcm(depthUnit, whole.encoding->getDepthUnit());
    if (whole.encoding->pairs == Encoding::Columns) {
      columnUnit = std::lcm(columnUnit, 2);
      step.column = b.roundUp(step.column, 2);
    }
  }

  int64_t lhsBytes = getByteSize(whole.lhs.getElementType());
  int64_t rhsBytes = whole.rhs ? getByteSize(whole.rhs->getElementType()) : 0;
  int64_t depthLimit = blocking.depth ? blocking.depth : unlimited;
  if (copiesLhs)
    depthLimit = std::min(depthLimit, share / (rowUnit * lhsBytes));
  if (copiesRhs)
    depthLimit = std::min(depthLimit, share / (columnUnit * rhsBytes));
  chooseDepth(b, depthLimit, depthUnit);
  if (splitsDepth() && !buffersPartialSums && !outputHoldsPartialSums(whole))
    return false;

  int64_t depth = std::min(
      fitUnits(depthLimit, depthUnit),
      fitUnits(b.mul(whole.runs, whole.depth).getConstantOr(unlimited), 1));
  auto sizeCopy = [&](Scratch &copy, Index &laneStep, Index lanes, int64_t room,
                      int64_t unit) {
    int64_t count = fitUnits(room / depth, unit);
    // A product that turns out shallow fits more lanes in the same room.
    Index fitting = count;
    if (!whole.depth.isConstant()) {
      Index used = b.max(b.min(b.mul(whole.runs, whole.depth), depth), 1);
      fitting = b.roundDown(b.div(count * depth, used), unit);
    }
    laneStep = limitStep(b, laneStep, fitting);
    copy.elements = std::min(count, lanes.getConstantOr(count)) * depth;
  };
  if (copiesLhs) {
    // This copy is used at once, so it need only amortise the loops around it.
    constexpr int64_t ample = 4096;
    int64_t cached = kernel.getUnit().getTarget().getTuning().l1Bytes / 2;
    sizeCopy(lhsCopy, step.row, whole.rows,
             std::min(share, std::max(cached, ample)) / lhsBytes, rowUnit);
  }
  if (copiesRhs)
    sizeCopy(rhsCopy, step.column, whole.columns, share / rhsBytes, columnUnit);

  if (buffersPartialSums && splitsDepth()) {
    int64_t room = share / getByteSize(whole.accumulator);
    // A square, unless there are too few rows to fill it.
    int64_t side = std::min(static_cast<int64_t>(std::sqrt(room)),
                            std::max(whole.rows.getConstantOr(room), rowUnit));
    partialColumns = fitUnits(room / std::max<int64_t>(side, 1), columnUnit);
    partialColumns =
        std::min(partialColumns, whole.columns.getConstantOr(partialColumns));
    int64_t rows = fitUnits(room / partialColumns, rowUnit);
    partialSums.elements =
        std::min(rows, whole.rows.getConstantOr(rows)) * partialColumns;
    // A product that turns out shallow has no partial sums, so no more blocks.
    Value shallow = b.both(
        b.lessOrEqual(whole.runs, step.run.is(0) ? whole.runs : step.run),
        b.lessOrEqual(whole.depth,
                      step.depth.is(0) ? whole.depth : step.depth));
    shallow = b.both(shallow, b.equal(blocking.alwaysUsesPartialSums, 0));
    partialRows = b.select(shallow, whole.rows, rows);
    step.column = limitStep(b, step.column,
                            b.select(shallow, whole.columns, partialColumns));
  }
  return true;
}

bool CacheBlocks::mergesRuns() const {
  if (isCopied(presentations.lhs))
    return isCopied(presentations.rhs) ||
           presentations.rhs.form == Presentation::Packed;
  // Runs that only the parameters told apart are one again once decoded.
  const Factor &lhs = whole.lhs;
  return whole.encoding && isCopied(presentations.rhs) &&
         presentations.lhs.form == Presentation::InPlace &&
         lhs.runs.isLinear() && step.depth.is(0) &&
         lhs.runs.getStride().isProductOf(whole.depth, lhs.depthStride);
}

int64_t CacheBlocks::getRunsPerGroup() const {
  if (!mergesRuns())
    return 1;
  return (step.run.is(0) ? whole.runs : step.run).getConstant();
}

void CacheBlocks::allocate(KernelBuilder &b) {
  if (isCopied(presentations.lhs))
    lhsCopy.memory = b.allocate(whole.lhs.getElementType(), lhsCopy.elements);
  if (isCopied(presentations.rhs))
    rhsCopy.memory = b.allocate(whole.rhs->getElementType(), rhsCopy.elements);
  if (whole.encoding && isCopied(presentations.rhs))
    decoder = kernel.createDecoder(b, whole, presentations.rhs.form,
                                   whole.rhs->getElementType());
  if (partialSums.elements)
    partialSums.memory = b.allocate(whole.accumulator, partialSums.elements);
}

void CacheBlocks::emit(KernelBuilder &b, const Product &batch) const {
  forEachBlock(b, batch.rows, partialRows, [&](Index row, Index rows) {
    forEachBlock(
        b, batch.columns, step.column, [&](Index column, Index columns) {
          emitDepthBlocks(
              b, batch.slice(b, {row, column},
                             {rows, columns, batch.runs, batch.depth}));
        });
  });
}

void CacheBlocks::emitDepthBlocks(KernelBuilder &b, const Product &part) const {
  const Ends &ends = part.ends;
  Matrix partial = ends.finish.output;
  // The buffer is contiguous the same way as the output.
  if (partialSums.elements && partial.isTransposed())
    partial = {partialSums.memory, 1, partialSums.elements / partialColumns};
  else if (partialSums.elements)
    partial = {partialSums.memory, partialColumns, 1};
  bool startsInOutput = !partialSums.elements && ends.startsInOutput;
  bool endsInOutput = !partialSums.elements && !ends.finish.body;

  forEachBlock(b, part.runs, step.run, [&](Index run, Index runs) {
    forEachBlock(b, part.depth, step.depth, [&](Index depth, Index depths) {
      Product block = part.slice(b, {0, 0, run, depth},
                                 {part.rows, part.columns, runs, depths});
      if (part.rhs && part.rhs->packed)
        block.rhs =
            part.rhs->slice(b, {0, 0, b.div(run, getRunsPerGroup()), depth});
      if (splitsDepth()) {
        block.ends.partial = partial;
        if (!startsInOutput)
          block.ends.isFirst = b.equal(b.add(run, depth), 0);
        if (!endsInOutput)
          block.ends.isLast =
              b.both(b.lessOrEqual(part.runs, b.add(run, runs)),
                     b.lessOrEqual(part.depth, b.add(depth, depths)));
      }
      emitRowBlocks(b, block);
    });
  });
}

void CacheBlocks::emitRowBlocks(KernelBuilder &b, Product block) const {
  const VectorUnit &unit = kernel.getUnit();
  auto present = [&](Product product) {
    if (mergesRuns()) {
      product.depth = b.mul(product.runs, product.depth);
      product.runs = 1;
    }
    return product;
  };

  if (decoder) {
    block.rhs = decodeFactor(b, *decoder, block, presentations.rhs.form,
                             rhsCopy.memory);
    block.encoding.reset();
  } else if (isCopied(presentations.rhs)) {
    block.rhs = copyFactor(b, unit, block, Side::Right, presentations.rhs.form,
                           rhsCopy.memory);
  }
  kernel.prepareRhs(b, present(block));
  forEachBlock(b, block.rows, step.row, [&](Index row, Index rows) {
    Product part =
        block.slice(b, {row}, {rows, block.columns, block.runs, block.depth});
    if (isCopied(presentations.lhs))
      part.lhs = copyFactor(b, unit, part, Side::Left, presentations.lhs.form,
                            lhsCopy.memory);
    kernel.multiply(b, present(part));
  });
}
