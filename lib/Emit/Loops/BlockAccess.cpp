// Loads and stores the vectors that one trip of a nest needs of an operand.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockAccess.h"

using namespace armature;

/// Transposes as many vectors as each has lanes, by a round of zips for each
/// bit of a lane's number.
static Values transpose(KernelBuilder &b, Values vectors) {
  int64_t count = vectors.size(), half = count / 2;
  for (int64_t round = 1; round < count; round *= 2) {
    Values zipped;
    for (int64_t pair = 0; pair < half; ++pair)
      for (int64_t first : {int64_t(0), half}) {
        SmallVector<int64_t> picks;
        for (int64_t lane = first; lane < first + half; ++lane)
          picks.append({lane, lane + count});
        zipped.push_back(vector::ShuffleOp::create(
            b, vectors[pair], vectors[pair + half], picks));
      }
    vectors = zipped;
  }
  return vectors;
}

static Value concatenate(KernelBuilder &b, Value low, Value high) {
  int64_t lanes = cast<VectorType>(low.getType()).getNumElements();
  return vector::ShuffleOp::create(b, low, high,
                                   llvm::to_vector(llvm::seq(2 * lanes)));
}

BlockAccess::BlockAccess(KernelBuilder &b, const LoopNest &nest,
                         const Schedule &schedule, const Access &access,
                         const Position &position, unsigned rows,
                         const Strip &strip)
    : b(b), schedule(schedule), access(access), rows(rows),
      active(strip.active), route(schedule.getRoute(nest, access)),
      laneStride(access.strides[schedule.vectorLoop]),
      loaded(strip.vectors, Values(rows)), pending(strip.vectors) {
  if (route > Route::Strided && (rows < schedule.blockSize || !active.isAll()))
    route = Route::Strided;
  if (schedule.blockLoop)
    rowStride = access.strides[*schedule.blockLoop];
  if (!access.base.address)
    return;
  origin = access.locate(b, position);
  type = VectorType(schedule.shape).clone(origin.element);
}

Pointer BlockAccess::locate(unsigned row, unsigned vector, unsigned lane) {
  Index lanes = schedule.unit->getLaneCount(b, schedule.shape);
  Pointer start = b.advance(origin, b.mul(rowStride, row));
  return b.advance(start, b.mul(b.add(b.mul(lanes, vector), lane), laneStride));
}

Values BlockAccess::loadAllRows(unsigned vector) {
  int64_t lanes = type.getNumElements();
  Values values;
  if (route == Route::Transposed) {
    for (int64_t lane = 0; lane < lanes; ++lane)
      values.push_back(schedule.unit->load(b, type, locate(0, vector, lane)));
    return transpose(b, values);
  }
  // LLVM makes one structure load of this.
  Value records = schedule.unit->load(
      b, VectorType::get(lanes * rows, origin.element), locate(0, vector));
  for (unsigned row = 0; row < rows; ++row) {
    SmallVector<int64_t> picks;
    for (int64_t lane = 0; lane < lanes; ++lane)
      picks.push_back(lane * rows + row);
    values.push_back(vector::ShuffleOp::create(b, records, records, picks));
  }
  return values;
}

void BlockAccess::storeAllRows(unsigned vector, const Values &values) {
  if (route == Route::Transposed) {
    for (auto [lane, value] : llvm::enumerate(transpose(b, values)))
      schedule.unit->store(b, value, locate(0, vector, lane));
    return;
  }
  Value low = values[0], high = values[1];
  if (rows > 2) {
    low = concatenate(b, low, high);
    high = concatenate(b, values[2], values.back());
  }
  int64_t lanes = schedule.shape.getNumElements();
  SmallVector<int64_t> picks;
  for (int64_t element = 0; element < lanes * rows; ++element)
    picks.push_back(element % rows * lanes + element / rows);
  Value records = vector::ShuffleOp::create(b, low, high, picks);
  schedule.unit->store(b, records, locate(0, vector));
}

Value BlockAccess::load(unsigned row, unsigned vector) {
  if (access.scalar)
    return access.scalar;
  if (rowStride.is(0))
    row = 0;
  if (route == Route::Uniform)
    vector = 0;
  if (Value known = loaded[vector][row])
    return known;
  if (route > Route::Strided)
    loaded[vector] = loadAllRows(vector);
  else if (route == Route::Uniform)
    loaded[vector][row] = b.load(locate(row, vector));
  else
    loaded[vector][row] = schedule.unit->loadStrided(
        b, type, locate(row, vector), laneStride, active);
  return loaded[vector][row];
}

void BlockAccess::store(unsigned row, unsigned vector, Value value) {
  if (route <= Route::Strided)
    return schedule.unit->storeStrided(b, value, locate(row, vector),
                                       laneStride, active);
  pending[vector].push_back(value);
  if (row + 1 == rows)
    storeAllRows(vector, pending[vector]);
}
