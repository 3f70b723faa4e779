// Makes the instructions that a CPU lacks fault on an emulator that has them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_UNAVAILABLE_H
#define ARMATURE_RUN_UNAVAILABLE_H

#include "Image.h"

namespace armature::run {

/// Replaces each instruction of an ELF object that the platform's CPU lacks by
/// a trap. QEMU models few CPUs, and most of those at one vector length.
void trapUnavailableInstructions(const Platform &platform, std::string &object);

/// Whether `instruction` is such a trap.
bool standsForUnavailable(const Instruction &instruction);

} // namespace armature::run

#endif // ARMATURE_RUN_UNAVAILABLE_H
