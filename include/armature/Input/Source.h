// Reads a program, for the tools and every binding.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_SOURCE_H
#define ARMATURE_INPUT_SOURCE_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBuffer.h"

namespace armature {

/// Fails, with an error in the file `name`, if `text` is past a limit on its
/// brackets, aliases or affine maps, or has a dense array of `index`. MLIR's
/// parser would crash or stall on those.
LogicalResult checkNesting(StringRef text, StringRef name,
                           MLIRContext *context);

/// Copies `file`, with its text as UTF-8 that has no byte-order mark.
std::unique_ptr<llvm::MemoryBuffer> decodeSource(llvm::MemoryBufferRef file);

/// Does the work of `--armature-flatten-modules`.
LogicalResult flattenModules(ModuleOp module);

/// Parses and verifies text or bytecode. Locations refer to the file `name`.
/// Returns null after a diagnostic.
OwningOpRef<ModuleOp> parseSource(StringRef contents, StringRef name,
                                  MLIRContext *context);

} // namespace armature

#endif // ARMATURE_INPUT_SOURCE_H
