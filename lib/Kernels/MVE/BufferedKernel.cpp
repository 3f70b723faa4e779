// The init and the epilogue of MVE's contraction kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferedKernel.h"

#include "armature/Dialect/MVE/IR/LoopOps.h"

#include <numeric>

using namespace armature;
using namespace armature::mve;

BufferedKernel::BufferedKernel(const KernelQuery &query)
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
  return getEvenChunk(total, limit, unit);
}

void BufferedKernel::sizeBuffer(const KernelQuery &query) {
  const Product &whole = query.product;
  Blocking units = getUnits();
  isDirect = whole.acc.epilogue.isPlainStore();
  wholeRows = whole.m.is(0) ? 1 : whole.m;

  // The epilogue pass runs down the buffer's columns, so it wants many rows.
  // A larger buffer gains little, and half of the scratch is the driver's.
  constexpr int64_t ampleBytes = 6656, wantedRows = 16;
  int64_t room = std::min(query.scratchBytes / 2, ampleBytes) * 8 /
                 sumType.getElementTypeBitWidth();
  int64_t rows = std::clamp<int64_t>(estimate(whole.m), 1, wantedRows) + 1;
  bufferColumns = splitEvenly(whole.n, room / rows,
                              std::lcm(units.unit.n, sumType.getNumElements()));
  bufferRows = splitEvenly(whole.m, room / bufferColumns - 1, units.unit.m);
}

double BufferedKernel::estimateCycles(const Workload &block) const {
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
           setUp * (isDirect ? 1 : countSteps(block.m, bufferRows));
  };
  double passes =
      (fills ? estimatePass(block.init + Work{{Task::VectorStore, 1}}) : 0) +
      (isDirect ? 0
                : estimatePass(block.epilogue + Work{{Task::VectorLoad, 1}}));
  return passes * countSteps(block.n, sumType.getNumElements()) +
         sumOverChunks(block.n, isDirect ? block.n : bufferColumns,
                       [&](int64_t n) {
                         Workload part = block;
                         part.n = n;
                         return estimatePart(part);
                       });
}

Blocking BufferedKernel::getBlocking(const Product &whole) const {
  Blocking units = getUnits();
  // A copy of the right operand is as large as its block. It must stay wide,
  // since each pass over its columns has a cost of its own.
  Packing::Form form = getPackings(whole).rhs.form;
  // Cutting K costs little if sums wait in the output, so then copy only 128
  // bytes, a sweep of the dot kernel. But that cuts a static K of i8 unevenly.
  bool isShallow =
      isDirect && form == Packing::KContiguous && whole.outerK.is(1) &&
      !(whole.k.isConstant() && whole.rhs->getElementType().isInteger(8));
  int64_t copiedBytesPerColumn = isShallow ? 128 : 256;
  if (form == Packing::KContiguous || form == Packing::LanesContiguous)
    units.mostK =
        copiedBytesPerColumn / getByteSize(whole.rhs->getElementType());
  // Copies of both operands merge the outer K with K, which needs no padding.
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

void BufferedKernel::enter(KernelBuilder &b, const BlockSizes &largest,
                           function_ref<void()> body) {
  if (!isDirect)
    buffer = {b.allocate(sumType.getElementType(), getBufferElements()),
              bufferColumns, 1};
  body();
}

ActiveLanes BufferedKernel::getFirstLanes(KernelBuilder &b, VectorType type,
                                          Index count) const {
  // LLVM would set a constant predicate afresh in each trip of a loop.
  if (count.getConstantOr(type.getNumElements()) < type.getNumElements())
    count = b.opaque(count);
  return unit->getFirstLanes(b, type, count);
}

void BufferedKernel::forEachBand(
    KernelBuilder &b, Index rows, int64_t height,
    function_ref<void(Index, int64_t)> body) const {
  Chunks bands{rows, std::min(height, wholeRows.getConstantOr(height))};
  if (wholeRows.isConstant() && !rows.isConstant())
    bands.rest = wholeRows.getConstant() % bands.size.getConstant();
  bands.forEachConstant(b, body);
}

void BufferedKernel::fill(KernelBuilder &b, const Product &part,
                          const Init &init, const Matrix &sums) const {
  unit->forEachVector(b, sumType, part.n, {1, part.m.is(1)}, [&](auto columns) {
    Value shared =
        init.variesByRow() ? Value() : init.load(b, *unit, 0, columns);
    b.loop(0, part.m, 1, [&](Index row) {
      unit->store(b, shared ? shared : init.load(b, *unit, row, columns),
                  sums.getAddress(b, row, columns.first), columns.active);
    });
  });
}

void BufferedKernel::applyEpilogue(KernelBuilder &b, const Product &part,
                                   const Epilogue &epilogue,
                                   const Init *init) const {
  unit->forEachVector(b, sumType, part.n, {1, part.m.is(1)}, [&](auto columns) {
    ColumnEpilogue columnEpilogue(b, *unit, epilogue, columns);
    Value shared = init && !init->variesByRow()
                       ? init->load(b, *unit, 0, columns)
                       : Value();
    auto loadSums = [&](Index row) {
      Value sums =
          unit->load(b, sumType, buffer.getAddress(b, row, columns.first));
      return shared ? addSums(b, sums, shared) : sums;
    };
    // Each row's sums load during the row before, whose work is one long chain.
    // The pin keeps LLVM from moving the add back to the head of the chain.
    Value first = loadSums(0);
    if (shared && !part.m.is(1))
      first = PinOp::create(b, first, /*number=*/0);
    b.loop(0, part.m, 1, first, [&](Index row, ValueRange loaded) -> Values {
      Value sums = loaded.front();
      Value next = wholeRows.is(1) ? sums : loadSums(b.add(row, 1));
      if (init && !shared)
        sums = addSums(b, sums, init->load(b, *unit, row, columns));
      columnEpilogue.store(b, row, sums);
      return {next};
    });
  });
}

void BufferedKernel::multiplyPart(KernelBuilder &b, const Product &part,
                                  const Matrix &sums) {
  const Accumulation &acc = part.acc;
  Starting starting = getStarting(part);
  // An init can wait for the epilogue pass only if there is one, and K is
  // whole.
  bool isKCut = static_cast<bool>(acc.isFirst);
  bool startsAtZero = !isKCut && acc.init.isZero();
  if (starting == Starting::InEpilogue && !startsAtZero && (isDirect || isKCut))
    starting = Starting::Filled;

  if (starting == Starting::Filled && !isDirect)
    acc.withInit(b, [&](const Init &init) {
      fill(b, part, init, sums);
      return Values();
    });
  else if (starting == Starting::Filled && !acc.initIsOutput)
    b.ifThen(isKCut ? acc.isFirst : b.equal(0, 0),
             [&] { fill(b, part, acc.init, sums); });

  accumulate(b, part, sums, starting);
  if (isDirect)
    return;
  bool addsInit = starting == Starting::InEpilogue && !startsAtZero;
  acc.withEpilogue(b, [&](const Epilogue &epilogue) {
    applyEpilogue(b, part, epilogue, addsInit ? &acc.init : nullptr);
  });
}

void BufferedKernel::multiply(KernelBuilder &b, const Product &block) {
  if (isDirect)
    return multiplyPart(b, block, block.acc.epilogue.output);

  Chunks{block.n, bufferColumns}.forEachAlike(b, [&](Index column, Index n) {
    Chunks{block.m, bufferRows}.forEachAlike(b, [&](Index row, Index m) {
      multiplyPart(b,
                   block.slice(b, {row, column}, {m, n, block.outerK, block.k}),
                   buffer);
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
