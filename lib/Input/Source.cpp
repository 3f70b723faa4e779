// Parses a program.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Source.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace armature;

OwningOpRef<ModuleOp> armature::parseSource(StringRef contents, StringRef name,
                                            MLIRContext *context) {
  // Some editors start UTF-8 with a byte-order mark.
  contents.consume_front("\xEF\xBB\xBF");
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(contents, name), llvm::SMLoc());
  return parseSourceFile<ModuleOp>(sources, context);
}
