// Attributes a profile to the layers of the source: the ops that fusion leaves.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_LAYERS_H
#define ARMATURE_RUN_LAYERS_H

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Run/Executable.h"
#include "mlir/IR/OwningOpRef.h"

namespace armature::run {

class Layers {
public:
  /// Does what lowerToLLVMDialect does, and gives the code a line table whose
  /// lines are layers. A profile of that code has `layers`, but no names yet.
  static FailureOr<Layers> lower(ModuleOp module, const TargetRequest &target,
                                 const Options &options);

  /// Names the layers in the profile of a call, and adds their floors.
  void describe(Profile &profile, const Entry &entry, ArrayRef<Array> arguments,
                VectorLengths lengths) const;

private:
  /// The module after the plan stage.
  OwningOpRef<ModuleOp> planned;
  /// By layer number; 0 stands for all that is in no layer.
  std::vector<std::string> names = {"(between layers)"};
};

} // namespace armature::run

#endif // ARMATURE_RUN_LAYERS_H
