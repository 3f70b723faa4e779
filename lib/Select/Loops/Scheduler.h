// Lists the schedules that fit a linalg op, and finds the cheapest.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_SELECT_LOOPS_SCHEDULER_H
#define ARMATURE_LIB_SELECT_LOOPS_SCHEDULER_H

#include "Schedule.h"

#include "armature/Select/Candidates.h"

#include <deque>

namespace armature {

/// Whether the loop driver takes `op`, and has any loop to schedule.
bool needsSchedule(linalg::LinalgOp op);

/// Owns the nests, bodies and units that its schedules refer to.
class Scheduler {
public:
  /// Emits the sizes and pointers of `op`; see buildLoopNest. An op's own
  /// schedule applies only with `unitInnerStrides`.
  Scheduler(KernelBuilder &b, linalg::LinalgOp op, const Target &target,
            bool unitInnerStrides = true);
  Scheduler(const Scheduler &) = delete;

  /// The op's nest, before any rewrite.
  const LoopNest &getNest() const { return nests.front(); }
  /// The cheapest schedule that `accepts` takes, or null.
  const Schedule *findBest(function_ref<bool(const Schedule &)> accepts) const;
  /// The cheapest that meets the op's own schedule, if it has one. If none
  /// does, that is an error. Null for an op that must stay scalar.
  FailureOr<const Schedule *> choose() const;
  /// The best schedule on the core and the best on the SME unit, for selection
  /// to weigh against the op's neighbours and its dynamic sizes.
  FailureOr<Choice> offerSchedules() const;

  /// Why there is no schedule; empty where the CPU has no vectors at all.
  std::string obstacle;

private:
  void addOnUnit(const LoopNest &nest, linalg::LinalgOp source,
                 const VectorUnit &unit);
  void addAlong(Schedule base);
  void addBlocks(const Schedule &base);
  void addMatrixCopy(const LoopNest &copy);
  void addMatrixSum();
  /// Adds `schedule` with its cheapest unrolling, which is at most `most`.
  void add(Schedule schedule, unsigned most);
  Estimate estimateWithEntry(const Schedule &schedule,
                             ArrayRef<int64_t> sizes) const;

  linalg::LinalgOp op;
  ScheduleAttr request;
  bool isStreaming;
  /// The core's units, the preferred one first; and the SME unit's vectors.
  SmallVector<std::unique_ptr<VectorUnit>, 2> units;
  std::unique_ptr<VectorUnit> streamingUnit;
  std::deque<LoopNest> nests;
  std::deque<ReducedBody> bodies;
  /// The plainest first.
  std::vector<Schedule> schedules;
};

} // namespace armature

#endif // ARMATURE_LIB_SELECT_LOOPS_SCHEDULER_H
