// The window kernel for MVE. A block is listed instruction by instruction, and
// scheduled for eight registers and an in-order core. There is no room to hold
// the weights, and no multiply-add of two integer vectors. So a tap is up to a
// load, a multiply and an add, each on a pipe of its own, where they overlap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../MVE/Nibbles.h"
#include "../MVE/PipeSchedule.h"
#include "WindowKernel.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using mve::PipeSchedule;
using Id = PipeSchedule::Id;
using vector::CombiningKind;

/// The cycles of a block that has too few registers.
constexpr int64_t impossible = std::numeric_limits<int32_t>::max();

static bool isNear(Index distance) {
  return std::abs(distance.getConstantOr(loadReach + 1)) <= loadReach;
}

namespace {
/// One tap of one output.
struct Tap {
  int64_t run = 0, k = 0, output = 0;
};

/// A pointer that steps through an operand's taps. Each step is hidden from
/// LLVM, which would otherwise hold a register, or a spill slot, for every
/// address.
class TapCursor {
public:
  using Loader = std::function<Value(Pointer)>;

  /// It begins at the first tap of `run`, whose address `locate` emits.
  TapCursor(KernelBuilder &b, PipeSchedule &schedule, const Operand &operand,
            int64_t run, std::function<Pointer()> locate, Loader loader)
      : b(b), schedule(schedule), operand(operand), loader(std::move(loader)),
        address(schedule.add(
            PipeSchedule::Folded, {},
            [&b, locate](ValueRange) { return b.opaque(locate()).address; })),
        at{run} {}

  /// Unless it `steps`, the pointer stays where it is for a tap in reach.
  Id load(Tap tap, bool steps = true);

private:
  Index getDistance(const Tap &to) const {
    Index distance =
        b.add(b.mul(operand.mAxes.getStride(), to.output - at.output),
              b.mul(operand.kStride, to.k - at.k));
    if (at.run != to.run) {
      Index before = operand.outerKAxes.getOffset(b, at.run);
      distance = b.add(distance,
                       b.sub(operand.outerKAxes.getOffset(b, to.run), before));
    }
    return b.sub(distance, lead);
  }
  Pointer advance(Value from, Index distance) const {
    return b.advance({from, operand.getElementType()}, distance);
  }

  KernelBuilder &b;
  PipeSchedule &schedule;
  const Operand &operand;
  Loader loader;
  Id address;
  /// The pointer is `lead` elements past this tap.
  Tap at;
  int64_t lead = 0;
};

/// `Sliding` loads an input once for all its uses, and so holds several
/// weights. `Zigzag` holds one, and runs back and forth over more outputs.
/// `Merging` slides too, but pools each input's runs once for all its uses.
enum class Order { Sliding, Zigzag, Merging };

/// Some taps, combined. VMAXNM and VMINNM ignore a NaN, so beside an extremum
/// that must not goes the sum of the taps' squares: it is NaN only if one is.
struct Term {
  Id value;
  std::optional<Id> squares = {};
};

class ScheduledKernel final : public WindowKernel {
public:
  explicit ScheduledKernel(const KernelQuery &query)
      : WindowKernel(query),
        unit(VectorUnit::create(query.target, query.strictFp)) {}

  const VectorUnit &getUnit() const override { return *unit; }

private:
  VectorType getStripType() const override {
    return unit->getVectorType(whole.accumulator);
  }
  /// The epilogue needs registers too.
  int64_t getMostOutputs(const Product &) const override {
    return unit->getRegisterCount() - 3;
  }
  double estimateBlock(KernelBuilder &b, const Product &block,
                       const Work &initAndEpilogue) const override;
  void emitBlock(KernelBuilder &b, const Product &strip, Pointer inputs,
                 Index row, int64_t outputs) override {
    Product block = strip;
    block.m = outputs;
    block.lhs.base = inputs;
    Values sums;
    schedule(b, block, row, chooseOrder(b, block).second, &sums);
    storeSums(b, strip, ColumnEpilogue(b, *unit, strip.acc.epilogue, loaded),
              row, sums);
  }

  /// Schedules the block whose first output is at `row` and whose first tap is
  /// the left operand's base. Emits it if `sums` is given. Returns its cycles.
  int64_t schedule(KernelBuilder &b, const Product &product, Index row,
                   Order order, Values *sums = nullptr) const;
  /// The fewest cycles that a block takes, and the order that gives them.
  std::pair<int64_t, Order> chooseOrder(KernelBuilder &b,
                                        const Product &block) const {
    auto measure = [&](Order order) {
      return std::pair(schedule(b, block, 0, order), order);
    };
    std::pair<int64_t, Order> sliding = measure(Order::Sliding);
    std::pair<int64_t, Order> best = std::min(sliding, measure(Order::Zigzag));
    return block.rhs ? best : std::min(best, measure(Order::Merging));
  }

  std::unique_ptr<VectorUnit> unit;
};
} // namespace

Id TapCursor::load(Tap tap, bool steps) {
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
  if (step != 0 && std::abs(step) <= 2 * loadReach && operand.nStride.is(1))
    lead = step < 0 ? -loadReach : loadReach;
  move(PipeSchedule::Scalar, b.add(distance, lead));
  return loadAt(-lead);
}

namespace {
/// Adds the arithmetic of a product to a schedule.
struct Arithmetic {
  KernelBuilder &b;
  PipeSchedule &schedule;
  const Product &product;
  bool isFloat = isa<FloatType>(product.accumulator);

  Id combine(CombiningKind kind, Id lhs, Id rhs) const {
    // Floats have all their arithmetic in the multiplier's pipe.
    bool multiplies = isFloat || kind == CombiningKind::MUL;
    return schedule.add(
        multiplies ? PipeSchedule::Multiply : PipeSchedule::Add, {lhs, rhs},
        [this, kind](ValueRange in) { return b.combine(kind, in[0], in[1]); });
  }

  Id multiply(Id x, Id y) const { return combine(CombiningKind::MUL, x, y); }

  Id multiplyAdd(Id lhs, Id rhs, Id sum) const {
    if (!isFloat)
      return combine(CombiningKind::ADD, multiply(lhs, rhs), sum);
    auto emit = [this](ValueRange in) -> Value {
      return vector::FMAOp::create(b, in[0], in[1], in[2]);
    };
    return schedule.add(PipeSchedule::Multiply, {lhs, rhs, sum}, emit);
  }

  /// Pools `term` into `sum`. Unless `sum` may be NaN, it needs no square.
  Term pool(Term sum, Term term, bool mayBeNaN = true) const {
    bool isMaximum = product.kind == CombiningKind::MAXIMUMF;
    if (!isMaximum && product.kind != CombiningKind::MINIMUMF)
      return {combine(product.kind, term.value, sum.value)};
    if (!sum.squares && mayBeNaN)
      sum.squares = multiply(sum.value, sum.value);
    std::optional<Id> squares = term.squares;
    if (sum.squares)
      squares = squares ? combine(CombiningKind::ADD, *squares, *sum.squares)
                        : multiplyAdd(term.value, term.value, *sum.squares);
    else if (!squares)
      squares = multiply(term.value, term.value);
    auto kind = isMaximum ? CombiningKind::MAXNUMF : CombiningKind::MINNUMF;
    return {combine(kind, term.value, sum.value), squares};
  }
};
} // namespace

static SmallVector<TapUse> listZigzag(unsigned taps, int64_t outputs) {
  SmallVector<TapUse> uses;
  for (unsigned tap = 0; tap < taps; ++tap)
    for (int64_t i = 0; i < outputs; ++i)
      uses.push_back({tap, tap % 2 ? outputs - 1 - i : i, false});
  return uses;
}

int64_t ScheduledKernel::schedule(KernelBuilder &b, const Product &product,
                                  Index row, Order order, Values *sums) const {
  Type accumulator = product.accumulator;
  int64_t outputs = product.m.getConstant();
  // A gather holds its offsets in a register, and cannot load into that one.
  bool gathers = !product.lhs.nStride.is(1);
  PipeSchedule code(static_cast<int>(unit->getRegisterCount()) - gathers);
  Arithmetic arithmetic{b, code, product};
  auto getCursor = [&](const Operand &operand, int64_t run,
                       std::function<Pointer()> locate) {
    return TapCursor(b, code, operand, run, std::move(locate),
                     [&](Pointer tap) {
                       return convertElements(b, loadTap(b, operand, tap),
                                              accumulator, operand.isUnsigned);
                     });
  };
  // With a border, any run may lie in the padding, and has its own pointer.
  std::map<int64_t, TapCursor> inputs;
  auto loadInput = [&](const Tap &tap) {
    if (isPadding(tap.output, tap.k))
      return code.add(PipeSchedule::Add, {}, [&, tap](ValueRange) {
        return convertElements(b,
                               getPadding(b, getStripType(), tap.output, tap.k),
                               accumulator, product.lhs.isUnsigned);
      });
    int64_t run = product.border ? tap.run : 0;
    if (!inputs.count(run))
      inputs.emplace(run, getCursor(product.lhs, run, [&, run] {
                       return getRun(b, product, product.lhs.base, run);
                     }));
    return inputs.at(run).load(tap);
  };
  std::optional<TapCursor> weights;
  bool weightsStep = false;
  if (product.rhs) {
    Position last{0, 0, product.outerK.getConstant() - 1,
                  product.k.getConstant() - 1};
    const Operand &rhs = *product.rhs;
    weightsStep = !rhs.outerKAxes.isLinear() ||
                  !isNear(b.add(rhs.outerKAxes.getOffset(b, last.outerK),
                                b.mul(rhs.kStride, last.k)));
    Pointer first = rhs.base;
    // Steps that are the same in every block would be hoisted, and spilled.
    if (weightsStep && sums)
      first = b.advance(first, b.sub(b.opaque(row), row));
    weights.emplace(getCursor(rhs, 0, [first] { return first; }));
  }
  auto loadWeight = [&](const TapGroup &tap) {
    const std::optional<PackedLayout> &layout = product.rhs->packed;
    if (!layout || !layout->nibbleSpan)
      return weights->load({tap.run, tap.k}, weightsStep);
    int64_t number = tap.run * product.k.getConstant() + tap.k;
    Id bytes = code.add(PipeSchedule::Memory, {}, [&, number](ValueRange) {
      Pointer from = b.advance(product.rhs->base,
                               number / 2 * product.rhs->packed->nibbleSpan);
      return convertElements(b, loadTap(b, *product.rhs, b.opaque(from)),
                             accumulator, false);
    });
    return code.add(PipeSchedule::Add, bytes, [&, number](ValueRange in) {
      return mve::getNibbles(b, in[0], number % 2);
    });
  };

  int64_t runs = product.outerK.getConstant();
  int64_t merged = order == Order::Merging ? runs : 1;
  SmallVector<TapGroup> taps;
  for (int64_t run = 0; run < runs; run += merged)
    for (int64_t k : llvm::seq(product.k.getConstant()))
      taps.push_back({run, k, merged});

  const Init &init = product.acc.init;
  APFloat known(0.0);
  bool startsWithNumber = init.scalar &&
                          matchPattern(init.scalar, m_ConstantFloat(&known)) &&
                          !known.isNaN();
  SmallVector<std::optional<Id>> weightOf(taps.size());
  SmallVector<std::optional<Term>> sumOf(outputs);
  std::optional<Id> first;
  Term input{0};
  for (const TapUse &use : order == Order::Zigzag
                               ? listZigzag(taps.size(), outputs)
                               : listTapUses(product.lhs, taps, outputs)) {
    const TapGroup &tap = taps[use.group];
    for (int64_t i = 0; i < tap.size && !use.sharesInputs; ++i) {
      Term next{loadInput({tap.run + i, tap.k, use.output})};
      input = i == 0 ? next : arithmetic.pool(input, next);
    }
    if (weights && !weightOf[use.group])
      weightOf[use.group] = loadWeight(tap);
    std::optional<Term> &sum = sumOf[use.output];
    if (!sum && (!first || init.variesByRow()))
      first = code.add(PipeSchedule::Memory, {}, [&, use](ValueRange) {
        return init.load(b, *unit, b.add(row, use.output), loaded);
      });
    Term before = sum.value_or(Term{*first});
    sum = weights ? Term{arithmetic.multiplyAdd(
                        input.value, *weightOf[use.group], before.value)}
                  : arithmetic.pool(before, input, !startsWithNumber);
  }
  for (const std::optional<Term> &sum : sumOf) {
    code.keep(sum->value);
    if (sum->squares)
      code.keep(*sum->squares);
  }

  int64_t cycles = code.arrange().value_or(impossible);
  if (!sums)
    return cycles;
  Values results = code.emit(b);
  for (const std::optional<Term> &sum : sumOf) {
    Value result = results[sum->value];
    if (sum->squares) {
      Value squares = results[*sum->squares];
      Value isNumber =
          arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, squares, squares);
      result = arith::SelectOp::create(b, isNumber, result, squares);
    }
    sums->push_back(result);
  }
  return cycles;
}

double ScheduledKernel::estimateBlock(KernelBuilder &b, const Product &block,
                                      const Work &initAndEpilogue) const {
  // The schedule has the init, but takes each load for one plain instruction.
  int64_t lanes = getStripLanes();
  int64_t columns = block.n.getConstant();
  Work tap =
      getLoadWork(*unit, block.lhs, isShort() ? columns : lanes, lanes) +
      getConversionWork(*unit, block.lhs.getElementType(), block.accumulator);
  tap[Task::VectorLoad] = 0;
  Work output = tap * double(estimate(block.outerK) * estimate(block.k)) +
                initAndEpilogue;
  output[Task::Predicate] += columns < lanes;
  // A block also spends time on its loop, and on its epilogue's operands.
  return double(chooseOrder(b, block).first) +
         (block.acc.epilogue.body ? 12 : 3) +
         estimateUnscheduled(getCostModel(), output) *
             double(estimate(block.m));
}

std::unique_ptr<WindowKernel>
armature::createScheduledKernel(const KernelQuery &query) {
  return std::make_unique<ScheduledKernel>(query);
}
