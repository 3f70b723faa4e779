// Applies Armature's changes to LLVM IR, for either code generator.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_WORKAROUNDS_H
#define ARMATURE_LIB_OBJECT_WORKAROUNDS_H

#include "armature/Target/Target.h"

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// What takes the optimised IR: the code generator in this process, with our
/// passes in it, or stock `opt` and `llc`.
enum class Route { InProcess, Stock };

struct Compilation {
  Target target;
  bool strictFp;
  Route route;
};

enum class Phase { BeforeOptimizer, AfterOptimizer };

void applyWorkarounds(llvm::Module &module, const Compilation &compilation,
                      Phase phase);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_WORKAROUNDS_H
