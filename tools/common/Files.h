// Writes the tools' outputs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_COMMON_FILES_H
#define ARMATURE_TOOLS_COMMON_FILES_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"

namespace armature::tool {

/// A path, or "-" for standard output, and its contents.
using File = std::pair<StringRef, StringRef>;

/// Writes every file beside its destination, and only then moves any into
/// place, so that a failure leaves the old ones whole and matching. Devices,
/// pipes and open descriptors are written in place.
llvm::Error writeTogether(ArrayRef<File> files);

} // namespace armature::tool

#endif // ARMATURE_TOOLS_COMMON_FILES_H
