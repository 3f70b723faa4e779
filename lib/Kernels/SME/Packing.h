// Packs blocks of an operand for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_PACKING_H
#define ARMATURE_LIB_KERNELS_SME_PACKING_H

#include "KLoop.h"
#include "PixelTable.h"

namespace armature::sme {

/// A block of one operand.
struct Panel {
  const Operand &operand;
  bool isLeft;
  Index lanes, runs, depth;
  /// `lanes` modulo the expected words, if that is known.
  std::optional<int64_t> lastLanes = std::nullopt;

  /// The copy of this panel at `scratch`.
  Operand describeCopy(Pointer scratch, Index laneStride, Axes runs,
                       Index kStride) const;
};

/// The steps that a run of `depth` takes in a packed panel.
Index getPaddedSteps(KernelBuilder &b, const MatrixUnit &unit, Index depth);

/// The lanes that a step takes in `Rows`. Where they nearly fill one vector of
/// the expected length they are padded to it, and can be read as a strip.
int64_t padLanes(const MatrixUnit &unit, int64_t lanes);

/// Transposes a panel that is contiguous in depth, through ZA, into `Strips`.
/// `scratch` holds whole strips. Lanes that are not evenly spaced need `table`.
void packStrips(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                Pointer scratch, const PixelTable *table);
/// Makes -0.0 the zero that follows an odd depth of 16-bit floats in strips.
void negatePadding(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                   Pointer scratch);
Operand describeStrips(KernelBuilder &b, const MatrixUnit &unit,
                       const Panel &panel, Pointer scratch);

/// Interleaves a panel in `SplitRows` into `Rows`.
void packRows(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
              Pointer scratch);
Operand describeRows(KernelBuilder &b, const MatrixUnit &unit,
                     const Panel &panel, Pointer scratch);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_PACKING_H
