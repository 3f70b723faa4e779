// Loads and stores the vectors that one trip of a nest needs of an operand.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockAccess.h"

#include "../../Kernels/Support/Shuffles.h"

using namespace armature;

Pointers armature::locateRows(KernelBuilder &b, const Schedule &schedule,
                              const Access &access,
                              const NestPosition &position, unsigned rows) {
  Pointers pointers;
  for (unsigned row : llvm::seq(schedule.countPointers(access, rows))) {
    Pointer first = access.locate(b, position);
    pointers.push_back(
        row ? b.advance(first, b.mul(access.strides[*schedule.blockLoop], row))
            : first);
  }
  return pointers;
}

BlockAccess::BlockAccess(KernelBuilder &b, const Schedule &schedule,
                         const Access &access, const Pointers &pointers,
                         unsigned rows, const Strip &strip)
    : b(b), schedule(schedule), access(access), rows(rows),
      active(strip.active), route(schedule.getRoute(access)),
      starts(1, pointers), laneStride(access.strides[schedule.vectorLoop]),
      loaded(strip.vectors, Values(rows)), pending(strip.vectors) {
  if (route > Route::Strided && (rows < schedule.blockSize || !active.isAll()))
    route = Route::Strided;
  if (schedule.blockLoop)
    rowStride = access.strides[*schedule.blockLoop];
  if (access.base.address)
    type = VectorType(schedule.shape).clone(access.base.element);
}

const Pointers &BlockAccess::getPointers(unsigned vector) {
  Index step =
      b.mul(schedule.unit->getLaneCount(b, schedule.shape), laneStride);
  while (starts.size() <= vector) {
    // An unknown stride has no immediate offsets. Stepping a pointer that LLVM
    // cannot see through keeps it from giving each load an addition.
    bool steps = !laneStride.isConstant() && schedule.stepsPointers();
    Pointers next = steps ? starts.back() : starts.front();
    for (Pointer &pointer : next)
      pointer = steps ? b.opaque(b.advance(pointer, step))
                      : b.advance(pointer, b.mul(step, int64_t(starts.size())));
    starts.push_back(next);
  }
  return starts[vector];
}

Pointer BlockAccess::locate(unsigned row, unsigned vector, unsigned lane) {
  const Pointers &pointers = getPointers(vector);
  Pointer start = pointers.size() > 1
                      ? pointers[row]
                      : b.advance(pointers[0], b.mul(rowStride, row));
  return b.advance(start, b.mul(laneStride, lane));
}

Values BlockAccess::loadAllRows(unsigned vector) {
  int64_t lanes = type.getNumElements();
  Values values;
  if (route == Route::Transposed) {
    for (int64_t lane = 0; lane < lanes; ++lane)
      values.push_back(schedule.unit->load(b, type, locate(0, vector, lane)));
    transposeSquare(b, values);
    return values;
  }
  // LLVM makes one structure load of this.
  Value records = schedule.unit->load(
      b, VectorType::get(lanes * rows, type.getElementType()),
      locate(0, vector));
  for (unsigned row = 0; row < rows; ++row)
    values.push_back(pickLanes(b, records, records, lanes,
                               [&](int64_t i) { return i * rows + row; }));
  return values;
}

void BlockAccess::storeAllRows(unsigned vector, Values values) {
  if (route == Route::Transposed) {
    transposeSquare(b, values);
    for (auto [lane, value] : llvm::enumerate(values))
      schedule.unit->store(b, value, locate(0, vector, lane));
    return;
  }
  Value low = values[0], high = values[1];
  if (rows > 2) {
    low = concatenate(b, {low, high});
    high = concatenate(b, {values[2], values.back()});
  }
  int64_t lanes = schedule.shape.getNumElements();
  auto pick = [&](int64_t i) { return i % rows * lanes + i / rows; };
  Value records = pickLanes(b, low, high, lanes * rows, pick);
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
