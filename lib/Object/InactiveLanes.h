// Checks a `letp` loop against the explicitly predicated loop that it was.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_INACTIVELANES_H
#define ARMATURE_LIB_OBJECT_INACTIVELANES_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace armature {

/// LLVM installs no header of Arm's opcodes, so they are known by their names.
llvm::StringRef getOpcodeName(const llvm::MachineInstr &op);

/// A loop of one block, as it was before LLVM removed its `vctp`.
class ExplicitLoop {
public:
  explicit ExplicitLoop(const llvm::MachineBasicBlock &block);

  /// Whether the `letp` loop that `block` has become does the same.
  bool isEquivalent(const llvm::MachineBasicBlock &block) const;

private:
  /// The instructions that the `vctp` predicated, with their opcodes, since a
  /// new instruction may take the memory of an erased one.
  llvm::DenseSet<std::pair<const llvm::MachineInstr *, unsigned>> predicated;
  /// Whether each trip takes one vector from the count of the `vctp`.
  bool countsDown = false;
};

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_INACTIVELANES_H
