// Keeps LLVM's fatal errors from ending the process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_GUARD_H
#define ARMATURE_LIB_OBJECT_GUARD_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"

namespace armature {

/// Runs `work`, and returns the reason if `abandonCompilation` is called
/// meanwhile on this thread. `work` then stops part way: no destructor of its
/// runs, and the caller must not touch or destroy what it was changing.
llvm::Error catchFatalErrors(function_ref<void()> work);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_GUARD_H
