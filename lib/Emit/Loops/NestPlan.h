// Tries each unit, loop and way of reducing on a nest, and keeps the cheapest.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_NESTPLAN_H
#define ARMATURE_LIB_EMIT_LOOPS_NESTPLAN_H

#include "Schedule.h"

#include <deque>

namespace armature {

/// The CPU's vector units, the preferred one first.
using Units = SmallVector<std::unique_ptr<VectorUnit>, 2>;

class NestPlan {
public:
  NestPlan(linalg::LinalgOp op, const LoopNest &nest, const Units &units);
  NestPlan(const NestPlan &) = delete;

  /// Whether the nest can be vectorised at all.
  explicit operator bool() const { return best.has_value(); }
  double getCost() const { return best->cost; }
  /// `nest` differs from the planned one in its pointers at most.
  void emit(KernelBuilder &b, const LoopNest &nest) const;
  /// The text of a remark: the schedule, or why there is none.
  std::string describe(const LoopNest &nest) const;

private:
  void consider(const LoopNest &nest, const VectorUnit &unit, ScalarBody body,
                double handicap);
  FoldedBody &keep(FoldedBody body) {
    return bodies.emplace_back(std::move(body));
  }

  /// What the schedules refer to.
  std::deque<FoldedBody> bodies;
  std::optional<Schedule> best;
  Operation *obstacle = nullptr;
};

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_NESTPLAN_H
