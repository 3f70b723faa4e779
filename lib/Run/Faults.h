// Words for the ways in which a call can go wrong.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_FAULTS_H
#define ARMATURE_RUN_FAULTS_H

#include "Buffers.h"
#include "Image.h"

namespace armature::run {

/// Completes "@entry ..." for any reply to a call but ReplyDone.
std::string describeFault(const Message &reply, const Platform &platform,
                          Image &image, const Buffers &buffers,
                          unsigned timeoutSeconds);

} // namespace armature::run

#endif // ARMATURE_RUN_FAULTS_H
