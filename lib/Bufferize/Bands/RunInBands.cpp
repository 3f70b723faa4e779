// Chooses which layers of an entry run in bands, and how much scratch each may
// take. It first finds the lowest peak of memory that chains can reach, and
// then the best trade of time against a higher peak.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chain.h"
#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/Scratch.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/ElementBytes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_RUNINBANDSPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

/// This bound keeps the search linear in the layers.
constexpr int64_t longestChain = 14;

namespace {
/// A way to run some steps of a block.
struct Run {
  int64_t first, last;
  /// Of the last layer's bands, or 0 for a single step that runs whole.
  int64_t height;
  /// What is live meanwhile, without the kernels' scratch.
  int64_t bytes;
  bool needsScratch;
  /// Roughly what it adds to the time of whole layers.
  int64_t cycles;

  int64_t getPeak(int64_t scratch) const {
    return bytes + needsScratch * scratch;
  }
};

class BlockPlanner {
public:
  explicit BlockPlanner(Block &block);

  /// The block may take `spare` bytes without raising the entry's peak, and
  /// its kernels `scratch` in any case.
  void apply(int64_t spare, int64_t scratch);

private:
  std::optional<Chain> planChain(int64_t first, int64_t last, int64_t height) {
    return Chain::plan(buffers, ArrayRef(steps).slice(first, last + 1 - first),
                       first, height);
  }
  bool addChains(int64_t first, int64_t last);
  int64_t findLeastPeak(int64_t scratch) const;
  int64_t getScratchAllowance() const;
  SmallVector<Run> findFastest(int64_t scratch, int64_t limit) const;
  SmallVector<Run> choose(int64_t spare, int64_t scratch) const;

  BlockBuffers buffers;
  bool optimizesMemory, isMProfile;
  SmallVector<Step, 0> steps;
  /// For each step, the bytes that are live at it, and the sum of those that
  /// were live only before it.
  SmallVector<int64_t> live, dead;
  /// In the order of their last steps.
  SmallVector<Run> runs;
  /// Roughly what the layers take if they run whole.
  int64_t wholeCycles = 1;
};
} // namespace

/// Whether a temporary's lines must stay from one trip to the next.
static bool keepsLines(const RollingBuffer &buffer) {
  return buffer.replaced && buffer.getHeight() > buffer.rate;
}

/// The heights that are worth trying for a layer of so many `lines`.
static llvm::SmallSetVector<int64_t, 16> listHeights(int64_t lines) {
  llvm::SmallSetVector<int64_t, 16> heights;
  for (int64_t number : {1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64})
    heights.insert_range(
        ArrayRef({number, llvm::divideCeilSigned(lines, number)}));
  return heights;
}

/// Kernels are not chosen yet, so times are rough. They only weigh one way to
/// run a block against another.
static int64_t estimateCycles(const StaticOp &op) {
  constexpr int64_t bytesPerCycle = 8, cyclesPerOutput = 4;
  Type element = getElementTypeOrSelf(op.accesses.front().base);
  return computeProduct(op.sizes) * int64_t(getElementBytes(element, op.op)) /
             bytesPerCycle +
         computeProduct(op.accesses.back().shape) * cyclesPerOutput;
}

static int64_t getBytes(const RollingBuffer &buffer, int64_t lines,
                        Operation *op) {
  return lines * buffer.getPitch() *
         int64_t(getElementBytes(buffer.element, op));
}

static int64_t estimateOverhead(const Chain &chain, Operation *op) {
  // Each band is a call. Unless it has two dozen pixels, it also loads the
  // weights more often, which takes as long as two pixels do. A shorter last
  // band is a second copy of the kernel's code.
  constexpr int64_t cyclesPerCall = 128, amplePixels = 24, cyclesPerCopy = 2048,
                    copiedBytesPerCycle = 4;
  int64_t cycles = 0;
  for (const Link &link : chain.links) {
    const Layer &layer = *link.layer;
    cycles += cyclesPerCall * link.countBands() +
              (layer.countLines() % link.height ? cyclesPerCopy : 0);
    auto contraction = dyn_cast<ContractionOp>(layer.op);
    if (!contraction)
      continue;
    // Weights that are decoded or packed at run time are so for each band.
    if (contraction.getRhs() && !layer.lines[1] &&
        (contraction.isEncoded() ||
         !layer.accesses[1].base.getDefiningOp<memref::GetGlobalOp>()))
      cycles +=
          (link.countBands() - 1) * computeProduct(layer.accesses[1].shape);
    int64_t pixels = computeProduct(layer.accesses.back().shape.drop_back());
    int64_t more =
        link.countBands() - llvm::divideCeilSigned(pixels, amplePixels);
    cycles += std::max<int64_t>(more, 0) * 2 * (estimateCycles(layer) / pixels);
  }
  // A layer that runs whole also copies its input, if it pads it.
  for (const RollingBuffer &buffer : chain.rolling)
    if (!buffer.padding)
      cycles +=
          (chain.end - chain.begin) *
          getBytes(buffer,
                   buffer.getHeight() - (buffer.replaced ? buffer.rate : 0),
                   op) /
          copiedBytesPerCycle;
  return cycles;
}

/// Returns whether the steps make a chain at any height.
bool BlockPlanner::addChains(int64_t first, int64_t last) {
  // Bands must save more than their code takes. For speed they must save much,
  // and no temporary's lines may move.
  int64_t leastSaving = optimizesMemory ? 256 : 8 << 10;
  Operation *op = buffers.steps[last];
  bool isChain = false;
  for (int64_t height : listHeights(steps[last].layer->countLines())) {
    std::optional<Chain> chain = planChain(first, last, height);
    if (!chain)
      continue;
    if (!optimizesMemory && llvm::any_of(chain->rolling, keepsLines))
      return false;
    isChain = true;
    int64_t whole = live[last] + dead[last] - dead[first], rolling = 0;
    for (const RollingBuffer &buffer : chain->rolling) {
      whole -= buffer.replaced ? buffers.lookUp(buffer.replaced)->bytes : 0;
      rolling += getBytes(buffer, buffer.getHeight(), op);
    }
    if (const std::optional<SharedMemory> &overlap = chain->overlap)
      whole -= std::min(overlap->input->bytes,
                        overlap->output->bytes - overlap->lead);
    int64_t count = last + 1 - first;
    int64_t saved =
        *llvm::max_element(ArrayRef(live).slice(first, count)) - whole;
    if (saved < leastSaving)
      continue;
    runs.push_back({first, last, height, whole + rolling,
                    llvm::any_of(ArrayRef(buffers.steps).slice(first, count),
                                 isDenseProduct),
                    estimateOverhead(*chain, op)});
  }
  return isChain;
}

BlockPlanner::BlockPlanner(Block &block)
    : buffers(block),
      optimizesMemory(getOptions(block.getParentOp()).optimizeMemory),
      isMProfile(findTarget(block.getParentOp())->isMProfile()) {
  auto count = int64_t(buffers.steps.size());
  live.resize(count + 2);
  dead.resize(count + 2);
  for (const OwnBuffer &buffer : buffers.own.values()) {
    live[std::max<int64_t>(buffer.first, 0)] += buffer.bytes;
    live[buffer.last + 1] -= buffer.bytes;
    dead[buffer.last + 1] += buffer.bytes;
  }
  std::partial_sum(live.begin(), live.end(), live.begin());
  std::partial_sum(dead.begin(), dead.end(), dead.begin());
  // Beside the peak, a small result is not worth cutting into bands.
  int64_t small = *llvm::max_element(live) / 64;
  for (Operation *op : buffers.steps) {
    Step &step = steps.emplace_back();
    std::optional<StaticOp> matched = StaticOp::match(op);
    if (!matched)
      continue;
    wholeCycles += estimateCycles(*matched);
    if (llvm::all_of(matched->accesses, [&](const ArrayAccess &access) {
          const OwnBuffer *buffer = buffers.lookUp(access.base);
          return !access.isWritten || (buffer && buffer->bytes <= small);
        }))
      step.preparation = matched;
    else
      step.layer = Layer::match(*matched);
  }
  for (int64_t last : llvm::seq(count)) {
    runs.push_back({last, last, 0, live[last],
                    isa<ContractionOp>(buffers.steps[last]), 0});
    for (int64_t first = last;
         steps[last].layer && first >= 0 && last - first < longestChain;
         --first)
      if (!steps[first].preparation &&
          !(steps[first].layer && addChains(first, last)))
        break;
  }
}

int64_t BlockPlanner::findLeastPeak(int64_t scratch) const {
  // For the steps before each.
  SmallVector<int64_t> peaks(buffers.steps.size() + 1, INT64_MAX);
  peaks.front() = 0;
  for (const Run &run : runs)
    peaks[run.last + 1] = std::min(
        peaks[run.last + 1], std::max(peaks[run.first], run.getPeak(scratch)));
  return peaks.back();
}

SmallVector<Run> BlockPlanner::findFastest(int64_t scratch,
                                           int64_t limit) const {
  // For the steps before each: their least cycles, and the last run of those.
  SmallVector<std::pair<int64_t, const Run *>> best(buffers.steps.size() + 1,
                                                    {INT64_MAX / 2, nullptr});
  best.front().first = 0;
  for (const Run &run : runs)
    if (run.getPeak(scratch) <= limit &&
        best[run.first].first + run.cycles < best[run.last + 1].first)
      best[run.last + 1] = {best[run.first].first + run.cycles, &run};
  SmallVector<Run> chosen;
  for (const Run *run = best.back().second; run; run = best[run->first].second)
    chosen.push_back(*run);
  std::reverse(chosen.begin(), chosen.end());
  return chosen;
}

/// The scratch that a kernel may add to the peak of tensors, or 0 for any.
int64_t BlockPlanner::getScratchAllowance() const {
  // Kernels are very slow with less than the least, and gain little beyond
  // what is ample.
  constexpr int64_t least = 768, ample = 5376;
  int64_t peak = findLeastPeak(0);
  // On M-profile an eighth of a large peak would be more than the default
  // takes.
  if (optimizesMemory)
    return std::clamp(peak / 8, least, isMProfile ? ample : INT64_MAX);
  if (!peak)
    return 0;
  int64_t share = std::max(least, peak / 16);
  // For speed it may be a larger part of all the RAM that a call needs.
  auto entry = buffers.steps.front()->getParentOfType<func::FuncOp>();
  for (Type type : entry.getArgumentTypes())
    if (auto buffer = dyn_cast<MemRefType>(type))
      peak +=
          int64_t(std::min<uint64_t>(getStaticBytes(buffer, entry), INT_MAX));
  return std::max(share, std::min(peak * 2 / 5, ample));
}

static int64_t getPeak(ArrayRef<Run> runs, int64_t scratch, int64_t floor) {
  for (const Run &run : runs)
    floor = std::max(floor, run.getPeak(scratch));
  return floor;
}

/// Lets the peak rise above the least, where that buys enough time.
SmallVector<Run> BlockPlanner::choose(int64_t spare, int64_t scratch) const {
  // How many percent of the peak one percent of the time is worth.
  double rate = optimizesMemory ? 1 : 14;
  constexpr int tries = 32;
  int64_t least = std::max({spare, findLeastPeak(scratch), int64_t(1)});
  int64_t most = optimizesMemory
                     ? least + least / 8
                     : std::max(least, *llvm::max_element(live) + scratch);
  SmallVector<Run> chosen;
  double best = HUGE_VAL;
  for (int i = 0; i <= tries; ++i) {
    double rise = std::pow(double(most) / double(least), double(i) / tries);
    SmallVector<Run> fastest = findFastest(
        scratch, std::max<int64_t>(least, std::llround(double(least) * rise)));
    double price = std::log(double(getPeak(fastest, scratch, least)));
    for (const Run &run : fastest)
      price += rate * double(run.cycles) / double(wholeCycles);
    if (price < best)
      std::tie(best, chosen) = std::pair(price, fastest);
  }
  return chosen;
}

void BlockPlanner::apply(int64_t spare, int64_t scratch) {
  scratch = std::max(scratch, getScratchAllowance());
  SmallVector<Run> chosen = choose(spare, scratch);
  int64_t peak = getPeak(chosen, scratch, spare);
  for (const Run &run : chosen) {
    SmallVector<Operation *> ops = {buffers.steps[run.first]};
    if (run.height) {
      Chain chain = *planChain(run.first, run.last, run.height);
      for (const Link &link : chain.links)
        armature::remark(
            link.layer->op,
            llvm::formatv("runs in bands of {0} of its {1} lines, as layer "
                          "{2} of a chain of {3}",
                          link.height, link.layer->countLines(),
                          &link - chain.links.begin() + 1, chain.links.size()));
      ops = chain.emit();
      for (int64_t step : llvm::seq(run.first, run.last))
        if (steps[step].preparation)
          ops.push_back(buffers.steps[step]);
    }
    for (Operation *op : ops) {
      if (scratch && isa<ContractionOp>(op) &&
          (run.height || StaticOp::match(op)))
        op->setAttr(scratchRoomAttrName,
                    Builder(op).getI64IntegerAttr(peak - run.bytes));
      else if (isa<scf::SCFDialect>(op->getDialect()))
        for (Region &region : op->getRegions())
          for (Block &block : region)
            BlockPlanner(block).apply(peak - run.bytes, scratch);
    }
  }
}

namespace {
struct RunInBands : armature::impl::RunInBandsPassBase<RunInBands> {
  void runOnOperation() override {
    if (savesMemory(getOperation()))
      for (Block &block : getOperation())
        BlockPlanner(block).apply(/*spare=*/0, /*scratch=*/0);
  }
};
} // namespace
