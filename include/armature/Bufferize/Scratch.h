// How much scratch memory a kernel may ask for.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_SCRATCH_H
#define ARMATURE_BUFFERIZE_SCRATCH_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// The bytes of scratch that the code of a bufferized `op` may allocate in all.
/// In an entry, whose scratch goes to the workspace, this follows the caches.
/// In any other function, and where there is no cache, it follows the stack
/// limit.
int64_t getScratchBytes(Operation *op);

/// On a contraction: the bytes of scratch that it can take without raising its
/// entry's peak of memory. Its kernel takes more only if it must.
constexpr StringLiteral scratchRoomAttrName = "armature.scratch_room";

/// That room. Without the attribute it is larger than any scratch.
int64_t getScratchRoom(Operation *op);

/// Whether `op` is a contraction whose filters or columns share their input. A
/// window over single channels is not, and keeps no sums in its scratch.
bool isDenseProduct(Operation *op);

/// Marks an `scf.execute_region` that is to become a function.
constexpr StringLiteral layerAttrName = "armature.layer";
/// On such a function, if it returns a status where an assertion fails.
constexpr StringLiteral returnsStatusAttrName = "armature.returns_status";

/// Whether `op` is marked as a layer, and has nothing that keeps it in its
/// function. Its scratch then has a frame of its own.
bool isMovableLayer(Operation *op);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_SCRATCH_H
