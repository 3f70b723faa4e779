// The nests that SME runs faster than the core does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_SME_PLANS_H
#define ARMATURE_LIB_EMIT_LOOPS_SME_PLANS_H

#include "../LoopNest.h"

#include "armature/Target/Target.h"

namespace armature::sme {

struct StreamingPlan {
  /// Whether this beats the loop driver's own schedule: an `i1`.
  Value pays;
  /// Emits the whole nest, in a streaming region.
  std::function<void(KernelBuilder &)> emit;
  /// For a remark.
  std::string description;
};

struct NestQuery {
  linalg::LinalgOp op;
  const LoopNest &nest;
  const Target &target;
  bool strictFp;
  /// The op is in streaming code, where the core's vectors are not to be had.
  bool isStreaming;
  /// What entering and leaving the region costs, in cycles.
  int64_t entryCycles;
};

/// A plan for `op`, unless it is known not to pay. Emits the test of its sizes.
std::optional<StreamingPlan> planStreaming(KernelBuilder &b,
                                           linalg::LinalgOp op,
                                           const LoopNest &nest,
                                           const Target &target);

/// For transposes and other permuting copies.
std::optional<StreamingPlan> planCopy(KernelBuilder &b, const NestQuery &query);

/// For sums of elements, squares, products and squared differences.
std::optional<StreamingPlan> planSum(KernelBuilder &b, const NestQuery &query);

/// The product of the sizes of `loops`.
Index countTrips(KernelBuilder &b, const LoopNest &nest,
                 ArrayRef<unsigned> loops);

} // namespace armature::sme

#endif // ARMATURE_LIB_EMIT_LOOPS_SME_PLANS_H
