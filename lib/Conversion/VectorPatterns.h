// The lowerings of vector ops that upstream lacks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_CONVERSION_VECTORPATTERNS_H
#define ARMATURE_LIB_CONVERSION_VECTORPATTERNS_H

#include "armature/Namespace.h"
#include "mlir/IR/PatternMatch.h"

namespace armature {

/// For contractions, masked regions and strided gathers and scatters.
void populateStructuredVectorPatterns(RewritePatternSet &patterns);

/// For what is left: memory ops, masks and dynamic positions, down to rows.
void populateVectorRowPatterns(RewritePatternSet &patterns);

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_VECTORPATTERNS_H
