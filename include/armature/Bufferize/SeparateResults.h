// Copies the results of a loop or a function that would share a buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_SEPARATERESULTS_H
#define ARMATURE_BUFFERIZE_SEPARATERESULTS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Upstream takes the results of a loop or a call to be apart from each other,
/// and writes to one in place. So a tensor that leaves twice is copied, and so
/// is one from outside that an `scf.while` hands to its next round.
void separateResults(Operation *root);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_SEPARATERESULTS_H
