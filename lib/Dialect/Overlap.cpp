// Finds linalg ops whose operands are different views of one buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Overlap.h"

#include "armature/Walk.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace armature;

static Value getBuffer(Value view) {
  return memref::skipViewLikeOps(cast<MemrefValue>(view));
}

static Value skipCasts(Value view) {
  while (auto cast = view.getDefiningOp<memref::CastOp>())
    view = cast.getSource();
  return view;
}

/// Whether two views are made in the same way from the same buffer.
static bool areSameView(Value a, Value b) {
  a = skipCasts(a);
  b = skipCasts(b);
  auto first = a.getDefiningOp<ViewLikeOpInterface>();
  auto second = b.getDefiningOp<ViewLikeOpInterface>();
  auto equivalent = [](Value lhs, Value rhs) {
    return success(areSameView(lhs, rhs));
  };
  return a == b || (first && second &&
                    OperationEquivalence::isEquivalentTo(
                        first, second, equivalent, nullptr,
                        OperationEquivalence::IgnoreLocations));
}

/// Whether two `memref.view`s of one buffer are known to lie apart.
static bool areDisjointViews(Value a, Value b) {
  auto first = skipCasts(a).getDefiningOp<memref::ViewOp>();
  auto second = skipCasts(b).getDefiningOp<memref::ViewOp>();
  auto endsBefore = [](memref::ViewOp low, memref::ViewOp high) {
    MemRefType type = low.getType();
    std::optional<int64_t> begin = getConstantIntValue(low.getByteShift()),
                           next = getConstantIntValue(high.getByteShift());
    if (!begin || !next || !type.hasStaticShape() ||
        !type.getElementType().isIntOrFloat())
      return false;
    auto each = int64_t(
        llvm::PowerOf2Ceil(llvm::divideCeil(type.getElementTypeBitWidth(), 8)));
    return *begin + type.getNumElements() * each <= *next;
  };
  return first && second &&
         areSameView(first.getSource(), second.getSource()) &&
         (endsBefore(first, second) || endsBefore(second, first));
}

static bool areDisjointSlices(Value a, Value b) {
  auto first = skipCasts(a).getDefiningOp<memref::SubViewOp>();
  auto second = skipCasts(b).getDefiningOp<memref::SubViewOp>();
  if (!first || !second || !areSameView(first.getSource(), second.getSource()))
    return false;
  FailureOr<bool> overlap = ValueBoundsConstraintSet::areOverlappingSlices(
      a.getContext(), HyperrectangularSlice(first),
      HyperrectangularSlice(second));
  return succeeded(overlap) && !*overlap;
}

bool armature::mayOverlapOutput(linalg::LinalgOp op) {
  llvm::SmallBitVector single(op.getNumLoops());
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    single[loop] = size == 1;
  auto getOrder = [&](OpOperand &operand) {
    return compressDims(op.getMatchingIndexingMap(&operand), single);
  };

  for (OpOperand &output : op.getDpsInitsMutable()) {
    auto collides = [&](Value view) {
      return isa<MemRefType>(view.getType()) &&
             getBuffer(view) == getBuffer(output.get()) &&
             !areDisjointSlices(view, output.get()) &&
             !areDisjointViews(view, output.get());
    };
    bool visitedOnce = getUnusedDimsBitVector(getOrder(output)).none();
    for (OpOperand &other : op->getOpOperands()) {
      bool inPlace = visitedOnce && areSameView(other.get(), output.get()) &&
                     getOrder(other) == getOrder(output);
      if (&other != &output && !inPlace && collides(other.get()))
        return true;
    }
    if (containsOp(op, [&](memref::LoadOp load) {
          return collides(load.getMemRef());
        }))
      return true;
  }
  return false;
}
