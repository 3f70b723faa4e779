// Sums of windows in ZA's vector groups, and their extrema in registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GroupArithmetic.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/GroupOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "armature/Kernels/BodyVectorizer.h"

using namespace armature;
using namespace armature::sme;
using vector::CombiningKind;

void GroupArithmetic::prepare(KernelBuilder &b, const Product &product,
                              int64_t rows) {
  // LLVM would turn offsets that it can relate into a chain of additions.
  auto hide = [&](Index offset) {
    return offset.is(0) ? offset : b.opaque(offset);
  };
  SmallVector<TapGroup> taps;
  weightOffsets.clear();
  for (int64_t depth : llvm::seq(product.k.getConstant())) {
    taps.push_back({0, depth, 1});
    if (product.rhs)
      weightOffsets.push_back(hide(b.mul(product.rhs->kStride, depth)));
  }
  inputs.clear();
  for (const TapUse &use : listTapUses(product.lhs, taps, rows)) {
    if (!use.sharesInputs) {
      Index row = b.mul(product.lhs.mAxes.getStride(), use.output);
      inputs.push_back(
          {hide(b.add(row, b.mul(product.lhs.kStride, use.group))), {}});
    }
    inputs.back().uses.push_back(use);
  }
}

Values GroupArithmetic::forEachRun(KernelBuilder &b, const Product &block,
                                   int64_t first, ValueRange carried,
                                   RunBody body) {
  constexpr int64_t mostUnrolled = 7;
  auto visit = [&](Index run, ValueRange values) {
    auto locate = [&](const Operand &operand) {
      return b.opaque(
          b.advance(operand.base, operand.outerKAxes.getOffset(b, run)));
    };
    Pointer input = locate(block.lhs);
    return body(input, block.rhs ? locate(*block.rhs) : Pointer(), values);
  };
  if (estimate(block.outerK) > mostUnrolled)
    return b.loop(first, block.outerK, 1, carried, visit);
  Values values(carried);
  for (int64_t run = first; run < block.outerK.getConstant(); ++run)
    values = visit(run, values);
  return values;
}

Values GroupArithmetic::loadInitGroup(KernelBuilder &b, const Product &block,
                                      int64_t row, Index column,
                                      unsigned size) const {
  const Init &init = block.acc.init;
  if (init.scalar || !init.matrix.variesByColumn())
    return {init.load(b, unit.getVectors(), row, {unit.sumType, 0, {}})};
  return loadInit(b, unit, init, row, column, b.sub(block.n, column), size);
}

Values sme::loadGroup(KernelBuilder &b, const MatrixUnit &unit, VectorType type,
                      unsigned size, Pointer from, Index stride, Index count) {
  const VectorUnit &vectors = unit.getVectors();
  VectorType stored = type.clone(from.element);
  if (stride.is(1) && stored == vectors.getVectorType(from.element))
    return unit.load(b, from, unit.getMask(b, stored, size, count));
  Values group;
  for (unsigned i = 0; i < size; ++i) {
    Index skipped = b.mul(vectors.getLaneCount(b, type), i);
    group.push_back(vectors.loadStrided(
        b, stored, b.advance(from, b.mul(skipped, stride)), stride,
        vectors.getFirstLanes(b, type, b.sub(count, skipped))));
  }
  return group;
}

void GroupArithmetic::storeGroup(KernelBuilder &b, const Product &block,
                                 int64_t row, Index column, Values sums) const {
  const Epilogue &epilogue = block.acc.epilogue;
  Index count = b.sub(block.n, column);
  SmallVector<Values> extras;
  for (const Matrix &extra : epilogue.extras) {
    Pointer from = extra.getAddress(b, row, column);
    extras.push_back(
        extra.variesByColumn()
            ? loadGroup(b, unit, unit.sumType, sums.size(), from, 1, count)
            : Values(sums.size(), b.load(from)));
  }
  for (unsigned i = 0; epilogue.body && i < sums.size(); ++i) {
    Values arguments = {sums[i]};
    for (const Values &extra : extras)
      arguments.push_back(extra[i]);
    ActiveLanes active = unit.getVectors().getFirstLanes(
        b, unit.sumType, b.sub(count, b.mul(unit.words, i)));
    sums[i] = vectorizeBody(b, unit.getVectors(), *epilogue.body, unit.sumType,
                            arguments, active)
                  .front();
  }
  Epilogue store{nullptr, {}, epilogue.output};
  GroupEpilogue(b, unit, store, column, count, sums.size())
      .store(b, row, epilogue.output.getAddress(b, row, column), sums);
}

namespace {
/// With operands that are `ways` times narrower than ZA's elements, a row takes
/// that many groups, and neighbouring columns go to them in turn.
class Sums final : public GroupArithmetic {
public:
  Sums(const MatrixUnit &unit, Type element)
      : GroupArithmetic(unit), type(unit.getVectors().getVectorType(element)),
        ways(unit.operandType.getNumElements() / type.getNumElements()) {}

  int64_t getMostRows() const override {
    constexpr int64_t fewestVectors = 16, ample = 4;
    return std::min<int64_t>(fewestVectors / (vectors * ways), ample);
  }

  void emit(KernelBuilder &b, const Product &block) const override {
    start(b, block);
    forEachRun(b, block, 0, {}, [&](Pointer input, Pointer weight, ValueRange) {
      SmallVector<Values> weights(block.k.getConstant());
      for (const Input &each : inputs) {
        Values loaded =
            load(b, block, block.lhs, b.advance(input, each.offset));
        for (const TapUse &use : each.uses) {
          if (block.rhs && weights[use.group].empty())
            weights[use.group] =
                load(b, block, *block.rhs,
                     b.advance(weight, weightOffsets[use.group]));
          accumulate(b, block, use.output, loaded, weights[use.group]);
        }
      }
      return Values();
    });
    finish(b, block);
  }

private:
  /// Whether the product's own sums are narrower than ZA's.
  bool narrows() const { return type != unit.sumType; }
  /// The product's sums in a row, as vectors; and how many of them move at
  /// once.
  unsigned getSumVectors() const { return vectors * unit.kGroup; }
  unsigned getMoved() const { return std::min(getSumVectors(), 4U); }

  Value getSlice(KernelBuilder &b, int64_t row, int64_t way = 0) const {
    return b.get(row * ways + way);
  }
  /// The first of the `ways` vectors of ZA that vector `number` is added to.
  Index getArrayVector(KernelBuilder &b, int64_t row, unsigned number) const {
    Index apart = b.div(b.mul(unit.words, unit.wordBytes), vectors);
    return b.add(b.mul(apart, number), row * ways);
  }

  Values load(KernelBuilder &b, const Product &block, const Operand &operand,
              Pointer from) const {
    if (operand.nStride.is(0))
      return {unit.getVectors().loadBroadcast(b, unit.operandType, from)};
    Values group = loadGroup(b, unit, unit.operandType, vectors, from,
                             operand.nStride, block.n);
    for (Value &vector : group)
      vector = convertElements(b, vector, unit.operandType.getElementType(),
                               operand.isUnsigned);
    return group;
  }

  /// Without `weights`, it adds the terms themselves.
  void accumulate(KernelBuilder &b, const Product &block, int64_t row,
                  Values terms, Values weights) const {
    Value slice = getSlice(b, row);
    if (ways == 1 && weights.empty()) {
      AddGroupOp::create(b, unit.array, slice, terms);
      return;
    }
    if (ways == 1) {
      FmlaOp::create(b, unit.array, slice, terms, weights, IntegerAttr());
      return;
    }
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
    // Between two groups, only the first may be the unsigned one.
    if (weights.size() > 1 && weightsUnsigned) {
      std::swap(terms, weights);
      std::swap(termsUnsigned, weightsUnsigned);
    }
    MlalOp::create(b, unit.array, slice, terms, weights, type.getElementType(),
                   IntegerAttr(), termsUnsigned, weightsUnsigned);
  }

  void fill(KernelBuilder &b, int64_t row, Value vector) const {
    for (int64_t way = 0; way < ways; ++way)
      WriteGroupOp::create(b, unit.array, getSlice(b, row, way),
                           Values(vectors, vector));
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
        // This is the one value that changes no sum, not even a zero's sign.
        fill(b, row,
             arith::ConstantOp::create(b, DenseElementsAttr::get(type, -0.0F)));
        accumulate(b, block, row, values, {});
      } else if (ways == 1) {
        WriteGroupOp::create(b, unit.array, getSlice(b, row), values);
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
      Value same = init.load(b, unit.getVectors(), row,
                             {type.cloneWith({}, block.accumulator), 0, {}});
      return {convertElements(b, same, type.getElementType(), false)};
    }
    Values values;
    for (unsigned i = 0; i < getSumVectors(); i += getMoved()) {
      Values loaded =
          loadInitGroup(b, block, row, b.mul(unit.words, i), getMoved());
      if (unit.kGroup == 1)
        return loaded;
      for (unsigned j = 0; j < loaded.size(); j += ways)
        llvm::append_range(
            values, sve::ShuffleMultiOp::create(b, sve::GroupShuffleKind::Unzip,
                                                ArrayRef(loaded).slice(j, ways))
                        .getVectors());
    }
    return values;
  }

  void finish(KernelBuilder &b, const Product &block) const {
    for (int64_t row : llvm::seq(block.m.getConstant())) {
      SmallVector<Values> groups;
      // A shuffle of four needs consecutive registers; one of two does not.
      for (int64_t way = 0; way < ways && ways < 4 && !narrows(); ++way) {
        SmallVector<Type> types(vectors, type);
        groups.push_back(
            ReadGroupOp::create(b, types, unit.array, getSlice(b, row, way))
                .getVectors());
      }
      unsigned next = 0;
      for (unsigned first = 0; first < getSumVectors(); first += getMoved()) {
        Index column = b.mul(unit.words, first);
        Value isUsed =
            skipsEmptySums && first ? b.less(column, block.n) : b.equal(0, 0);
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

/// Each input's runs are combined once, for all the rows that hold them.
class Extrema final : public GroupArithmetic {
public:
  Extrema(const MatrixUnit &unit, CombiningKind kind)
      : GroupArithmetic(unit), kind(kind) {}

  /// Two more groups hold inputs.
  int64_t getMostRows() const override { return 5; }
  unsigned getMostVectors() const override { return widens() ? 2 : 4; }

  void emit(KernelBuilder &b, const Product &block) const override {
    GroupMask mask = unit.getMask(b, unit.operandType, vectors, block.n);
    SmallVector<Values> results(block.m.getConstant());
    for (const Input &input : inputs) {
      auto load = [&](Pointer run) {
        return widen(b, unit.load(b, b.advance(run, input.offset), mask));
      };
      Values merged = forEachRun(b, block, 1, load(block.lhs.base),
                                 [&](Pointer run, Pointer, ValueRange before) {
                                   return combine(b, before, load(run));
                                 });
      // The row that begins here comes last, and so may overwrite `merged`.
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

private:
  /// SME2 compares no bf16, but each is the upper half of an f32.
  bool widens() const { return unit.sumType.getElementType().isBF16(); }

  Values widen(KernelBuilder &b, const Values &group) const {
    if (!widens())
      return group;
    VectorType floats = unit.getVectors().getVectorType(b.getF32Type());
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
static Type getArrayElement(const KernelQuery &query) {
  const Product &product = query.product;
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
  if (operand == sum &&
      (sum.isF32() || (sum.isF64() && query.target.has("sme-f64f64")) ||
       (sum.isF16() && query.target.has("sme-f16f16"))))
    return sum;
  bool widens =
      (operand.isF16() || operand.isBF16()) && (sum.isF32() || sum == operand);
  return widens ? Float32Type::get(sum.getContext()) : Type();
}

std::unique_ptr<GroupArithmetic>
GroupArithmetic::create(const MatrixUnit &unit, const KernelQuery &query) {
  const Product &product = query.product;
  if (product.kind == CombiningKind::ADD) {
    Type element = getArrayElement(query);
    return element ? std::make_unique<Sums>(unit, element) : nullptr;
  }
  bool isExtremum = !llvm::is_contained({CombiningKind::MUL, CombiningKind::AND,
                                         CombiningKind::OR, CombiningKind::XOR},
                                        product.kind);
  // An extremum begins with its first tap, so there must be one.
  if (!isExtremum || product.rhs ||
      product.lhs.getElementType() != product.accumulator ||
      product.outerK.getConstantOr(0) * product.k.getConstantOr(0) == 0)
    return nullptr;
  return std::make_unique<Extrema>(unit, product.kind);
}
