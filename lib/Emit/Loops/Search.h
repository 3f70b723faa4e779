// Reductions that keep whatever goes with the best element, such as argmax.
//
// Front ends differ over ties, NaN and the sign of zero, so only the scalar
// body decides those. A first vector pass finds the best key. A second finds
// the few strips that hold it, and runs the body on them alone: a key that is
// plainly worse can leave no trace in the result.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_SEARCH_H
#define ARMATURE_LIB_EMIT_LOOPS_SEARCH_H

#include "Schedule.h"

namespace armature {

/// If `body` is a search, a body that yields its key alone, with the fold that
/// finds the best. The fold's output is the accumulator that holds that key.
std::optional<FoldedBody> findSearchKey(const ScalarBody &body,
                                        const LoopNest &nest,
                                        const VectorUnit &unit);

/// Turns the schedule of a key's fold into that of the whole search.
void scheduleSearch(Schedule &schedule, const LoopNest &nest, Block &body);

void emitSearch(KernelBuilder &b, const LoopNest &nest,
                const Schedule &schedule);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_SEARCH_H
