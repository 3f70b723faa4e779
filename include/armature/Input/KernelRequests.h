// Carries `armature.kernel` from the input to the planner. The rewrites between
// them drop an op's attributes but keep its location, so it travels in that.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_KERNELREQUESTS_H
#define ARMATURE_INPUT_KERNELREQUESTS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Copies each request in `root` to its op's location. Fails, with an error, at
/// one on an op that cannot become a contraction.
LogicalResult saveKernelRequests(Operation *root);

/// Whether a request for `op` has been saved.
bool hasKernelRequest(Operation *op);

/// Gives the requests back to the reductions that those ops have become, and
/// every op its own location.
void restoreKernelRequests(Operation *root);

} // namespace armature

#endif // ARMATURE_INPUT_KERNELREQUESTS_H
