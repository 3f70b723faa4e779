// Nests that only move elements, which may then be of any type and size.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_COPYNEST_H
#define ARMATURE_LIB_EMIT_LOOPS_COPYNEST_H

#include "LoopNest.h"

namespace armature {

/// The input whose elements `op` yields as they are, or null.
OpOperand *findCopiedInput(linalg::LinalgOp op);

/// `nest` with only its source and its target, as integers, if `op` is a copy.
std::optional<LoopNest> findCopy(linalg::LinalgOp op, const LoopNest &nest);

/// The longest loop along which `access` is contiguous.
std::optional<unsigned> findContiguous(const LoopNest &nest,
                                       const Access &access);

/// The loop of a copy that is contiguous in both operands, if its elements
/// together make an integer of at most `maxBytes`.
std::optional<unsigned> findShortRun(const LoopNest &copy, int64_t maxBytes);

/// Makes one element of each such run, aligned only as its parts are. Returns
/// whether all strides are whole elements: an `i1`.
Value joinRuns(KernelBuilder &b, LoopNest &nest, unsigned loop);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_COPYNEST_H
