// The fewest cycles that a layer could take.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_FLOOR_H
#define ARMATURE_RUN_FLOOR_H

#include "armature/Run/VectorLengths.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace armature::run {

/// Prices the arithmetic and the traffic that `layer` cannot avoid, on the unit
/// that is faster for them. What has no known size is left out, so the result
/// may be 0. With `weightsAreCold`, constants come from beyond the last cache.
double findFloor(Operation *layer, const Target &target, VectorLengths lengths,
                 bool weightsAreCold);

} // namespace armature::run

#endif // ARMATURE_RUN_FLOOR_H
