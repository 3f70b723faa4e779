// Packs blocks of a factor for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_SME_PACKING_H
#define ARMATURE_LIB_EMIT_SME_PACKING_H

#include "Streams.h"

namespace armature::sme {

/// A block of one factor.
struct Panel {
  const Factor &factor;
  bool isLeft;
  Index lanes, runs, depth;
};

/// The steps that a run of `depth` takes in a packed panel.
Index getPaddedSteps(KernelBuilder &b, const MatrixUnit &unit, Index depth);

/// Transposes a panel that is contiguous in depth, through ZA, into `Strips`.
/// `scratch` holds whole strips.
Factor packStrips(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                  Pointer scratch);

/// Interleaves a panel in `SplitRows` into `Rows`.
Factor packRows(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                Pointer scratch);

} // namespace armature::sme

#endif // ARMATURE_LIB_EMIT_SME_PACKING_H
