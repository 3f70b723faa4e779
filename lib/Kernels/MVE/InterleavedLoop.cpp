// Emits an interleaved loop as a prologue, a kernel and an epilogue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InterleavedLoop.h"

#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;
using namespace armature::mve;

Value mve::keepStep(KernelBuilder &b, Pointer stepped) {
  return LLVM::LaunderInvariantGroupOp::create(b, stepped.address);
}

static Pointer advanceBytes(KernelBuilder &b, Pointer pointer, Index bytes) {
  return {b.advance({pointer.address, b.getI8Type()}, bytes).address,
          pointer.element};
}

unsigned InterleavedLoop::addPointer(Pointer first, Index stride) {
  // Hidden, since a step that LLVM scales as it adds takes two cycles.
  Index bytes = b.mul(stride, getByteSize(first.element));
  pointers.push_back(first);
  strides.push_back(bytes.isConstant() ? bytes : b.opaque(bytes));
  return pointers.size() - 1;
}

void InterleavedLoop::place(int time, Step step) {
  steps.insert(
      llvm::partition_point(
          steps, [&](const Placed &other) { return other.time <= time; }),
      {time, std::move(step)});
}

void InterleavedLoop::addMultiply(int position, Step step) {
  place(2 * position, std::move(step));
}

int InterleavedLoop::addBetween(int preferred, int limit, Step step) {
  auto crowd = [&](int gap) -> int & {
    return crowds[llvm::mod(gap, multiplies)];
  };
  int best = preferred;
  for (int gap = preferred; gap != limit;) {
    gap += gap < limit ? 1 : -1;
    if (crowd(gap) < crowd(best))
      best = gap;
  }
  ++crowd(best);
  place(2 * best + 1, std::move(step));
  return best;
}

Values InterleavedLoop::emit(Index trips, Values sums) {
  // The loop starts at a trip's first step. The steps that do not fit in one
  // turn from there are its tail, and overlap the head of the next trip.
  int turn = 2 * multiplies, cut = steps.front().time + turn;
  // Pointers step in the turn's last gap but one, if that is free.
  Values stepped;
  bool isFree =
      cut % 2 != 0 && crowds[llvm::mod((cut - 3) / 2, multiplies)] == 0;
  place(isFree ? cut - 2 : cut - 1, [&](Trip &trip) {
    stepped.clear();
    for (auto [pointer, stride] : llvm::zip_equal(trip.pointers, strides))
      stepped.push_back(keepStep(b, advanceBytes(b, pointer, stride)));
  });
  ArrayRef<Placed> head = ArrayRef(steps).take_while(
      [&](const Placed &placed) { return placed.time < cut; });
  ArrayRef<Placed> tail = ArrayRef(steps).drop_front(head.size());
  assert(steps.back().time < cut + turn && "more than two trips overlap");

  auto run = [&](const Placed &placed, Trip &trip) {
    placed.step(trip);
    ScheduleBarrierOp::create(b);
  };
  // What crosses the back edge: the sums, the pointers and the trip's values.
  SmallVector<unsigned> crossing;
  auto pack = [&](const Trip &trip) {
    Values state = sums;
    state.append(stepped);
    for (unsigned number : crossing)
      state.push_back(trip.values[number]);
    return state;
  };
  auto unpack = [&](ValueRange state) {
    sums = state.take_front(sums.size());
    state = state.drop_front(sums.size());
    Trip old{{}, Values(values), &sums}, next = old;
    for (auto [pointer, stride, address] :
         llvm::zip(pointers, strides, state)) {
      next.pointers.push_back({address, pointer.element});
      old.pointers.push_back(
          advanceBytes(b, next.pointers.back(), b.sub(0, stride)));
    }
    for (auto [number, value] :
         llvm::zip_equal(crossing, state.drop_front(pointers.size())))
      old.values[number] = value;
    return std::pair(old, next);
  };

  Trip first{pointers, Values(values), &sums};
  for (const Placed &placed : head)
    run(placed, first);
  for (auto [number, value] : llvm::enumerate(first.values))
    if (value)
      crossing.push_back(number);

  auto takeTurn = [&](ValueRange carried) {
    auto [old, next] = unpack(carried);
    ArrayRef<Placed> pending = tail;
    for (const Placed &placed : head) {
      while (!pending.empty() && pending.front().time - turn <= placed.time)
        run(pending.consume_front(), old);
      run(placed, next);
    }
    for (const Placed &placed : pending)
      run(placed, old);
    return pack(next);
  };
  // A short loop would spend much of its time on its set-up and its pointers.
  constexpr int64_t mostUnrolled = 48;
  Values state = pack(first);
  if (trips.getConstantOr(mostUnrolled + 1) * multiplies > mostUnrolled)
    state = b.repeat(b.sub(trips, 1), state, takeTurn);
  else
    for (int64_t trip = 1; trip < trips.getConstant(); ++trip)
      state = takeTurn(state);

  Trip last = unpack(state).first;
  for (const Placed &placed : tail)
    run(placed, last);
  return sums;
}
