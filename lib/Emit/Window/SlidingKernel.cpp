// The window kernel that keeps its weights in registers, and loads each input
// once for all the outputs of a block that need it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TapArithmetic.h"
#include "WindowKernel.h"

using namespace armature;

namespace {
/// Taps that are merged into one operand: `size` of them, from the first on.
struct Group {
  int64_t run, depth, size;
};

/// One group's contribution to one output of a block.
struct Use {
  unsigned group;
  int64_t output;
  /// Equal for the uses that read the same inputs, and in the order of work.
  std::tuple<int64_t, int64_t, int64_t> key;
};

class SlidingKernel final : public WindowKernel {
public:
  SlidingKernel(const KernelQuery &query,
                std::unique_ptr<VectorUnit> fixedUnit);

  StringRef getName() const override { return arithmetic->name; }
  VectorType getType() const override { return arithmetic->type; }

private:
  int64_t getMaxOutputs() const override { return maxOutputs; }
  void beginColumns(KernelBuilder &b, const Product &product,
                    const Columns &columns) override;
  void emitBlock(KernelBuilder &b, const Product &product,
                 const Columns &columns, const WindowBlock &block) override;

  Values loadGroup(KernelBuilder &b, const Factor &window,
                   const Group &group) const;
  Value loadWeights(KernelBuilder &b, const Product &product,
                    const Columns &columns, const Group &group) const;
  SmallVector<Use> listUses(const Factor &input, int64_t outputs) const;

  std::unique_ptr<TapArithmetic> arithmetic;
  SmallVector<Group> groups;
  bool groupsAlongRuns;
  bool holdsWeights;
  int64_t maxOutputs;

  /// What the current columns' blocks share. A null value is loaded by each.
  Values heldWeights;
  Value heldStart;
  std::optional<ColumnFinisher> finisher;
};
} // namespace

SlidingKernel::SlidingKernel(const KernelQuery &query,
                             std::unique_ptr<VectorUnit> fixedUnit)
    : WindowKernel(query, std::move(fixedUnit)),
      arithmetic(TapArithmetic::create(*unit, query)) {
  int64_t runs = query.product.runs.getConstant();
  int64_t depth = query.product.depth.getConstant();
  // A group that lies across the way that the window slides is shared most.
  groupsAlongRuns = runs > 1;
  int64_t most = arithmetic->maxGroup;
  for (int64_t run = 0; run < runs; run += most)
    for (int64_t k = 0; k < depth; k += groupsAlongRuns ? 1 : most)
      groups.push_back(
          {run, k, std::min(most, groupsAlongRuns ? runs - run : depth - k)});

  int64_t width =
      arithmetic->type.getNumElements() /
      unit->getVectorType(query.product.accumulator).getNumElements();
  int64_t registers = unit->getRegisterCount() / width;
  int64_t weights = query.product.rhs ? groups.size() : 0;
  // A quarter of the registers is for inputs, products and the finish.
  holdsWeights = weights <= registers / 2;
  int64_t liveWeights = holdsWeights ? weights : std::min(weights, depth);
  maxOutputs =
      std::clamp<int64_t>(registers - registers / 4 - liveWeights, 3, 8);
}

/// `window` begins at its first tap.
Values SlidingKernel::loadGroup(KernelBuilder &b, const Factor &window,
                                const Group &group) const {
  Values taps;
  for (int64_t i = 0; i < group.size; ++i) {
    Index run = window.runs.getOffset(b, group.run + (groupsAlongRuns ? i : 0));
    Index k =
        b.mul(window.depthStride, group.depth + (groupsAlongRuns ? 0 : i));
    taps.push_back(loadTap(b, window, b.advance(window.base, b.add(run, k))));
  }
  return taps;
}

Value SlidingKernel::loadWeights(KernelBuilder &b, const Product &product,
                                 const Columns &columns,
                                 const Group &group) const {
  return arithmetic->mergeWeights(
      b, loadGroup(b, product.rhs->slice(b, {0, columns.first}), group));
}

SmallVector<Use> SlidingKernel::listUses(const Factor &input,
                                         int64_t outputs) const {
  // The steps between outputs and between taps, in a common unit. Where they
  // have none, no two uses get the same position.
  int64_t outputStep = 1, tapStep = outputs;
  for (int64_t ratio = 1; ratio <= outputs; ++ratio) {
    if (input.rows.getStride().isProductOf(input.depthStride, ratio))
      outputStep = ratio, tapStep = 1;
    else if (input.depthStride.isProductOf(input.rows.getStride(), ratio))
      outputStep = 1, tapStep = ratio;
  }
  SmallVector<Use> uses;
  for (auto [number, group] : llvm::enumerate(groups))
    for (int64_t output = 0; output < outputs; ++output)
      uses.push_back({static_cast<unsigned>(number),
                      output,
                      {group.run, output * outputStep + group.depth * tapStep,
                       group.size}});
  llvm::sort(uses, [](const Use &x, const Use &y) {
    return std::tie(x.key, x.output) < std::tie(y.key, y.output);
  });
  return uses;
}

void SlidingKernel::beginColumns(KernelBuilder &b, const Product &product,
                                 const Columns &columns) {
  heldWeights.assign(groups.size(), nullptr);
  if (product.rhs && holdsWeights)
    for (auto [weights, group] : llvm::zip(heldWeights, groups))
      weights = loadWeights(b, product, columns, group);
  const Start &start = product.ends.start;
  heldStart = start.variesByRow() ? nullptr : start.load(b, *unit, 0, columns);
  finisher.emplace(b, *unit, product.ends.finish, columns);
}

void SlidingKernel::emitBlock(KernelBuilder &b, const Product &product,
                              const Columns &columns,
                              const WindowBlock &block) {
  Values sums(block.outputs, heldStart), weights = heldWeights;
  Value inputs;
  std::optional<decltype(Use::key)> loadedKey;
  for (const Use &use : listUses(product.lhs, block.outputs)) {
    const Group &group = groups[use.group];
    if (product.rhs && !weights[use.group])
      weights[use.group] = loadWeights(b, product, columns, group);
    if (std::exchange(loadedKey, use.key) != use.key) {
      Factor window = product.lhs;
      window.base =
          b.advance(block.inputs, b.mul(window.rows.getStride(), use.output));
      inputs = arithmetic->mergeInputs(b, loadGroup(b, window, group));
    }
    Value &sum = sums[use.output];
    if (!sum)
      sum = product.ends.start.load(b, *unit, b.add(block.row, use.output),
                                    columns);
    sum = arithmetic->accumulate(b, sum, inputs, weights[use.group]);
  }
  for (int64_t output = 0; output < block.outputs; ++output)
    finisher->store(b, b.add(block.row, output), sums[output]);
}

std::unique_ptr<WindowKernel>
armature::createSlidingKernel(const KernelQuery &query,
                              std::unique_ptr<VectorUnit> unit) {
  return std::make_unique<SlidingKernel>(query, std::move(unit));
}
