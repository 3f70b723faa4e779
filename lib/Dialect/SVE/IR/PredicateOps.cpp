// Folds and ranges of the ops on lane counts and predicates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/PredicateOps.h"

using namespace armature;
using namespace armature::sve;

static bool isBytePredicate(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getNumElements() == granuleBits / 8;
}

OpFoldResult VScaleOp::fold(FoldAdaptor) {
  if (getFactor() == 0)
    return IntegerAttr::get(getType(), 0);
  return {};
}

void VScaleOp::inferResultRanges(ArrayRef<ConstantIntRanges>,
                                 SetIntRangeFn setResultRange) {
  constexpr unsigned width = IndexType::kInternalStorageBitWidth;
  APInt shortest(width, getFactor());
  bool overflows = false;
  APInt longest = shortest.smul_ov(APInt(width, maxVScale), overflows);
  if (overflows)
    return setResultRange(getResult(), ConstantIntRanges::maxRange(width));
  setResultRange(getResult(), ConstantIntRanges::fromSigned(
                                  llvm::APIntOps::smin(shortest, longest),
                                  llvm::APIntOps::smax(shortest, longest)));
}

OpFoldResult CastPredicateOp::fold(FoldAdaptor) {
  if (getSource().getType() == getType())
    return getSource();
  // Only a round trip through the wider type keeps every bit.
  auto widening = getSource().getDefiningOp<CastPredicateOp>();
  if (widening && isBytePredicate(widening.getType()) &&
      widening.getSource().getType() == getType())
    return widening.getSource();
  return {};
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/PredicateOps.cpp.inc"

void SVEDialect::registerPredicateOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/PredicateOps.cpp.inc"
      >();
}
