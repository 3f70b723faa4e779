// Chooses and prices the blocks that a product is cut into.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Select/CacheBlocks.h"

#include "../../Kernels/Support/Estimates.h"
#include "armature/Kernels/Chunks.h"

#include <numeric>

using namespace armature;

/// Stands for a dynamic size that no block bounds. No scratch is that large.
constexpr int64_t unbounded = 1 << 24;
/// Blocks matter most to large products, so that is what dynamic ones are
/// taken for.
constexpr int64_t largeSize = 4096;

bool armature::outputHoldsPartialSums(const Product &product) {
  const Epilogue &epilogue = product.acc.epilogue;
  return epilogue.output.base.element == product.accumulator &&
         llvm::none_of(epilogue.extras, [&](const Matrix &extra) {
           return extra.base.address == epilogue.output.base.address;
         });
}

CacheBlocks::CacheBlocks(const MicroKernel &kernel, const Product &stored,
                         const Product &whole)
    : packings(kernel.getPackings(whole)), blocking(kernel.getBlocking(whole)),
      kernel(kernel), stored(stored), whole(whole) {
  const VectorUnit &unit = kernel.getUnit();
  int64_t sumLanes = unit.getExpectedLanes(whole.accumulator);
  init = whole.acc.init.getWork(sumLanes);
  epilogue = whole.acc.epilogue.getWork(unit, sumLanes);

  // Returns the work for each vector of a copy.
  auto addOperand = [&](Side side, Packing &packing, int64_t &laneUnit) {
    const Operand &from = stored.get(side), &taken = whole.get(side);
    bool isEncoded = side == Side::Right && whole.encoding;
    if (packing.form == Packing::Packed) {
      laneUnit = std::lcm(laneUnit, packing.layout.panelWidth);
      blocking.unit.k = std::lcm(blocking.unit.k, packing.layout.kGroup);
    }
    // An operand that changes type, or is encoded, is converted as it is
    // copied.
    bool converts =
        isEncoded || from.getElementType() != taken.getElementType();
    if (packing.form == Packing::InPlace && converts)
      packing.form =
          taken.kStride.is(1) ? Packing::KContiguous : Packing::LanesContiguous;
    if (!packing.isCopy())
      return Work();
    int64_t lanes = unit.getExpectedLanes(taken.getElementType());
    Index stride = getCopyStride(side);
    // On an out-of-order core, what is stored passes through a vector pipe too.
    bool passes =
        kernel.getCostModel().getCpu().isOutOfOrder && !kernel.usesMatrixUnit();
    Work vector{{Task::VectorStore, 1},
                {Task::VectorInteger, passes},
                {Task::Scalar, 1 + passes}};
    if (!stride.is(1))
      vector += unit.getStridedWork(stride, lanes, /*isLoad=*/true);
    if (isEncoded)
      return vector + kernel.getDecodingWork(whole);
    bool isFloat = isa<FloatType>(taken.getElementType());
    return vector +
           Work{{Task::VectorLoad, stride.is(1)},
                {isFloat ? Task::VectorWiden : Task::VectorShuffle, converts}};
  };
  lhsCopy = addOperand(Side::Left, packings.lhs, blocking.unit.m);
  if (whole.rhs)
    rhsCopy = addOperand(Side::Right, packings.rhs, blocking.unit.n);
  if (whole.encoding) {
    blocking.unit.k = std::lcm(blocking.unit.k, whole.encoding->getKUnit());
    if (whole.encoding->pairs == Encoding::N)
      blocking.unit.n = std::lcm(blocking.unit.n, 2);
  }
  if (int64_t &most = blocking.mostK)
    most = std::max<int64_t>(most / blocking.unit.k, 1) * blocking.unit.k;
}

Index CacheBlocks::getCopyStride(Side side) const {
  bool alongK = packings.get(side).form == Packing::KContiguous;
  return alongK ? stored.get(side).kStride : stored.getLaneStride(side);
}

/// All of K with its padding, if that is known.
static int64_t getPaddedK(const Product &whole, int64_t unit) {
  if (!whole.outerK.isConstant() || !whole.k.isConstant())
    return unbounded;
  return whole.outerK.getConstant() *
         llvm::divideCeilSigned(whole.k.getConstant(), unit) * unit;
}

/// Blocks that cover a whole axis are spelled 0.
void CacheBlocks::set(BlockSizes blocks, int64_t rows) {
  auto cut = [](int64_t block, int64_t size) {
    return block < size ? block : 0;
  };
  int64_t m = whole.m.getConstantOr(INT64_MAX);
  sizes = {cut(blocks.m, m), cut(blocks.n, whole.n.getConstantOr(INT64_MAX)),
           cut(blocks.k, getPaddedK(whole, blocking.unit.k))};
  lhsRows = cut(rows, sizes.m ? sizes.m : m);
}

std::pair<int64_t, int64_t> CacheBlocks::getKSteps(int64_t outerK,
                                                   int64_t k) const {
  if (sizes.k == 0)
    return {0, 0};
  int64_t padded = getEvenChunk(k, INT64_MAX, blocking.unit.k);
  if (padded > sizes.k)
    return {outerK == 1 ? 0 : 1, getEvenChunk(k, sizes.k, blocking.unit.k)};
  // Packed weights need all blocks to be alike.
  int64_t step = sizes.k / padded;
  while (outerK % step != 0)
    --step;
  return {step, 0};
}

BlockSizes CacheBlocks::getLargest() const {
  auto bound = [](int64_t block, Index size) {
    return std::max<int64_t>(block ? block : size.getConstantOr(unbounded), 1);
  };
  int64_t k = bound(sizes.k, getPaddedK(whole, blocking.unit.k));
  if (sizes.k && whole.k.isConstant()) {
    auto [outerStep, step] =
        getKSteps(whole.outerK.getConstantOr(0), whole.k.getConstant());
    k = step ? step
             : outerStep * getEvenChunk(whole.k.getConstant(), INT64_MAX,
                                        blocking.unit.k);
  }
  return {bound(lhsRows ? lhsRows : sizes.m, whole.m), bound(sizes.n, whole.n),
          std::max(k, blocking.unit.k)};
}

int64_t CacheBlocks::getCopyElements(Side side) const {
  if (!packings.get(side).isCopy())
    return 0;
  BlockSizes largest = getLargest();
  return (side == Side::Left ? largest.m : largest.n) *
         std::clamp<int64_t>(getPaddedK(whole, 1), 1, largest.k);
}

std::optional<std::array<int64_t, 2>> CacheBlocks::getPartialSums() const {
  if (sizes.k == 0 || outputHoldsPartialSums(whole))
    return std::nullopt;
  return {{std::max<int64_t>(
               sizes.m ? sizes.m : whole.m.getConstantOr(unbounded), 1),
           getLargest().n}};
}

bool CacheBlocks::mergesOuterK() const {
  if (packings.lhs.isCopy())
    return packings.rhs.isCopy() || packings.rhs.form == Packing::Packed;
  // Groups that only the parameters told apart are one again once decoded.
  bool cutsInnerK = sizes.k && (!whole.k.isConstant() ||
                                getKSteps(0, whole.k.getConstant()).second);
  return whole.encoding && packings.rhs.isCopy() &&
         packings.lhs.form == Packing::InPlace && !cutsInnerK &&
         whole.hasJoinedRuns(Side::Left);
}

int64_t CacheBlocks::getMergedOuterK() const {
  if (packings.rhs.form != Packing::Packed || !mergesOuterK())
    return 1;
  int64_t outerK = whole.outerK.getConstant();
  int64_t step = getKSteps(outerK, whole.k.getConstant()).first;
  return step ? step : outerK;
}

int64_t CacheBlocks::getScratchBytes() const {
  int64_t bytes =
      kernel.getScratchBytes(getLargest()) +
      getCopyElements(Side::Left) * getByteSize(whole.lhs.getElementType());
  if (whole.rhs)
    bytes +=
        getCopyElements(Side::Right) * getByteSize(whole.rhs->getElementType());
  if (auto shape = getPartialSums())
    bytes += (*shape)[0] * (*shape)[1] * getByteSize(whole.accumulator);
  return bytes;
}

/// The time lost on data that is read again after it has left L2.
double CacheBlocks::estimateMisses(const Extents &extents,
                                   double kBlocks) const {
  CostModel model = kernel.getCostModel();
  const CpuModel &cpu = model.getCpu();
  auto reread = [&](double bytes, double times, double footprint) {
    if (cpu.lastCacheBytes == 0 || footprint <= cpu.tuning.l2Bytes)
      return 0.0;
    // The last cache is taken to be half as fast as L2.
    return (times - 1) * bytes *
           (footprint > cpu.lastCacheBytes
                ? model.getRate(Task::ByteFromMemory).cycles
                : 2 * model.getRate(Task::ByteFromL2).cycles);
  };
  auto allM = double(extents.m), allN = double(extents.n);
  double m = sizes.m ? std::min(double(sizes.m), allM) : allM;
  double n = sizes.n ? std::min(double(sizes.n), allN) : allN;
  // The bytes of a row of the left operand, of a column of the right, and of a
  // sum.
  int64_t k = extents.outerK * extents.k;
  auto row = double(k * getByteSize(stored.lhs.getElementType()));
  auto column = double(k * getByteSize(stored.rhs->getElementType()));
  auto sum = double(getByteSize(whole.accumulator));
  double mBlocks = std::ceil(allM / m);
  // Half of L2 is left to the rows and sums that pass the right operand.
  return reread(allN * column, countSteps(extents.m, blocking.unit.m),
                2 * n * column / kBlocks) +
         reread(allM * row, std::ceil(allN / n), m * row + n * column) +
         reread(allN * column, mBlocks, m * row + allN * column) +
         reread(2 * allM * allN * sum, kBlocks,
                m * n * sum + (m * row + n * column) / kBlocks);
}

/// The time spent waiting for data that no prefetcher fetches ahead, because
/// its rows lie apart and a register tile takes only a piece of each. That is
/// the partial sums, and a right operand that is not packed.
static double estimateStalls(const MicroKernel &kernel, double bytes,
                             double times) {
  CostModel model = kernel.getCostModel();
  const Tuning &tuning = model.getCpu().tuning;
  // The SME unit's nearest cache is L2.
  double nearest = kernel.usesMatrixUnit() ? tuning.l2Bytes : tuning.l1Bytes;
  return nearest == 0 || bytes <= nearest
             ? 0
             : (times - 1) * model.getCycles({{Task::ByteFromL2, bytes}});
}

double CacheBlocks::estimateCopy(Side side, int64_t lanes, int64_t outerK,
                                 int64_t k) const {
  const Packing &packing = packings.get(side);
  if (!packing.isCopy())
    return 0;
  if (stored.hasJoinedRuns(side))
    k *= std::exchange(outerK, 1);
  auto [lines, length] = packing.form == Packing::KContiguous
                             ? std::pair(lanes, k)
                             : std::pair(k, lanes);
  const VectorUnit &unit = kernel.getUnit();
  Type element = whole.get(side).getElementType();
  int64_t perVector = unit.getExpectedLanes(element);
  // A line's last vector is whole unless its lanes move one by one.
  Work vector = side == Side::Left ? lhsCopy : rhsCopy;
  double vectors = countSteps(length, perVector);
  vector[Task::GatherLane] *=
      double(length) / std::max(vectors * double(perVector), 1.0);
  Work line = vector * vectors + Work{{Task::Scalar, 4}, {Task::Branch, 1}};
  CostModel model = kernel.getCostModel();
  double cycles = model.getCycles(line);
  // If the stride is dynamic or long, MVE gathers only four lanes at once.
  Index stride = getCopyStride(side);
  if (unit.getTarget().isMProfile() && side == Side::Right &&
      !whole.rhs->isConverted && getByteSize(element) > 1 &&
      unit.getStridedLaneBits(stride) == 32)
    cycles += double(length);
  cycles *= double(lines * outerK);
  // The kernel waits to read back the last vector of the last copy, whose lanes
  // may have come in one after another.
  if (side == Side::Left || !packings.lhs.isCopy())
    cycles += 2 * model.getLatency(Task::VectorLoad);
  return cycles + !stride.is(1) * double(std::min(length, perVector)) *
                      model.getLatency(Task::VectorShuffle);
}

/// The time that the core's operands take to come from L2.
double CacheBlocks::estimateTraffic(const Extents &extents,
                                    double batches) const {
  auto k = double(extents.outerK * extents.k);
  double row = k * double(getByteSize(stored.lhs.getElementType()));
  double column = k * double(getByteSize(stored.rhs->getElementType()));
  // The pixels of a convolution share most of their elements.
  double lhs = double(extents.m) * row /
               double(stored.lhs.mAxes.isLinear() ? 1 : 1 + extents.outerK);
  double bytes =
      batches *
      (lhs + double(extents.n) * column +
       double(extents.m * extents.n * getByteSize(whole.accumulator)));
  CostModel model = kernel.getCostModel();
  return model.getCycles(model.getTraffic(
      bytes, std::min<double>(bytes, model.getCpu().tuning.l2Bytes)));
}

double CacheBlocks::estimateCycles(const Extents &extents,
                                   double batches) const {
  if (extents.m == 0 || extents.n == 0)
    return 0;
  auto [outerStep, step] = getKSteps(extents.outerK, extents.k);
  int64_t outerK =
      outerStep ? std::min(outerStep, extents.outerK) : extents.outerK;
  int64_t k = step ? step : extents.k;
  double kBlocks = outerK && k ? countSteps(extents.outerK, outerK) *
                                     countSteps(extents.k, k)
                               : 1;
  int64_t copiedOuterK = outerK, copiedK = k;
  if (mergesOuterK())
    k *= std::exchange(outerK, 1);
  int64_t lastK = step && extents.k % step ? extents.k % step : k;

  static const Work load{{Task::VectorLoad, 1}}, store{{Task::VectorStore, 1}};
  // Each loop over blocks finds its bounds and addresses, and spills them.
  int loops = countLoops();
  double overhead =
      loops ? kernel.getCostModel().getCycles({{Task::Scalar, 24 * loops}}) : 0;
  double mBlocks = sizes.m ? countSteps(extents.m, sizes.m) : 1;
  bool readsRhsApart = whole.isDense() && !whole.rhs->kStride.is(1) &&
                       packings.rhs.form == Packing::InPlace;
  double cycles = sumOverChunks(extents.n, sizes.n, [&](int64_t n) {
    double packing = kernel.estimateRhsPacking(
                         {whole, extents.m, n, outerK, k, init, epilogue}) +
                     estimateCopy(Side::Right, n, copiedOuterK, copiedK);
    readsRhsApart &= packing == 0;
    return mBlocks * kBlocks * packing +
           sumOverChunks(
               extents.m, lhsRows ? lhsRows : sizes.m, [&](int64_t m) {
                 // One block has the real init and another the real epilogue.
                 // For the sum it makes no difference if they are the same
                 // block.
                 double between =
                     kBlocks > 1 ? kernel.estimateCycles(
                                       {whole, m, n, outerK, k, load, store})
                                 : 0;
                 return kernel.estimateCycles(
                            {whole, m, n, outerK, lastK, init, epilogue}) +
                        (kBlocks - 1) * between +
                        kBlocks *
                            (overhead + estimateCopy(Side::Left, m,
                                                     copiedOuterK, copiedK));
               });
  });
  if (!whole.isDense())
    return batches * cycles;
  int64_t sumBytes = extents.m * extents.n * getByteSize(whole.accumulator);
  int64_t rhsBytes = extents.n * extents.outerK * extents.k *
                     getByteSize(whole.rhs->getElementType());
  int64_t tileRows = std::max(kernel.getTile().m, blocking.unit.m);
  cycles += estimateMisses(extents, kBlocks) +
            estimateStalls(kernel, double(sumBytes), kBlocks) +
            readsRhsApart * estimateStalls(kernel, double(rhsBytes),
                                           countSteps(extents.m, tileRows));
  // Work and traffic overlap, but less work is never worse.
  auto [less, more] =
      std::minmax({batches * cycles, estimateTraffic(extents, batches)});
  return more + less / 16;
}

/// The block sizes that are worth trying along one axis; 0 is all of it.
static SmallVector<int64_t> listBlocks(Index size, int64_t unit, bool mayCut,
                                       int64_t most = 0) {
  SmallVector<int64_t> blocks;
  int64_t length = size.getConstantOr(largeSize);
  if (!mayCut || most == 0 || size.getConstantOr(most + 1) <= most)
    blocks.push_back(0);
  if (!mayCut)
    return blocks;
  auto add = [&](int64_t block) {
    blocks.push_back(size.isConstant() ? getEvenChunk(length, block, unit)
                                       : block);
  };
  if (blocks.empty())
    add(most);
  for (int64_t block = unit; block < length && (!most || block < most);
       block *= 2)
    add(block);
  return blocks;
}

void CacheBlocks::choose(int64_t scratchBytes) {
  Extents large{whole.m.getConstantOr(largeSize),
                whole.n.getConstantOr(largeSize), whole.outerK.getConstantOr(3),
                whole.k.getConstantOr(largeSize)};
  const BlockSizes &unit = blocking.unit;
  int64_t paddedK = getPaddedK(whole, unit.k);
  auto ks = listBlocks(paddedK == unbounded
                           ? (whole.k.isConstant() ? whole.outerK : whole.k)
                           : paddedK,
                       unit.k, blocking.cutsK, blocking.mostK);
  auto ns = listBlocks(whole.n, unit.n, blocking.cutsOutput);
  auto ms = listBlocks(whole.m, unit.m, blocking.cutsOutput);
  bool copiesLhs = blocking.packsLhs || packings.lhs.isCopy();
  auto rowCounts =
      listBlocks(whole.m, unit.m, blocking.cutsOutput && copiesLhs);

  // Less scratch is worth a little time: it is RAM, and it evicts other data.
  // A loop is code, and hides sizes from the kernel.
  constexpr double priceOfAllScratch = 0.005, priceOfLoop = 0.002;
  double best = INFINITY;
  std::pair<BlockSizes, int64_t> chosen;
  auto consider = [&](BlockSizes blocks, int64_t rows) {
    set(blocks, rows);
    double share =
        double(getScratchBytes()) / double(std::max<int64_t>(scratchBytes, 1));
    // What does not fit loses to all that does.
    double price =
        share > 1
            ? 1e30 * share
            : (estimateCycles(large) + 1) *
                  (1 + priceOfAllScratch * share + priceOfLoop * countLoops());
    if (price < best)
      std::tie(best, chosen) = std::pair(price, std::pair(blocks, rows));
  };
  // The three axes share the scratch and the caches, so they are chosen
  // together, beside few rows. M matters only to a buffer of partial sums, and
  // past L2.
  int64_t fewRows = rowCounts.size() > 1 ? unit.m : 0;
  set({}, 0);
  bool isPastL2 = whole.isDense() && estimateMisses(large, 1) > 0;
  for (int64_t k : ks)
    for (int64_t n : ns)
      for (int64_t m : ms)
        if (m == 0 || (k && !outputHoldsPartialSums(whole)) ||
            (isPastL2 && n && m >= n))
          consider({m, n, k}, fewRows);
  for (int64_t rows : rowCounts)
    consider(chosen.first, rows);
  set(chosen.first, chosen.second);
}

void CacheBlocks::force(BlockSizes blocks, int64_t rows) {
  auto fit = [](int64_t block, int64_t unit, bool mayCut) {
    return mayCut ? llvm::divideCeilSigned(block, unit) * unit : 0;
  };
  if (blocking.mostK && (blocks.k == 0 || blocks.k > blocking.mostK))
    blocks.k = blocking.mostK;
  const BlockSizes &unit = blocking.unit;
  set({fit(blocks.m, unit.m, blocking.cutsOutput),
       fit(blocks.n, unit.n, blocking.cutsOutput),
       fit(blocks.k, unit.k, blocking.cutsK)},
      fit(rows, unit.m, blocking.cutsOutput));
}
