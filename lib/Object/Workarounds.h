// Chooses and applies the workarounds for LLVM's faults, for either route.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_WORKAROUNDS_H
#define ARMATURE_LIB_OBJECT_WORKAROUNDS_H

#include "armature/Target/Target.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace armature {

/// What takes the optimised IR: the code generator in this process, with our
/// passes in it, or stock `opt` and `llc`.
enum class Route { InProcess, Stock };

enum class Phase {
  BeforeOptimizer,
  AfterOptimizer,
  /// Among LLVM's own passes, where the back end adds it if it `isOn`.
  AmongPasses,
};

/// The workarounds that one compilation needs.
class Workarounds {
public:
  /// Leaves out those that `source` asks to skip. A name that is none is an
  /// error.
  static FailureOr<Workarounds> choose(ModuleOp source, const Target &target,
                                       llvm::TargetMachine &machine,
                                       Route route);

  void apply(llvm::Module &module, Phase phase) const;
  bool isOn(StringRef name) const;

private:
  struct Chosen {
    StringRef name;
    Phase phase;
    std::function<void(llvm::Module &)> apply;
  };
  std::vector<Chosen> chosen;
};

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_WORKAROUNDS_H
