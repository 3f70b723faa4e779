// Finds linalg ops whose operands are different views of one buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_OVERLAP_H
#define ARMATURE_DIALECT_OVERLAP_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

namespace armature {

/// Whether the IR shows that one iteration of `op`, which is on memrefs, may
/// write what another reads or writes. Buffers of unrelated origin count as
/// equal or disjoint.
bool mayOverlapOutput(linalg::LinalgOp op);

} // namespace armature

#endif // ARMATURE_DIALECT_OVERLAP_H
