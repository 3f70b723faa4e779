// Turns the QEMU plugin's counts into a profile.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_PROFILER_H
#define ARMATURE_RUN_PROFILER_H

#include "Image.h"
#include "armature/Run/Profile.h"

namespace armature::run {

/// `recording` is what the plugin wrote after a call.
Profile buildProfile(const Platform &platform, Image &image,
                     StringRef recording);

/// Runs a trace of block numbers through LLVM's model of the CPU. Returns the
/// mean cycles of one execution of each block, or nothing if there is no model.
std::optional<std::vector<double>>
modelCycles(const Platform &platform, ArrayRef<std::vector<Instruction>> blocks,
            ArrayRef<uint32_t> trace);

} // namespace armature::run

#endif // ARMATURE_RUN_PROFILER_H
