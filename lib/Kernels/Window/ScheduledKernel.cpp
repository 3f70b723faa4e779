// The window kernel for MVE. A block is listed instruction by instruction, and
// scheduled for eight registers and an in-order core.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PipeSchedule.h"
#include "WindowKernel.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using Id = PipeSchedule::Id;
using vector::CombiningKind;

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

/// A pointer that steps through an operand's taps. Each step is hidden from
/// LLVM, which would otherwise hold a register, or a spill slot, for every
/// address.
class TapCursor {
public:
  using Loader = std::function<Value(Pointer)>;

  TapCursor(KernelBuilder &b, PipeSchedule &schedule, const Operand &operand,
            Pointer first, Loader loader)
      : b(b), schedule(schedule), operand(operand), loader(std::move(loader)),
        address(schedule.add(PipeSchedule::Folded, {}, [&b, first](ValueRange) {
          return b.opaque(first).address;
        })) {}

  /// Unless it `steps`, the pointer stays where it is for a tap in reach.
  Id load(Tap tap, bool steps = true);

private:
  Index getDistance(const Tap &to) const;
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
  ScheduledKernel(const Product &product, std::unique_ptr<VectorUnit> unit)
      : WindowKernel(std::move(unit)), accumulator(product.accumulator),
        hasWeights(product.rhs.has_value()) {}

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

Index TapCursor::getDistance(const Tap &to) const {
  Index distance =
      b.add(b.mul(operand.mAxes.getStride(), to.output - at.output),
            b.mul(operand.kStride, to.depth - at.depth));
  if (at.run != to.run) {
    Index before = operand.outerKAxes.getOffset(b, at.run);
    distance =
        b.add(distance, b.sub(operand.outerKAxes.getOffset(b, to.run), before));
  }
  return b.sub(distance, lead);
}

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
  if (step != 0 && std::abs(step) <= 2 * reach && operand.nStride.is(1))
    lead = step < 0 ? -reach : reach;
  move(PipeSchedule::Scalar, b.add(distance, lead));
  return loadAt(-lead);
}

static bool propagatesNaN(CombiningKind kind) {
  return kind == CombiningKind::MAXIMUMF || kind == CombiningKind::MINIMUMF;
}

static Id combine(KernelBuilder &b, PipeSchedule &schedule, Type element,
                  CombiningKind kind, Id lhs, Id rhs) {
  // Floats have all their arithmetic in the multiplier's pipe.
  bool multiplies = isa<FloatType>(element) || kind == CombiningKind::MUL;
  return schedule.add(multiplies ? PipeSchedule::Multiply : PipeSchedule::Add,
                      {lhs, rhs}, [&b, kind](ValueRange in) {
                        return vector::makeArithReduction(b, b.getLoc(), kind,
                                                          in[0], in[1]);
                      });
}

static Id multiplyAdd(KernelBuilder &b, PipeSchedule &schedule, Type element,
                      Id lhs, Id rhs, Id sum) {
  if (isa<IntegerType>(element))
    return combine(b, schedule, element, CombiningKind::ADD,
                   combine(b, schedule, element, CombiningKind::MUL, lhs, rhs),
                   sum);
  return schedule.add(PipeSchedule::Multiply, {lhs, rhs, sum},
                      [&b](ValueRange in) -> Value {
                        return vector::FMAOp::create(b, in[0], in[1], in[2]);
                      });
}

/// Adds the instructions that pool `term` into `sum`. Unless `sum` may be NaN,
/// it needs no square.
static Term pool(KernelBuilder &b, PipeSchedule &schedule,
                 const Product &product, Term sum, Term term,
                 bool mayBeNaN = true) {
  Type element = product.accumulator;
  if (!propagatesNaN(product.kind))
    return {combine(b, schedule, element, product.kind, term.value, sum.value)};
  auto square = [&](Id x) {
    return combine(b, schedule, element, CombiningKind::MUL, x, x);
  };
  auto addSquares = [&](const Term &added, Id squares) {
    return added.squares ? combine(b, schedule, element, CombiningKind::ADD,
                                   *added.squares, squares)
                         : multiplyAdd(b, schedule, element, added.value,
                                       added.value, squares);
  };
  Id squares = 0;
  if (sum.squares) {
    squares = addSquares(term, *sum.squares);
  } else if (mayBeNaN) {
    squares = addSquares(term, square(sum.value));
  } else {
    squares = term.squares ? *term.squares : square(term.value);
  }
  return {combine(b, schedule, element,
                  product.kind == CombiningKind::MAXIMUMF
                      ? CombiningKind::MAXNUMF
                      : CombiningKind::MINNUMF,
                  term.value, sum.value),
          squares};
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
  bool gathers = !product.lhs.nStride.is(1);
  PipeSchedule code(static_cast<int>(unit->getRegisterCount()) - gathers);
  auto getCursor = [&](const Operand &operand, Pointer first) {
    return TapCursor(b, code, operand, first, [&](Pointer tap) {
      return convertElements(b, loadTap(b, operand, tap), accumulator,
                             operand.isUnsigned);
    });
  };
  TapCursor inputs = getCursor(product.lhs, block.inputs);
  std::optional<TapCursor> weights;
  bool weightsStep = false;
  if (product.rhs) {
    Position last{0, 0, product.outerK.getConstant() - 1,
                  product.k.getConstant() - 1};
    const Operand &rhs = *product.rhs;
    weightsStep = !rhs.outerKAxes.isLinear() ||
                  !isNear(b.add(rhs.outerKAxes.getOffset(b, last.outerK),
                                b.mul(rhs.kStride, last.k)));
    Pointer first = rhs.getAddress(b, {0, columns.first});
    // Steps that are the same in every block would be hoisted, and spilled.
    if (weightsStep)
      first = b.advance(first, b.sub(b.opaque(block.row), block.row));
    weights.emplace(getCursor(rhs, first));
  }

  int64_t runs = product.outerK.getConstant();
  int64_t merged = order == Order::Merging ? runs : 1;
  SmallVector<TapGroup> taps;
  for (int64_t run = 0; run < runs; run += merged)
    for (int64_t depth : llvm::seq(product.k.getConstant()))
      taps.push_back({run, depth, merged});

  const Init &init = product.acc.init;
  APFloat known(0.0);
  bool startsWithNumber = init.scalar &&
                          matchPattern(init.scalar, m_ConstantFloat(&known)) &&
                          !known.isNaN();
  SmallVector<std::optional<Id>> weightOf(taps.size());
  SmallVector<std::optional<Term>> sumOf(block.outputs);
  std::optional<Id> first;
  Term input{0};
  for (const TapUse &use :
       order == Order::Zigzag ? listZigzag(taps.size(), block.outputs)
                              : listTapUses(product.lhs, taps, block.outputs)) {
    const TapGroup &tap = taps[use.group];
    for (int64_t i = 0; i < tap.size && !use.sharesInputs; ++i) {
      Term loaded{inputs.load({tap.run + i, tap.depth, use.output})};
      input = i == 0 ? loaded : pool(b, code, product, input, loaded);
    }
    if (weights && !weightOf[use.group])
      weightOf[use.group] = weights->load({tap.run, tap.depth}, weightsStep);
    std::optional<Term> &sum = sumOf[use.output];
    if (!sum && (!first || init.variesByRow()))
      first = code.add(PipeSchedule::Memory, {}, [&, use](ValueRange) {
        return init.load(b, *unit, b.add(block.row, use.output), columns);
      });
    Term before = sum.value_or(Term{*first});
    sum = weights ? Term{multiplyAdd(b, code, accumulator, input.value,
                                     *weightOf[use.group], before.value)}
                  : pool(b, code, product, before, input, !startsWithNumber);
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

std::pair<int64_t, Order> ScheduledKernel::chooseOrder(KernelBuilder &b,
                                                       const Product &product,
                                                       int64_t outputs) const {
  auto measure = [&](Order order) {
    return std::pair(
        schedule(b, product, {product.lhs.base, 0, outputs}, order, nullptr),
        order);
  };
  std::pair<int64_t, Order> sliding = measure(Order::Sliding);
  std::pair<int64_t, Order> best = std::min(sliding, measure(Order::Zigzag));
  return hasWeights ? best : std::min(best, measure(Order::Merging));
}

int64_t ScheduledKernel::chooseOutputs(KernelBuilder &b, const Product &product,
                                       int64_t length) const {
  // What a block spends on its loop and on the operands of its epilogue.
  int64_t overhead = product.acc.epilogue.body ? 12 : 3;
  // The epilogue needs registers too.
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
  storeSums(b, product, ColumnEpilogue(b, *unit, product.acc.epilogue, columns),
            block.row, sums);
}

std::unique_ptr<WindowKernel>
armature::createScheduledKernel(const KernelQuery &query,
                                std::unique_ptr<VectorUnit> unit) {
  return std::make_unique<ScheduledKernel>(query.product, std::move(unit));
}
