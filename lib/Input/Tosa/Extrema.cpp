// TOSA's maxima and minima of floats along an axis. Upstream starts them from
// the largest finite number, which hides an infinity.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace armature;

Value Extremum::getStart(TosaBuilder &b, FloatType type) const {
  const llvm::fltSemantics &format = type.getFloatSemantics();
  APFloat start = ignoresNaN ? APFloat::getQNaN(format)
                  : APFloat::semanticsHasInf(format)
                      ? APFloat::getInf(format, isMaximum)
                      : APFloat::getLargest(format, isMaximum);
  return arith::ConstantOp::create(b, b.getFloatAttr(type, start));
}

Value Extremum::combine(TosaBuilder &b, Value x, Value y) const {
  if (isMaximum)
    return ignoresNaN ? Value(arith::MaxNumFOp::create(b, x, y))
                      : arith::MaximumFOp::create(b, x, y);
  return ignoresNaN ? Value(arith::MinNumFOp::create(b, x, y))
                    : arith::MinimumFOp::create(b, x, y);
}

static Value reduce(TosaBuilder &b, Value input, int64_t axis,
                    Extremum extremum) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(input));
  if (!element)
    return nullptr;
  SmallVector<Index> shape = b.getShape(input), others = shape;
  others.erase(others.begin() + axis);
  Value init = b.fill(others, extremum.getStart(b, element));
  Value reduced =
      linalg::ReduceOp::create(b, input, init, axis,
                               [&](OpBuilder &, Location, ValueRange pair) {
                                 linalg::YieldOp::create(
                                     b, extremum.combine(b, pair[0], pair[1]));
                               })
          .getResult(0);

  // The axis stays, with a size of 1.
  SmallVector<ReassociationIndices> groups(others.size());
  if (!groups.empty())
    for (int64_t dim : llvm::seq<int64_t>(shape.size()))
      groups[dim > 0 && dim >= axis ? dim - 1 : dim].push_back(dim);
  shape[axis] = 1;
  SmallVector<OpFoldResult> sizes = b.fold(shape);
  auto type = RankedTensorType::get(decomposeMixedValues(sizes).first, element);
  return tensor::ExpandShapeOp::create(b, type, reduced, groups, sizes);
}

Value armature::lowerTosa(TosaBuilder &b, tosa::ReduceMaxOp op) {
  return reduce(b, op.getInput(), op.getAxis(),
                {/*isMaximum=*/true, op.getNanMode()});
}

Value armature::lowerTosa(TosaBuilder &b, tosa::ReduceMinOp op) {
  return reduce(b, op.getInput(), op.getAxis(),
                {/*isMaximum=*/false, op.getNanMode()});
}

Value armature::lowerTosa(TosaBuilder &b, tosa::ArgMaxOp op) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(op.getInput()));
  Type position = getElementTypeOrSelf(op.getType());
  if (!element || !position.isSignlessInteger())
    return nullptr;
  Extremum maximum(/*isMaximum=*/true, op.getNanMode());
  unsigned axis = op.getAxis();
  SmallVector<Index> shape = b.getShape(op.getInput());
  AffineMap all = b.getMultiDimIdentityMap(shape.size());
  SmallVector<utils::IteratorType> loops(shape.size(),
                                         utils::IteratorType::parallel);
  loops[axis] = utils::IteratorType::reduction;
  shape.erase(shape.begin() + axis);
  SmallVector<Value> inits = {b.fill(shape, b.integer(0, position)),
                              b.fill(shape, maximum.getStart(b, element))};

  auto body = [&](OpBuilder &, Location, ValueRange arguments) {
    Value key = arguments[0], place = arguments[1], best = arguments[2];
    // Either a NaN never wins, or the first one is never beaten.
    Value number = maximum.ignoresNaN ? key : best;
    Value greater =
        arith::CmpFOp::create(b, arith::CmpFPredicate::UGT, key, best);
    Value wins =
        b.both(greater, arith::CmpFOp::create(b, arith::CmpFPredicate::ORD,
                                              number, number));
    Value here = b.convert(linalg::IndexOp::create(b, axis), position);
    linalg::YieldOp::create(
        b, ValueRange{arith::SelectOp::create(b, wins, here, place),
                      arith::SelectOp::create(b, wins, key, best)});
  };
  return linalg::GenericOp::create(
             b, ValueRange(inits).getTypes(), op.getInput(), inits,
             ArrayRef{all, all.dropResult(axis), all.dropResult(axis)}, loops,
             body)
      .getResult(0);
}
