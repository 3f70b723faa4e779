// The window kernel for MVE. Loads, multiplies and adds take turns, so that
// their pipes overlap, and one pointer runs back and forth over a block's
// inputs in steps that fit the loads' small offsets.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WindowKernel.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"

using namespace armature;

namespace {
/// One tap of one output.
struct Step {
  int64_t run, depth, output;
};

class ZigzagKernel final : public WindowKernel {
public:
  ZigzagKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit)
      : WindowKernel(query, std::move(unit)),
        accumulator(query.product.accumulator),
        hasWeights(query.product.rhs.has_value()) {}

  StringRef getName() const override {
    return hasWeights ? "depthwise" : "pooling";
  }
  VectorType getType() const override {
    return unit->getVectorType(accumulator);
  }

private:
  /// The other registers hold a weight, an input and the next input.
  int64_t getMaxOutputs() const override {
    return unit->getRegisterCount() - 3;
  }
  void beginColumns(KernelBuilder &b, const Product &product,
                    const Columns &columns) override {
    if (product.rhs)
      weights = product.rhs->getAddress(b, {0, columns.first});
  }
  void emitBlock(KernelBuilder &b, const Product &product,
                 const Columns &columns, const WindowBlock &block) override;

  Value load(KernelBuilder &b, const Factor &factor, Pointer tap) const {
    return convertElements(b, loadTap(b, factor, tap), accumulator,
                           factor.isUnsigned);
  }

  Type accumulator;
  bool hasWeights;
  Pointer weights;
};
} // namespace

static SmallVector<Step> listSteps(const Product &product, int64_t outputs) {
  SmallVector<Step> steps;
  bool backward = false;
  for (int64_t run : llvm::seq(product.runs.getConstant()))
    for (int64_t depth : llvm::seq(product.depth.getConstant())) {
      for (int64_t i : llvm::seq(outputs))
        steps.push_back({run, depth, backward ? outputs - 1 - i : i});
      backward = !backward;
    }
  return steps;
}

static Index getDistance(KernelBuilder &b, const Factor &factor,
                         const Step &from, const Step &to) {
  Index distance =
      b.add(b.mul(factor.rows.getStride(), to.output - from.output),
            b.mul(factor.depthStride, to.depth - from.depth));
  if (from.run == to.run)
    return distance;
  Index before = factor.runs.getOffset(b, from.run);
  return b.add(distance, b.sub(factor.runs.getOffset(b, to.run), before));
}

/// Keeps the instruction that gives `value` ahead of those that follow.
static Value pin(KernelBuilder &b, Value value) {
  value = mve::PinOp::create(b, value);
  mve::ScheduleBarrierOp::create(b);
  return value;
}

void ZigzagKernel::emitBlock(KernelBuilder &b, const Product &product,
                             const Columns &columns, const WindowBlock &block) {
  const Start &start = product.ends.start;
  // LLVM would hoist loads of constants, only to spill them.
  Pointer taps = product.rhs ? b.opaque(weights) : weights;
  Values sums(block.outputs,
              start.variesByRow() ? nullptr : start.load(b, *unit, 0, columns));
  SmallVector<Step> steps = listSteps(product, block.outputs);
  bool fuses = isa<FloatType>(accumulator);

  Pointer cursor = b.opaque(block.inputs);
  Value next = pin(b, load(b, product.lhs, cursor)), weight;
  for (auto [number, step] : llvm::enumerate(steps)) {
    Value &sum = sums[step.output];
    if (!sum)
      sum = start.load(b, *unit, b.add(block.row, step.output), columns);
    if (product.rhs && number % block.outputs == 0) {
      Index offset = getDistance(b, *product.rhs, {0, 0, step.output}, step);
      weight = pin(b, load(b, *product.rhs, b.advance(taps, offset)));
    }

    Value term = next;
    if (weight && fuses)
      sum = pin(b, vector::FMAOp::create(b, term, weight, sum));
    else if (weight)
      term = pin(b, arith::MulIOp::create(b, term, weight));
    if (number + 1 < steps.size()) {
      cursor = b.advance(cursor,
                         getDistance(b, product.lhs, step, steps[number + 1]));
      next = pin(b, load(b, product.lhs, cursor));
      cursor = b.opaque(cursor);
    }
    if (!weight || !fuses)
      sum = pin(b, vector::makeArithReduction(b, b.getLoc(), product.kind, term,
                                              sum));
  }

  ColumnFinisher finisher(b, *unit, product.ends.finish, columns);
  for (int64_t output = 0; output < block.outputs; ++output)
    finisher.store(b, b.add(block.row, output), sums[output]);
}

std::unique_ptr<WindowKernel>
armature::createZigzagKernel(const KernelQuery &query,
                             std::unique_ptr<VectorUnit> unit) {
  return std::make_unique<ZigzagKernel>(query, std::move(unit));
}
