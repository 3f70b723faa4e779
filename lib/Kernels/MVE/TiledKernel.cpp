// The init and the epilogue of MVE's contraction kernels.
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
      convertsFloats(
          isa<FloatType>(query.product.accumulator) &&
          (query.product.lhs.getElementType() != query.product.accumulator ||
           query.product.rhs->getElementType() != query.product.accumulator)) {}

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

void TiledKernel::sizeTile(const KernelQuery &query) {
  const Product &whole = query.product;
  Blocking units = getUnits();
  isDirect = whole.acc.epilogue.isPlainStore();
  wholeRows = whole.m.is(0) ? 1 : whole.m;

  // Draining runs down the tile's columns, so it wants many rows.
  constexpr int64_t ampleBytes = 6656, wantedRows = 16;
  int64_t room = std::min(query.scratchBytes / 2, ampleBytes) * 8 /
                 sumType.getElementTypeBitWidth();
  int64_t rows = std::clamp<int64_t>(estimate(whole.m), 1, wantedRows) + 1;
  tileColumns = splitEvenly(whole.n, room / rows,
                            std::lcm(units.unit.n, sumType.getNumElements()));
  tileRows = splitEvenly(whole.m, room / tileColumns - 1, units.unit.m);
}

double TiledKernel::estimateCycles(const Workload &block) const {
  const Accumulation &acc = block.whole.acc;
  Starting starting = getStarting(block.whole);
  bool fills =
      starting != Starting::InKernel && !(isDirect && acc.initIsOutput) &&
      (starting == Starting::Filled || (isDirect && !acc.init.isZero()));
  CostModel model = getCostModel();
  // Each of the two passes goes down a vector of columns at a time.
  auto estimatePass = [&](const Work &vector) {
    constexpr double setUp = 8;
    return estimateUnscheduled(model, vector + Work{{Task::Scalar, 1}}) *
               double(block.m) +
           setUp * (isDirect ? 1 : countSteps(block.m, tileRows));
  };
  double passes =
      (fills ? estimatePass(block.init + Work{{Task::VectorStore, 1}}) : 0) +
      (isDirect ? 0
                : estimatePass(block.epilogue + Work{{Task::VectorLoad, 1}}));
  return passes * countSteps(block.n, sumType.getNumElements()) +
         sumOverChunks(block.n, isDirect ? block.n : tileColumns,
                       [&](int64_t n) {
                         Workload part = block;
                         part.n = n;
                         return estimatePart(part);
                       });
}

Blocking TiledKernel::getBlocking(const Product &whole) const {
  Blocking units = getUnits();
  // A copy of the right operand is as large as its block. It must stay wide,
  // since each pass over its columns has a cost of its own.
  Packing::Form form = getPackings(whole).rhs.form;
  // Sums that wait in the output lose little to blocks of one sweep's K,
  // unless a known K of bytes would be cut into uneven ones.
  bool isShallow =
      isDirect && form == Packing::KContiguous && whole.outerK.is(1) &&
      !(whole.k.isConstant() && whole.rhs->getElementType().isInteger(8));
  int64_t copiedBytesPerColumn = isShallow ? 128 : 256;
  if (form == Packing::KContiguous || form == Packing::LanesContiguous)
    units.most.k =
        copiedBytesPerColumn / getByteSize(whole.rhs->getElementType());
  // Runs that the copies join need not be padded one by one.
  if (form == Packing::KContiguous && getPackings(whole).lhs.form == form &&
      whole.k.getConstantOr(units.unit.k) < units.unit.k)
    units.unit.k = 1;

  // A transposing copy takes a vector of columns at a time.
  if (form == Packing::KContiguous && whole.rhs->nStride.is(1))
    units.unit.n = std::lcm(
        units.unit.n,
        unit->getVectorType(whole.rhs->getElementType()).getNumElements());
  return units;
}

void TiledKernel::enter(KernelBuilder &b, const BlockSizes &largest,
                        function_ref<void()> body) {
  if (!isDirect)
    tile = {b.allocate(sumType.getElementType(), getTileElements()),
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
  Chunks bands{rows, std::min(height, wholeRows.getConstantOr(height))};
  if (wholeRows.isConstant() && !rows.isConstant())
    bands.rest = wholeRows.getConstant() % bands.size.getConstant();
  bands.forEachConstant(b, body);
}

void TiledKernel::forEachColumnVector(
    KernelBuilder &b, const Product &part,
    function_ref<void(const Columns &)> body) const {
  StripOptions options;
  options.laneWise = part.m.is(1);
  unit->stripMine(b, sumType, part.n, options, {},
                  [&](const Strip &strip, ValueRange) {
                    body({sumType, strip.offset, strip.active});
                    return Values();
                  });
}

void TiledKernel::fill(KernelBuilder &b, const Product &part, const Init &init,
                       const Matrix &sums) const {
  forEachColumnVector(b, part, [&](const Columns &columns) {
    Value shared =
        init.variesByRow() ? Value() : init.load(b, *unit, 0, columns);
    b.loop(0, part.m, 1, [&](Index row) {
      unit->store(b, shared ? shared : init.load(b, *unit, row, columns),
                  sums.getAddress(b, row, columns.first), columns.active);
    });
  });
}

static Value add(KernelBuilder &b, Value sums, Value init) {
  return vector::makeArithReduction(b, b.getLoc(), vector::CombiningKind::ADD,
                                    sums, init);
}

void TiledKernel::drain(KernelBuilder &b, const Product &part,
                        const Epilogue &epilogue, const Init *init) const {
  forEachColumnVector(b, part, [&](const Columns &columns) {
    ColumnEpilogue columnEpilogue(b, *unit, epilogue, columns);
    Value shared = init && !init->variesByRow()
                       ? init->load(b, *unit, 0, columns)
                       : Value();
    auto loadSums = [&](Index row) {
      Value sums =
          unit->load(b, sumType, tile.getAddress(b, row, columns.first));
      return shared ? add(b, sums, shared) : sums;
    };
    // Each row's sums load during the row before, whose work is one long chain.
    // The pin keeps LLVM from moving the add back to the head of the chain.
    Value first = loadSums(0);
    if (shared && !part.m.is(1))
      first = PinOp::create(b, first, /*number=*/0);
    b.loop(0, part.m, 1, first, [&](Index row, ValueRange loaded) -> Values {
      Value sums = loaded.front(), next = loadSums(b.add(row, 1));
      if (init && !shared)
        sums = add(b, sums, init->load(b, *unit, row, columns));
      columnEpilogue.store(b, row, sums);
      return {next};
    });
  });
}

void TiledKernel::multiplyPart(KernelBuilder &b, const Product &part,
                               const Matrix &sums) {
  const Accumulation &acc = part.acc;
  Starting starting = getStarting(part);
  bool startsAtZero = !acc.isFirst && acc.init.isZero();
  if (starting == Starting::Last && !startsAtZero && (isDirect || acc.isFirst))
    starting = Starting::Filled;

  if (starting == Starting::Filled && !isDirect)
    acc.withInit(b, [&](const Init &init) {
      fill(b, part, init, sums);
      return Values();
    });
  else if (starting == Starting::Filled && !acc.initIsOutput)
    b.ifThen(acc.isFirst ? acc.isFirst : b.equal(0, 0),
             [&] { fill(b, part, acc.init, sums); });

  accumulate(b, part, sums, starting);
  if (isDirect)
    return;
  bool addsInit = starting == Starting::Last && !startsAtZero;
  acc.withEpilogue(b, [&](const Epilogue &epilogue) {
    drain(b, part, epilogue, addsInit ? &acc.init : nullptr);
  });
}

void TiledKernel::multiply(KernelBuilder &b, const Product &block) {
  if (isDirect)
    return multiplyPart(b, block, block.acc.epilogue.output);

  Chunks{block.n, tileColumns}.forEachAlike(b, [&](Index column, Index n) {
    Chunks{block.m, tileRows}.forEachAlike(b, [&](Index row, Index m) {
      multiplyPart(b,
                   block.slice(b, {row, column}, {m, n, block.outerK, block.k}),
                   tile);
    });
  });
}

template <auto create>
static std::unique_ptr<MicroKernel> createOnMVE(const KernelQuery &query) {
  bool isMVE = query.target.getVectorISA() == VectorISA::MVE;
  return isMVE && query.product.isDense() ? create(query) : nullptr;
}

ArrayRef<Kernel> armature::getMVEKernels() {
  static constexpr Kernel kernels[] = {
      {"mve-dot", createOnMVE<createDotKernel>},
      {"mve-float-dot", createOnMVE<createFloatDotKernel>},
      {"mve-broadcast", createOnMVE<createBroadcastKernel>}};
  return kernels;
}
