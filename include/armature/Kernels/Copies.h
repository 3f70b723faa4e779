// Copies parts of a contraction's factors to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_COPIES_H
#define ARMATURE_KERNELS_COPIES_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

/// Elements that are `stride` elements apart.
struct Line {
  Pointer first;
  Index stride = 1;
};

/// Copies `count` elements, converting them to the type of `to`.
void copyLine(KernelBuilder &b, const VectorUnit &unit, const Line &from,
              const Line &to, Index count, bool isUnsigned = false);

void fillLine(KernelBuilder &b, const VectorUnit &unit, Value element,
              Pointer to, Index count);

enum class Side { Left, Right };

/// A dense copy of one factor of `block`, at `scratch`.
Factor describeCopy(KernelBuilder &b, const Product &block, Side side,
                    Presentation::Form form, Pointer scratch);

/// As copyFactor, for a right factor that is encoded.
Factor decodeFactor(KernelBuilder &b, const Decoder &decoder,
                    const Product &block, Presentation::Form form,
                    Pointer scratch);

/// Copies one factor of `block` to `scratch`, densely, and describes the copy.
Factor copyFactor(KernelBuilder &b, const VectorUnit &unit,
                  const Product &block, Side side, Presentation::Form form,
                  Pointer scratch);

} // namespace armature

#endif // ARMATURE_KERNELS_COPIES_H
