// A list scheduler that never needs more registers than there are.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PipeSchedule.h"

#include "armature/Dialect/MVE/IR/LoopOps.h"

using namespace armature;
using namespace armature::mve;

PipeSchedule::Id PipeSchedule::add(Pipe pipe, ArrayRef<Id> inputs,
                                   Emitter emitter) {
  for (Id input : inputs)
    ++instructions[input].uses;
  order.push_back(instructions.size());
  instructions.push_back(
      {pipe, llvm::to_vector<3>(inputs), std::move(emitter)});
  return order.back();
}

PipeSchedule::Pressure PipeSchedule::getInitialPressure() const {
  return {llvm::map_to_vector(
      instructions, [](const Instruction &each) { return each.uses; })};
}

/// A direction of -1 takes the instruction back.
void PipeSchedule::issue(Pressure &pressure, Id id, int direction) const {
  pressure.live += direction * instructions[id].isVector();
  for (Id input : instructions[id].inputs) {
    int before = pressure.usesLeft[input];
    int after = pressure.usesLeft[input] -= direction;
    if (instructions[input].isVector() && (before == 0 || after == 0))
      pressure.live -= direction;
  }
}

bool PipeSchedule::fits(Pressure &pressure, ArrayRef<Id> sequence) const {
  int peak = 0;
  for (Id id : sequence) {
    issue(pressure, id);
    peak = std::max(peak, pressure.live);
  }
  for (Id id : llvm::reverse(sequence))
    issue(pressure, id, -1);
  return peak <= registers;
}

std::optional<int64_t> PipeSchedule::arrange() {
  constexpr size_t lookahead = 12;
  constexpr int64_t never = std::numeric_limits<int64_t>::max();
  Pressure pressure = getInitialPressure();
  if (!fits(pressure, order))
    return std::nullopt;

  SmallVector<int64_t> ready(instructions.size(), never);
  std::array<int64_t, Add + 1> free = {};
  int64_t cycle = 0;
  auto getStart = [&](Id id) {
    int64_t start = std::max(cycle, free[instructions[id].pipe]);
    for (Id input : instructions[id].inputs)
      start = std::max(start, ready[input]);
    return start;
  };

  for (MutableArrayRef<Id> rest = order; !rest.empty();
       rest = rest.drop_front()) {
    for (size_t i = 1; i < std::min(lookahead, rest.size()); ++i) {
      if (getStart(rest[i]) >= getStart(rest[0]))
        continue;
      MutableArrayRef<Id> window = rest.take_front(i + 1);
      std::rotate(window.begin(), window.end() - 1, window.end());
      if (!fits(pressure, window))
        std::rotate(window.begin(), window.begin() + 1, window.end());
    }
    const Instruction &next = instructions[rest[0]];
    int64_t start = getStart(rest[0]);
    issue(pressure, rest[0]);
    if (next.pipe == Folded) {
      ready[rest[0]] = start;
      continue;
    }
    ready[rest[0]] = start + (next.pipe == Multiply ? 2 : 1);
    free[next.pipe] = start + (next.isVector() ? 2 : 1);
    cycle = start + 1;
  }
  return cycle;
}

SmallVector<unsigned> PipeSchedule::assignRegisters() const {
  SmallVector<unsigned> numbers(instructions.size());
  auto free = llvm::to_vector(llvm::seq<unsigned>(registers));
  Pressure pressure = getInitialPressure();
  for (Id id : order) {
    issue(pressure, id);
    // The last input to die is reused, as an accumulating instruction needs.
    for (Id input : instructions[id].inputs)
      if (instructions[input].isVector() && pressure.usesLeft[input] == 0)
        free.push_back(numbers[input]);
    if (instructions[id].isVector())
      numbers[id] = free.pop_back_val();
  }
  return numbers;
}

Values PipeSchedule::emit(KernelBuilder &b) const {
  SmallVector<unsigned> numbers = assignRegisters();
  Values results(instructions.size());
  for (Id id : order) {
    const Instruction &each = instructions[id];
    results[id] = each.emitter(llvm::map_to_vector(
        each.inputs, [&](Id input) { return results[input]; }));
    if (each.isVector())
      results[id] = PinOp::create(b, results[id], numbers[id]);
    if (each.pipe != Folded)
      ScheduleBarrierOp::create(b);
  }
  return results;
}
