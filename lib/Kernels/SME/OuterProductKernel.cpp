// The SME micro-kernels for matrices.
//
// A step multiplies a vector of rows of the left operand by a vector of columns
// of the right, and adds all the products to a square tile of ZA:
//
//              b0     b1
//       a0   a0*b0  a0*b1
//       a1   a1*b0  a1*b1
//
// So the left operand must be contiguous along M, and the right one along N.
// This file decides how each comes to be so, and TileBlocks.cpp multiplies.
//
// | An operand that is      | Is                                              |
// | Constant                | Packed at compile time; of two, only the right  |
// | Contiguous along K      | Transposed, a cache block at a time             |
// | Contiguous along M or N | Read in place, or in `sme-packed` copied, since |
// |                         | rows that are far apart collide in the caches   |
//
// `sme-shared-lines` transposes a convolution's image only once, and not for
// each row of the filter; see SharedLines.h.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"
#include "SharedLines.h"
#include "TileBlocks.h"
#include "Transposer.h"

using namespace armature;
using namespace armature::sme;

/// Panels round M and N up to the words in the longest possible vector.
constexpr int64_t panelUnit = MatrixUnit::maxWords;

namespace {
/// How the kernel comes by one operand.
struct Source {
  /// What the driver does first, and what the kernel then does itself.
  Packing packing;
  enum { Nothing, Copy, Transpose } step = Nothing;
  /// How it lies, unless it is to be transposed.
  Layout stored = Layout::Words;
  Pointer scratch = {};

  Layout getLayout() const { return step == Nothing ? stored : Layout::Strips; }
};

class OuterProductKernel final : public SMEKernel {
public:
  OuterProductKernel(const KernelQuery &query, OuterProducts variant);
  /// Whether the variant differs from the plain one, and fits.
  bool isUseful(const KernelQuery &query, OuterProducts variant) const;

  Packings getPackings(const Product &) const override {
    return {lhs.packing, rhs.packing};
  }
  Blocking getBlocking(const Product &) const override {
    Blocking blocking{{lines ? lines->width : panelUnit, panelUnit,
                       stepsPerTrip * unit.kGroup}};
    blocking.packsLhs = lhs.step != Source::Nothing;
    blocking.cutsK = !lines;
    return blocking;
  }
  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return (getScratchWords(lhs, largest.m, largest.k) +
            getScratchWords(rhs, largest.n, largest.k)) *
               unit.wordBytes +
           tiles->getScratchBytes();
  }

  double estimateCycles(const Workload &block) const override;
  double estimateRhsPacking(const Workload &block) const override {
    return estimatePacking(rhs, block.n, block);
  }
  int64_t getCodeBytes(const Product &whole) const override {
    constexpr int64_t packingBytes = 600;
    return packingBytes + tiles->getCodeBytes(whole);
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    mostRows = largest.m;
    unit.enter(b, [&] {
      for (auto [source, lanes] :
           {std::pair(&lhs, largest.m), std::pair(&rhs, largest.n)})
        if (int64_t words = getScratchWords(*source, lanes, largest.k))
          source->scratch = b.allocate(unit.operandType.getElementType(),
                                       words * unit.kGroup);
      tiles->allocateScratch(b);
      body();
    });
  }
  void packRhs(KernelBuilder &b, const Product &block) override {
    packedRhs = pack(b, rhs, block);
    // K is padded with -0.0, so that the padding's products cannot turn a sum
    // of -0.0 into +0.0.
    if (rhs.step == Source::Transpose && unit.hasSignedPadding(block.k) &&
        block.acc.init.mayBeNegativeZero())
      negatePadding(b, unit, *packedRhs);
  }
  void multiply(KernelBuilder &b, const Product &block) override;

private:
  /// Whether the register blocks transpose the left operand as they go.
  bool tilesPackLhs() const { return lhs.step == Source::Transpose && !lines; }
  int64_t getScratchWords(const Source &source, int64_t lanes,
                          int64_t k) const {
    if (lines && &source == &lhs)
      return lines->getScratchWords(lanes);
    return source.step == Source::Nothing
               ? 0
               : llvm::alignToPowerOf2(lanes, panelUnit) * (k / unit.kGroup);
  }
  double estimatePacking(const Source &source, int64_t lanes,
                         const Workload &block) const;
  /// Returns what the loop over K reads.
  Panel pack(KernelBuilder &b, const Source &source,
             const Product &block) const {
    Panel panel = Panel::get(block, &source == &lhs, source.stored);
    if (source.step == Source::Nothing)
      return panel;
    if (lines && panel.isLeft)
      return lines->pack(b, unit, panel, source.scratch, mostRows);
    Panel strips = describeStrips(b, unit, panel, source.scratch);
    auto *fill = source.step == Source::Copy ? copyPanel : transposePanel;
    fill(b, unit, panel, strips);
    return strips;
  }

  Source lhs, rhs;
  std::optional<SharedLines> lines;
  std::optional<TileBlocks> tiles;
  // Set as the kernel is emitted.
  int64_t mostRows = 0;
  std::optional<Panel> packedRhs;
};
} // namespace

OuterProductKernel::OuterProductKernel(const KernelQuery &query,
                                       OuterProducts variant)
    : SMEKernel(query) {
  const Product &whole = query.product;
  auto choose = [&](const Operand &operand, bool contiguousLanes) -> Source {
    if (!contiguousLanes)
      return {{operand.kStride.is(1) ? Packing::InPlace : Packing::KContiguous},
              Source::Transpose};
    // An operand whose type the driver converts is a copy already.
    bool copies = variant == OuterProducts::Packed && !operand.isConverted;
    return {{},
            copies ? Source::Copy : Source::Nothing,
            unit.kGroup == 1 ? Layout::Words : Layout::Rows};
  };
  const Axes &rows = whole.lhs.mAxes;
  lhs = choose(whole.lhs, rows.isLinear() && rows.getStride().is(1));
  rhs = choose(*whole.rhs, whole.rhs->nStride.is(1));
  if (whole.rhs->isConstant)
    rhs = {packConstant(whole.n, unit.hasSignedPadding(whole.k))};
  else if (whole.lhs.isConstant)
    lhs = {packConstant(whole.m, /*padsWithNegativeZero=*/false)};
  if (variant == OuterProducts::SharedLines && lhs.step == Source::Transpose)
    lines = SharedLines::find(unit, whole);
  tiles.emplace(unit, query, tilesPackLhs());
}

bool OuterProductKernel::isUseful(const KernelQuery &query,
                                  OuterProducts variant) const {
  if (variant == OuterProducts::Packed)
    return lhs.step == Source::Copy || rhs.step == Source::Copy;
  if (variant == OuterProducts::Plain)
    return true;
  // Shared lines need all of K in one block, but the driver splits K whenever
  // it copies an operand. With room for only one line at a time, nothing would
  // be shared.
  const Product &whole = query.product;
  return lines && !rhs.packing.isCopy() && !whole.rhs->isConverted &&
         getScratchBytes(
             {lines->width, panelUnit,
              whole.outerK.getConstant() *
                  int64_t(llvm::alignTo(whole.k.getConstant(),
                                        stepsPerTrip * unit.kGroup))}) <=
             query.scratchBytes / 2;
}

double OuterProductKernel::estimatePacking(const Source &source, int64_t lanes,
                                           const Workload &block) const {
  if (source.step == Source::Nothing)
    return 0;
  if (source.step == Source::Transpose)
    return double(block.outerK) *
           Transposer::estimateCycles(unit, lanes, block.k,
                                      /*storesApart=*/false);
  Work step =
      getLoadWork(unit, source.stored, 4) + Work{{Task::VectorStore, 4}};
  return getCostModel().getCycles(step) * double(block.outerK) *
         countSteps(block.k, unit.kGroup) *
         countSteps(lanes, 4 * unit.getExpectedWords());
}

double OuterProductKernel::estimateCycles(const Workload &block) const {
  // What has just been packed is read back from L2, with its latency.
  double wait = lhs.step == Source::Nothing && rhs.step == Source::Nothing
                    ? 0
                    : getCostModel().getCpu().unitDistance;
  // With dynamic sizes, the core first works out the bounds of every loop. The
  // count is from the traces of small products.
  if (!block.whole.m.isConstant() || !block.whole.n.isConstant())
    wait += getCostModel().getCycles({{Task::Scalar, 500}});
  if (!lines)
    return (tilesPackLhs() ? 0 : estimatePacking(lhs, block.m, block)) + wait +
           tiles->estimateCycles(block, lhs.getLayout(), rhs.getLayout());
  Workload image = block;
  if (lines->imagePixels)
    image.m = std::min(block.m, lines->imagePixels);
  return countSteps(block.m, image.m) *
         (lines->estimateCycles(unit, image.m) + wait +
          tiles->estimateCycles(image, Layout::Words, rhs.getLayout()));
}

void OuterProductKernel::multiply(KernelBuilder &b, const Product &block) {
  auto multiplyRows = [&](Index first, Index count) {
    Product part =
        block.slice(b, {first}, {count, block.n, block.outerK, block.k});
    if (!tilesPackLhs())
      return tiles->emit(b, pack(b, lhs, part), *packedRhs, part.acc, nullptr);
    Panel unpacked = Panel::get(part, /*isLeft=*/true, lhs.stored);
    tiles->emit(b, describeStrips(b, unit, unpacked, lhs.scratch), *packedRhs,
                part.acc, &unpacked);
  };
  // Two images share no lines.
  if (lines && lines->imagePixels)
    forEachPiece(b, block.lhs.mAxes.getFirst(), block.m, lines->imagePixels,
                 multiplyRows);
  else
    multiplyRows(0, block.m);
}

std::unique_ptr<MicroKernel>
sme::createOuterProductKernel(const KernelQuery &query, OuterProducts variant) {
  auto kernel = std::make_unique<OuterProductKernel>(query, variant);
  return kernel->isUseful(query, variant) ? std::move(kernel) : nullptr;
}
