// The vector lengths at which a target's code can run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_VECTORLENGTHS_H
#define ARMATURE_RUN_VECTORLENGTHS_H

#include "armature/Target/Target.h"

#include <vector>

namespace armature::run {

/// In bits; 0 where the CPU has no such vectors.
struct VectorLengths {
  unsigned sve = 0;
  unsigned streaming = 0;

  bool operator==(const VectorLengths &other) const {
    return sve == other.sve && streaming == other.streaming;
  }
  /// "256", or "256:512" where the two differ. Empty if there is neither.
  std::string str() const;
};

/// Parses a list of "N", "SVE:STREAMING" and "all", separated by commas. Empty
/// text gives the lengths that the CPU is built with.
llvm::Expected<std::vector<VectorLengths>>
parseVectorLengths(StringRef text, const Target &target);

} // namespace armature::run

#endif // ARMATURE_RUN_VECTORLENGTHS_H
