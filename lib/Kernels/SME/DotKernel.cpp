// The SME2 micro-kernel for a few rows, and a right operand that is contiguous
// in depth. Each output has one row of a tile for its partial sums. A vector
// group is four such rows, so one instruction serves four columns, and a tile's
// vertical slices add up to a whole vector of outputs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"
#include "Slices.h"
#include "TableDecoder.h"
#include "VectorGroups.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"

using namespace armature;
using namespace armature::sme;

static Value add(KernelBuilder &b, Value x, Value y) {
  return vector::makeArithReduction(b, b.getLoc(), vector::CombiningKind::ADD,
                                    x, y);
}

namespace {
/// The outputs that ZA holds at once: a tile for each row and strip.
struct Patch {
  Index row, column;
  unsigned rows, strips;
  /// The columns of each strip, which fill a vector unless it is the only one.
  Index columns;
};

class DotKernel : public SMEKernel {
public:
  explicit DotKernel(const KernelQuery &query)
      : SMEKernel(query), allColumns(query.product.n) {
    // The totals take at most a quarter of the scratch memory.
    constexpr int64_t ampleColumns = 1024, strip = MatrixUnit::maxWords;
    int64_t fitting =
        query.scratchBytes / (4 * MatrixUnit::tiles * unit.wordBytes);
    pitch = std::clamp<int64_t>(fitting / strip * strip, strip, ampleColumns);
    pitch = std::min<int64_t>(
        pitch,
        llvm::alignTo(std::max<int64_t>(allColumns.getConstantOr(pitch), 1),
                      strip));
  }

  double estimateCycles(const Workload &block) const override;
  int64_t getScratchBytes(const BlockSizes &) const override {
    return mostTiles * pitch * unit.wordBytes;
  }
  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.lhs.kStride.is(1))
      packings.lhs.form = Packing::KContiguous;
    return packings;
  }
  Blocking getBlocking(const Product &whole) const override;
  void multiply(KernelBuilder &b, const Product &block) override;

protected:
  /// Adds the products of `patch` to ZA.
  virtual void sumPatch(KernelBuilder &b, const Product &block,
                        const Patch &patch);
  /// The depths of a column that `loadColumn` can take at once.
  virtual Index getColumnStep(KernelBuilder &, const Product &) const {
    return unit.words;
  }
  /// The `active` depths of a column from `at` on, in the type of the sums.
  virtual Value loadColumn(KernelBuilder &b, const Product &block,
                           const Position &at,
                           const ActiveLanes &active) const {
    return loadAsSums(b, block.rhs->getAddress(b, at), active);
  }

  Index allColumns;
  /// The most tiles that a patch takes.
  unsigned mostTiles = MatrixUnit::tiles;

private:
  /// The columns of a group. A tile of 64-bit words may have only two rows,
  /// which are the first and third vectors of a group.
  Index getGroupColumns(KernelBuilder &b) const {
    return unit.wordBytes == 8 ? b.min(unit.words, groupSize) : groupSize;
  }
  unsigned chooseChunk(Index depth) const;
  void sumRows(KernelBuilder &b, const Product &block, Index row,
               unsigned rows);
  /// The sum of the vertical slices of each of the patch's tiles.
  Values addSlices(KernelBuilder &b, const Product &block,
                   const Patch &patch) const;
  void storeTotals(KernelBuilder &b, const Patch &patch, ValueRange sums) const;
  Value loadAsSums(KernelBuilder &b, Pointer from,
                   const ActiveLanes &active) const;
  /// The sum of one output's products, which keeps the sign of a zero.
  Value sumAgain(KernelBuilder &b, const Product &block, Index row,
                 Index column) const;
  void restoreSigns(KernelBuilder &b, const Product &block, Index row,
                    Index first, ValueRange starts, Pointer sums) const;
  void finishRow(KernelBuilder &b, const Product &block, Index row,
                 Pointer sums) const;

  /// Where the sums of a few rows wait to be finished.
  Pointer totals;
  int64_t pitch = 0;
};

/// For one row of f32, and 4-bit weights that it decodes in its loop.
class DecodingDotKernel final : public DotKernel {
public:
  explicit DecodingDotKernel(const KernelQuery &query) : DotKernel(query) {
    mostTiles = 1;
  }

  bool takes(const Product &whole) const;
  Packings getPackings(const Product &whole) const override {
    return {DotKernel::getPackings(whole).lhs, {Packing::Encoded}};
  }
  void multiply(KernelBuilder &b, const Product &block) override {
    table.emplace(b, unit, block, block.accumulator);
    DotKernel::multiply(b, block);
  }

private:
  void sumPatch(KernelBuilder &b, const Product &block,
                const Patch &patch) override;
  Index getColumnStep(KernelBuilder &b, const Product &block) const override {
    int64_t group = block.encoding->group;
    return group ? b.min(unit.words, group) : unit.words;
  }
  Value loadColumn(KernelBuilder &b, const Product &block, const Position &at,
                   const ActiveLanes &active) const override {
    return decode(b, block, at, 1, active.count).front();
  }
  /// Decodes `vectors` vectors of a column from `at` on, or else `count`
  /// weights and then zeros. No vector spans two groups.
  Values decode(KernelBuilder &b, const Product &block, const Position &at,
                unsigned vectors, std::optional<Index> count) const;

  std::optional<TableDecoder> table;
};
} // namespace

double DotKernel::estimateCycles(const Workload &block) const {
  CostModel model = getCostModel();
  int64_t words = unit.getExpectedWords();
  double vectors =
      double(block.outerK) * countSteps(block.k, words * unit.group);
  double strips = double(block.m) * countSteps(block.n, words);
  Work product{{Task::GroupMultiply, 1}, {Task::VectorLoad, 1}};
  Work addUp{{Task::ZAMove, 9}, {Task::VectorFloat, 4}};
  return model.getCycles(product * (vectors * double(block.m * block.n))) +
         strips * (model.getCycles(addUp + block.init + block.epilogue) +
                   2 * model.getLatency(Task::ZAMove)) +
         model.getCpu().unitDistance;
}

Blocking DotKernel::getBlocking(const Product &whole) const {
  return {{1, std::min(unit.getExpectedWords(), pitch), 1}, {0, pitch, 0}};
}

/// The vectors of depth that one load should cover, so that few are empty.
unsigned DotKernel::chooseChunk(Index depth) const {
  if (depth.getConstantOr(0) == 0)
    return groupSize;
  int64_t vectors = llvm::divideCeilSigned(
      depth.getConstant(), unit.getExpectedWords() * unit.group);
  return llvm::divideCeil(vectors, llvm::divideCeil(vectors, groupSize));
}

void DotKernel::sumPatch(KernelBuilder &b, const Product &block,
                         const Patch &patch) {
  const Operand &rhs = *block.rhs;
  Index each = getGroupColumns(b);
  Index slices = b.mul(b.div(patch.columns, each), unit.wordBytes);
  Index left = b.rem(patch.columns, each);
  if (patch.strips > 1 || allColumns.getConstantOr(1) % groupSize == 0)
    left = 0;
  // Columns past the last repeat it. See `Stride` for why the
  // offsets are hidden.
  auto getOffsets = [&](Index count) {
    SmallVector<Index, groupSize> offsets = {0};
    for (unsigned i = 1; i < groupSize; ++i) {
      Index column = b.min(b.div(b.mul(each, i), groupSize), b.sub(count, 1));
      offsets.push_back(b.opaque(b.mul(column, rhs.nStride)));
    }
    return offsets;
  };
  SmallVector<Index, groupSize> offsets = getOffsets(each);
  unsigned chunk = chooseChunk(block.k);

  auto sumChunk = [&](Index run, Index depth) {
    GroupMask mask = unit.getMask(b, unit.operandType, getAcrossSize(chunk),
                                  b.sub(block.k, depth));
    SmallVector<GroupMask, groupSize> masks(groupSize, mask);
    SmallVector<Values, MatrixUnit::tiles> rows;
    for (unsigned i = 0; i < patch.rows; ++i) {
      Pointer row = block.lhs.getAddress(b, {b.add(patch.row, i), 0, run});
      rows.push_back(unit.load(b, b.advance(b.opaque(row), depth), mask));
    }
    auto sumGroups = [&](Index slice, ValueRange firsts,
                         ArrayRef<Index> apart) {
      Values next;
      for (auto [strip, address] : llvm::enumerate(firsts)) {
        Pointer first{address, rhs.getElementType()};
        auto lines = llvm::map_to_vector(
            apart, [&](Index offset) { return b.advance(first, offset); });
        for (auto [i, columns] :
             llvm::enumerate(loadAcross(b, unit, lines, masks, chunk)))
          for (auto [row, vectors] : llvm::enumerate(rows))
            multiplyIntoGroup(
                b, unit, block,
                b.add(slice, static_cast<int64_t>(row * patch.strips + strip)),
                columns, vectors[i]);
        next.push_back(
            b.opaque(b.advance(first, b.mul(each, rhs.nStride))).address);
      }
      return next;
    };

    Values firsts;
    for (unsigned i = 0; i < patch.strips; ++i) {
      Index column = b.add(patch.column, b.mul(unit.words, i));
      Pointer line = b.opaque(rhs.getAddress(b, {0, column, run}));
      firsts.push_back(b.advance(line, depth).address);
    }
    firsts = forEachSlice(b, 0, slices, unit.wordBytes, firsts,
                          [&](Index slice, ValueRange addresses) {
                            return sumGroups(slice, addresses, offsets);
                          });
    b.ifThen(b.less(0, left),
             [&] { sumGroups(b.opaque(slices), firsts, getOffsets(left)); });
  };

  Index step = b.mul(unit.words, chunk * unit.group);
  b.loop(0, block.outerK, 1, [&](Index run) {
    // One trip covers so short a depth at any vector length.
    if (block.k.getConstantOr(INT64_MAX) <=
        chunk * unit.operandType.getNumElements())
      return sumChunk(run, 0);
    b.loop(0, block.k, step,
           [&](Index depth) { sumChunk(run, b.opaque(depth)); });
  });
}

static Value addAll(KernelBuilder &b, Values parts) {
  for (size_t count = parts.size(); count > 1; count -= count / 2)
    for (size_t i = 0; i < count / 2; ++i)
      parts[i] = add(b, parts[i], parts[count - 1 - i]);
  return parts.front();
}

Values DotKernel::addSlices(KernelBuilder &b, const Product &block,
                            const Patch &patch) const {
  Index used = b.min(b.ceilDiv(block.k, unit.group), unit.words);
  unsigned tiles = patch.rows * patch.strips;
  auto read = [&](unsigned number, Index slice, unsigned count) -> Values {
    Value tile = unit.getTile(b, number), index = b.get(slice);
    return ReadSlicesOp::create(b, tile, index, count, /*vertical=*/true)
        .getVectors();
  };
  constexpr int64_t fitInRegisters = 16;
  int64_t words = unit.words.getConstantOr(0);
  if (words < groupSize || words > fitInRegisters) {
    unsigned together = unit.sumType.getNumElements();
    return forEachSlice(
        b, 0, used, together, Values(tiles, b.zero(unit.sumType)),
        [&](Index slice, ValueRange before) {
          Values next(before);
          for (auto [tile, sum] : llvm::enumerate(next))
            sum = add(b, sum, addAll(b, read(tile, slice, together)));
          return next;
        });
  }

  // Once a whole tile is in registers, a group of the first tile adds four
  // vectors at a time.
  Values sums;
  SmallVector<Type> types(groupSize, unit.sumType);
  int64_t slices = std::max<int64_t>(used.getConstantOr(words), 1);
  for (unsigned tile = 0; tile < tiles; ++tile) {
    SmallVector<Values> parts;
    for (int64_t slice = 0; slice < slices; slice += groupSize)
      parts.push_back(read(tile, slice, groupSize));
    if (parts.size() > 1) {
      Value group = b.get(0);
      WriteGroupOp::create(b, unit.array, group, parts.front());
      for (const Values &part : llvm::drop_begin(parts))
        AddGroupOp::create(b, unit.array, group, part);
      parts.front() =
          ReadGroupOp::create(b, types, unit.array, group).getVectors();
    }
    sums.push_back(addAll(b, parts.front()));
  }
  return sums;
}

void DotKernel::storeTotals(KernelBuilder &b, const Patch &patch,
                            ValueRange sums) const {
  // The columns of a group are a quarter of the tile apart.
  VectorType integers =
      unit.sumType.cloneWith({}, b.getIntegerType(8 * unit.wordBytes));
  auto spread = [&](Index value) {
    return splat(b, integers,
                 resizeInteger(b, b.get(value), integers.getElementType()));
  };
  Value columns = getLaneNumbers(b, integers);
  Value member = arith::RemUIOp::create(b, columns, spread(groupSize));
  Value group = arith::DivUIOp::create(b, columns, spread(groupSize));
  Value quarter = spread(b.ceilDiv(unit.words, groupSize));
  Value lanes = add(b, group, arith::MulIOp::create(b, member, quarter));

  Pointer first = b.advance(totals, patch.column);
  for (auto [number, sum] : llvm::enumerate(sums)) {
    auto row = static_cast<int64_t>(number / patch.strips);
    auto strip = static_cast<int64_t>(number % patch.strips);
    getUnit().store(b, sve::LookupOp::create(b, sum, Value(), lanes),
                    b.advance(b.opaque(b.advance(first, row * pitch)),
                              b.mul(unit.words, strip)));
  }
}

void DotKernel::sumRows(KernelBuilder &b, const Product &block, Index row,
                        unsigned rows) {
  auto cover = [&](const Patch &patch) {
    ZeroOp::create(b, unit.array);
    sumPatch(b, block, patch);
    unit.forEachLength(
        b, [&] { storeTotals(b, patch, addSlices(b, block, patch)); });
  };
  unsigned strips = mostTiles / rows;
  Index width = b.mul(unit.words, strips), done = 0;
  if (strips > 1 && estimate(block.n) >= strips * unit.getExpectedWords()) {
    done = b.roundDown(block.n, width);
    b.loop(0, done, width, [&](Index column) {
      cover({row, b.opaque(column), rows, strips, unit.words});
    });
  }
  b.loop(done, block.n, unit.words, [&](Index column) {
    column = b.opaque(column);
    Index count = b.min(b.sub(block.n, column), unit.words);
    cover({row, column, rows, 1, count});
  });
}

Value DotKernel::loadAsSums(KernelBuilder &b, Pointer from,
                            const ActiveLanes &active) const {
  Value stored =
      getUnit().load(b, unit.sumType.cloneWith({}, from.element), from, active);
  return convertElements(b, stored, unit.sumType.getElementType(),
                         /*isUnsigned=*/false);
}

Value DotKernel::sumAgain(KernelBuilder &b, const Product &block, Index row,
                          Index column) const {
  Index step = getColumnStep(b, block);
  auto sumRun = [&](Index run, ValueRange before) {
    return b.loop(0, block.k, step, before, [&](Index k, ValueRange sum) {
      Position at{row, column, run, k};
      ActiveLanes active = getUnit().getFirstLanes(
          b, unit.sumType, b.min(b.sub(block.k, k), step));
      Value left = loadAsSums(b, block.lhs.getAddress(b, at), active);
      Value right = loadColumn(b, block, at, active);
      Value next = vector::FMAOp::create(b, left, right, sum.front());
      if (!active.isAll())
        next = arith::SelectOp::create(b, active.mask, next, sum.front());
      return Values{next};
    });
  };
  Values lanes =
      b.loop(0, block.outerK, 1, getNegativeZero(b, unit.sumType), sumRun);
  return vector::ReductionOp::create(
      b, vector::CombiningKind::ADD, lanes.front(),
      getNegativeZero(b, block.accumulator), arith::FastMathFlags::reassoc);
}

/// ZA starts at +0.0, so no total is -0.0. That shows only where a total of
/// zero meets a start of -0.0, which is rare enough to sum those columns again.
void DotKernel::restoreSigns(KernelBuilder &b, const Product &block, Index row,
                             Index first, ValueRange starts,
                             Pointer sums) const {
  Index count = b.min(b.sub(block.n, first), b.mul(unit.words, groupSize));
  VectorType integers =
      unit.sumType.cloneWith({}, b.getIntegerType(8 * unit.wordBytes));
  auto getBits = [&](Value floats) {
    return b.createOrFold<arith::BitcastOp>(integers, floats);
  };
  // As an integer, -0.0 is the least of all.
  Value least = getBits(starts.front());
  for (Value init : starts.drop_front())
    least = b.createOrFold<arith::MinSIOp>(least, getBits(init));
  Value found = vector::ReductionOp::create(
      b, vector::CombiningKind::OR,
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, least,
                            getBits(getNegativeZero(b, unit.sumType))));
  b.ifThen(found, [&] {
    b.loop(first, b.add(first, count), 1, [&](Index column) {
      Pointer total = b.advance(sums, column);
      b.ifThen(arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ,
                                     b.load(total), b.zero(total.element)),
               [&] { b.store(sumAgain(b, block, row, column), total); });
    });
  });
}

void DotKernel::finishRow(KernelBuilder &b, const Product &block, Index row,
                          Pointer sums) const {
  b.loop(0, block.n, b.mul(unit.words, groupSize), [&](Index column) {
    column = b.opaque(column);
    Index count = b.sub(block.n, column);
    // No total is -0.0, so a start of zero changes none.
    Values starts;
    if (block.acc.isFirst || !block.acc.init.isZero())
      starts = block.acc.withInit(b, [&](const Init &init) {
        return loadInit(b, unit, init, row, column, count, groupSize);
      });
    if (block.acc.init.mayBeNegativeZero())
      restoreSigns(b, block, row, column, starts, sums);
    Values values = unit.load(b, b.advance(sums, column),
                              unit.getMask(b, unit.sumType, groupSize, count));
    for (auto [value, init] : llvm::zip(values, starts))
      value = add(b, init, value);
    block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
      GroupEpilogue(b, unit, epilogue, column, count, groupSize)
          .store(b, row, epilogue.output.getAddress(b, row, column), values);
    });
  });
}

void DotKernel::multiply(KernelBuilder &b, const Product &block) {
  unsigned tallest = mostTiles;
  int64_t most = std::min<int64_t>(block.m.getConstantOr(tallest), tallest);
  totals = b.allocate(block.accumulator, most * pitch);
  b.loop(0, block.m, tallest, [&](Index first) {
    Index rows = b.min(b.sub(block.m, first), tallest);
    for (unsigned height = 1; height <= most; ++height)
      if (height == most || block.m.getConstantOr(height) % tallest == height)
        b.ifThen(b.equal(rows, height),
                 [&] { sumRows(b, block, first, height); });
    b.loop(0, rows, 1, [&](Index row) {
      finishRow(b, block, b.add(first, row),
                b.advance(totals, b.mul(row, pitch)));
    });
  });
}

bool DecodingDotKernel::takes(const Product &whole) const {
  const Encoding &encoding = *whole.encoding;
  return unit.operandType.getElementType().isF32() && encoding.hasWholePairs &&
         TableDecoder::takes(unit, whole, /*alongK=*/true) &&
         (encoding.group == 0 ||
          (encoding.hasWholeGroups && llvm::isPowerOf2_64(encoding.group) &&
           encoding.group >= unit.getExpectedWords()));
}

Values DecodingDotKernel::decode(KernelBuilder &b, const Product &block,
                                 const Position &at, unsigned vectors,
                                 std::optional<Index> count) const {
  const Encoding &encoding = *block.encoding;
  Values weights =
      table->lookUp(b, encoding.getCodes(b, *block.rhs, at), vectors, count);
  ActiveLanes active;
  if (count)
    active = getUnit().getFirstLanes(b, unit.sumType, *count);
  Index first = 0;
  if (encoding.group)
    first = b.div(b.add(encoding.firstK, at.k), encoding.group);

  Values parameters;
  std::optional<Index> loaded;
  for (auto [i, weight] : llvm::enumerate(weights)) {
    Index later = 0;
    if (encoding.group)
      later = b.div(b.mul(unit.words, static_cast<int64_t>(i)), encoding.group);
    if (!(loaded == later))
      parameters = llvm::map_to_vector(
          encoding.parameters, [&](const Operand &parameter) {
            Pointer line = parameter.getAddress(b, {0, at.n, at.outerK, first});
            return b.load(b.advance(line, b.mul(later, parameter.kStride)));
          });
    loaded = later;
    weight = table->applyParameters(b, weight, parameters, active);
    if (count)
      weight =
          arith::SelectOp::create(b, active.mask, weight, b.zero(unit.sumType));
  }
  return weights;
}

void DecodingDotKernel::sumPatch(KernelBuilder &b, const Product &block,
                                 const Patch &patch) {
  auto sumChunk = [&](Index run, Index depth, unsigned vectors,
                      std::optional<Index> count) {
    Values row =
        unit.load(b, block.lhs.getAddress(b, {patch.row, 0, run, depth}),
                  unit.getMask(b, unit.sumType, vectors, count));
    // With 32-bit words, a group's slice is the number of its first column.
    forEachSlice(
        b, 0, patch.columns, groupSize, {}, [&](Index slice, ValueRange) {
          SmallVector<Values, groupSize> across(vectors);
          for (unsigned i = 0; i < groupSize; ++i) {
            Index column = b.add(b.add(patch.column, slice), i);
            if (allColumns.getConstantOr(1) % groupSize != 0)
              column = b.min(column, b.sub(block.n, 1));
            for (auto [group, weights] : llvm::zip_equal(
                     across,
                     decode(b, block, {0, column, run, depth}, vectors, count)))
              group.push_back(weights);
          }
          for (auto [group, left] : llvm::zip_equal(across, row))
            multiplyIntoGroup(b, unit, block, slice, group, left);
          return Values();
        });
  };
  unit.forEachLength(b, [&] {
    b.loop(0, block.outerK, 1, [&](Index run) {
      // Blocks begin with a group, so these begin with one or stay within one.
      Index done = 0;
      for (unsigned vectors = groupSize; unit.isTuned() && vectors > 1;
           vectors /= 2) {
        Index step = b.mul(unit.words, vectors);
        Index end = b.roundDown(block.k, step);
        b.loop(done, end, step, [&](Index depth) {
          sumChunk(run, depth, vectors, std::nullopt);
        });
        done = end;
      }
      Index step = getColumnStep(b, block);
      b.loop(done, block.k, step, [&](Index depth) {
        sumChunk(run, depth, 1, b.min(b.sub(block.k, depth), step));
      });
    });
  });
}

static bool isContiguousAlongK(const Operand &rhs) {
  return !rhs.isConstant && rhs.kStride.is(1) && !rhs.nStride.is(1);
}

std::unique_ptr<MicroKernel> sme::createDotKernel(const KernelQuery &query) {
  if (!isContiguousAlongK(*query.product.rhs))
    return nullptr;
  return std::make_unique<DotKernel>(query);
}

std::unique_ptr<MicroKernel>
sme::createDecodingDotKernel(const KernelQuery &query) {
  if (!query.product.encoding || !isContiguousAlongK(*query.product.rhs))
    return nullptr;
  auto kernel = std::make_unique<DecodingDotKernel>(query);
  return kernel->takes(query.product) ? std::move(kernel) : nullptr;
}
