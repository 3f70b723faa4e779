// Copies parts of a contraction's operands to scratch memory.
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

/// Fills `length` elements with copies of the first `period` of `from`.
void repeatLine(KernelBuilder &b, const VectorUnit &unit, const Line &from,
                int64_t period, Pointer to, Index length);

/// The most fields of a structure that one instruction loads or stores.
constexpr int64_t mostFields = 4;

/// Reads `count` structures of `fields` elements. Each of the first fields goes
/// to a line of its own in `to`, where it is repeated `repeats` times.
void deinterleaveLine(KernelBuilder &b, const VectorUnit &unit, Pointer from,
                      int64_t fields, ArrayRef<Pointer> to, int64_t repeats,
                      Index count);

/// A dense copy of one operand of `block`, at `scratch`.
Operand describeCopy(KernelBuilder &b, const Product &block, Side side,
                     Packing::Form form, Pointer scratch);

/// As copyOperand, for a right operand that is encoded.
Operand decodeOperand(KernelBuilder &b, const Decoder &decoder,
                      const Product &block, Packing::Form form,
                      Pointer scratch);

/// Copies one operand of `block` to `scratch`, densely, and describes the copy.
Operand copyOperand(KernelBuilder &b, const VectorUnit &unit,
                    const Product &block, Side side, Packing::Form form,
                    Pointer scratch);

} // namespace armature

#endif // ARMATURE_KERNELS_COPIES_H
