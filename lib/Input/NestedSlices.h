// Gives the reads and updates of a part of a tensor one slice each.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_NESTEDSLICES_H
#define ARMATURE_LIB_INPUT_NESTEDSLICES_H

#include "armature/Namespace.h"
#include "mlir/IR/PatternMatch.h"

namespace armature {

/// PyTorch spells `t[i, a:b] = x` as an update of a copy of `t[i]`, and then a
/// choice between that and `t` for every element. These make it one insertion,
/// which can happen in place.
void populateNestedSlicePatterns(RewritePatternSet &patterns);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_NESTEDSLICES_H
