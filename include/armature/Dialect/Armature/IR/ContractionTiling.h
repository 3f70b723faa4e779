// `TilingInterface` for `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONTILING_H
#define ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONTILING_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"

namespace armature {

/// Why `op` cannot be cut into tiles of these sizes, or nothing if it can. A
/// size of 0, or a missing one, leaves its dimension whole. Ask first: by the
/// time that `scf::tileUsingSCF` fails, it has begun to build its loops.
StringRef findTilingObstacle(ContractionOp op, ArrayRef<int64_t> tileSizes);

void registerContractionTiling(DialectRegistry &registry);

} // namespace armature

#endif // ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONTILING_H
