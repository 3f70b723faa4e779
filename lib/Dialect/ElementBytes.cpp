// The size of an element in memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/ElementBytes.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "mlir/IR/TypeUtilities.h"

using namespace armature;

uint64_t armature::getElementBytes(Type element, Operation *op) {
  std::optional<Target> target = findTarget(op);
  uint64_t indexBytes = target ? target->getIndexBitwidth() / 8 : 8;
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * getElementBytes(complex.getElementType(), op);
  if (auto buffer = dyn_cast<BaseMemRefType>(element))
    return indexBytes * (buffer.hasRank() ? 3 + 2 * buffer.getRank() : 2);
  auto vector = dyn_cast<VectorType>(element);
  Type scalar = getElementTypeOrSelf(element);
  uint64_t bits =
      scalar.isIntOrFloat() ? scalar.getIntOrFloatBitWidth() : indexBytes * 8;
  uint64_t lanes = vector && vector.getRank() ? vector.getShape().back() : 1;
  // LLVM pads each scalar, and each row of a vector, to a power of two.
  uint64_t row = llvm::PowerOf2Ceil(llvm::divideCeil(bits * lanes, 8));
  return vector ? row * (vector.getNumElements() / lanes) *
                      (vector.isScalable() ? sve::maxVScale : 1)
                : row;
}
