// The window kernel that keeps its weights in registers, and loads each input
// once for all the outputs of a block that need it.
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
  int64_t maxOutputs = 0;
};

class SlidingKernel final : public WindowKernel {
public:
  SlidingKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> fixedUnit)
      : WindowKernel(std::move(fixedUnit)),
        arithmetic(TapArithmetic::create(*unit, query)) {}

  bool usesDotProducts() const override {
    return arithmetic->name == "depthwise-dot";
  }
  VectorType getType() const override { return arithmetic->type; }

private:
  int64_t chooseOutputs(KernelBuilder &b, const Product &product,
                        int64_t length) const override;
  void beginColumns(KernelBuilder &b, const Product &product) override;
  void emitBlock(KernelBuilder &b, const Product &product,
                 const WindowBlock &block) override;

  TapPlan planTaps(const Product &product) const;
  Values loadGroup(KernelBuilder &b, const Operand &window,
                   const TapGroup &group) const;
  Value loadWeights(KernelBuilder &b, const Product &product,
                    const TapGroup &group) const;

  std::unique_ptr<TapArithmetic> arithmetic;

  /// What the current columns' blocks share. A null value is loaded by each.
  TapPlan plan;
  Values heldWeights;
  Value heldStart;
  std::optional<ColumnEpilogue> finisher;
};
} // namespace

/// This takes the product as the blocks see it. Packing the weights can change
/// which way the window slides, so the plan cannot be made any earlier.
TapPlan SlidingKernel::planTaps(const Product &product) const {
  int64_t runs = product.outerK.getConstant();
  int64_t depth = product.k.getConstant();
  TapPlan taps;
  // A group that lies across the way that the window slides is shared most.
  taps.groupsAlongRuns = runs > 1;
  int64_t most = arithmetic->maxGroup;
  for (int64_t run = 0; run < runs; run += most)
    for (int64_t k = 0; k < depth; k += taps.groupsAlongRuns ? 1 : most)
      taps.groups.push_back(
          {run, k,
           std::min(most, taps.groupsAlongRuns ? runs - run : depth - k)});

  int64_t width = llvm::divideCeilSigned(
      arithmetic->type.getNumElements(),
      unit->getVectorType(product.accumulator).getNumElements());
  int64_t registers = unit->getRegisterCount() / width;
  int64_t weights = llvm::divideCeil((product.rhs ? taps.groups.size() : 0) *
                                         arithmetic->getWeightBits(),
                                     arithmetic->type.getElementTypeBitWidth());
  // A quarter of the registers is for inputs, products and the epilogue.
  taps.holdsWeights = weights <= registers / 2;
  int64_t liveWeights = taps.holdsWeights ? weights : std::min(weights, depth);
  taps.maxOutputs =
      std::clamp<int64_t>(registers - registers / 4 - liveWeights, 3, 8);
  return taps;
}

/// `window` begins at its first tap.
Values SlidingKernel::loadGroup(KernelBuilder &b, const Operand &window,
                                const TapGroup &group) const {
  Values taps;
  for (int64_t i = 0; i < group.size; ++i) {
    Index run = window.outerKAxes.getOffset(
        b, group.run + (plan.groupsAlongRuns ? i : 0));
    Index k =
        b.mul(window.kStride, group.depth + (plan.groupsAlongRuns ? 0 : i));
    taps.push_back(loadTap(b, window, b.advance(window.base, b.add(run, k))));
  }
  return taps;
}

Value SlidingKernel::loadWeights(KernelBuilder &b, const Product &product,
                                 const TapGroup &group) const {
  return arithmetic->mergeWeights(
      b, loadGroup(b, product.rhs->slice(b, {0, columns.first}), group));
}

int64_t SlidingKernel::chooseOutputs(KernelBuilder &, const Product &product,
                                     int64_t length) const {
  return getEvenBlock(length, planTaps(product).maxOutputs);
}

void SlidingKernel::beginColumns(KernelBuilder &b, const Product &product) {
  plan = planTaps(product);
  heldWeights.assign(plan.groups.size(), nullptr);
  if (product.rhs && plan.holdsWeights)
    for (auto [weights, group] : llvm::zip(heldWeights, plan.groups))
      weights = loadWeights(b, product, group);
  const Init &init = product.acc.init;
  heldStart = init.variesByRow()
                  ? nullptr
                  : arithmetic->begin(b, init.load(b, *unit, 0, columns));
  finisher.emplace(b, *unit, product.acc.epilogue, columns);
}

void SlidingKernel::emitBlock(KernelBuilder &b, const Product &product,
                              const WindowBlock &block) {
  Values sums(block.outputs, heldStart), weights = heldWeights;
  Value inputs;
  for (const TapUse &use :
       listTapUses(product.lhs, plan.groups, block.outputs)) {
    const TapGroup &group = plan.groups[use.group];
    if (product.rhs && !weights[use.group])
      weights[use.group] = loadWeights(b, product, group);
    if (!use.sharesInputs) {
      Operand window = product.lhs;
      window.base =
          b.advance(block.inputs, b.mul(window.mAxes.getStride(), use.output));
      inputs = arithmetic->mergeInputs(b, loadGroup(b, window, group));
    }
    Value &sum = sums[use.output];
    if (!sum)
      sum = arithmetic->begin(
          b, product.acc.init.load(b, *unit, b.add(block.row, use.output),
                                   columns));
    sum = arithmetic->accumulate(b, sum, inputs, weights[use.group]);
  }
  for (Value &sum : sums)
    sum = arithmetic->end(b, sum);
  storeSums(b, product, *finisher, block.row, sums);
}

std::unique_ptr<WindowKernel>
armature::createSlidingKernel(const KernelQuery &query,
                              std::unique_ptr<VectorUnit> unit) {
  return std::make_unique<SlidingKernel>(query, std::move(unit));
}
