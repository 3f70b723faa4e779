// Loops over the slices of tiles, and the addresses that go with them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Slices.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;
using namespace armature::sme;

Stride sme::getVectorStride(KernelBuilder &b, const MatrixUnit &unit,
                            VectorType type, unsigned count) {
  Stride stride = Stride::getImmediate(b, unit.getDistance(b, type, count));
  // An addition reaches further with a constant than with a multiple of vscale.
  if (unit.isTuned())
    stride.elements = unit.words.getConstant() * unit.wordBytes * count /
                      getByteSize(type.getElementType());
  return stride;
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
  return b.ifElse(b.less(begin, end), emitLoop,
                  [&] { return Values(carried); });
}

void sme::forEachRow(KernelBuilder &b, const MatrixUnit &unit,
                     const TileRows &rows, unsigned unroll, RowBody body) {
  // Visits `count` rows in a straight line, and returns the address after them.
  auto visit = [&](Index vector, ValueRange address, unsigned count) {
    std::optional<Cursor> cursor;
    if (!address.empty())
      cursor.emplace(b, Pointer{address.front(), rows.memory.element},
                     *rows.stride);
    for (unsigned i = 0; i < count; ++i)
      body(b.add(b.div(vector, unit.wordBytes), i),
           b.add(vector, i * unit.wordBytes),
           cursor ? cursor->get(i) : Pointer());
    return cursor ? Values{cursor->leave(count).address} : Values();
  };

  // Four rows take one slice index, which is all that a short loop needs.
  unroll = std::min<int64_t>(unroll, unit.words.getConstantOr(4));
  Values address;
  if (rows.memory.address)
    address.push_back(rows.memory.address);
  Index looped = b.roundDown(rows.count, unroll);
  if (looped.isConstant() ? looped.getConstant() <= unroll
                          : unroll >= unit.words.getConstantOr(unroll + 1))
    looped = 0;
  else
    address = forEachSlice(b, rows.firstTile, b.mul(looped, unit.wordBytes),
                           unroll * unit.wordBytes, address,
                           [&](Index vector, ValueRange from) {
                             return visit(vector, from, unroll);
                           });

  Index next = b.add(b.mul(looped, unit.wordBytes), rows.firstTile);
  if (rows.count.isConstant()) {
    visit(next, address, b.sub(rows.count, looped).getConstant());
    return;
  }
  // Each bit of the count stands for a straight line.
  Values state = {b.get(next)};
  llvm::append_range(state, address);
  for (unsigned count = unroll / 2; count > 0; count /= 2) {
    Value bit = arith::AndIOp::create(b, b.get(rows.count), b.get(count));
    state = b.ifElse(
        b.equal(bit, 0), [&] { return state; },
        [&] {
          Index vector = b.opaque(state.front());
          Values after = visit(vector, ValueRange(state).drop_front(), count);
          after.insert(after.begin(),
                       b.get(b.add(vector, count * unit.wordBytes)));
          return after;
        });
  }
}
