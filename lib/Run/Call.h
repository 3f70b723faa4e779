// Passes arrays to an entry, by its calling convention, and collects its
// results.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_CALL_H
#define ARMATURE_RUN_CALL_H

#include "Buffers.h"
#include "CodeGen.h"
#include "armature/Run/Executable.h"

namespace armature::run {

/// Runs one of the entry's thunks on the frame at the given address.
using Invoke = function_ref<llvm::Error(Thunk thunk, uint64_t frame)>;

/// `arguments` must conform to the entry's parameters.
llvm::Expected<Outcome> callEntry(const Entry &entry, ArrayRef<Array> arguments,
                                  const CallOptions &options,
                                  unsigned pointerBytes, Buffers &buffers,
                                  Invoke invoke);

} // namespace armature::run

#endif // ARMATURE_RUN_CALL_H
