// Defines the AAPCS64's SME support routines inside a module.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_SUPPORTROUTINES_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_SUPPORTROUTINES_H

#include "armature/Target/Target.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature::sme {

/// What LLVM will do in a module that calls for a support routine.
struct SupportUse {
  bool lazySaves = false;
  bool agnosticSaves = false;
  /// Describe a change of mode in unwind tables.
  bool unwinding = false;
};

/// Adds the routines as internal functions, except those that `module` names.
void defineSupportRoutines(ModuleOp module, const Target &target,
                           SupportUse use);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_SUPPORTROUTINES_H
