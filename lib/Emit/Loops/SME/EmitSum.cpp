// Emits sums that run in ZA's vector groups, four vectors to an instruction.
//
// Arithmetic on single vectors is slow in streaming mode, so ZA also combines
// as many of the partial sums as it can.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sum.h"

#include "../../../Kernels/SME/Slices.h"
#include "../Folds.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/GroupOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// Where the term's operands are.
using Operands = SmallVector<Pointer, 2>;

/// The elements that one instruction adds.
struct Chunk {
  GroupMask mask;
  /// If set, a signed minimum with these turns inactive lanes into -0.0.
  Values ceilings;
};

class SumEmitter {
public:
  SumEmitter(KernelBuilder &b, const MatrixUnit &unit, const Sum &sum);

  void emitLongRow(const NestPosition &position) const;
  void emitManyRows(const NestPosition &position) const;
  void emitColumns(const NestPosition &position) const;

private:
  Chunk getLastChunk(Index count) const;
  Operands locate(const NestPosition &position) const;
  Operands advance(Operands operands, int64_t chunks) const;
  void forEachReduction(const NestPosition &position,
                        function_ref<void(const NestPosition &)> body) const;

  void write(Index group, ValueRange vectors) const {
    WriteGroupOp::create(b, unit.array, b.get(group), vectors);
  }
  void add(Index group, ValueRange vectors) const {
    AddGroupOp::create(b, unit.array, b.get(group), vectors);
  }
  Values read(Index group) const {
    SmallVector<Type> types(Sum::groupSize, unit.sumType);
    return ReadGroupOp::create(b, types, unit.array, b.get(group)).getVectors();
  }
  void addTerms(Index group, const Operands &at, const Chunk &chunk) const;
  void addRows(ArrayRef<Operands> rows, Index firstGroup) const;
  void addColumns(Operands row, unsigned loop, ArrayRef<Chunk> chunks) const;
  void sumFourRows(NestPosition position, Index group) const;
  Value sumTileRows() const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Sum &sum;
  const LoopNest &nest;
  Fold fold;
  Values identity;
  /// The vector loop's size, and the elements of a chunk.
  Index length, step;
  Chunk whole;
  /// Along a reduction loop: where its whole chunks end, and the rest.
  Index wholeLength;
  Chunk last;
};
} // namespace

static Values bitcast(KernelBuilder &b, Type type, ValueRange vectors) {
  return llvm::map_to_vector<6>(vectors, [&](Value vector) {
    return b.createOrFold<arith::BitcastOp>(type, vector);
  });
}

SumEmitter::SumEmitter(KernelBuilder &b, const MatrixUnit &unit, const Sum &sum)
    : b(b), unit(unit), sum(sum), nest(sum.nest),
      fold(Fold::create(vector::CombiningKind::ADD, sum.getSumType(), 0,
                        unit.getVectors())),
      identity(Sum::groupSize, splat(b, unit.sumType, fold.getIdentity(b))),
      length(nest.loops[sum.vectorLoop].size),
      step(b.mul(unit.words, Sum::groupSize * unit.group)),
      whole{unit.getMask(b, unit.operandType, Sum::groupSize), {}} {
  if (sum.shape == Sum::Shape::Columns)
    return;
  wholeLength = b.roundDown(length, step);
  last = getLastChunk(b.sub(length, wholeLength));
}

Chunk SumEmitter::getLastChunk(Index count) const {
  Chunk chunk = {unit.getMask(b, unit.operandType, Sum::groupSize, count), {}};
  if (!sum.keepsNegativeZero())
    return chunk;
  unsigned bits = unit.operandType.getElementTypeBitWidth();
  VectorType type =
      unit.operandType.cloneWith(std::nullopt, b.getIntegerType(bits));
  auto spread = [&](const APInt &number) {
    return splat(
        b, type,
        arith::ConstantIntOp::create(b, type.getElementType(), number));
  };
  Value keeps = spread(APInt::getSignedMaxValue(bits)),
        negativeZero = spread(APInt::getSignMask(bits));
  for (unsigned i = 0; i < Sum::groupSize; ++i) {
    Index left = b.sub(count, b.mul(unit.words, i * unit.group));
    chunk.ceilings.push_back(arith::SelectOp::create(
        b, unit.getVectors().getFirstLanes(b, type, left).mask, keeps,
        negativeZero));
  }
  return chunk;
}

Operands SumEmitter::locate(const NestPosition &position) const {
  return llvm::map_to_vector<2>(sum.getInputs(), [&](const Access &input) {
    return b.opaque(input.locate(b, position));
  });
}

Operands SumEmitter::advance(Operands operands, int64_t chunks) const {
  for (Pointer &pointer : operands)
    if (chunks)
      pointer = b.advance(pointer, unit.getDistance(b, unit.operandType,
                                                    chunks * Sum::groupSize));
  return operands;
}

/// Emits the reduction loops but for the vector loop.
void SumEmitter::forEachReduction(
    const NestPosition &position,
    function_ref<void(const NestPosition &)> body) const {
  nest.emitLoops(b, nest.getLoops(true, sum.vectorLoop), position, {},
                 [&](const NestPosition &inner, ValueRange) {
                   body(inner);
                   return Values();
                 });
}

void SumEmitter::addTerms(Index group, const Operands &at,
                          const Chunk &chunk) const {
  Values x = unit.load(b, at.front(), chunk.mask);
  Values y = at.size() > 1 ? unit.load(b, at.back(), chunk.mask) : x;
  if (!chunk.ceilings.empty()) {
    Values bits = bitcast(b, chunk.ceilings.front().getType(), x);
    x = bitcast(
        b, unit.operandType,
        sve::MinMultiOp::create(b, TypeRange(bits), bits, chunk.ceilings)
            .getVectors());
  }
  if (sum.term == Sum::Term::SquaredDifference) {
    Index spare = b.add(group, Sum::groups / 2);
    write(spare, x);
    SubGroupOp::create(b, unit.array, b.get(spare), y);
    x = y = read(spare);
  }
  if (sum.term == Sum::Term::Element) {
    if (unit.group == 1)
      return add(group, x);
    y = {
        splat(b, unit.operandType,
              arith::ConstantOp::create(b, b.getOneAttr(sum.getFactorType())))};
  }
  Value slice = b.get(group);
  if (unit.group == 1)
    FmlaOp::create(b, unit.array, slice, x, y, IntegerAttr());
  else
    DotOp::create(b, unit.array, slice, x, y, sum.getSumType(), IntegerAttr(),
                  sum.firstUnsigned, sum.secondUnsigned);
}

/// Adds the terms of each of `rows` to a group of its own. A single row takes
/// two groups in turn, which hides the latency.
void SumEmitter::addRows(ArrayRef<Operands> rows, Index firstGroup) const {
  // An access's immediate offset reaches this many chunks.
  constexpr int64_t reach = 8;
  SmallVector<Operands, Sum::groups> at(rows);
  auto addChunk = [&](int64_t number, const Chunk &chunk) {
    for (auto [i, row] : llvm::enumerate(at))
      addTerms(b.add(firstGroup, rows.size() == 1 ? number % 2 : int64_t(i)),
               advance(row, number), chunk);
  };
  auto moveTo = [&](ValueRange addresses) {
    auto next = addresses.begin();
    for (Operands &row : at)
      for (Pointer &pointer : row)
        pointer.address = *next++;
  };
  auto getAddresses = [&](int64_t chunks) {
    Values addresses;
    for (const Operands &row : at)
      for (Pointer pointer : advance(row, chunks))
        addresses.push_back((chunks ? b.opaque(pointer) : pointer).address);
    return addresses;
  };
  Index left = b.div(wholeLength, step);
  auto addInLoop = [&](int64_t unroll) {
    moveTo(b.repeat(b.div(left, unroll), getAddresses(0), [&](ValueRange from) {
      moveTo(from);
      for (int64_t number = 0; number < unroll; ++number)
        addChunk(number, whole);
      return getAddresses(unroll);
    }));
    left = b.rem(left, unroll);
  };

  if (left.getConstantOr(reach) >= reach &&
      (unit.isTuned() || rows.size() == 1))
    addInLoop(unit.isTuned() ? reach / 2 : 2);
  if (!left.isConstant())
    addInLoop(1);
  for (int64_t number = 0; number < left.getConstant(); ++number)
    addChunk(number, whole);
  b.ifThen(b.less(wholeLength, length),
           [&] { addChunk(left.getConstant(), last); });
}

void SumEmitter::emitLongRow(const NestPosition &position) const {
  write(0, identity);
  write(1, identity);
  forEachReduction(
      position, [&](const NestPosition &inner) { addRows(locate(inner), 0); });
  add(0, read(1));
  Pointer output = sum.getOutput().locate(b, position);
  Values vectors = read(0);
  b.store(fold.finish(b, vectors, b.load(output)), output);
}

/// Leaves the partial sums of four rows in the four vectors of `group`, which
/// is a multiple of four. The three groups after it are overwritten.
void SumEmitter::sumFourRows(NestPosition position, Index group) const {
  Index first = position[sum.rowLoop], rows = nest.loops[sum.rowLoop].size;
  bool isEven = rows.getConstantOr(1) % Sum::groups == 0;
  if (sum.keepsNegativeZero())
    for (unsigned i = 0; i < Sum::groups; ++i)
      write(b.add(group, i), identity);
  forEachReduction(position, [&](NestPosition inner) {
    SmallVector<Operands, Sum::groups> operands;
    for (unsigned i = 0; i < Sum::groups; ++i) {
      // Rows past the last repeat it.
      Index &row = inner[sum.rowLoop] = b.add(first, i);
      if (!isEven && i > 0)
        row = b.min(row, b.sub(rows, 1));
      operands.push_back(locate(inner));
    }
    addRows(operands, group);
  });
  // Four neighbouring vectors of ZA are the same quarter of each row's group.
  SmallVector<Values, Sum::groupSize> quarters;
  for (unsigned i = 0; i < Sum::groupSize; ++i)
    quarters.push_back(unit.read(b, b.add(group, b.mul(unit.words, i)),
                                 unit.sumType, Sum::groups));
  write(group, quarters.front());
  for (const Values &quarter : llvm::drop_begin(quarters))
    add(group, quarter);
}

/// The sum of each row of the first tile, which holds the groups that
/// `sumFourRows` left.
Value SumEmitter::sumTileRows() const {
  constexpr unsigned spare = 1;
  write(spare, identity);
  auto addSlices = [&](Index first, ValueRange = {}) {
    Value tile = unit.getTile(b, 0);
    add(spare, ReadSlicesOp::create(b, tile, b.get(first), Sum::groupSize,
                                    /*vertical=*/true)
                   .getVectors());
    return Values();
  };
  if (unit.isTuned())
    for (int64_t i = 0; i < unit.words.getConstant(); i += Sum::groupSize)
      addSlices(i);
  else
    forEachSlice(b, 0, unit.words, Sum::groupSize, {}, addSlices);
  Values parts = read(spare);
  Value low = fold.combine(b, parts[0], parts[1]),
        high = fold.combine(b, parts[2], parts[3]);
  // Row 4q + k of the nest is in row q + k * vscale of the tile.
  VectorType numbers = unit.sumType.cloneWith(std::nullopt, b.getI32Type());
  auto spread = [&](Index index) {
    return splat(b, numbers, resizeInteger(b, b.get(index), b.getI32Type()));
  };
  Value row = getLaneNumbers(b, numbers), four = spread(Sum::groups);
  Value q = arith::DivUIOp::create(b, row, four),
        k = arith::RemUIOp::create(b, row, four);
  Value lanes = arith::AddIOp::create(
      b, q, arith::MulIOp::create(b, k, spread(b.div(unit.words, 4))));
  return sve::LookupOp::create(b, unit.sumType, fold.combine(b, low, high),
                               Value(), lanes);
}

void SumEmitter::emitManyRows(const NestPosition &position) const {
  const VectorUnit &vectors = unit.getVectors();
  Index rows = nest.loops[sum.rowLoop].size;
  b.loop(0, rows, unit.words, [&](Index first) {
    Index count = b.min(b.sub(rows, first), unit.words);
    NestPosition at = position;
    if (!sum.keepsNegativeZero())
      ZeroOp::create(b, unit.array);
    forEachSlice(b, 0, count, Sum::groups, {}, [&](Index group, ValueRange) {
      at[sum.rowLoop] = b.add(first, group);
      sumFourRows(at, group);
      return Values();
    });
    at[sum.rowLoop] = first;
    Pointer output = sum.getOutput().locate(b, at);
    ActiveLanes active = vectors.getFirstLanes(b, unit.sumType, count);
    Value old = vectors.load(b, unit.sumType, output, active);
    vectors.store(b, fold.combine(b, sumTileRows(), old), output, active);
  });
}

/// Adds the terms along `loop`, from `row` on, to a group for each of `chunks`.
void SumEmitter::addColumns(Operands row, unsigned loop,
                            ArrayRef<Chunk> chunks) const {
  Values addresses = llvm::map_to_vector<6>(
      row, [](Pointer pointer) { return pointer.address; });
  auto addRow = [&](const Values &current) {
    Values next;
    for (auto [pointer, address] : llvm::zip(row, current))
      pointer.address = address;
    for (auto [i, chunk] : llvm::enumerate(chunks))
      addTerms(int64_t(i), advance(row, int64_t(i)), chunk);
    for (auto [pointer, input] : llvm::zip(row, sum.getInputs()))
      next.push_back(b.opaque(b.advance(pointer, input.strides[loop])).address);
    return next;
  };
  Index left = nest.loops[loop].size;
  for (int unroll : {unit.isTuned() ? 4 : 1, 1}) {
    addresses = b.repeat(b.div(left, unroll), addresses, [&](ValueRange first) {
      Values current(first);
      for (int i = 0; i < unroll; ++i)
        current = addRow(current);
      return current;
    });
    left = b.rem(left, unroll);
  }
}

void SumEmitter::emitColumns(const NestPosition &position) const {
  b.loop(0, length, b.mul(step, sum.width), [&](Index first) {
    NestPosition at = position;
    at[sum.vectorLoop] = first;
    Pointer output = b.opaque(sum.getOutput().locate(b, at));
    SmallVector<Chunk, Sum::groups> chunks;
    for (unsigned i = 0; i < sum.width; ++i) {
      Index offset = b.mul(step, i);
      GroupMask mask = unit.getMask(b, unit.sumType, Sum::groupSize,
                                    b.sub(b.sub(length, first), offset));
      write(i, unit.load(b, b.advance(output, offset), mask));
      chunks.push_back({mask, {}});
    }
    SmallVector<unsigned> outer = nest.getLoops(/*reduction=*/true);
    unsigned innermost = outer.pop_back_val();
    nest.emitLoops(b, outer, at, {},
                   [&](const NestPosition &inner, ValueRange) {
                     addColumns(locate(inner), innermost, chunks);
                     return Values();
                   });
    for (unsigned i = 0; i < sum.width; ++i)
      unit.store(b, read(i), b.advance(output, b.mul(step, i)), chunks[i].mask);
  });
}

void sme::emitSum(KernelBuilder &b, const MatrixUnit &unit, const Sum &sum) {
  SumEmitter emitter(b, unit, sum);
  const LoopNest &nest = sum.nest;
  bool hasManyRows = sum.shape == Sum::Shape::ManyRows;
  nest.emitLoops(
      b, nest.getLoops(false, hasManyRows ? sum.rowLoop : sum.vectorLoop),
      NestPosition(nest.loops.size()), {},
      [&](const NestPosition &position, ValueRange) {
        if (hasManyRows)
          emitter.emitManyRows(position);
        else if (sum.shape == Sum::Shape::LongRows)
          emitter.emitLongRow(position);
        else
          emitter.emitColumns(position);
        return Values();
      });
}
