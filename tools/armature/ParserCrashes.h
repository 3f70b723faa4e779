// Turns a crash of MLIR's parser or verifier into an error at its line.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_ARMATURE_PARSERCRASHES_H
#define ARMATURE_TOOLS_ARMATURE_PARSERCRASHES_H

#include "armature/Namespace.h"
#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/MemoryBufferRef.h"

// Recovery takes over the process's signals, so the library cannot do it.
namespace armature::tool {

/// Runs `parse`, which reads and verifies `file` on this thread. If it crashes,
/// prints an error at the place to blame, and exits with status 1.
void parseOrExit(llvm::MemoryBufferRef file, const DialectRegistry &registry,
                 function_ref<void()> parse);

} // namespace armature::tool

#endif // ARMATURE_TOOLS_ARMATURE_PARSERCRASHES_H
