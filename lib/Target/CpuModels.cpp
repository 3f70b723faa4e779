// The table of each CPU: its sizes and rates, and where they come from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/CostModel.h"

using namespace armature;

constexpr unsigned KiB = 1 << 10, MiB = 1 << 20;

namespace {
struct TaskRate {
  Task task;
  Rate rate;
};

struct NamedModel {
  StringLiteral prefix;
  CpuModel model;
};
} // namespace

/// `base`, with other sizes and some other rates.
static CpuModel derive(CpuModel base, const Tuning &tuning,
                       ArrayRef<TaskRate> changes = {}) {
  base.tuning = tuning;
  for (const TaskRate &change : changes)
    base.rates[unsigned(change.task)] = change.rate;
  return base;
}

/// The only SME unit whose rates are published is the M4's, so it stands for
/// all.
constexpr TaskRate matrixUnit[] = {
    {Task::StreamingLoad, {Pipe::UnitLoad, 0.3, 4}},
    {Task::StreamingStore, {Pipe::UnitStore, 1, 1}},
    {Task::StreamingInteger, {Pipe::Z, 1, 4}},
    {Task::StreamingFloat, {Pipe::Z, 4, 8}},
    {Task::StreamingExtreme, {Pipe::Z, 3, 8}},
    {Task::StreamingReduce, {Pipe::Z, 16, 32}},
    {Task::OuterProduct, {Pipe::ZA, 1, 4}},
    {Task::WideningOuterProduct, {Pipe::ZA, 2, 8}},
    {Task::GroupMultiply, {Pipe::ZA, 0.5, 4}},
    {Task::ZAMove, {Pipe::ZA, 1, 16}},
    {Task::ByteToMatrixUnit, {Pipe::L2, 20.0 / 128, 0}},
};

constexpr TaskRate fourPipes[] = {
    {Task::Scalar, {Pipe::Integer, 1.0 / 6, 1}},
    {Task::Branch, {Pipe::Branch, 0.5, 1}},
    {Task::ScalarLoad, {Pipe::Load, 1.0 / 3, 4}},
    {Task::ScalarStore, {Pipe::Store, 0.5, 1}},
    {Task::ScalarDivide, {Pipe::Integer, 8, 12}},
    {Task::VectorLoad, {Pipe::Load, 1.0 / 3, 6}},
    {Task::VectorStore, {Pipe::Store, 0.5, 2}},
    {Task::GatherLane, {Pipe::Load, 1.0 / 3, 9}},
    {Task::VectorInteger, {Pipe::Vector, 0.25, 2}},
    {Task::VectorShuffle, {Pipe::Vector, 0.25, 2}},
    {Task::VectorFloat, {Pipe::Vector, 0.25, 2}},
    {Task::VectorExtreme, {Pipe::Vector, 0.25, 2}},
    {Task::VectorMultiply, {Pipe::Vector, 0.25, 4}},
    {Task::MatrixMultiply, {Pipe::Vector, 0.25, 3}},
    {Task::BFloatMultiply, {Pipe::Vector, 0.25, 6}},
    {Task::VectorDivide, {Pipe::Vector, 4, 10}},
    {Task::VectorReduce, {Pipe::Vector, 0.75, 8}},
    {Task::VectorToScalar, {Pipe::Vector, 0.5, 3}},
    {Task::ByteFromL2, {Pipe::L2, 1.0 / 32, 0}},
    {Task::ByteFromMemory, {Pipe::Memory, 1.0 / 12, 0}},
};

constexpr TaskRate twoPipes[] = {
    {Task::Scalar, {Pipe::Integer, 1.0 / 3, 1}},
    {Task::Branch, {Pipe::Branch, 1, 1}},
    {Task::ScalarLoad, {Pipe::Load, 0.5, 4}},
    {Task::VectorLoad, {Pipe::Load, 0.5, 5}},
    {Task::VectorStore, {Pipe::Store, 1, 2}},
    {Task::GatherLane, {Pipe::Load, 0.5, 9}},
    {Task::VectorInteger, {Pipe::Vector, 0.5, 2}},
    {Task::VectorShuffle, {Pipe::Vector, 0.5, 2}},
    {Task::VectorFloat, {Pipe::Vector, 0.5, 2}},
    {Task::VectorExtreme, {Pipe::Vector, 0.5, 2}},
    {Task::VectorMultiply, {Pipe::Vector, 0.5, 4}},
    {Task::MatrixMultiply, {Pipe::Vector, 0.5, 3}},
    {Task::BFloatMultiply, {Pipe::Vector, 0.5, 5}},
    {Task::VectorReduce, {Pipe::Vector, 1.5, 8}},
    {Task::VectorToScalar, {Pipe::Vector, 1, 3}},
};

constexpr TaskRate appleCore[] = {
    {Task::ScalarDivide, {Pipe::Integer, 2, 8}},
    {Task::VectorLoad, {Pipe::Load, 1.0 / 3, 5}},
    {Task::VectorFloat, {Pipe::Vector, 0.25, 3}},
    {Task::VectorMultiply, {Pipe::Vector, 0.25, 3}},
    {Task::MatrixMultiply, {Pipe::Vector, 0.5, 4}},
    {Task::BFloatMultiply, {Pipe::Vector, 1, 10}},
    {Task::VectorDivide, {Pipe::Vector, 1, 9}},
    {Task::VectorToScalar, {Pipe::Vector, 0.5, 6}},
    {Task::ByteFromMemory, {Pipe::Memory, 7.0 / 128, 0}},
};

constexpr TaskRate cortexM55[] = {
    {Task::Scalar, {Pipe::Integer, 1, 1}},
    {Task::Branch, {Pipe::Integer, 1, 1}},
    {Task::ScalarLoad, {Pipe::Load, 1, 2}},
    {Task::ScalarStore, {Pipe::Load, 1, 1}},
    {Task::ScalarDivide, {Pipe::Integer, 7, 7}},
    {Task::VectorLoad, {Pipe::Load, 2, 1}},
    {Task::VectorStore, {Pipe::Load, 2, 1}},
    {Task::GatherLane, {Pipe::Load, 1, 1}},
    {Task::VectorInteger, {Pipe::Integer, 2, 1}},
    {Task::VectorShuffle, {Pipe::Integer, 2, 1}},
    {Task::VectorFloat, {Pipe::Vector, 2, 2}},
    {Task::VectorExtreme, {Pipe::Vector, 2, 1}},
    {Task::VectorMultiply, {Pipe::Vector, 2, 2}},
    {Task::VectorDivide, {Pipe::Vector, 64, 64}},
    {Task::VectorReduce, {Pipe::Vector, 6, 6}},
    {Task::VectorToScalar, {Pipe::Vector, 1, 2}},
};

static SmallVector<NamedModel, 0> listModels() {
  // Columns of a Tuning: pipes, vector bits, streaming bits, L1, L2.
  CpuModel v2 = derive({{}, 2.8, 8, true, 8 * MiB, 35, 60, {}}, {}, matrixUnit);
  v2 = derive(v2, {4, 128, 512, 64 * KiB, 1 * MiB}, fourPipes);
  CpuModel n1 = derive({{}, 2.5, 4, true, 2 * MiB, 35, 60, v2.rates},
                       {2, 128, 512, 32 * KiB, 512 * KiB}, twoPipes);
  CpuModel m4 = derive({{}, 3.9, 8, true, 12 * MiB, 35, 60, v2.rates},
                       {4, 128, 512, 128 * KiB, 4 * MiB}, appleCore);
  CpuModel m55 =
      derive({{}, 0.4, 1, false, 0, 0, 0, {}}, {1, 128, 0, 0, 0}, cortexM55);
  return {{"apple-", m4},
          {"c1-ultra", derive(v2, {4, 128, 512, 128 * KiB, 2 * MiB})},
          {"cortex-x", v2},
          {"grace", v2},
          {"neoverse-v1", derive(v2, {2, 256, 512, 64 * KiB, MiB}, twoPipes)},
          {"neoverse-v", v2},
          {"a64fx", derive(n1, {2, 512, 512, 64 * KiB, 2 * MiB})},
          {"cortex-m55", m55},
          {"", n1}};
}

const CpuModel &armature::getCpuModel(const Target &target) {
  static const SmallVector<NamedModel, 0> models = listModels();
  StringRef cpu = target.isMProfile() ? "cortex-m55" : target.cpu;
  return llvm::find_if(
             models,
             [&](const NamedModel &row) { return cpu.starts_with(row.prefix); })
      ->model;
}

Tuning Target::getTuning() const {
  Tuning tuning = getCpuModel(*this).tuning;
  if (sveVectorBits)
    tuning.vectorBits = sveVectorBits;
  if (streamingVectorBits)
    tuning.streamingBits = streamingVectorBits;
  return tuning;
}
