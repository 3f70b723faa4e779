// Prices work in cycles, from a CPU's table of rates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/CostModel.h"

#include "llvm/ADT/Sequence.h"

using namespace armature;

StringRef armature::getPipeName(Pipe pipe) {
  constexpr StringLiteral names[numPipes] = {
      "dispatch",  "integer",    "multiply",   "branch", "predicate", "load",
      "store",     "vector",     "vector ALU", "divide", "za",        "z",
      "unit load", "unit store", "L2",         "memory"};
  return names[unsigned(pipe)];
}

Work &Work::operator+=(const Work &other) {
  for (auto [count, more] : llvm::zip_equal(counts, other.counts))
    count += more;
  return *this;
}

Work Work::operator*(double times) const {
  Work product = *this;
  for (double &count : product.counts)
    count *= times;
  return product;
}

double Work::countInstructions() const {
  return llvm::sum_of(ArrayRef(counts).take_front(unsigned(Task::ByteFromL2)));
}

/// The task that stands for `task` on the SME unit.
static Task inStreamingMode(Task task) {
  switch (task) {
  case Task::VectorLoad:
    return Task::StreamingLoad;
  case Task::VectorStore:
    return Task::StreamingStore;
  case Task::VectorInteger:
  case Task::VectorShuffle:
    return Task::StreamingInteger;
  case Task::VectorFloat:
  case Task::VectorWiden:
  case Task::VectorMultiply:
  case Task::IntegerMultiply:
    return Task::StreamingFloat;
  case Task::VectorExtreme:
    return Task::StreamingExtreme;
  // Streaming mode has no gathers, so each lane goes through the core.
  case Task::GatherLane:
  case Task::BFloatMultiply:
  case Task::VectorDivide:
  case Task::VectorReduce:
  case Task::VectorToScalar:
    return Task::StreamingReduce;
  default:
    return task;
  }
}

const Rate &CostModel::getRate(Task task) const {
  return cpu.rates[unsigned(isStreaming ? inStreamingMode(task) : task)];
}

std::pair<Pipe, double> CostModel::findBusiestPipe(const Work &work) const {
  std::array<double, numPipes> busy = {};
  busy[unsigned(Pipe::Dispatch)] = work.countInstructions() / cpu.dispatchWidth;
  for (unsigned task : llvm::seq(numTasks)) {
    const Rate &rate = getRate(Task(task));
    busy[unsigned(rate.pipe)] += work[Task(task)] * rate.cycles;
  }
  auto *busiest = llvm::max_element(busy);
  return {Pipe(busiest - busy.begin()), *busiest};
}

Work CostModel::getTraffic(double bytes, double footprint) const {
  if (cpu.lastCacheBytes == 0)
    return {};
  // The SME unit always reads L2, and the rate of its loads says so.
  bool missesL1 = !isStreaming && footprint > cpu.tuning.l1Bytes;
  return {{Task::ByteFromL2, missesL1 ? bytes : 0},
          {Task::ByteFromMemory, footprint > cpu.lastCacheBytes ? bytes : 0}};
}
