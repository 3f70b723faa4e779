// Prices work in cycles, from a CPU's table of rates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_COSTMODEL_H
#define ARMATURE_TARGET_COSTMODEL_H

#include "armature/Target/Target.h"

#include <array>

namespace armature {

/// What can be busy at the same time as the others. Identical pipes count as
/// one that is so many times as fast.
enum class Pipe {
  Dispatch,
  Integer,
  IntegerMultiply,
  Branch,
  Predicate,
  Load,
  Store,
  Vector,
  /// MVE's, for integer work that does not multiply.
  VectorALU,
  VectorDivide,
  /// An SME unit's.
  ZA,
  Z,
  UnitLoad,
  UnitStore,
  L2,
  Memory,
};
constexpr unsigned numPipes = unsigned(Pipe::Memory) + 1;

StringRef getPipeName(Pipe pipe);

/// The kinds of work that have a rate. Unless it says otherwise, each counts
/// instructions on one register.
enum class Task {
  Scalar,
  Branch,
  ScalarLoad,
  ScalarStore,
  ScalarMultiply,
  ScalarDivide,
  /// Such as WHILELO or VCTP. The core makes predicates in either mode.
  Predicate,

  // The vector unit. In streaming mode these cost what the next group does.
  VectorLoad,
  VectorStore,
  /// A lane of a gather or scatter.
  GatherLane,
  /// Integer addition, logic, shifts, compares and selects.
  VectorInteger,
  VectorShuffle,
  /// Float addition and conversion.
  VectorFloat,
  /// From f16 to f32. Arm's big cores do it in the pipes that divide.
  VectorWiden,
  /// A float minimum, maximum or clamp.
  VectorExtreme,
  /// A float multiply or multiply-add, or a dot product of integers.
  VectorMultiply,
  /// Any other multiply of integers, such as MLA, SMLAL or SQRDMULH.
  IntegerMultiply,
  /// MMLA of bytes, and BFMMLA or BFDOT.
  MatrixMultiply,
  BFloatMultiply,
  VectorDivide,
  /// One instruction across the lanes, such as ADDV.
  VectorReduce,
  /// A move between a vector and a general register.
  VectorToScalar,

  // The SME unit's Z registers.
  /// The unit loads whole lines of two vectors, and stores aligned vectors. A
  /// lone load, or a misaligned store, therefore counts as two.
  StreamingLoad,
  StreamingStore,
  StreamingInteger,
  StreamingFloat,
  StreamingExtreme,
  StreamingReduce,

  // ZA.
  /// Also ADDHA and ADDVA.
  OuterProduct,
  /// Of operands that are narrower than the sums. That of integers has the same
  /// rate, and a shorter latency.
  WideningOuterProduct,
  IntegerOuterProduct,
  /// Each register of a multiply-add or add into a vector group.
  GroupMultiply,
  /// The same rate, and a longer latency.
  GroupFloatDot,
  /// To or from ZA, of one to four vectors; also ZERO.
  ZAMove,

  // Bytes that move, and not instructions.
  ByteFromL2,
  /// From beyond the last cache.
  ByteFromMemory,
  /// That the core wrote last, and the SME unit now touches.
  ByteToMatrixUnit,
};
constexpr unsigned numTasks = unsigned(Task::ByteToMatrixUnit) + 1;

struct Rate {
  Pipe pipe;
  /// How long the pipe is busy, and how long a dependent task waits.
  float cycles, latency;
};

/// One CPU's row of the table. It steers planning, and never correctness.
struct CpuModel {
  Tuning tuning;
  /// What turns cycles into milliseconds.
  float gigahertz;
  /// Instructions a cycle.
  unsigned dispatchWidth;
  /// Whether later instructions pass one that waits.
  bool isOutOfOrder;
  /// If so, how many can be in flight.
  unsigned window;
  /// What a core can count on of the last cache, or 0 where memory is flat.
  unsigned lastCacheBytes;
  /// The cycles to enter and leave streaming mode, and for a value to travel
  /// one way between the SME unit and the core or its L2 cache.
  float modeSwitch, unitDistance;
  /// How many instructions can be on their way to the unit, and among how many
  /// it picks the next.
  unsigned unitQueue, unitWindow;
  std::array<Rate, numTasks> rates;
};

/// `onNeon` asks for NEON's rates, where they differ from those of SVE.
const CpuModel &getCpuModel(const Target &target, bool onNeon = false);

/// How often each task is done. `Work{{Task::VectorLoad, 2}, {Task::Branch,
/// 1}}` is a trip of a loop that only loads.
class Work {
public:
  Work(std::initializer_list<std::pair<Task, double>> tasks = {}) {
    for (auto [task, count] : tasks)
      (*this)[task] += count;
  }

  double &operator[](Task task) { return counts[unsigned(task)]; }
  double operator[](Task task) const { return counts[unsigned(task)]; }
  Work &operator+=(const Work &other);
  Work operator+(const Work &other) const { return Work(*this) += other; }
  Work operator*(double times) const;

  double countInstructions() const;

private:
  std::array<double, numTasks> counts = {};
};

/// The rates of one CPU, in or out of streaming mode.
class CostModel {
public:
  explicit CostModel(const Target &target, bool isStreaming = false,
                     bool onNeon = false)
      : cpu(getCpuModel(target, onNeon)), isStreaming(isStreaming) {}

  const CpuModel &getCpu() const { return cpu; }
  const Rate &getRate(Task task) const;
  double getLatency(Task task) const { return getRate(task).latency; }

  /// The pipe that `work` keeps busy longest, and for how many cycles.
  std::pair<Pipe, double> findBusiestPipe(const Work &work) const;
  /// The time of work whose tasks all overlap. Add up the times of phases that
  /// do not.
  double getCycles(const Work &work) const {
    return findBusiestPipe(work).second;
  }

  /// The time of each of many independent runs of `work`, if one alone takes
  /// `latency`. As many as fit in the core's window run at once.
  double getOverlappedLatency(const Work &work, double latency) const {
    double length = work.countInstructions();
    return latency * length / std::max(length + cpu.window, 1.0);
  }

  /// What a visit to the SME unit costs before it does any work.
  double getEntryCycles() const {
    return cpu.modeSwitch + 2 * cpu.unitDistance;
  }
  /// The traffic of reading `bytes` from a buffer that, with all else that is
  /// touched between two reads of it, takes `footprint` bytes.
  Work getTraffic(double bytes, double footprint) const;

private:
  const CpuModel &cpu;
  bool isStreaming;
};

} // namespace armature

#endif // ARMATURE_TARGET_COSTMODEL_H
