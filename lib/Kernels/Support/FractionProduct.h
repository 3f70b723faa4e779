// The saturating product of fixed-point fractions, as one op of a scalar body.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_FRACTIONPRODUCT_H
#define ARMATURE_LIB_KERNELS_SUPPORT_FRACTIONPRODUCT_H

#include "armature/Kernels/VectorUnit.h"

namespace armature {

/// Stands for VectorUnit::multiplyFractions until vectorizeBody replaces it.
Value createFractionProduct(KernelBuilder &b, Value lhs, Value rhs, bool round);
bool isFractionProduct(Operation *op);

/// Emits `product` for new operands, which are both scalars or both vectors.
Value emitFractionProduct(KernelBuilder &b, const VectorUnit &unit,
                          Operation *product, Value lhs, Value rhs);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_FRACTIONPRODUCT_H
