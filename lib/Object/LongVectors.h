// Turns lane-wise work on very long fixed-width vectors into loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_LONGVECTORS_H
#define ARMATURE_LIB_OBJECT_LONGVECTORS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"

namespace armature {

/// LLVM splits a vector into registers, and its DAG combiner, schedulers and
/// register allocator are quadratic in their number. This keeps a long vector
/// in memory instead, unless something moves its lanes or passes it whole. Runs
/// after the optimiser, which would unroll the loops.
void loopOverLongVectors(llvm::Module &module);

/// The address that a plain or masked load or store accesses, or else null.
llvm::Value *getAccessedAddress(llvm::Instruction *instruction);

/// Whether `instruction` reduces a vector to a scalar.
bool isLaneReduction(const llvm::Instruction *instruction);

/// Where the long vectors that pass from one loop to another are kept.
using VectorHomes = llvm::DenseMap<llvm::Value *, llvm::Value *>;

/// The type of a home for `vector`, which has a byte for each lane of a mask.
llvm::ArrayType *getHomeType(llvm::Value *vector);

/// Emits one loop, after the last of `run`, that does the work of them all on
/// `lanes` lanes. Replaces the results of reductions, and erases nothing.
void emitLaneLoop(llvm::ArrayRef<llvm::Instruction *> run, unsigned lanes,
                  VectorHomes &homes);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_LONGVECTORS_H
