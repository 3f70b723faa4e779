// What the SME micro-kernels share: groups of vectors, and rows of ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatrixUnit.h"

#include "../Support/Shuffles.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::sme;

MatrixUnit::MatrixUnit(const KernelQuery &query)
    : MatrixUnit(query.target, query.strictFp,
                 query.product.lhs.getElementType(),
                 query.product.accumulator) {}

MatrixUnit::MatrixUnit(const Target &target, bool strictFp, Type operand,
                       Type sum)
    : vectors(VectorUnit::createStreaming(target, strictFp)) {
  operandType = vectors->getVectorType(operand);
  sumType = vectors->getVectorType(sum);
  wordBytes = getByteSize(sumType.getElementType());
  kGroup = wordBytes / getByteSize(operandType.getElementType());
}

void MatrixUnit::enter(KernelBuilder &b, function_ref<void()> body) {
  StreamingOp::create(b, [&](OpBuilder &inside, Location) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPoint(inside.getInsertionBlock(), inside.getInsertionPoint());
    array = AllocArrayOp::create(b);
    words = vectors->getLaneCount(b, sumType);
    body();
  });
}

Task MatrixUnit::getOuterProductTask() const {
  if (kGroup == 1)
    return Task::OuterProduct;
  return sumType.getElementType().isInteger() ? Task::IntegerOuterProduct
                                              : Task::WideningOuterProduct;
}

Work MatrixUnit::getEndsWork(const Workload &block, int64_t n) const {
  Work work = block.epilogue;
  if (block.whole.acc.init.variesByRow())
    work += block.init;
  // Unless rows are whole vectors, most stores straddle two.
  Type output = block.whole.acc.epilogue.output.base.element;
  if (n % getExpectedWords() != 0 && getByteSize(output) >= wordBytes)
    work[Task::VectorStore] *= 1.25;
  return work;
}

/// The maximum with a constant of at least +0.0 that `sum` alone goes to,
/// either directly or through minima, which pass a NaN on as it is. It may be
/// null.
static arith::MaximumFOp findRectifier(Value sum) {
  while (sum.hasOneUse()) {
    Operation *user = *sum.user_begin();
    APFloat bound(0.0);
    if (!isa<arith::MaximumFOp, arith::MinimumFOp>(user) ||
        !matchPattern(user->getOperand(1), m_ConstantFloat(&bound)) ||
        bound.isNaN())
      break;
    if (auto maximum = dyn_cast<arith::MaximumFOp>(user))
      return bound.isNegative() ? nullptr : maximum;
    sum = user->getResult(0);
  }
  return nullptr;
}

/// The minimum that ends a clamp of `sum` between constants, where the maximum
/// before it has replaced any NaN that is not signalling. It may be null.
static Operation *findClampEnd(Value sum) {
  auto getBounding = [](Value value) -> Operation * {
    APFloat bound(0.0);
    Operation *user = value.hasOneUse() ? *value.user_begin() : nullptr;
    return user && user->getNumOperands() == 2 &&
                   matchPattern(user->getOperand(1), m_ConstantFloat(&bound)) &&
                   !bound.isNaN()
               ? user
               : nullptr;
  };
  auto maximum = dyn_cast_if_present<arith::MaxNumFOp>(getBounding(sum));
  Operation *end = maximum ? getBounding(maximum) : nullptr;
  return isa_and_present<arith::MinimumFOp, arith::MinNumFOp>(end) ? end
                                                                   : nullptr;
}

Work MatrixUnit::withDefaultNaNs(Work work, const Epilogue &epilogue) {
  // The blocks of K before the last have no epilogue in their work.
  if (work[Task::VectorExtreme] < 1 || !epilogue.body)
    return work;
  Value sum = epilogue.body->getArgument(0);
  work[Task::VectorExtreme] -= findRectifier(sum) || findClampEnd(sum);
  work[Task::VectorInteger] += findRectifier(sum) != nullptr;
  return work;
}

GroupMask MatrixUnit::getMask(KernelBuilder &b, VectorType type, unsigned size,
                              std::optional<Index> count) const {
  GroupMask mask{type, size, Value(), {}};
  unsigned bits = type.getElementTypeBitWidth();
  if (size > 1 && hasGroups() && count) {
    Value zero = b.get(0);
    mask.counter = sve::WhileCountOp::create(b, sve::Condition::Lt, zero,
                                             b.get(*count), bits, size);
  } else if (size > 1 && hasGroups()) {
    mask.counter = sve::TrueCountOp::create(b, bits);
  } else {
    mask.parts = vectors->split(b, type, 0, size, count);
  }
  return mask;
}

Values MatrixUnit::load(KernelBuilder &b, Pointer from,
                        const GroupMask &mask) const {
  if (mask.counter) {
    Value memory = b.view(from);
    return sve::LoadMultiOp::create(b, mask.type, mask.vectors, memory,
                                    b.get(0), mask.counter)
        .getVectors();
  }
  from.element = mask.type.getElementType();
  return llvm::map_to_vector<6>(mask.parts, [&](const Columns &part) {
    return vectors->load(b, mask.type, b.advance(from, part.first),
                         part.active);
  });
}

void MatrixUnit::store(KernelBuilder &b, ValueRange stored, Pointer to,
                       const GroupMask &mask) const {
  if (mask.counter) {
    Value memory = b.view(to);
    sve::StoreMultiOp::create(b, stored, memory, b.get(0), mask.counter);
    return;
  }
  to.element = mask.type.getElementType();
  for (auto [vector, part] : llvm::zip_equal(stored, mask.parts))
    vectors->store(b, vector, b.advance(to, part.first), part.active);
}

Values MatrixUnit::zip(KernelBuilder &b, ValueRange sources) const {
  if (!hasGroups())
    return zipAll(b, sources);
  return sve::ShuffleMultiOp::create(b, sve::GroupShuffleKind::Zip, sources)
      .getVectors();
}

Values MatrixUnit::unzip(KernelBuilder &b, ValueRange group) const {
  return sve::ShuffleMultiOp::create(b, sve::GroupShuffleKind::Unzip, group)
      .getVectors();
}

void MatrixUnit::writeGroup(KernelBuilder &b, Index slice,
                            ValueRange group) const {
  WriteGroupOp::create(b, array, b.get(slice), group);
}

Values MatrixUnit::readGroup(KernelBuilder &b, Index slice, VectorType type,
                             unsigned size) const {
  SmallVector<Type> types(size, type);
  return ReadGroupOp::create(b, types, array, b.get(slice)).getVectors();
}

void MatrixUnit::addToGroup(KernelBuilder &b, Index slice, ValueRange terms,
                            ValueRange factors, IntegerAttr lane) const {
  if (factors.empty())
    AddGroupOp::create(b, array, b.get(slice), terms);
  else
    FmlaOp::create(b, array, b.get(slice), terms, factors, lane);
}

Value MatrixUnit::getTile(KernelBuilder &b, unsigned number) const {
  return TileViewOp::create(
      b, TileType::get(b.getContext(), sumType.getElementType()), array,
      number);
}

static Value getByteTile(KernelBuilder &b, Value array) {
  return TileViewOp::create(b, TileType::get(b.getContext(), b.getI8Type()),
                            array, 0U);
}

static Values bitcastAll(KernelBuilder &b, VectorType type, ValueRange group) {
  return llvm::map_to_vector<6>(group, [&](Value vector) {
    return b.createOrFold<vector::BitCastOp>(type, vector);
  });
}

void MatrixUnit::write(KernelBuilder &b, Index first, ValueRange values) const {
  Values bytes = bitcastAll(b, vectors->getVectorType(b.getI8Type()), values);
  Value tile = getByteTile(b, array);
  WriteSlicesOp::create(b, tile, b.get(first), bytes);
}

Values MatrixUnit::read(KernelBuilder &b, Index first, VectorType type,
                        unsigned size) const {
  Value tile = getByteTile(b, array);
  return bitcastAll(
      b, type, ReadSlicesOp::create(b, tile, b.get(first), size).getVectors());
}

void MatrixUnit::loadRow(KernelBuilder &b, Index first, Pointer from,
                         const GroupMask &mask) const {
  if (mask.vectors > 1)
    return write(b, first, load(b, from, mask));
  Value tile = getByteTile(b, array), index = b.get(first),
        bytes = b.view(from);
  LoadSliceOp::create(b, tile, index, bytes, b.get(0),
                      mask.parts[0].active.mask,
                      /*vertical=*/false);
}

Values sme::forEachSlice(KernelBuilder &b, Index begin, Index end, int64_t step,
                         ValueRange carried, KernelBuilder::LoopBody body) {
  auto emitLoop = [&] {
    Values inits = {b.get(begin)};
    llvm::append_range(inits, carried);
    auto loop = scf::WhileOp::create(
        b, TypeRange(inits), inits,
        [&](OpBuilder &, Location, ValueRange values) {
          Index slice = b.opaque(values.front());
          Values next = body(slice, values.drop_front());
          next.insert(next.begin(), b.get(b.add(slice, step)));
          scf::ConditionOp::create(b, b.less(next.front(), end), next);
        },
        [&](OpBuilder &, Location, ValueRange values) {
          scf::YieldOp::create(b, values);
        });
    return Values(loop.getResults().drop_front());
  };
  return b.updateIf(b.less(begin, end), carried, emitLoop);
}

void sme::forEachSlice(KernelBuilder &b, Index end, int64_t step,
                       function_ref<void(Index)> body) {
  forEachSlice(b, 0, end, step, {}, [&](Index slice, ValueRange) {
    body(slice);
    return Values();
  });
}

GroupEpilogue::GroupEpilogue(KernelBuilder &b, const MatrixUnit &unit,
                             const Epilogue &epilogue, Index first, Index count,
                             unsigned size, bool hasDefaultNaNs)
    : unit(unit), hasDefaultNaNs(hasDefaultNaNs) {
  const VectorUnit &vectors = unit.getVectors();
  Type element = epilogue.output.base.element;
  int64_t ratio = unit.wordBytes / getByteSize(element);
  unsigned width = llvm::bit_ceil(size);
  if (epilogue.output.nStride.is(1) && ratio >= 1 &&
      (ratio == 1 || size == 1)) {
    mask = unit.getMask(b, unit.sumType.cloneWith({}, element), width, count);
  } else if (epilogue.output.nStride.is(1) && ratio > 1 && size > 1 &&
             unit.hasGroups()) {
    joined = std::min<unsigned>(width, ratio);
    mask = unit.getMask(
        b, unit.sumType.cloneWith(unit.sumType.getDimSize(0) * joined, element),
        width / joined, count);
  }
  // A fourth vector that has no active lane only fills the group.
  if (mask && unit.hasGroups())
    size = width;
  for (const Columns &columns :
       vectors.split(b, unit.sumType, first, size, count))
    epilogues.emplace_back(b, vectors, epilogue, columns);
}

static void useIntegerMaximum(arith::MaximumFOp maximum) {
  KernelBuilder b(maximum);
  auto floats = cast<VectorType>(maximum.getType());
  Values bits = bitcastAll(
      b, floats.clone(b.getIntegerType(floats.getElementTypeBitWidth())),
      maximum->getOperands());
  Value result = arith::MaxSIOp::create(b, bits[0], bits[1]);
  maximum.replaceAllUsesWith(bitcastAll(b, floats, result).front());
  maximum.erase();
}

void GroupEpilogue::store(KernelBuilder &b, Index row, Pointer output,
                          Values sums) const {
  Values results = sums, stored;
  for (auto [own, result] : llvm::zip(epilogues, results))
    if (mask)
      result = own.apply(b, row, result);
    else
      own.store(b, row, result);
  for (size_t i = 0; mask && i < results.size(); i += joined)
    stored.push_back(concatenate(b, ArrayRef(results).slice(i, joined)));
  if (mask)
    unit.store(b, bitcastAll(b, mask->type, stored), output, *mask);

  if (!hasDefaultNaNs)
    return;
  for (Value sum : sums)
    if (auto maximum = findRectifier(sum))
      useIntegerMaximum(maximum);
    else if (Operation *end = findClampEnd(sum))
      IRRewriter(end).replaceOpWithNewOp<arith::MinNumFOp>(
          end, end->getOperand(0), end->getOperand(1));
}

Values sme::loadInit(KernelBuilder &b, const MatrixUnit &unit, const Init &init,
                     Index row, Index first, Index count, unsigned size) {
  if (init.isPlainLoad(unit.sumType.getElementType()))
    return unit.load(b, init.matrix.getAddress(b, row, first),
                     unit.getMask(b, unit.sumType, size, count));
  const VectorUnit &vectors = unit.getVectors();
  return llvm::map_to_vector<6>(
      vectors.split(b, unit.sumType, first, size, count),
      [&](const Columns &each) { return init.load(b, vectors, row, each); });
}
