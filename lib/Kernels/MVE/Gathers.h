// Copies that rearrange narrow elements with few of MVE's slow gathers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_GATHERS_H
#define ARMATURE_LIB_KERNELS_MVE_GATHERS_H

#include "armature/Kernels/Copies.h"

namespace armature::mve {

// Each emits nothing, and returns false, unless the unit is MVE's and the
// method pays.

/// Transposes `lines` contiguous lines of `count` elements. The strides of
/// `from` and `to` are those between their lines.
bool transpose(KernelBuilder &b, const VectorUnit &unit, const Line &from,
               const Line &to, Index lines, Index count);

/// Copies `lanes` rows or columns of an operand whose runs are short into
/// `copy`, several runs to a vector.
bool joinShortRuns(KernelBuilder &b, const VectorUnit &unit,
                   const Operand &source, const Operand &copy, Index lanes,
                   Index runs, Index k);

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_GATHERS_H
