// The planned form of matrix products, convolutions and pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_H
#define ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_H

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/ContractionOps.h.inc"

namespace armature {

/// On a linalg op, the name of the micro-kernel that must compute it.
constexpr StringLiteral kernelAttrName = "armature.kernel";

/// An index of the form c0 * d0 + c1 * d1 + ... + constant.
struct LinearIndex {
  SmallVector<int64_t> coefficients;
  int64_t constant = 0;
};

/// One index per result of `map`, or nothing if any has another form.
std::optional<SmallVector<LinearIndex>> getLinearIndices(AffineMap map);

/// Whether these may be the maps of a contraction's codes and parameters.
/// `reduced` lists its reduced dimensions in order.
bool areEncodingMaps(AffineMap codes, ArrayRef<AffineMap> parameters,
                     ArrayRef<unsigned> reduced);

void registerContractionBufferization(DialectRegistry &registry);

} // namespace armature

#endif // ARMATURE_DIALECT_ARMATURE_IR_CONTRACTIONOPS_H
