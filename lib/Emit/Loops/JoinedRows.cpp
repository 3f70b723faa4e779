// Joins short rows that lie end to end into rows that fill whole vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "JoinedRows.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

using namespace armature;

constexpr unsigned kRows = 0, kColumns = 1;
constexpr int64_t kMaxColumns = 32;
/// A joined row should have this many vectors, and be one of this many rows.
constexpr int64_t kJoinedVectors = 8, kMinJoinedRows = 8;

static bool isPerColumn(const Access &access) {
  return !access.movesAlong(kRows) && access.movesAlong(kColumns);
}

std::optional<JoinedRows> JoinedRows::find(KernelBuilder &b,
                                           const LoopNest &nest) {
  if (nest.loops.size() != 2 || llvm::any_of(nest.loops, [](const NestLoop &l) {
        return l.isReduction || l.dimension;
      }))
    return std::nullopt;
  int64_t columns = nest.loops[kColumns].size.getConstantOr(0), lanes = 1;
  if (columns < 2 || columns > kMaxColumns)
    return std::nullopt;
  for (const Access &access : nest.operands) {
    if (!access.movesAlong(kRows))
      continue;
    if (!access.strides[kRows].is(columns) || !access.strides[kColumns].is(1))
      return std::nullopt;
    lanes = std::max<int64_t>(
        lanes, 128 / access.base.element.getIntOrFloatBitWidth());
  }

  int64_t rows = nest.loops[kRows].expectedSize;
  int64_t factor = lanes / std::gcd(lanes, columns);
  while (factor * columns < kJoinedVectors * lanes &&
         2 * factor * kMinJoinedRows * lanes <= rows)
    factor *= 2;
  if (factor == 1 || factor * kMinJoinedRows > rows)
    return std::nullopt;

  JoinedRows result(nest, factor);
  result.joined.loops[kRows].size = b.div(nest.loops[kRows].size, factor);
  result.joined.loops[kRows].expectedSize = rows / factor;
  result.joined.loops[kColumns].size = columns * factor;
  result.joined.loops[kColumns].expectedSize = columns * factor;
  for (Access &access : result.joined.operands) {
    if (isPerColumn(access))
      access.strides[kColumns] = 1;
    access.strides[kRows] = b.mul(access.strides[kRows], factor);
  }
  return result;
}

LoopNest JoinedRows::emitCopies(KernelBuilder &b) const {
  LoopNest nest = joined;
  int64_t columns = original.loops[kColumns].expectedSize;
  for (auto [access, source] : llvm::zip(nest.operands, original.operands)) {
    if (!isPerColumn(access))
      continue;
    Pointer copies = b.getPointer(memref::AllocaOp::create(
        b, MemRefType::get(columns * factor, access.base.element)));
    Values row;
    for (int64_t column = 0; column < columns; ++column)
      row.push_back(b.load(source.locate(b, {0, column})));
    b.loop(0, columns * factor, columns, [&](Index first) {
      for (int64_t column = 0; column < columns; ++column)
        b.store(row[column], b.advance(b.advance(copies, first), column));
    });
    access.base = copies;
  }
  return nest;
}

LoopNest JoinedRows::getRest(KernelBuilder &b) const {
  LoopNest nest = original;
  Index rows = nest.loops[kRows].size, done = b.roundDown(rows, factor);
  nest.loops[kRows].size = b.sub(rows, done);
  nest.loops[kRows].expectedSize =
      std::max<int64_t>(1, nest.loops[kRows].size.getConstantOr(factor - 1));
  for (Access &access : nest.operands)
    if (access.movesAlong(kRows))
      access.base = access.locate(b, {done, 0});
  return nest;
}
