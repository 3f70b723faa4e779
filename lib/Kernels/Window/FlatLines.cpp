// The tables and buffers that flat lines read and write.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FlatLines.h"

#include "GroupArithmetic.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Kernels/Cursor.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// Matrices of one shape that lie evenly apart.
struct Matrices {
  Matrix first;
  Index stride;
};
} // namespace

/// Copies `count` matrices. The columns of `to` are contiguous.
static void copyMatrices(KernelBuilder &b, const MatrixUnit &unit,
                         const Matrices &from, const Matrices &to,
                         int64_t count, Index rows, Index columns) {
  const VectorUnit &vectors = unit.getVectors();
  VectorType type = vectors.getVectorType(to.first.base.element);
  auto size = static_cast<unsigned>(
      std::min<uint64_t>(llvm::PowerOf2Ceil(llvm::divideCeil(
                             estimate(columns) * type.getElementTypeBitWidth(),
                             vectors.getTraits().expectedBits)),
                         4));
  Index step = b.mul(vectors.getLaneCount(b, type), size);
  auto getOffsets = [&](const Matrices &matrices) {
    SmallVector<Index> offsets = {0};
    for (int64_t i = 1; i < count; ++i)
      offsets.push_back(b.opaque(b.mul(matrices.stride, i)));
    return offsets;
  };
  SmallVector<Index> sources = getOffsets(from), targets = getOffsets(to);

  // With few matrices, a trip of one row would be mostly loop.
  unsigned unroll = count <= 2 && rows.getConstantOr(0) > Stride::usualReach
                        ? Stride::usualReach
                        : 1;
  Stride sourceRows(b, from.first.mStride, std::min(unroll, 4U));
  Stride targetRows(b, to.first.mStride, std::min(unroll, 4U));

  b.loop(0, columns, step, [&](Index column) {
    GroupMask mask = unit.getMask(b, type, size, b.sub(columns, column));
    Pointer source = from.first.getAddress(b, 0, column);
    Pointer target = to.first.getAddress(b, 0, column);
    auto copyRows = [&](ValueRange addresses, unsigned height) {
      source.address = addresses[0];
      target.address = addresses[1];
      for (int64_t i = 0; i < count; ++i) {
        Cursor in(b, b.advance(source, sources[i]), sourceRows);
        Cursor out(b, b.advance(target, targets[i]), targetRows);
        for (unsigned row = 0; row < height; ++row) {
          Pointer at =
              height == 1 ? b.advance(source, sources[i]) : in.get(row);
          Values group =
              from.first.variesByColumn()
                  ? loadGroup(b, unit, type, size, at, from.first.nStride,
                              b.sub(columns, column))
                  : Values(size, vectors.loadBroadcast(b, type, at));
          unit.store(b, group,
                     height == 1 ? b.advance(target, targets[i]) : out.get(row),
                     mask);
        }
      }
      return Values{Cursor(b, source, sourceRows).leave(height).address,
                    Cursor(b, target, targetRows).leave(height).address};
    };
    Values rest = b.repeat(
        b.div(rows, unroll), {source.address, target.address},
        [&](ValueRange addresses) { return copyRows(addresses, unroll); });
    if (unroll > 1)
      copyRows(rest, rows.getConstant() % unroll);
  });
}

/// Copies between `count` lines of elements and the even elements of a
/// buffer's.
static void copyAlternate(KernelBuilder &b, const MatrixUnit &unit,
                          const Matrices &lines, const Matrices &buffer,
                          bool fillsBuffer, int64_t count, Index length) {
  VectorType type = unit.getVectors().getVectorType(lines.first.base.element);
  Index step = b.mul(unit.getVectors().getLaneCount(b, type), 2);
  b.loop(0, length, step, [&](Index first) {
    Index left = b.sub(length, first);
    GroupMask dense = unit.getMask(b, type, 2, left);
    GroupMask sparse = unit.getMask(b, type, 4, b.mul(left, 2));
    Pointer line = b.opaque(lines.first.getAddress(b, first, 0));
    Pointer spread = b.opaque(buffer.first.getAddress(b, first, 0));
    for (int64_t i = 0; i < count; ++i) {
      Values moved;
      if (fillsBuffer) {
        for (Value vector : unit.load(b, line, dense))
          llvm::append_range(moved, unit.zip(b, {vector, vector}));
        unit.store(b, moved, spread, sparse);
      } else {
        Values loaded = unit.load(b, spread, sparse);
        for (unsigned pair : {0, 2})
          moved.push_back(sve::ShuffleOp::create(
              b, sve::ShuffleKind::Unzip1, loaded[pair], loaded[pair + 1]));
        unit.store(b, moved, line, dense);
      }
      line = b.advance(line, lines.stride);
      spread = b.advance(spread, buffer.stride);
    }
  });
}

bool FlatLines::takes(const Product &product) {
  int64_t channels = product.n.getConstantOr(0);
  int64_t period = product.lhs.mAxes.getStride().getConstantOr(0);
  if (channels == 0 || period < channels)
    return false;
  if (hasChannelWeights(product) &&
      (!product.outerK.isConstant() || !product.k.isConstant()))
    return false;
  // The gaps may hold anything.
  Block *epilogue = product.acc.epilogue.body;
  return period == channels || !epilogue ||
         llvm::all_of(epilogue->without_terminator(),
                      [](Operation &op) { return isPure(&op); });
}

FlatLines::FlatLines(const MatrixUnit &unit, const Product &product,
                     int64_t lines, unsigned vectors)
    : unit(unit), channels(product.n.getConstant()),
      period(product.lhs.mAxes.getStride().getConstant()), mostLines(lines),
      vectors(vectors) {
  constexpr int64_t longestVector = MatrixUnit::maxWords * 4;
  constexpr int64_t bufferElements = 2048;
  tablePitch = period + vectors * longestVector /
                            getByteSize(unit.operandType.getElementType());
  bufferPixels = std::max<int64_t>(bufferElements / period, 1);
  if (hasChannelWeights(product))
    weightRows = product.outerK.getConstant() * product.k.getConstant();

  Accumulation acc = product.acc;
  for (const Matrix *matrix : listMatrices(acc)) {
    Place place = Buffer;
    if (!matrix->variesByRow())
      place = matrix->variesByColumn() ? Table : InPlace;
    else if (matrix->variesByColumn() && matrix->mStride.is(period) &&
             period == channels)
      place = InPlace;
    buffers += place == Buffer;
    operands.push_back({place, matrix->base.element, matrix->mStride});
  }
}

int64_t FlatLines::getScratchBytes() const {
  int64_t bytes =
      weightRows * tablePitch * getByteSize(unit.operandType.getElementType());
  for (const Source &operand : operands)
    if (operand.place != InPlace)
      bytes += getByteSize(operand.element) *
               (operand.place == Table ? tablePitch
                                       : mostLines * bufferPixels * period);
  return bytes;
}

Pointer FlatLines::buildTable(KernelBuilder &b, const Operand &from,
                              int64_t runs, int64_t depth, Index length) const {
  Pointer table = b.allocate(from.getElementType(), runs * depth * tablePitch);
  auto getTable = [&](Index column) {
    return Matrices{{b.advance(table, column), depth * tablePitch, 1},
                    tablePitch};
  };
  b.loop(0, runs, 1, [&](Index run) {
    Matrix taps{from.getAddress(b, {0, 0, run}), from.kStride, from.nStride};
    Matrix own{b.advance(table, b.mul(run, depth * tablePitch)), tablePitch, 1};
    copyMatrices(b, unit, {taps, 0}, {own, 0}, 1, depth, channels);
  });
  // Each trip doubles what is there.
  b.repeat(llvm::Log2_64_Ceil(llvm::divideCeil(tablePitch, period)),
           {b.get(period)}, [&](ValueRange carried) {
             Index done = carried.front();
             copyMatrices(b, unit, getTable(0), getTable(done), depth, runs,
                          b.min(done, b.sub(length, done)));
             return Values{b.get(b.add(done, done))};
           });
  return table;
}

void FlatLines::prepare(KernelBuilder &b, Product &lines, Index pixels) {
  Index group =
      b.mul(unit.getVectors().getLaneCount(b, unit.operandType), vectors);
  Index length = b.min(b.add(group, period), b.mul(pixels, period));
  if (weightRows) {
    Operand &weights = *lines.rhs;
    int64_t depth = lines.k.getConstant();
    weights.base =
        buildTable(b, weights, lines.outerK.getConstant(), depth, length);
    weights.nStride = 1;
    weights.kStride = tablePitch;
    weights.outerKAxes = Axes(Index(depth * tablePitch));
  }
  for (auto [operand, matrix] :
       llvm::zip_equal(operands, listMatrices(lines.acc))) {
    if (operand.place == Table) {
      Operand row;
      row.base = matrix->base;
      row.nStride = 1;
      matrix->base = buildTable(b, row, 1, 1, length);
    }
    if (operand.place == Buffer)
      operand.buffer =
          b.allocate(operand.element, mostLines * bufferPixels * period);
  }
}

void FlatLines::forEachPart(KernelBuilder &b, const Product &lines,
                            Index pixels,
                            function_ref<void(const Product &)> body) const {
  auto emitPart = [&](Index first, Index count) {
    Product part = lines;
    part.n = b.add(b.mul(count, period), channels - period);
    part.lhs.base = b.advance(part.lhs.base, b.mul(first, period));
    int64_t rows = lines.m.getConstant();
    auto copy = [&](const Matrices &own, const Matrices &buffer, bool fills) {
      if (period == 2 && channels == 1 && own.first.mStride.is(1))
        return copyAlternate(b, unit, own, buffer, fills, rows, count);
      copyMatrices(b, unit, fills ? own : buffer, fills ? buffer : own, rows,
                   count, channels);
    };
    std::optional<std::pair<Matrices, Matrices>> output;
    for (auto [operand, matrix] :
         llvm::zip_equal(operands, listMatrices(part.acc))) {
      matrix->base = b.advance(matrix->base, b.mul(first, operand.pixelStride));
      if (operand.place != Buffer)
        continue;
      Matrices own{{matrix->base, operand.pixelStride, matrix->nStride},
                   matrix->mStride};
      Matrices buffer{{operand.buffer, period, 1}, bufferPixels * period};
      *matrix = {operand.buffer, buffer.stride, 1};
      if (matrix == &part.acc.epilogue.output)
        output.emplace(own, buffer);
      else
        copy(own, buffer, /*fills=*/true);
    }
    body(part);
    if (output)
      copy(output->first, output->second, /*fills=*/false);
  };
  if (buffers == 0 || pixels.getConstantOr(bufferPixels + 1) <= bufferPixels)
    return emitPart(0, pixels);
  b.loop(0, pixels, bufferPixels, [&](Index first) {
    emitPart(first, b.min(b.sub(pixels, first), bufferPixels));
  });
}
