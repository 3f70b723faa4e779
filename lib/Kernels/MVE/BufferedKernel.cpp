// The init and the epilogue of MVE's contraction kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferedKernel.h"

#include "EpiloguePass.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace armature;
using namespace armature::mve;

/// So many rows repay the epilogue pass's set-up for each vector of columns.
constexpr int64_t manyRows = 16;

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

  int64_t chains = EpiloguePass::countChains(
      *unit, whole.acc.epilogue,
      units.unit.m == 3 ? 3 : EpiloguePass::mostChains);

  // The kernels begin each few rows afresh, so they want many columns. Half of
  // the scratch is the driver's.
  constexpr int64_t ampleColumns = 128;
  int64_t room = std::min(query.scratchBytes / 2, ampleBufferBytes) /
                 getByteSize(whole.accumulator);
  int64_t rowUnit = std::lcm(units.unit.m, chains);
  int64_t rows = std::clamp<int64_t>(estimate(whole.m), 1, rowUnit);
  bufferColumns = splitEvenly(whole.n, std::min(room / rows, ampleColumns),
                              std::lcm(units.unit.n, sumType.getNumElements()));
  int64_t line = getLongLine(whole);
  bufferRows = std::min(
      splitEvenly(line ? line : whole.m, room / bufferColumns, rowUnit),
      wholeRows.getConstantOr(INT64_MAX));
  bool takesAll = chains == EpiloguePass::mostChains &&
                  bufferRows == 2 * chains &&
                  EpiloguePass::stepsForFree(whole.acc.epilogue.output);
  tripRows = takesAll ? bufferRows : chains;
}

int64_t BufferedKernel::getLongLine(const Product &block) {
  constexpr int64_t fewestPixels = 8;
  const Axes &rows = block.lhs.mAxes;
  if (rows.isLinear() || !rows.getFirst().is(0))
    return 0;
  int64_t length = rows.getAxes().back().size.getConstantOr(0);
  return length >= fewestPixels && block.m.getConstantOr(1) % length == 0
             ? length
             : 0;
}

double BufferedKernel::estimateCycles(const Workload &block) const {
  const Accumulation &acc = block.whole.acc;
  Starting starting = getStarting(block.whole);
  bool fills =
      starting != Starting::InKernel && !(isDirect && acc.initIsOutput) &&
      (starting == Starting::Filled || (isDirect && !acc.init.isZero()));
  CostModel model = getCostModel();
  // The fill goes down a vector of columns at a time.
  constexpr double setUp = 8;
  Work fill = block.init + Work{{Task::VectorStore, 1}, {Task::Scalar, 1}};
  double passes = 0;
  if (fills)
    passes += estimateUnscheduled(model, fill) * double(block.m) +
              setUp * (isDirect ? 1 : countSteps(block.m, bufferRows));
  if (!isDirect)
    passes +=
        EpiloguePass::estimateVector(*unit, block.epilogue) * double(block.m);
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
  if (!isDirect)
    units.unit.m = std::lcm(units.unit.m, tripRows);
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

Chunks BufferedKernel::cutRows(Index rows, int64_t height) const {
  Chunks chunks{rows, height};
  if (wholeRows.isConstant() && !rows.isConstant())
    chunks.rest = wholeRows.getConstant() % height;
  return chunks;
}

void BufferedKernel::forEachBand(
    KernelBuilder &b, Index rows, int64_t height,
    function_ref<void(Index, int64_t)> body) const {
  cutRows(rows, std::min(height, wholeRows.getConstantOr(height)))
      .forEachConstant(b, body);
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
    EpiloguePass{*unit,   epilogue,
                 buffer,  addsInit ? &acc.init : nullptr,
                 nullptr, /*goesDown=*/bufferRows >= manyRows}
        .emit(b, cutRows(wholeRows.is(1) ? 1 : part.m, tripRows), part.n);
  });
}

void BufferedKernel::multiply(KernelBuilder &b, const Product &block) {
  int64_t length = getLongLine(block);
  if (!length)
    return multiplyRows(b, block);
  // Within a line, finding a row takes no division.
  const Axes &rows = block.lhs.mAxes;
  llvm::SaveAndRestore<Index> restore(wholeRows, length);
  b.loop(0, b.div(block.m, length), 1, [&](Index number) {
    Product line = block;
    line.m = length;
    line.lhs.base = b.advance(
        block.lhs.base, Axes(rows.getAxes().drop_back()).getOffset(b, number));
    line.lhs.mAxes = Axes(rows.getStride());
    line.acc = block.acc.slice(b, b.mul(number, length), 0);
    multiplyRows(b, line);
  });
}

void BufferedKernel::multiplyRows(KernelBuilder &b, const Product &block) {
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
