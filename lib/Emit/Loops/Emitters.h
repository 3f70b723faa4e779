// The loop driver's kernels. Each emits the nest of a schedule.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_EMITTERS_H
#define ARMATURE_LIB_EMIT_LOOPS_EMITTERS_H

#include "../../Select/Loops/Schedule.h"

namespace armature {

void emitNest(KernelBuilder &b, const Schedule &schedule);
void emitSearch(KernelBuilder &b, const Schedule &schedule);
void emitMatrixCopy(KernelBuilder &b, const Schedule &schedule);
void emitMatrixSum(KernelBuilder &b, const Schedule &schedule);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_EMITTERS_H
