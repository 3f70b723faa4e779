// Compiles the LLVM IR that a run adds to a program.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_CODEGEN_H
#define ARMATURE_RUN_CODEGEN_H

#include "Platform.h"
#include "armature/Object/Entry.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace armature::run {

/// Thunks read their callee's arguments from consecutive slots of a frame, and
/// write its results to the slots after those. A memref takes one slot for each
/// field of its descriptor.
constexpr unsigned slotBytes = 8;

enum class Thunk : uint8_t {
  /// Calls an entry, or its sized variant if it has one.
  Entry,
  SizeFunction,
};

/// The place of a thunk of the entry with that number in the table.
constexpr size_t getThunkNumber(size_t entry, Thunk thunk) {
  return 2 * entry + size_t(thunk);
}

/// Returns an object with the table `__armature_thunks`.
llvm::Expected<std::string> compileThunks(const Platform &platform,
                                          ArrayRef<Entry> entries);

llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(const Platform &platform);

/// Runs LLVM's code generator alone, with none of its IR optimisations.
std::string compileModule(llvm::TargetMachine &machine, llvm::Module &module);

} // namespace armature::run

#endif // ARMATURE_RUN_CODEGEN_H
