// Packs blocks of an operand for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_PACKING_H
#define ARMATURE_LIB_KERNELS_SME_PACKING_H

#include "KLoop.h"

namespace armature::sme {

/// A copy of `panel` at `scratch`, with these strides.
Panel describeCopy(Panel panel, Layout layout, Pointer scratch,
                   Index laneStride, Axes outerK, Index kStride);
/// A copy in `Strips`, where each run is padded to a multiple of four steps.
Panel describeStrips(KernelBuilder &b, const MatrixUnit &unit,
                     const Panel &panel, Pointer scratch);

/// Copies a panel that is contiguous along K into `Strips` or `Words`, through
/// ZA. Its lanes may be the pixels of an image.
void transposePanel(KernelBuilder &b, const MatrixUnit &unit, const Panel &from,
                    const Panel &to);
/// Makes -0.0 the zero that then follows an odd K of 16-bit floats.
void negatePadding(KernelBuilder &b, const MatrixUnit &unit,
                   const Panel &strips);

/// Copies a panel in `Words` or `Rows` into `Strips`.
void copyPanel(KernelBuilder &b, const MatrixUnit &unit, const Panel &from,
               const Panel &to);

/// Cuts `count` positions from `first` on at each multiple of `period`. `body`
/// takes a piece's distance from `first`, and its length.
void forEachPiece(KernelBuilder &b, Index first, Index count, Index period,
                  function_ref<void(Index, Index)> body);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_PACKING_H
