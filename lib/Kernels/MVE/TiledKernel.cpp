// Starts and finishes the sums of MVE's contraction kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TiledKernel.h"

#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"

#include <numeric>

using namespace armature;
using namespace armature::mve;

TiledKernel::TiledKernel(const KernelQuery &query)
    : unit(VectorUnit::create(query.target, query.strictFp)),
      sumType(unit->getVectorType(query.product.accumulator)),
      convertsFloats(hasNarrowFloats(query.product)) {}

bool mve::hasNarrowFloats(const Product &product) {
  return isa<FloatType>(product.accumulator) &&
         (product.lhs.getElementType() != product.accumulator ||
          product.rhs->getElementType() != product.accumulator);
}

/// A multiple of `unit` up to `limit` that splits `size` evenly, if one is
/// near.
static int64_t splitEvenly(Index size, int64_t limit, int64_t unit) {
  limit = std::max(limit / unit, int64_t(1)) * unit;
  if (!size.isConstant())
    return limit;
  int64_t total = std::max<int64_t>(size.getConstant(), 1);
  for (int64_t part = limit; total > limit && 2 * part > limit; part -= unit)
    if (total % part == 0)
      return part;
  return llvm::alignTo(llvm::divideCeil(total, llvm::divideCeil(total, limit)),
                       unit);
}

Blocking TiledKernel::getBlocking(KernelBuilder &, const Product &whole,
                                  int64_t scratchBytes) {
  Blocking units = getUnits();
  // A copy of the right factor is as large as its block. It must stay wide,
  // since each pass over its columns has a cost of its own.
  Presentation::Form form = getPresentations(whole).rhs.form;
  isDirect = whole.ends.finish.isPlainStore();
  // Sums that wait in the output lose little to blocks of one sweep's depth,
  // unless a known depth of bytes would be cut into uneven ones.
  bool isShallow =
      isDirect && form == Presentation::DepthContiguous && whole.runs.is(1) &&
      !(whole.depth.isConstant() && whole.rhs->getElementType().isInteger(8));
  int64_t copiedBytesPerColumn = isShallow ? 128 : 256;
  if (form == Presentation::DepthContiguous ||
      form == Presentation::LanesContiguous)
    units.depth =
        copiedBytesPerColumn / getByteSize(whole.rhs->getElementType());
  // Runs that the copies join need not be padded one by one.
  if (form == Presentation::DepthContiguous &&
      getPresentations(whole).lhs.form == form &&
      whole.depth.getConstantOr(units.depthUnit) < units.depthUnit)
    units.depthUnit = 1;

  wholeRows = whole.rows;

  // Finishing runs down the tile's columns, so it wants many rows.
  constexpr int64_t ampleBytes = 6656, wantedRows = 16;
  int64_t room =
      std::min(scratchBytes, ampleBytes) * 8 / sumType.getElementTypeBitWidth();
  int64_t rows = std::clamp<int64_t>(estimate(whole.rows), 1, wantedRows) + 1;
  tileColumns =
      splitEvenly(whole.columns, room / rows,
                  std::lcm(units.columnUnit, sumType.getNumElements()));
  tileRows = splitEvenly(whole.rows, room / tileColumns - 1, units.rowUnit);
  // A transposing copy takes a vector of columns at a time.
  if (form == Presentation::DepthContiguous && whole.rhs->columnStride.is(1))
    units.columnUnit = std::lcm(
        units.columnUnit,
        unit->getVectorType(whole.rhs->getElementType()).getNumElements());
  return units;
}

void TiledKernel::enter(KernelBuilder &b, function_ref<void()> body) {
  // Finishing reads a row ahead.
  int64_t rows = tileRows + !wholeRows.is(1);
  if (!isDirect)
    tile = {b.allocate(sumType.getElementType(), rows * tileColumns),
            tileColumns, 1};
  body();
}

ActiveLanes TiledKernel::getFirstLanes(KernelBuilder &b, VectorType type,
                                       Index count) const {
  // LLVM would set a constant predicate afresh in each trip of a loop.
  if (count.getConstantOr(type.getNumElements()) < type.getNumElements())
    count = OpaqueOp::create(b, b.get(count)).getResult();
  return unit->getFirstLanes(b, type, count);
}

void TiledKernel::forEachBand(KernelBuilder &b, Index rows, int64_t height,
                              function_ref<void(Index, int64_t)> body) const {
  Index whole = b.roundDown(rows, height);
  if (wholeRows.getConstantOr(height) >= height)
    b.loop(0, whole, height, [&](Index row) { body(row, height); });
  Index left = b.rem(rows.isConstant() ? rows : wholeRows, height);
  if (height == 1 || left.is(0))
    return;
  if (left.isConstant())
    b.ifThen(b.less(whole, rows), [&] { body(whole, left.getConstant()); });
  else
    b.loop(whole, rows, 1, [&](Index row) { body(row, 1); });
}

void TiledKernel::forEachColumnVector(
    KernelBuilder &b, const Product &part, bool isLight,
    function_ref<void(const Columns &)> body) const {
  StripOptions options;
  options.laneWise = isLight;
  unit->stripMine(b, sumType, part.columns, options, {},
                  [&](const Strip &strip, ValueRange) {
                    body({sumType, strip.offset, strip.active});
                    return Values();
                  });
}

void TiledKernel::fill(KernelBuilder &b, const Product &part,
                       const Start &start, const Matrix &sums) const {
  forEachColumnVector(b, part, part.rows.is(1), [&](const Columns &columns) {
    Value shared =
        start.variesByRow() ? Value() : start.load(b, *unit, 0, columns);
    b.loop(0, part.rows, 1, [&](Index row) {
      unit->store(b, shared ? shared : start.load(b, *unit, row, columns),
                  sums.getAddress(b, row, columns.first), columns.active);
    });
  });
}

static Value add(KernelBuilder &b, Value sums, Value start) {
  return vector::makeArithReduction(b, b.getLoc(), vector::CombiningKind::ADD,
                                    sums, start);
}

void TiledKernel::drain(KernelBuilder &b, const Product &part,
                        const Finish &finish, const Start *start) const {
  forEachColumnVector(b, part, part.rows.is(1), [&](const Columns &columns) {
    ColumnFinisher finisher(b, *unit, finish, columns);
    Value shared = start && !start->variesByRow()
                       ? start->load(b, *unit, 0, columns)
                       : Value();
    auto loadSums = [&](Index row) {
      Value sums =
          unit->load(b, sumType, tile.getAddress(b, row, columns.first));
      return shared ? add(b, sums, shared) : sums;
    };
    // Each row's sums load during the row before, whose work is one long chain.
    // The pin keeps LLVM from moving the add back to the head of the chain.
    Value first = loadSums(0);
    if (shared && !part.rows.is(1))
      first = PinOp::create(b, first, /*number=*/0);
    b.loop(0, part.rows, 1, first, [&](Index row, ValueRange loaded) -> Values {
      Value sums = loaded.front(), next = loadSums(b.add(row, 1));
      if (start && !shared)
        sums = add(b, sums, start->load(b, *unit, row, columns));
      finisher.store(b, row, sums);
      return {next};
    });
  });
}

void TiledKernel::multiplyPart(KernelBuilder &b, const Product &part,
                               const Matrix &sums) {
  const Ends &ends = part.ends;
  Starting starting = getStarting(part);
  bool startsAtZero = !ends.isFirst && ends.start.isZero();
  if (starting == Starting::Last && !startsAtZero && (isDirect || ends.isFirst))
    starting = Starting::Filled;

  if (starting == Starting::Filled && !isDirect)
    ends.withStart(b, [&](const Start &start) {
      fill(b, part, start, sums);
      return Values();
    });
  else if (starting == Starting::Filled && !ends.startsInOutput)
    b.ifThen(ends.isFirst ? ends.isFirst : b.equal(0, 0),
             [&] { fill(b, part, ends.start, sums); });

  accumulate(b, part, sums, starting);
  if (isDirect)
    return;
  bool addsStart = starting == Starting::Last && !startsAtZero;
  ends.withFinish(b, [&](const Finish &finish) {
    drain(b, part, finish, addsStart ? &ends.start : nullptr);
  });
}

void TiledKernel::multiply(KernelBuilder &b, const Product &block) {
  if (isDirect)
    return multiplyPart(b, block, block.ends.finish.output);

  auto split = [&](Index size, int64_t step,
                   function_ref<void(Index, Index)> body) {
    if (size.getConstantOr(step + 1) <= step)
      return body(0, size);
    bool isEven = b.rem(size, step).is(0);
    b.loop(0, size, step, [&](Index first) {
      body(first, isEven ? step : b.min(b.sub(size, first), step));
    });
  };
  split(block.columns, tileColumns, [&](Index column, Index columns) {
    split(block.rows, tileRows, [&](Index row, Index rows) {
      multiplyPart(b,
                   block.slice(b, {row, column},
                               {rows, columns, block.runs, block.depth}),
                   tile);
    });
  });
}

void armature::addMVEKernels(const KernelQuery &query, MicroKernels &kernels) {
  if (query.target.getVectorISA() != VectorISA::MVE || !query.product.isDense())
    return;
  auto add = [&](std::unique_ptr<MicroKernel> kernel) {
    if (kernel)
      kernels.push_back(std::move(kernel));
  };
  // Where the right factor must be copied first, few rows do better without.
  const Factor &rhs = *query.product.rhs;
  if (std::unique_ptr<MicroKernel> dot = createDotKernel(query)) {
    if (!rhs.isConstant && !rhs.depthStride.is(1) && rhs.columnStride.is(1))
      add(createBroadcastKernel(query, /*forFewRows=*/true));
    return add(std::move(dot));
  }
  add(createFloatDotKernel(query));
  bool converts = hasNarrowFloats(query.product);
  if (!converts || rhs.isConstant || rhs.columnStride.is(1))
    add(createBroadcastKernel(query, /*forFewRows=*/converts));
}
