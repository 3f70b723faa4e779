// One block of sums, kept in registers from start to finish.
//
// Each step multiplies a group of the depth: vectors of the right operand by
// one lane of a quad of each row, or in the Pairs form by a quad of two rows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tile.h"

namespace armature::aarch64 {

/// With fewer independent sums than this, multiply-adds wait for each other.
constexpr int64_t busySums = 8;
constexpr int64_t pairStepsPerTrip = 4;
/// The cursor in interleaved rows runs this many quads ahead, since offsets
/// from it reach eight quads each way.
constexpr int64_t cursorBias = 8;

namespace {
/// A place along the depth. Its values are opaque: LLVM would otherwise give
/// each load an induction variable, and run out of registers.
struct Place {
  Pointer rhs;
  /// For the left operand, an address in interleaved rows or an offset in each
  /// row.
  Pointer lhs = {};
  Index offset = 0;
  /// The quads read since `lhs` last moved.
  int64_t quadsRead = 0;
};

class TileEmitter {
public:
  TileEmitter(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns)
      : b(b), multiplier(multiplier),
        instructions(multiplier.getInstructions()), unit(multiplier.getUnit()),
        block(block), rhs(rhs), rows(rows), group(multiplier.getGroup()),
        height(rows.height),
        bands(multiplier.takesPairs() ? (height + 1) / 2 : height),
        steps(multiplier.getQuadGroups()) {
    if (multiplier.takesPairs() && rows.interleaved && !interleaves())
      steps = pairStepsPerTrip;
    if (!columns.unrolled)
      steps = 1;
    describeColumns(columns);
  }

  void emit(Index firstColumn) {
    Values sums =
        block.acc.withInit(b, [&](const Init &init) { return loadSums(init); });
    // A small tile keeps several sets of sums, which steps use in turn.
    size_t count = sums.size();
    int64_t sets = std::clamp<int64_t>(busySums / count, 1, steps);
    sums.resize(count * sets,
                Multiplier::getIdentity(b, multiplier.getSumType()));

    sums = b.loop(0, block.outerK, 1, sums, [&](Index run, ValueRange before) {
      return multiplyRun(run, rhs.getAddress(b, firstColumn, run), before);
    });

    for (size_t i = count; i < sums.size(); ++i)
      sums[i % count] = multiplier.add(b, sums[i % count], sums[i]);
    sums.resize(count);
    if (multiplier.takesPairs())
      sums = shuffleBands(sums, Shuffle::Unzip);
    block.acc.withEpilogue(
        b, [&](const Epilogue &epilogue) { storeSums(epilogue, sums); });
  }

private:
  /// A vector of a row of the right operand.
  struct Load {
    Index offset;
    ActiveLanes active;
  };

  bool interleaves() const { return rhs.group != group; }

  void describeColumns(const TileColumns &tile) {
    VectorType type = multiplier.getSumType();
    Index lanes = unit.getLaneCount(b, type);
    auto getActive = [&](VectorType of, Index count, Index before) {
      return tile.count ? unit.getFirstLanes(b, of, b.sub(count, before))
                        : ActiveLanes();
    };
    Index count = tile.count.value_or(0);
    for (int64_t i = 0; i < tile.vectors; ++i) {
      Index before = b.mul(lanes, i);
      vectors.push_back(
          {type, b.add(tile.first, before), getActive(type, count, before)});
    }

    // Panels are padded to whole fixed vectors.
    bool isPadded = !type.isScalable() && rhs.width.getConstantOr(0) != 0;
    VectorType operand = multiplier.getOperandType();
    Index elements = unit.getLaneCount(b, operand);
    if (multiplier.takesPairs() && interleaves()) {
      // A whole vector of bytes would need more sums than there are registers.
      Index width = tile.count.value_or(b.mul(lanes, tile.vectors));
      return loads.push_back({0, unit.getFirstLanes(b, operand, width)});
    }
    int64_t loadCount = static_cast<int64_t>(getOperandCount()) /
                        getVectorUnit(multiplier, rhs);
    for (int64_t i = 0; i < loadCount; ++i) {
      Index before = b.mul(elements, i);
      loads.push_back(
          {before, isPadded
                       ? ActiveLanes()
                       : getActive(operand, b.mul(count, rhs.group), before)});
    }
  }

  /// Turns two rows of vectors into a band of 2x2 blocks, or back.
  Values shuffleBands(ValueRange sums, Shuffle kind) {
    size_t width = vectors.size();
    Values result(sums.size());
    for (size_t band = 0; band < sums.size(); band += 2 * width) {
      for (size_t i = 0; i < width; ++i) {
        std::array<size_t, 2> from = {band + i, band + width + i};
        std::array<size_t, 2> to = {band + 2 * i, band + 2 * i + 1};
        if (kind == Shuffle::Unzip)
          std::swap(from, to);
        auto halves = shuffle(
            b, kind, sums[from[0]], sums[from[1]], multiplier.getRowBits());
        result[to[0]] = halves[0];
        result[to[1]] = halves[1];
      }
    }
    return result;
  }

  Values loadSums(const Init &init) {
    Values sums;
    int64_t padded = multiplier.takesPairs() ? 2 * bands : height;
    for (int64_t row = 0; row < padded; ++row)
      for (const Columns &columns : vectors)
        sums.push_back(init.load(b, unit, rows.getNumber(b, row), columns));
    if (multiplier.takesPairs() && !init.scalar)
      return shuffleBands(sums, Shuffle::Zip);
    return sums;
  }

  void storeSums(const Epilogue &epilogue, ValueRange sums) {
    for (size_t i = 0; i < vectors.size(); ++i) {
      const Columns &columns = vectors[i];
      auto store = [&] {
        ColumnEpilogue finisher(b, unit, epilogue, columns);
        rows.forEachRow(b, [&](int64_t row, Index number) {
          finisher.store(b, number, sums[row * vectors.size() + i]);
        });
      };
      if (i == 0 || columns.active.isAll())
        store();
      else
        b.ifThen(b.less(0, columns.active.count), store);
    }
  }

  /// Appends the operands that `load` gives in a step of `depth`, at most a
  /// group.
  void loadRhs(Pointer from, const Load &load, Index depth, Values &operands) {
    Pointer at = b.advance(from, load.offset);
    if (interleaves())
      llvm::append_range(
          operands,
          loadInterleaved(b, multiplier, at, rhs.kStride, depth, load.active));
    else
      operands.push_back(
          unit.load(b, multiplier.getOperandType(), at, load.active));
    operands.truncate(std::min(operands.size(), getOperandCount()));
  }

  /// The quads of the rows for each of `count` steps that cover `depth`.
  SmallVector<Values> loadRows(const Place &cursor, int64_t count,
                               Index depth) {
    auto most = static_cast<int64_t>(llvm::bit_ceil<uint64_t>(count * group));
    Values quads;
    for (Pointer row : rows.addresses) {
      Value quad =
          instructions.loadQuad(b, b.advance(row, cursor.offset), depth, most);
      quads.push_back(depth.is(count * group)
                          ? quad
                          : padWithIdentity(b, multiplier, quad, depth));
    }
    if (!multiplier.takesPairs())
      return SmallVector<Values>(count, quads);
    SmallVector<Values> pairs(2);
    for (int64_t row = 0; row < height; row += 2)
      for (auto [step, pair] : llvm::zip_equal(
               pairs,
               shuffle(b, Shuffle::Transpose, quads[row],
                                    quads[std::min(row + 1, height - 1)], 64)))
        step.push_back(pair);
    return pairs;
  }

  size_t getOperandCount() const {
    return vectors.size() * (multiplier.takesPairs() ? 2 : 1);
  }

  /// One side is held in registers, and the other is loaded just before its
  /// use: LLVM keeps that order, and would spill if both were loaded first.
  void multiplyStep(MutableArrayRef<Value> sums, Place &cursor,
                    ValueRange quads, int64_t step, Index depth) {
    Values operands;
    auto multiply = [&](int64_t band, Value quad, int64_t lane, size_t first) {
      for (size_t i = first; i < operands.size(); ++i) {
        Value &sum = sums[band * getOperandCount() + i];
        sum = multiplier.multiplyAdd(b, sum, quad, operands[i], lane);
      }
    };
    for (const Load &load : loads) {
      size_t first = operands.size();
      loadRhs(cursor.rhs, load, depth, operands);
      for (auto [band, quad] : llvm::enumerate(quads))
        multiply(static_cast<int64_t>(band), quad, step, first);
    }
    if (!rows.interleaved)
      return;
    int64_t bandsPerQuad =
        multiplier.takesPairs() ? 1 : multiplier.getQuadGroups();
    for (int64_t band = 0; band < bands; band += bandsPerQuad) {
      Value quad = loadNextQuad(cursor);
      for (int64_t lane = 0; lane < std::min(bandsPerQuad, bands - band);
           ++lane)
        multiply(band + lane, quad, lane, 0);
    }
  }

  /// Takes `count` steps, which cover `depth` elements. The sums are followed
  /// by the two values of a cursor.
  Values multiplyTrip(ValueRange carried, int64_t count, Index depth) {
    Type operand = multiplier.getElementType();
    Values sums(carried.drop_back(2));
    SmallVector<Values> quads(count);
    Place cursor{{carried[sums.size()], operand}};
    if (!multiplier.takesPairs())
      instructions.freeIndexedRegisters(b);
    if (rows.interleaved) {
      cursor.lhs = {carried.back(), operand};
    } else {
      cursor.offset = carried.back();
      quads = loadRows(cursor, count, depth);
    }
    size_t perSet = bands * getOperandCount();
    for (int64_t step = 0; step < count; ++step) {
      multiplyStep(
          MutableArrayRef(sums).slice(step * perSet % sums.size(), perSet),
          cursor, quads[step], step,
          step + 1 == count ? b.sub(depth, step * group) : group);
      cursor.rhs = b.advance(cursor.rhs, b.mul(rhs.kStride, group));
      if (!rhs.hasImmediateStride || step + 1 == count)
        cursor.rhs = b.opaque(cursor.rhs);
    }
    sums.push_back(cursor.rhs.address);
    sums.push_back(rows.interleaved
                       ? catchUp(cursor).address
                       : b.get(b.opaque(b.add(cursor.offset, count * group))));
    return sums;
  }

  Pointer catchUp(Place &cursor) {
    int64_t depth =
        std::exchange(cursor.quadsRead, 0) * multiplier.getQuadDepth();
    return cursor.lhs = b.opaque(b.advance(cursor.lhs, depth));
  }

  Value loadNextQuad(Place &cursor) {
    if (cursor.quadsRead == 2 * cursorBias)
      catchUp(cursor);
    int64_t quad = multiplier.getQuadDepth();
    Pointer at =
        b.advance(cursor.lhs, (cursor.quadsRead++ - cursorBias) * quad);
    return instructions.loadQuad(b, at, quad, quad);
  }

  Values multiplyRun(Index run, Pointer panel, ValueRange sums) {
    Values carried(sums);
    carried.push_back(b.opaque(panel).address);
    if (rows.interleaved) {
      auto padded = static_cast<int64_t>(
          llvm::alignTo(height, multiplier.getQuadGroups()));
      Index runSpan = b.mul(b.roundUp(block.k, group), padded);
      Index offset =
          b.add(b.mul(run, runSpan), cursorBias * multiplier.getQuadDepth());
      carried.push_back(b.opaque(b.advance(*rows.interleaved, offset)).address);
    } else {
      carried.push_back(b.get(b.opaque(getRunOffset(b, block.lhs, run))));
    }

    int64_t tripDepth = steps * group;
    carried = b.repeat(b.div(block.k, tripDepth), carried, [&](ValueRange old) {
      return multiplyTrip(old, steps, tripDepth);
    });
    Index left = b.rem(block.k, tripDepth);
    if (!left.isConstant())
      carried = b.loop(0, left, group, carried, [&](Index k, ValueRange old) {
        return multiplyTrip(old, 1,
                            group == 1 ? 1 : b.min(b.sub(left, k), group));
      });
    else if (!left.is(0))
      carried = multiplyTrip(
          carried, llvm::divideCeilSigned(left.getConstant(), group), left);
    carried.pop_back_n(2);
    return carried;
  }

  KernelBuilder &b;
  const Multiplier &multiplier;
  const InstructionSet &instructions;
  const VectorUnit &unit;
  const Product &block;
  const Panels &rhs;
  const TileRows &rows;
  int64_t group, height;
  /// Rows, or pairs of rows.
  int64_t bands;
  /// The steps in a trip of the main loop.
  int64_t steps;
  SmallVector<Columns> vectors;
  SmallVector<Load> loads;
};
} // namespace

void emitTile(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns) {
  TileEmitter(b, multiplier, block, rhs, rows, columns).emit(columns.first);
}

} // namespace armature::aarch64
