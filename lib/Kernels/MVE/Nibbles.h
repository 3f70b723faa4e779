// Reads weights that are packed two to a byte.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_NIBBLES_H
#define ARMATURE_LIB_KERNELS_MVE_NIBBLES_H

#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace armature::mve {

/// The low nibble of each lane, moved to its top.
inline Value raiseNibbles(KernelBuilder &b, Value bytes) {
  auto type = cast<VectorType>(bytes.getType());
  return arith::ShLIOp::create(
      b, bytes, b.integer(type, type.getElementTypeBitWidth() - 4));
}

/// The signed number in the top four bits of each lane.
inline Value lowerNibbles(KernelBuilder &b, Value raised) {
  auto type = cast<VectorType>(raised.getType());
  return arith::ShRSIOp::create(
      b, raised, b.integer(type, type.getElementTypeBitWidth() - 4));
}

/// The signed number in one half of each byte. Wider lanes extend its sign.
inline Value getNibbles(KernelBuilder &b, Value bytes, bool high) {
  return high ? arith::ShRSIOp::create(b, bytes, b.integer(bytes.getType(), 4))
              : lowerNibbles(b, raiseNibbles(b, bytes));
}

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_NIBBLES_H
