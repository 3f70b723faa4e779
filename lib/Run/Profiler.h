// Turns the QEMU plugin's counts into a profile.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_PROFILER_H
#define ARMATURE_RUN_PROFILER_H

#include "Image.h"
#include "armature/Run/Profile.h"

namespace armature::run {

/// `recording` is what the plugin wrote after a call.
Profile buildProfile(const Platform &platform, VectorLengths lengths,
                     Image &image, StringRef recording);

} // namespace armature::run

#endif // ARMATURE_RUN_PROFILER_H
