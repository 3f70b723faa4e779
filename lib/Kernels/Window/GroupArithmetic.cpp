// Sums of windows in ZA's vector groups, and their extrema in registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GroupKernel.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/GroupOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"

using namespace armature;
using namespace armature::sme;
using vector::CombiningKind;

namespace {
/// A *row* here is one of the product: an output pixel, or several joined ones.
/// Each has a vector group of ZA. With operands that are `ways`
/// times narrower than ZA's elements, it has that many, and neighbouring
/// columns go to them in turn. So the init is unzipped, and the sums are
/// zipped:
///
///     f16 columns  0 1 2 3 4 5 6 7      f32 group 0:  0 2 4 6
///                                       f32 group 1:  1 3 5 7
class Sums final : public GroupKernel {
public:
  Sums(const KernelQuery &query, const Product &computed, Type element)
      : GroupKernel(query, computed, 4), type(getUnit().getVectorType(element)),
        ways(unit.operandType.getNumElements() / type.getNumElements()) {}

private:
  /// The sums must fit in ZA at the shortest vector length. Four independent
  /// rows hide the latency of FMLA.
  int64_t getMostOutputs(const Product &) const override {
    constexpr int64_t fewestVectors = 16, ample = 4;
    return std::min<int64_t>(fewestVectors / (vectors * ways), ample);
  }

  double estimateBlock(KernelBuilder &b, const Product &block,
                       const Work &initAndEpilogue) const override {
    CostModel model = getCostModel();
    int64_t columns = block.n.getConstant();
    auto rows = double(block.m.getConstant()),
         k = double(block.k.getConstant());
    Work run = getGroupLoadWork(block.lhs, columns) *
               double(listInputs(b, block).size());
    if (block.rhs)
      run += getGroupLoadWork(*block.rhs, columns) * k;
    run[Task::GroupMultiply] = rows * k * vectors;

    double products = double(estimate(block.outerK)) *
                      std::max(model.getCycles(run),
                               k * model.getLatency(Task::GroupMultiply));

    double stored =
        getMoved() * countSteps(columns, getMoved() * unit.getExpectedWords());
    bool unzips = ways > 1 && block.acc.init.variesByRow();
    Work row = (hasDefaultNaNs()
                    ? unit.withDefaultNaNs(initAndEpilogue, block.acc.epilogue)
                    : initAndEpilogue) *
                   stored +
               Work{{Task::ZAMove, 2 * ways},
                    {Task::VectorShuffle,
                     (ways > 1) * stored + unzips * getSumVectors()}};
    double rest = model.getCycles(row * rows) + model.getLatency(Task::ZAMove);
    products += estimateInitStall(block);
    // ZA is not renamed, so one block overlaps the next only in part: by about
    // a quarter of its shorter phase.
    return std::max(products, rest) + 0.75 * std::min(products, rest);
  }

  void emit(KernelBuilder &b, const Product &block) const override {
    start(b, block);
    SmallVector<Input> inputs = listInputs(b, block);
    forEachRun(b, block, 0, {}, [&](Pointer input, Pointer weight, ValueRange) {
      SmallVector<Values> weights(block.k.getConstant());
      for (const Input &each : inputs) {
        Values group = convert(b, block.lhs, loadInput(b, block, input, each));
        for (const TapUse &use : each.uses) {
          if (block.rhs && weights[use.group].empty())
            weights[use.group] = loadWeights(
                b, block,
                b.advance(weight, b.mul(block.rhs->kStride, use.group)));
          accumulate(b, block, use.output, group, weights[use.group]);
        }
      }
      return Values();
    });
    finish(b, block);
  }

  /// Whether ZA sums in f32 for a result of f16 or bf16.
  bool narrows() const { return type != unit.sumType; }
  /// The product's sums in a row, as vectors; and how many of them move at
  /// once.
  unsigned getSumVectors() const {
    return narrows() ? vectors : vectors * ways;
  }
  unsigned getMoved() const { return std::min(getSumVectors(), 4U); }

  int64_t getSlice(int64_t row, int64_t way = 0) const {
    return row * ways + way;
  }
  /// The first of the `ways` vectors of ZA that vector `number` is added to.
  Index getArrayVector(KernelBuilder &b, int64_t row, unsigned number) const {
    Index apart = b.div(b.mul(unit.words, unit.wordBytes), vectors);
    return b.add(b.mul(apart, number), row * ways);
  }

  Values loadWeights(KernelBuilder &b, const Product &block,
                     Pointer from) const {
    Index stride = block.rhs->nStride;
    if (stride.is(0))
      return {getUnit().loadStrided(b, unit.operandType, from, 0)};
    return convert(
        b, *block.rhs,
        loadGroup(b, unit.operandType, vectors, from, stride, block.n));
  }

  Values convert(KernelBuilder &b, const Operand &operand, Values group) const {
    for (Value &vector : group)
      vector = convertElements(b, vector, unit.operandType.getElementType(),
                               operand.isUnsigned);
    return group;
  }

  /// Without `weights`, it adds the terms themselves.
  void accumulate(KernelBuilder &b, const Product &block, int64_t row,
                  Values terms, Values weights) const {
    if (ways == 1)
      return unit.addToGroup(b, getSlice(row), terms, weights);
    bool isInteger = type.getElementType().isInteger();
    // Inputs that were widened as they were loaded are signed.
    bool termsUnsigned =
        isInteger && block.lhs.isUnsigned &&
        block.lhs.getElementType() == unit.operandType.getElementType();
    bool weightsUnsigned = termsUnsigned;
    if (weights.empty())
      weights = {arith::ConstantOp::create(b, b.getOneAttr(unit.operandType))};
    else
      weightsUnsigned = isInteger && block.rhs->isUnsigned;
    // Between two groups there is USMLALL but no SUMLALL, so an unsigned
    // operand goes first.
    if (weights.size() > 1 && weightsUnsigned) {
      std::swap(terms, weights);
      std::swap(termsUnsigned, weightsUnsigned);
    }
    Value slice = b.get(getSlice(row));
    MlalOp::create(b, unit.array, slice, terms, weights, type.getElementType(),
                   IntegerAttr(), termsUnsigned, weightsUnsigned);
  }

  void fill(KernelBuilder &b, int64_t row, Value vector) const {
    for (int64_t way = 0; way < ways; ++way)
      unit.writeGroup(b, getSlice(row, way), Values(vectors, vector));
  }

  void start(KernelBuilder &b, const Product &block) const {
    const Init &init = block.acc.init;
    if (init.isZero()) {
      ZeroOp::create(b, unit.array);
      return;
    }
    Values values;
    for (int64_t row : llvm::seq(block.m.getConstant())) {
      if (row == 0 || init.variesByRow())
        values = loadInitRow(b, block, row);
      if (values.size() == 1) {
        fill(b, row, values.front());
      } else if (narrows()) {
        fill(b, row, getEmptySum(b, type));
        accumulate(b, block, row, values, {});
      } else if (ways == 1) {
        unit.writeGroup(b, getSlice(row), values);
      } else {
        for (unsigned i = 0; i < vectors; ++i)
          unit.write(b, getArrayVector(b, row, i),
                     ArrayRef(values).slice(i * ways, ways));
      }
    }
  }

  /// One vector for all columns; or else the row, in ZA's order unless narrow.
  Values loadInitRow(KernelBuilder &b, const Product &block,
                     int64_t row) const {
    const Init &init = block.acc.init;
    if (init.scalar || !init.matrix.variesByColumn()) {
      Value same = init.load(b, getUnit(), row,
                             {type.cloneWith({}, block.accumulator), 0, {}});
      return {convertElements(b, same, type.getElementType(), false)};
    }
    Values values;
    for (unsigned i = 0; i < getSumVectors(); i += getMoved()) {
      Values group =
          loadInitGroup(b, block, row, b.mul(unit.words, i), getMoved());
      if (getSumVectors() == vectors)
        return group;
      for (unsigned j = 0; j < group.size(); j += ways)
        llvm::append_range(values,
                           unit.unzip(b, ArrayRef(group).slice(j, ways)));
    }
    return values;
  }

  void finish(KernelBuilder &b, const Product &block) const {
    for (int64_t row : llvm::seq(block.m.getConstant())) {
      SmallVector<Values> groups;
      // A shuffle of four needs consecutive registers; one of two does not.
      for (int64_t way = 0; way < ways && ways < 4 && !narrows(); ++way)
        groups.push_back(unit.readGroup(b, getSlice(row, way), type, vectors));
      unsigned next = 0;
      for (unsigned first = 0; first < getSumVectors(); first += getMoved()) {
        Index column = b.mul(unit.words, first);
        Value isUsed = first ? b.less(column, block.n) : b.equal(0, 0);
        b.ifThen(isUsed, [&] {
          Values sums;
          for (; sums.size() < getMoved(); ++next)
            llvm::append_range(sums, readSums(b, row, next, groups));
          storeGroup(b, block, row, column, sums);
        });
      }
    }
  }

  /// The sums of vector `number` of a row's inputs, in the order of columns.
  Values readSums(KernelBuilder &b, int64_t row, unsigned number,
                  ArrayRef<Values> groups) const {
    Values parts;
    for (const Values &group : groups)
      parts.push_back(group[number]);
    if (groups.empty())
      parts = unit.read(b, getArrayVector(b, row, number), type, ways);
    if (narrows())
      return {sve::TruncateMultiOp::create(b, unit.sumType, parts,
                                           /*interleave=*/true)};
    return ways == 1 ? parts : unit.zip(b, parts);
  }

  /// Of ZA's vectors.
  VectorType type;
  int64_t ways;
};

/// Reduces each input column over the window's height once, and reuses that for
/// every output whose window covers it. bf16 takes twice the registers as f32,
/// so its groups have two vectors.
class Extrema final : public GroupKernel {
public:
  Extrema(const KernelQuery &query, const Product &computed)
      : GroupKernel(query, computed, computed.accumulator.isBF16() ? 2 : 4),
        kind(computed.kind) {}

private:
  /// Each takes a group of registers, and two more groups hold inputs.
  int64_t getMostOutputs(const Product &) const override { return 5; }

  double estimateBlock(KernelBuilder &b, const Product &block,
                       const Work &initAndEpilogue) const override {
    int64_t rows = block.m.getConstant(), runs = estimate(block.outerK);
    auto inputs = int64_t(listInputs(b, block).size());
    unsigned registers = widens() ? 2 * vectors : vectors;
    Work load = getGroupLoadWork(block.lhs, block.n.getConstant());
    load[Task::VectorShuffle] = widens() ? registers : 0;
    Work work =
        load * double(inputs * runs) + initAndEpilogue * double(rows * vectors);
    work[whole.accumulator.isInteger() ? Task::VectorInteger
                                       : Task::VectorExtreme] +=
        double(registers * (inputs * (runs - 1) + rows * estimate(block.k)));
    return getCostModel().getCycles(work) +
           double(rows) * estimateInitStall(block);
  }

  void emit(KernelBuilder &b, const Product &block) const override {
    SmallVector<Values> results(block.m.getConstant());
    for (const Input &input : listInputs(b, block)) {
      auto load = [&](Pointer run) {
        return widen(b, loadInput(b, block, run, input));
      };
      Values merged =
          forEachRun(b, block, 1, load(getRun(b, block, block.lhs.base, 0)),
                     [&](Pointer run, Pointer, ValueRange before) {
                       return combine(b, before, load(run));
                     });
      // The output whose window begins at this input comes last, so that its
      // destructive maximum can reuse the registers of `merged`.
      for (const TapUse &use : input.uses) {
        Values &result = results[use.output];
        if (result.empty()) {
          Values init = loadInitGroup(b, block, use.output, 0, vectors);
          bool isShared = init.size() == 1;
          init = widen(b, init);
          result = combine(
              b, merged, ArrayRef(init).take_front(isShared ? 1 : init.size()));
        } else {
          result = combine(b, result, merged);
        }
        if (block.k.is(use.group + 1))
          storeGroup(b, block, use.output, 0, narrow(b, result));
      }
    }
  }

  /// SME2 compares no bf16, but each is the upper half of an f32.
  bool widens() const { return unit.sumType.getElementType().isBF16(); }

  Values widen(KernelBuilder &b, const Values &group) const {
    if (!widens())
      return group;
    VectorType floats = getUnit().getVectorType(b.getF32Type());
    Values wide;
    for (Value vector : group)
      for (Value half : unit.zip(b, {b.zero(unit.sumType), vector}))
        wide.push_back(vector::BitCastOp::create(b, floats, half));
    return wide;
  }

  Values narrow(KernelBuilder &b, const Values &group) const {
    if (!widens())
      return group;
    Values halves;
    for (size_t i = 0; i < group.size(); i += 2)
      halves.push_back(sve::TruncateMultiOp::create(
          b, unit.sumType, ArrayRef(group).slice(i, 2), /*interleave=*/false));
    return halves;
  }

  Values combine(KernelBuilder &b, ValueRange lhs, ValueRange rhs) const {
    bool isUnsigned =
        kind == CombiningKind::MAXUI || kind == CombiningKind::MINUI;
    bool number =
        kind == CombiningKind::MAXNUMF || kind == CombiningKind::MINNUMF;
    if (llvm::is_contained({CombiningKind::MAXSI, CombiningKind::MAXUI,
                            CombiningKind::MAXIMUMF, CombiningKind::MAXNUMF},
                           kind))
      return sve::MaxMultiOp::create(b, lhs.getTypes(), lhs, rhs, isUnsigned,
                                     number)
          .getVectors();
    return sve::MinMultiOp::create(b, lhs.getTypes(), lhs, rhs, isUnsigned,
                                   number)
        .getVectors();
  }

  CombiningKind kind;
};
} // namespace

/// The elements in which ZA sums the product, or null if it cannot.
static Type getArrayElement(const KernelQuery &query, const Product &product) {
  Type operand = product.lhs.getElementType(), sum = product.accumulator;
  if (product.rhs && product.rhs->getElementType() != operand)
    return {};
  if (sum.isInteger(32)) {
    bool mixed =
        product.rhs && product.rhs->isUnsigned != product.lhs.isUnsigned;
    bool has = operand.isInteger(8) || (operand.isInteger(16) && !mixed) ||
               (operand == sum && !product.rhs);
    return has ? sum : Type();
  }
  // ZA fuses each multiply and add, and the taps come in another order.
  if (query.strictFp)
    return {};
  // A sum that was f32 until its rounding was dropped must stay f32.
  if (operand == query.product.accumulator &&
      (sum.isF32() || (sum.isF64() && query.target.has("sme-f64f64")) ||
       (query.product.accumulator.isF16() && query.target.has("sme-f16f16"))))
    return sum;
  bool widens =
      (operand.isF16() || operand.isBF16()) && (sum.isF32() || sum == operand);
  return widens ? Float32Type::get(sum.getContext()) : Type();
}

std::unique_ptr<GroupKernel>
sme::createGroupArithmetic(const KernelQuery &query, const Product &product) {
  if (product.kind == CombiningKind::ADD) {
    Type element = getArrayElement(query, product);
    return element ? std::make_unique<Sums>(query, product, element) : nullptr;
  }
  bool isExtremum = !llvm::is_contained({CombiningKind::MUL, CombiningKind::AND,
                                         CombiningKind::OR, CombiningKind::XOR},
                                        product.kind);
  // An extremum begins with its first tap, so there must be one.
  if (!isExtremum || product.rhs ||
      product.lhs.getElementType() != product.accumulator ||
      product.outerK.getConstantOr(0) * product.k.getConstantOr(0) == 0)
    return nullptr;
  return std::make_unique<Extrema>(query, product);
}
