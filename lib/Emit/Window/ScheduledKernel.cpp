// The window kernel for MVE. A block is listed instruction by instruction, and
// scheduled for eight registers and an in-order core.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PipeSchedule.h"
#include "WindowKernel.h"

using namespace armature;
using Id = PipeSchedule::Id;

/// The most elements between a load's pointer and its data.
constexpr int64_t reach = 127;

/// The cycles of a block that has too few registers.
constexpr int64_t impossible = std::numeric_limits<int32_t>::max();

static bool isNear(Index distance) {
  return std::abs(distance.getConstantOr(reach + 1)) <= reach;
}

namespace {
/// One tap of one output.
struct Tap {
  int64_t run = 0, depth = 0, output = 0;
};

/// A pointer that steps through a factor's taps. Each step is hidden from LLVM,
/// which would otherwise hold a register, or a spill slot, for every address.
class Cursor {
public:
  using Loader = std::function<Value(Pointer)>;

  Cursor(KernelBuilder &b, PipeSchedule &schedule, const Factor &factor,
         Pointer first, Loader loader)
      : b(b), schedule(schedule), factor(factor), loader(std::move(loader)),
        address(schedule.add(PipeSchedule::Folded, {}, [&b, first](ValueRange) {
          return b.opaque(first).address;
        })) {}

  /// Unless it `steps`, the pointer stays where it is for a tap in reach.
  Id load(Tap tap, bool steps = true);

private:
  Index getDistance(const Tap &to) const;
  Pointer advance(Value from, Index distance) const {
    return b.advance({from, factor.getElementType()}, distance);
  }

  KernelBuilder &b;
  PipeSchedule &schedule;
  const Factor &factor;
  Loader loader;
  Id address;
  /// The pointer is `lead` elements past this tap.
  Tap at;
  int64_t lead = 0;
};

/// `Sliding` loads an input once for all its uses, and so holds several
/// weights. `Zigzag` holds one, and runs back and forth over more outputs.
enum class Order { Sliding, Zigzag };

class ScheduledKernel final : public WindowKernel {
public:
  ScheduledKernel(const Product &product, std::unique_ptr<VectorUnit> unit)
      : WindowKernel(std::move(unit)), accumulator(product.accumulator),
        hasWeights(product.rhs.has_value()) {}

  StringRef getName() const override {
    return hasWeights ? "depthwise" : "pooling";
  }
  VectorType getType() const override {
    return unit->getVectorType(accumulator);
  }

private:
  int64_t chooseOutputs(KernelBuilder &b, const Product &product,
                        int64_t length) const override;
  void emitBlock(KernelBuilder &b, const Product &product,
                 const WindowBlock &block) override;

  /// Schedules a block, emits it if `sums` is given, and returns its cycles.
  int64_t schedule(KernelBuilder &b, const Product &product,
                   const WindowBlock &block, Order order, Values *sums) const;
  /// The fewest cycles that a block takes, and the order that gives them.
  std::pair<int64_t, Order>
  chooseOrder(KernelBuilder &b, const Product &product, int64_t outputs) const;

  Type accumulator;
  bool hasWeights;
};
} // namespace

Index Cursor::getDistance(const Tap &to) const {
  Index distance = b.add(b.mul(factor.rows.getStride(), to.output - at.output),
                         b.mul(factor.depthStride, to.depth - at.depth));
  if (at.run != to.run) {
    Index before = factor.runs.getOffset(b, at.run);
    distance = b.add(distance, b.sub(factor.runs.getOffset(b, to.run), before));
  }
  return b.sub(distance, lead);
}

Id Cursor::load(Tap tap, bool steps) {
  Index distance = getDistance(tap);
  auto loadAt = [&](Index offset) {
    return schedule.add(PipeSchedule::Memory, address,
                        [this, offset](ValueRange from) {
                          return loader(advance(from[0], offset));
                        });
  };
  auto move = [&](PipeSchedule::Pipe pipe, Index step) {
    address = schedule.add(pipe, address, [this, step](ValueRange from) {
      return b.opaque(advance(from[0], step)).address;
    });
    at = tap;
  };
  if (isNear(distance)) {
    Id loaded = loadAt(distance);
    if (steps) {
      move(PipeSchedule::Folded, distance);
      lead = 0;
    }
    return loaded;
  }
  // If steps are just out of reach, one that goes too far also serves the next.
  int64_t step = distance.getConstantOr(0);
  lead = 0;
  if (step != 0 && std::abs(step) <= 2 * reach && factor.columnStride.is(1))
    lead = step < 0 ? -reach : reach;
  move(PipeSchedule::Scalar, b.add(distance, lead));
  return loadAt(-lead);
}

/// Adds the instructions that combine an input, and its weight, into `sum`.
static Id accumulate(KernelBuilder &b, PipeSchedule &schedule,
                     const Product &product, Id sum, Id term,
                     std::optional<Id> weight) {
  // Floats have all their arithmetic in the multiplier's pipe.
  bool isFloat = isa<FloatType>(product.accumulator);
  if (weight && isFloat)
    return schedule.add(PipeSchedule::Multiply, {term, *weight, sum},
                        [&b](ValueRange in) -> Value {
                          return vector::FMAOp::create(b, in[0], in[1], in[2]);
                        });
  if (weight)
    term = schedule.add(PipeSchedule::Multiply, {term, *weight},
                        [&b](ValueRange in) -> Value {
                          return arith::MulIOp::create(b, in[0], in[1]);
                        });
  return schedule.add(isFloat ? PipeSchedule::Multiply : PipeSchedule::Add,
                      {term, sum}, [&b, kind = product.kind](ValueRange in) {
                        return vector::makeArithReduction(b, b.getLoc(), kind,
                                                          in[0], in[1]);
                      });
}

static SmallVector<TapUse> listZigzag(unsigned taps, int64_t outputs) {
  SmallVector<TapUse> uses;
  for (unsigned tap = 0; tap < taps; ++tap)
    for (int64_t i = 0; i < outputs; ++i)
      uses.push_back({tap, tap % 2 ? outputs - 1 - i : i, false});
  return uses;
}

int64_t ScheduledKernel::schedule(KernelBuilder &b, const Product &product,
                                  const WindowBlock &block, Order order,
                                  Values *sums) const {
  // A gather holds its offsets in a register, and cannot load into that one.
  bool gathers = !product.lhs.columnStride.is(1);
  PipeSchedule code(static_cast<int>(unit->getRegisterCount()) - gathers);
  auto getCursor = [&](const Factor &factor, Pointer first) {
    return Cursor(b, code, factor, first, [&](Pointer tap) {
      return convertElements(b, loadTap(b, factor, tap), accumulator,
                             factor.isUnsigned);
    });
  };
  Cursor inputs = getCursor(product.lhs, block.inputs);
  std::optional<Cursor> weights;
  bool weightsStep = false;
  if (product.rhs) {
    Position last{0, 0, product.runs.getConstant() - 1,
                  product.depth.getConstant() - 1};
    const Factor &rhs = *product.rhs;
    weightsStep = !rhs.runs.isLinear() ||
                  !isNear(b.add(rhs.runs.getOffset(b, last.run),
                                b.mul(rhs.depthStride, last.depth)));
    Pointer first = rhs.getAddress(b, {0, columns.first});
    // Steps that are the same in every block would be hoisted, and spilled.
    if (weightsStep)
      first = b.advance(first, b.sub(b.opaque(block.row), block.row));
    weights.emplace(getCursor(rhs, first));
  }

  SmallVector<TapGroup> taps;
  for (int64_t run : llvm::seq(product.runs.getConstant()))
    for (int64_t depth : llvm::seq(product.depth.getConstant()))
      taps.push_back({run, depth, 1});

  const Start &start = product.ends.start;
  SmallVector<std::optional<Id>> weightOf(taps.size()), sumOf(block.outputs);
  std::optional<Id> first;
  Id input = 0;
  for (const TapUse &use : order == Order::Sliding
                               ? listTapUses(product.lhs, taps, block.outputs)
                               : listZigzag(taps.size(), block.outputs)) {
    const TapGroup &tap = taps[use.group];
    if (!use.sharesInputs)
      input = inputs.load({tap.run, tap.depth, use.output});
    if (weights && !weightOf[use.group])
      weightOf[use.group] = weights->load({tap.run, tap.depth}, weightsStep);
    std::optional<Id> &sum = sumOf[use.output];
    if (!sum && (!first || start.variesByRow()))
      first = code.add(PipeSchedule::Memory, {}, [&, use](ValueRange) {
        return start.load(b, *unit, b.add(block.row, use.output), columns);
      });
    sum = accumulate(b, code, product, sum.value_or(*first), input,
                     weightOf[use.group]);
  }
  for (std::optional<Id> sum : sumOf)
    code.keep(*sum);

  int64_t cycles = code.arrange().value_or(impossible);
  if (sums) {
    Values results = code.emit(b);
    for (std::optional<Id> sum : sumOf)
      sums->push_back(results[*sum]);
  }
  return cycles;
}

std::pair<int64_t, Order> ScheduledKernel::chooseOrder(KernelBuilder &b,
                                                       const Product &product,
                                                       int64_t outputs) const {
  auto measure = [&](Order order) {
    return std::pair(
        schedule(b, product, {product.lhs.base, 0, outputs}, order, nullptr),
        order);
  };
  std::pair<int64_t, Order> sliding = measure(Order::Sliding);
  return std::min(sliding, measure(Order::Zigzag));
}

int64_t ScheduledKernel::chooseOutputs(KernelBuilder &b, const Product &product,
                                       int64_t length) const {
  // What a block spends on its loop and on the operands of its finish.
  int64_t overhead = product.ends.finish.body ? 12 : 3;
  // The finish needs registers too.
  int64_t most = std::min<int64_t>(length, unit->getRegisterCount() - 3);
  SmallVector<int64_t> cycles = {0};
  int64_t best = 1, bestCycles = std::numeric_limits<int64_t>::max();
  for (int64_t outputs = 1; outputs <= most; ++outputs) {
    cycles.push_back(chooseOrder(b, product, outputs).first + overhead);
    int64_t line =
        length / outputs * cycles[outputs] + cycles[length % outputs];
    if (line < bestCycles)
      std::tie(best, bestCycles) = std::pair(outputs, line);
  }
  return best;
}

void ScheduledKernel::emitBlock(KernelBuilder &b, const Product &product,
                                const WindowBlock &block) {
  Values sums;
  schedule(b, product, block, chooseOrder(b, product, block.outputs).second,
           &sums);
  storeSums(b, product, ColumnFinisher(b, *unit, product.ends.finish, columns),
            block.row, sums);
}

std::unique_ptr<WindowKernel>
armature::createScheduledKernel(const KernelQuery &query,
                                std::unique_ptr<VectorUnit> unit) {
  return std::make_unique<ScheduledKernel>(query.product, std::move(unit));
}
