// One block of sums, kept in registers from start to finish.
//
// A step multiplies vectors of the right operand's columns by one lane of a
// *quad*, 128 bits, of each row. So a load of a row serves four steps of f32:
//
//                      B[k, 0..3]   B[k, 4..7]
//     A[0, k..k+3]     [s s s s]    [s s s s]
//     A[1, k..k+3]     [s s s s]    [s s s s]
//
// With MMLA, a quad holds one step of two rows, and a quad of sums two
// rows by two columns. Sums are zipped into that order before the loop over K,
// and unzipped after it: rows [a0 a1 a2 a3] and [b0 b1 b2 b3] are held as
// [a0 b0 a1 b1] and [a2 b2 a3 b3].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace armature::aarch64 {

constexpr int64_t mmlaStepsPerTrip = 4;
/// The offset of a load reaches so many quads each way.
constexpr int64_t quadReach = 8;

namespace {
class TileEmitter {
public:
  TileEmitter(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns)
      : b(b), multiplier(multiplier), unit(multiplier.getUnit()), block(block),
        rhs(rhs), rows(rows), kGroup(multiplier.getKGroup()),
        height(rows.height),
        sumRows(multiplier.isMMLA() ? (height + 1) / 2 : height),
        steps(multiplier.getQuadSteps()) {
    if (multiplier.isMMLA() && rows.packed && !zipsRhs())
      steps = mmlaStepsPerTrip;
    describeColumns(columns);
    Index step = b.mul(rhs.kStride, kGroup);
    rhsStride = Stride(b, step, rhs.hasImmediateStride ? steps : 1);
    // The pointer into packed rows is `quadReach` quads ahead, so that loads
    // can use the offsets from -8 to 7.
    lhsStride = Stride(b, multiplier.getQuadElements(), 2 * quadReach);
    for (Index &offset : lhsStride.offsets)
      offset = b.sub(offset, quadReach * multiplier.getQuadElements());
  }

  void emit(Index firstColumn) {
    Values sums =
        block.acc.withInit(b, [&](const Init &init) { return loadSums(init); });
    size_t count = sums.size();
    int64_t sets = std::clamp<int64_t>(busySums / count, 1, steps);
    sums.resize(count * sets, getEmptySum(b, multiplier.getSumType()));

    sums = b.loop(0, block.outerK, 1, sums, [&](Index run, ValueRange before) {
      return multiplyRun(run, rhs.getAddress(b, firstColumn, run), before);
    });

    for (size_t i = count; i < sums.size(); ++i)
      sums[i % count] = addSums(b, sums[i % count], sums[i]);
    sums.resize(count);
    if (multiplier.isMMLA())
      sums = shuffleRowPairs(sums, Shuffle::Unzip);
    block.acc.withEpilogue(
        b, [&](const Epilogue &epilogue) { storeSums(epilogue, sums); });
  }

private:
  /// Whether the right operand is unpacked, so that each step must zip `kGroup`
  /// of its rows.
  bool zipsRhs() const { return rhs.kGroup != kGroup; }

  void describeColumns(const TileColumns &tile) {
    VectorType type = multiplier.getSumType();
    vectors = unit.split(b, type, tile.first, tile.vectors, tile.count);
    VectorType operand = multiplier.getOperandType();
    if (multiplier.isMMLA() && zipsRhs()) {
      // Only the tile's columns are loaded: a whole vector of bytes would need
      // more sums than there are registers.
      Index all = b.mul(unit.getLaneCount(b, type), tile.vectors);
      loads = unit.split(b, operand, 0, 1, tile.count.value_or(all));
      return;
    }
    // Panels are padded to whole fixed vectors.
    std::optional<Index> count;
    if (tile.count && (type.isScalable() || rhs.width.getConstantOr(0) == 0))
      count = b.mul(*tile.count, rhs.kGroup);
    loads = unit.split(b, operand, 0,
                       int64_t(getOperandCount()) * rhs.kGroup / kGroup, count);
  }

  /// Turns two rows of vectors into one of 2x2 blocks, or back.
  Values shuffleRowPairs(ValueRange sums, Shuffle kind) {
    size_t width = vectors.size();
    Values result(sums.size());
    for (size_t sumRow = 0; sumRow < sums.size(); sumRow += 2 * width) {
      for (size_t i = 0; i < width; ++i) {
        std::array<size_t, 2> from = {sumRow + i, sumRow + width + i};
        std::array<size_t, 2> to = {sumRow + 2 * i, sumRow + 2 * i + 1};
        if (kind == Shuffle::Unzip)
          std::swap(from, to);
        auto halves = shuffle(b, kind, sums[from[0]], sums[from[1]],
                              multiplier.getSumRunBits());
        result[to[0]] = halves[0];
        result[to[1]] = halves[1];
      }
    }
    return result;
  }

  Values loadSums(const Init &init) {
    Values sums;
    int64_t padded = multiplier.isMMLA() ? 2 * sumRows : height;
    for (int64_t row = 0; row < padded; ++row)
      for (const Columns &columns : vectors)
        sums.push_back(init.load(b, unit, rows.getNumber(b, row), columns));
    if (multiplier.isMMLA() && !init.scalar)
      return shuffleRowPairs(sums, Shuffle::Zip);
    return sums;
  }

  void storeSums(const Epilogue &epilogue, ValueRange sums) {
    // Vectors that end as bytes are narrowed together, and share a store.
    size_t joined = 1;
    if (epilogue.output.base.element.isInteger(8) &&
        epilogue.output.nStride.is(1) && vectors.back().active.isAll())
      joined = std::min<size_t>(vectors.size(), getByteSize(block.accumulator));
    for (size_t i = 0; i < vectors.size(); i += joined) {
      Columns columns = vectors[i];
      columns.type = VectorType::Builder(columns.type)
                         .setDim(0, columns.type.getDimSize(0) * joined);
      auto store = [&] {
        ColumnEpilogue own(b, unit, epilogue, columns);
        rows.forEachRow(b, [&](int64_t row, Index number) {
          own.store(
              b, number,
              concatenate(b, sums.slice(row * vectors.size() + i, joined)));
        });
      };
      if (i == 0 || columns.active.isAll())
        store();
      else
        b.ifThen(b.less(0, columns.active.count), store);
    }
  }

  /// Appends the operands that `load` gives in a step of `length` elements.
  void loadRhs(Pointer from, const Columns &load, Index length,
               Values &operands) {
    Pointer at = b.advance(from, load.first);
    if (zipsRhs())
      llvm::append_range(
          operands,
          loadInterleaved(b, multiplier, at, rhs.kStride, length, load.active));
    else
      operands.push_back(
          unit.load(b, multiplier.getOperandType(), at, load.active));
    operands.truncate(std::min(operands.size(), getOperandCount()));
  }

  /// The quads of the rows for each of `count` steps that cover `length`.
  SmallVector<Values> loadRows(Index offset, int64_t count, Index length) {
    auto most = static_cast<int64_t>(llvm::bit_ceil<uint64_t>(count * kGroup));
    Values quads;
    for (Pointer row : rows.addresses) {
      Value quad = multiplier.loadQuad(b, b.advance(row, offset), length, most);
      quads.push_back(length.is(count * kGroup)
                          ? quad
                          : padWithIdentity(b, multiplier, quad, length));
    }
    if (!multiplier.isMMLA())
      return SmallVector<Values>(count, quads);
    SmallVector<Values> pairs(2);
    for (int64_t row = 0; row < height; row += 2)
      for (auto [step, pair] : llvm::zip_equal(
               pairs, shuffle(b, Shuffle::Transpose, quads[row],
                              quads[std::min(row + 1, height - 1)], 64)))
        step.push_back(pair);
    return pairs;
  }

  size_t getOperandCount() const {
    return vectors.size() * (multiplier.isMMLA() ? 2 : 1);
  }

  /// Unpacked rows stay in registers while the columns are loaded one by one;
  /// with packed rows it is the other way round. LLVM keeps that order, and
  /// would spill if both were loaded first.
  void multiplyStep(MutableArrayRef<Value> sums, Pointer columns,
                    function_ref<Value()> loadPackedQuad, ValueRange quads,
                    int64_t step, Index length) {
    Values operands;
    auto multiply = [&](int64_t sumRow, Value quad, int64_t lane,
                        size_t first) {
      for (size_t i = first; i < operands.size(); ++i) {
        Value &sum = sums[sumRow * getOperandCount() + i];
        sum = multiplier.multiplyAdd(b, sum, quad, operands[i], lane);
      }
    };
    for (const Columns &load : loads) {
      size_t first = operands.size();
      loadRhs(columns, load, length, operands);
      for (auto [sumRow, quad] : llvm::enumerate(quads))
        multiply(static_cast<int64_t>(sumRow), quad, step, first);
    }
    if (!rows.packed)
      return;
    int64_t sumRowsPerQuad =
        multiplier.isMMLA() ? 1 : multiplier.getQuadSteps();
    for (int64_t sumRow = 0; sumRow < sumRows; sumRow += sumRowsPerQuad) {
      Value quad = loadPackedQuad();
      for (int64_t lane = 0; lane < std::min(sumRowsPerQuad, sumRows - sumRow);
           ++lane)
        multiply(sumRow + lane, quad, lane, 0);
    }
  }

  /// Takes `count` steps, which cover `length` elements. `carried` is the sums,
  /// the right operand's address, and the address of the packed rows or else an
  /// offset in each row.
  Values multiplyTrip(ValueRange carried, int64_t count, Index length) {
    Type operand = multiplier.getElementType();
    Values sums(carried.drop_back(2));
    // This emits no instruction. It keeps the sums out of z0 to z7, the only
    // registers from which SVE's indexed forms can take a row. LLVM's allocator
    // would otherwise spill the rows.
    if (!multiplier.isMMLA() && unit.getTraits().scalable)
      LLVM::InlineAsmOp::create(
          b, TypeRange(), ValueRange(), "",
          "~{z0},~{z1},~{z2},~{z3},~{z4},~{z5},~{z6},~{z7}",
          /*has_side_effects=*/true, /*is_align_stack=*/false,
          LLVM::TailCallKind::None, nullptr, nullptr);
    Cursor right(b, {carried[sums.size()], operand}, rhsStride);
    std::optional<Cursor> left;
    SmallVector<Values> quads(count);
    if (rows.packed)
      left.emplace(b, Pointer{carried.back(), operand}, lhsStride);
    else
      quads = loadRows(carried.back(), count, length);
    unsigned quadsRead = 0;
    auto loadPackedQuad = [&] {
      int64_t quad = multiplier.getQuadElements();
      return multiplier.loadQuad(b, left->get(quadsRead++), quad, quad);
    };
    size_t perSet = sumRows * getOperandCount();
    for (int64_t step = 0; step < count; ++step)
      multiplyStep(
          MutableArrayRef(sums).slice(step * perSet % sums.size(), perSet),
          right.get(step), loadPackedQuad, quads[step], step,
          step + 1 == count ? b.sub(length, step * kGroup) : kGroup);
    sums.push_back(right.leave(count).address);
    sums.push_back(
        left ? left->leave(quadsRead).address
             : b.get(b.opaque(b.add(carried.back(), count * kGroup))));
    return sums;
  }

  Values multiplyRun(Index run, Pointer panel, ValueRange sums) {
    Values carried(sums);
    carried.push_back(b.opaque(panel).address);
    if (rows.packed) {
      auto padded = static_cast<int64_t>(
          llvm::alignTo(height, multiplier.getQuadSteps()));
      Index runSpan = b.mul(b.roundUp(block.k, kGroup), padded);
      Index offset =
          b.add(b.mul(run, runSpan), quadReach * multiplier.getQuadElements());
      carried.push_back(b.opaque(b.advance(*rows.packed, offset)).address);
    } else {
      carried.push_back(b.get(b.opaque(getRunOffset(b, block.lhs, run))));
    }

    int64_t tripLength = steps * kGroup;
    carried =
        b.repeat(b.div(block.k, tripLength), carried, [&](ValueRange old) {
          return multiplyTrip(old, steps, tripLength);
        });
    Index left = b.rem(block.k, tripLength);
    if (!left.isConstant())
      carried = b.loop(0, left, kGroup, carried, [&](Index k, ValueRange old) {
        return multiplyTrip(old, 1,
                            kGroup == 1 ? 1 : b.min(b.sub(left, k), kGroup));
      });
    else if (!left.is(0))
      carried = multiplyTrip(
          carried, llvm::divideCeilSigned(left.getConstant(), kGroup), left);
    carried.pop_back_n(2);
    return carried;
  }

  KernelBuilder &b;
  const Multiplier &multiplier;
  const VectorUnit &unit;
  const Product &block;
  const Panels &rhs;
  const TileRows &rows;
  int64_t kGroup, height;
  /// The rows of vectors of sums. With MMLA, each holds two of the product's.
  int64_t sumRows;
  /// The steps in a trip of the main loop.
  int64_t steps;
  /// Of a row of sums, and of what a step loads of the right operand.
  SmallVector<Columns> vectors, loads;
  /// From step to step, and from one quad of packed rows to the next.
  Stride rhsStride, lhsStride;
};
} // namespace

void emitTile(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns) {
  TileEmitter(b, multiplier, block, rhs, rows, columns).emit(columns.first);
}

} // namespace armature::aarch64
