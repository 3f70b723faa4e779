// Measures the stack and heap that compiled functions use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_FOOTPRINT_H
#define ARMATURE_LIB_OBJECT_FOOTPRINT_H

#include "armature/Namespace.h"
#include "armature/Object/Entry.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

namespace armature {

class Footprint {
public:
  /// Whether the code generator's pass of that name says anything of frames.
  static bool wantsRemarksOf(StringRef pass);
  void record(const llvm::DiagnosticInfoOptimizationBase &remark);

  /// Whether the code generator has got as far as the function's frame.
  bool hasFrame(const llvm::Function &function) const {
    return frames.contains(function.getName());
  }

  /// Fills in `stackBytes` and `usesHeap`, once `module` has been emitted.
  void describe(Entry &entry, const llvm::Module &module);

private:
  struct Usage {
    std::optional<uint64_t> stack;
    bool heap = false;
  };
  Usage measure(const llvm::Function &function);

  llvm::StringMap<uint64_t> frames;
  DenseMap<const llvm::Function *, Usage> measured;
};

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_FOOTPRINT_H
