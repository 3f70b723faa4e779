// Checks the `letp` loops that LLVM forms, in the final machine code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H
#define ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H

#include "InactiveLanes.h"
#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Pass.h"

#include <set>

namespace armature {

/// Whether `pass` is the one of LLVM's that forms `letp`. No later pass changes
/// the code.
bool formsHardwareLoops(const llvm::Pass &pass);

/// Whether `module` has a predicate from which LLVM may form `letp`.
bool hasTailPredicates(const llvm::Module &module);

/// A loop that fails the check cannot be changed back. So the code is generated
/// again, and that loop then keeps its explicit predicates.
class HardwareLoopCheck {
public:
  /// The passes that go on either side of LLVM's.
  llvm::Pass *createPassBefore();
  llvm::Pass *createPassAfter();

  /// Whether a loop has failed since the last call.
  bool takeFailure() { return std::exchange(hasFailed, false); }

  /// Puts a remark on each function with a loop that did not get `letp`.
  void emitRemarks(ModuleOp source) const;

private:
  void recordLoops(llvm::MachineFunction &function);
  void checkLoops(llvm::MachineFunction &function);

  /// Those of the function in hand.
  DenseMap<const llvm::MachineBasicBlock *, ExplicitLoop> loops;
  SmallVector<llvm::MachineInstr *> obstacles;

  /// The numbers of the blocks that failed, for each function.
  llvm::StringMap<std::set<int>> failed;
  bool hasFailed = false;
  llvm::StringMap<std::string> remarks;
};

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H
