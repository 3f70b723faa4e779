// Updates state where it lies: an argument that a result is written over, or a
// model's variable.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The old state is a writable tensor, and a write at the end of its block
// stores the new one. Bufferization's analysis decides which updates happen in
// place, and keeps each new value whole until that write. It does not know what
// the writes overwrite, so they are put in a safe order afterwards.

#ifndef ARMATURE_LIB_BUFFERIZE_INPLACESTATE_H
#define ARMATURE_LIB_BUFFERIZE_INPLACESTATE_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature {

/// Stores `value` in `buffer`, together with the other such writes at the end
/// of the builder's block.
void createStateWrite(OpBuilder &builder, Location loc, Value value,
                      Value buffer);

/// Gives the form above to each global that a block loads, where nothing else
/// can reach the global while that block runs.
void promoteGlobalsToState(ModuleOp module);

/// Makes the ops that compute each new state start from the old one.
void reuseOldState(Operation *root);

/// Turns the writes into copies that `orderStateWrites` can find. No fold may
/// come between this and bufferization.
void lowerStateWrites(Operation *root);

/// After bufferization, drops the writes whose value is in place. One that
/// reads any state reads a copy, from before the first write.
void orderStateWrites(
    Operation *root,
    function_ref<Value(OpBuilder &, Location, MemRefType, ValueRange)>
        allocate);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_INPLACESTATE_H
