// The window kernel for NEON. It keeps its weights in registers, and loads each
// input once for all the outputs of a block that need it. It serves CPUs with
// SVE too, since NEON's loads take each tap's offset as an immediate.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TapArithmetic.h"
#include "WindowKernel.h"

using namespace armature;

namespace {
/// How a window's taps are grouped, and what the registers then hold.
struct TapPlan {
  SmallVector<TapGroup> groups;
  bool groupsAlongRuns = false;
  bool holdsWeights = false;
  int64_t mostOutputs = 0;
};

class SlidingKernel final : public WindowKernel {
public:
  SlidingKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit,
                std::unique_ptr<TapArithmetic> arithmetic)
      : WindowKernel(query), unit(std::move(unit)),
        arithmetic(std::move(arithmetic)) {}

  const VectorUnit &getUnit() const override { return *unit; }

private:
  VectorType getStripType() const override { return arithmetic->type; }
  int64_t getMostOutputs(const Product &product) const override {
    return planTaps(product).mostOutputs;
  }
  double estimateBlock(KernelBuilder &b, const Product &block,
                       const Work &initAndEpilogue) const override;
  void beginStrip(KernelBuilder &b, const Product &strip) override {
    plan = planTaps(strip);
    heldWeights.assign(plan.groups.size(), nullptr);
    if (strip.rhs && plan.holdsWeights)
      for (auto [weights, group] : llvm::zip(heldWeights, plan.groups))
        weights = loadWeights(b, *strip.rhs, group);
    const Init &init = strip.acc.init;
    heldInit = init.variesByRow()
                   ? nullptr
                   : arithmetic->begin(b, init.load(b, *unit, 0, loaded));
    epilogue.emplace(b, *unit, strip.acc.epilogue, loaded);
  }
  void emitBlock(KernelBuilder &b, const Product &strip, Pointer inputs,
                 Index row, int64_t outputs) override;

  TapPlan planTaps(const Product &product) const;
  /// What `load` gives for the run and the K of each tap in `group`.
  Values loadGroup(const TapGroup &group,
                   function_ref<Value(int64_t, int64_t)> load) const {
    Values taps;
    for (int64_t i = 0; i < group.size; ++i)
      taps.push_back(plan.groupsAlongRuns ? load(group.run + i, group.k)
                                          : load(group.run, group.k + i));
    return taps;
  }
  Value loadWeights(KernelBuilder &b, const Operand &weights,
                    const TapGroup &group) const {
    return arithmetic->mergeWeights(
        b, loadGroup(group, [&](int64_t run, int64_t k) {
          Index offset = weights.outerKAxes.getOffset(b, run);
          return loadTap(b, weights,
                         b.advance(weights.base,
                                   b.add(offset, b.mul(weights.kStride, k))));
        }));
  }

  std::unique_ptr<VectorUnit> unit;
  std::unique_ptr<TapArithmetic> arithmetic;

  /// What the blocks of a strip share. A null value is loaded by each.
  TapPlan plan;
  Values heldWeights;
  Value heldInit;
  std::optional<ColumnEpilogue> epilogue;
};
} // namespace

TapPlan SlidingKernel::planTaps(const Product &product) const {
  int64_t runs = product.outerK.getConstant(), k = product.k.getConstant();
  TapPlan taps;
  // A group that lies across the way that the window slides is shared most.
  taps.groupsAlongRuns = runs > 1;
  int64_t most = arithmetic->maxGroup;
  for (int64_t run = 0; run < runs; run += most)
    for (int64_t at = 0; at < k; at += taps.groupsAlongRuns ? 1 : most)
      taps.groups.push_back(
          {run, at,
           std::min(most, taps.groupsAlongRuns ? runs - run : k - at)});

  // These count sets of as many registers as the sums of an output take.
  int64_t width = arithmetic->countRegisters();
  int64_t registers = unit->getRegisterCount() / width;
  int64_t weights =
      llvm::divideCeil(taps.groups.size() * arithmetic->weightRegisters, width);
  // A quarter of the registers is for inputs, products and the epilogue. A
  // polynomial there also holds a coefficient for each multiply, and copies it.
  double multiplies =
      product.acc.epilogue.getWork(*unit, 1)[Task::VectorMultiply];
  int64_t spare = (8 + std::lround(1.5 * multiplies)) / width;
  taps.holdsWeights = weights <= std::min(registers / 2, registers - spare - 3);
  int64_t liveWeights = taps.holdsWeights ? weights : std::min(weights, k);
  taps.mostOutputs = std::clamp<int64_t>(registers - spare - liveWeights, 3, 8);
  return taps;
}

double SlidingKernel::estimateBlock(KernelBuilder &, const Product &block,
                                    const Work &initAndEpilogue) const {
  int64_t outputs = block.m.getConstant(), columns = block.n.getConstant();
  int64_t lanes = getStripLanes();
  auto getGroupWork = [&](const Operand &operand, const TapGroup &group) {
    return getLoadWork(*unit, operand, isShort() ? columns : lanes, lanes) *
               double(group.size) +
           arithmetic->getMergeWork(group.size);
  };
  // Part of a vector is stored in a piece for each binary digit of its length.
  int pieces = llvm::popcount(uint64_t(columns));
  // LLVM drops a register of sums of which nothing is stored, but still
  // merges whole vectors of taps, which is most of a dot product's work.
  auto registers = double(arithmetic->countRegisters());
  double kept = arithmetic->maxGroup > 1
                    ? registers
                    : std::ceil(registers * double(columns) / double(lanes));
  Work output =
      initAndEpilogue * kept +
      Work{{Task::VectorStore, 1}, {Task::VectorShuffle, 1}} * (pieces - 1);
  // A polynomial copies its coefficients, where SVE's kernels would use FMAD.
  if (unit->getTarget().has("sve"))
    output[Task::VectorInteger] += output[Task::VectorMultiply];

  Work work =
      output * double(outputs) + Work{{Task::Scalar, 6}, {Task::Branch, 1}};
  TapPlan taps = planTaps(block);
  for (const TapUse &use : listTapUses(block.lhs, taps.groups, outputs)) {
    work += arithmetic->accumulateWork * (kept / registers);
    if (!use.sharesInputs)
      work += getGroupWork(block.lhs, taps.groups[use.group]);
    if (block.rhs && use.output == 0 && !taps.holdsWeights)
      work += getGroupWork(*block.rhs, taps.groups[use.group]);
  }
  // Only an aligned offset is an immediate. There are registers for some
  // others.
  if (block.lhs.kStride.getConstantOr(1) % lanes != 0)
    work[Task::ScalarLoad] += std::max(work[Task::VectorLoad] - 24, 0.0) / 2;
  // Each output is one chain: its taps, and then its epilogue's arithmetic.
  CostModel model = getCostModel();
  double chain = double(taps.groups.size()) +
                 initAndEpilogue[Task::VectorMultiply] +
                 initAndEpilogue[Task::VectorFloat];
  Task step = block.rhs ? Task::VectorMultiply : Task::VectorFloat;
  return std::max(
      estimateUnscheduled(model, work),
      model.getOverlappedLatency(work, chain * model.getLatency(step)));
}

void SlidingKernel::emitBlock(KernelBuilder &b, const Product &strip,
                              Pointer inputs, Index row, int64_t outputs) {
  // For Apple's cores, LLVM puts a prefetch before each load whose address it
  // sees advance by 2 KiB or more, although the band is in the cache.
  inputs = b.opaque(inputs);
  const Operand &image = strip.lhs;
  SmallVector<Pointer> runs;
  for (int64_t run : llvm::seq(strip.outerK.getConstant()))
    runs.push_back(getRun(b, strip, inputs, run));
  Values sums(outputs, heldInit), weights = heldWeights;
  Value merged;
  for (const TapUse &use : listTapUses(strip.lhs, plan.groups, outputs)) {
    const TapGroup &group = plan.groups[use.group];
    if (strip.rhs && !weights[use.group])
      weights[use.group] = loadWeights(b, *strip.rhs, group);
    auto loadInput = [&](int64_t run, int64_t k) {
      if (Value padding = getPadding(b, getStripType(), use.output, k))
        return padding;
      Index window = b.mul(image.mAxes.getStride(), use.output);
      return loadTap(
          b, image,
          b.advance(runs[run], b.add(window, b.mul(image.kStride, k))));
    };
    if (!use.sharesInputs)
      merged = arithmetic->mergeInputs(b, loadGroup(group, loadInput));
    Value &sum = sums[use.output];
    if (!sum)
      sum = arithmetic->begin(
          b, strip.acc.init.load(b, *unit, b.add(row, use.output), loaded));
    sum = arithmetic->accumulate(b, sum, merged, weights[use.group]);
  }
  for (Value &sum : sums)
    sum = arithmetic->end(b, sum);
  storeSums(b, strip, *epilogue, row, sums);
}

std::unique_ptr<WindowKernel>
armature::createSlidingKernel(const KernelQuery &query, int64_t n,
                              bool usesDots) {
  auto unit = VectorUnit::createFixed(query.target, query.strictFp);
  auto arithmetic = TapArithmetic::create(*unit, query, n, usesDots);
  if (!arithmetic)
    return nullptr;
  return std::make_unique<SlidingKernel>(query, std::move(unit),
                                         std::move(arithmetic));
}
