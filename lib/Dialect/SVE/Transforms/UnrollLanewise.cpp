// Unrolls the ops in which no lane depends on another: arithmetic, constants
// and masks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/Division.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sve;

static Value applyAt(RowBuilder &b, Operation *op, OpResult result,
                     const Position &position) {
  auto type = cast<VectorType>(result.getType());
  SmallVector<Value> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value each) { return b.at(each, position); });
  // A zero in the padding must not be divided by.
  if (!b.byLane && dividesIntegers(op)) {
    Value one = arith::ConstantOp::create(
        b, b.getIntegerAttr(type.getElementType(), 1));
    operands[1] = b.select(b.dropPadding(type, nullptr), operands[1], one);
  }
  if (b.byLane && isa<vector::FMAOp>(op))
    return b.binary<arith::AddFOp>(
        b.binary<arith::MulFOp>(operands[0], operands[1],
                                arith::FastMathFlags::contract),
        operands[2], arith::FastMathFlags::contract);

  Operation *copy = b.insert(op->cloneWithoutRegions());
  copy->setOperands(operands);
  for (OpResult each : copy->getResults()) {
    auto whole = cast<VectorType>(each.getType());
    each.setType(b.byLane ? whole.getElementType() : getRowType(whole));
  }
  return copy->getResult(result.getResultNumber());
}

static Value unrollMask(RowBuilder &b, VectorType type, ValueRange bounds) {
  return b.generate(type, [&](const Position &position) {
    Value active;
    for (auto [step, bound] : llvm::zip_equal(position, bounds))
      active = b.both(active,
                      step ? b.compare(arith::CmpIPredicate::slt, step, bound)
                           : b.getLeadingLanes(type, bound));
    return active;
  });
}

static Value unrollConstantMask(RowBuilder &b, vector::ConstantMaskOp op) {
  VectorType type = op.getVectorType();
  SmallVector<Value> bounds;
  // A scalable dimension is either empty or full.
  for (auto [dim, size] : llvm::enumerate(op.getMaskDimSizes()))
    bounds.push_back(size == type.getDimSize(dim) ? b.getSize(type, dim)
                                                  : b.index(size));
  return unrollMask(b, type, bounds);
}

static Replacement unrollConstant(RowBuilder &b, arith::ConstantOp op) {
  auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!splat)
    return std::nullopt;
  auto type = cast<VectorType>(op.getType());
  Value row = arith::ConstantOp::create(b, splat.resizeSplat(getRowType(type)));
  b.byLane = false;
  return replaceWith(b.generate(type, [&](const Position &) { return row; }));
}

Replacement sve::unrollLanewise(RowBuilder &b, Operation *op) {
  if (op->hasTrait<OpTrait::Elementwise>() && op->getNumRegions() == 0)
    return llvm::map_to_vector(op->getResults(), [&](OpResult result) {
      return b.generate(result.getType(), [&](const Position &position) {
        return applyAt(b, op, result, position);
      });
    });
  return TypeSwitch<Operation *, Replacement>(op)
      .Case([&](arith::ConstantOp op) { return unrollConstant(b, op); })
      .Case([&](vector::CreateMaskOp op) {
        return replaceWith(unrollMask(b, op.getType(), op.getOperands()));
      })
      .Case([&](vector::ConstantMaskOp op) {
        return replaceWith(unrollConstantMask(b, op));
      })
      .Case([&](vector::StepOp op) {
        Value row = vector::StepOp::create(b, getRowType(op.getType()));
        return replaceWith(b.fromRows(op.getType(), row));
      })
      .Default(Replacement());
}
