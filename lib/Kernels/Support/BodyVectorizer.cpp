// Emits the vector form of a block of scalar ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/BodyVectorizer.h"

#include "FractionProduct.h"
#include "LaneSteps.h"

#include "armature/Dialect/Division.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

using namespace armature;

namespace {
class Vectorizer {
public:
  Vectorizer(KernelBuilder &b, const VectorUnit &unit, const LaneSteps &steps,
             VectorType shape, const ActiveLanes &active)
      : b(b), unit(unit), steps(steps), shape(shape), active(active) {}

  void emit(Operation *op);
  Value getVector(Value value);

  /// Each value's vector, or its first lane if it has a constant step.
  IRMapping mapping;

private:
  VectorType getVectorType(Type scalar) {
    return shape.clone(getLaneType(unit, scalar));
  }
  Value padWithOnes(Value vector) {
    return active.isAll()
               ? vector
               : active.select(b, vector, b.integer(vector.getType(), 1));
  }
  Value emitLoad(memref::LoadOp load);
  void emitLaneWise(Operation *op);

  KernelBuilder &b;
  const VectorUnit &unit;
  const LaneSteps &steps;
  VectorType shape;
  const ActiveLanes &active;
};
} // namespace

Value Vectorizer::getVector(Value value) {
  Value mapped = mapping.lookupOrDefault(value);
  std::optional<int64_t> step = steps.get(value);
  if (!step)
    return mapped;
  VectorType type = getVectorType(value.getType());
  if (value.getType().isIndex())
    mapped = resizeInteger(b, mapped, type.getElementType());
  Value first = splat(b, type, mapped);
  if (*step == 0)
    return first;
  Value lanes = getLaneNumbers(b, type);
  return arith::AddIOp::create(
      b, first, b.createOrFold<arith::MulIOp>(lanes, b.integer(type, *step)));
}

Value Vectorizer::emitLoad(memref::LoadOp load) {
  Value memref = mapping.lookupOrDefault(load.getMemRef());
  VectorType type = shape.clone(getStorageType(unit, load.getType()));
  Pointer base = {b.getPointer(memref).address, type.getElementType()};
  SmallVector<Index> strides = b.getStrides(memref);
  unsigned offsetBits =
      getGatherOffsetBits(load, steps, unit.getTarget().getIndexBitwidth());

  Index distance = 0;
  Value offsets;
  for (auto [index, stride] : llvm::zip(load.getIndices(), strides)) {
    std::optional<int64_t> step = steps.get(index);
    if (step == 0 || !offsetBits) {
      base = b.advance(base, b.mul(mapping.lookupOrDefault(index), stride));
      distance = b.add(distance, b.mul(*step, stride));
      continue;
    }
    GatherIndex source(index);
    Type offset = b.getIntegerType(offsetBits);
    Value term =
        resizeInteger(b, getVector(source.value), offset, source.isUnsigned);
    term = b.createOrFold<arith::MulIOp>(
        term, splat(b, shape, resizeInteger(b, b.get(stride), offset)));
    offsets = offsets ? arith::AddIOp::create(b, offsets, term) : term;
  }
  if (!offsets)
    return unit.loadStrided(b, type, base, distance, active);
  MemRefType table = load.getMemRefType();
  bool isRow =
      table.getRank() == 1 && table.hasStaticShape() && strides[0].is(1);
  return unit.gather(b, base, isRow ? table.getDimSize(0) : 0, offsets, active);
}

void Vectorizer::emitLaneWise(Operation *op) {
  Values operands = llvm::map_to_vector(
      op->getOperands(), [&](Value value) { return getVector(value); });
  // An inactive lane must not divide by zero.
  if (mayDivideByZero(op))
    operands[1] = padWithOnes(operands[1]);

  Operation *vectorOp = b.clone(*op);
  vectorOp->setOperands(operands);
  for (Value result : vectorOp->getResults())
    result.setType(getVectorType(result.getType()));
  if (isa<arith::AddFOp, arith::SubFOp, arith::MulFOp>(op) &&
      !unit.isStrictFp()) {
    auto flagged = cast<arith::ArithFastMathInterface>(vectorOp);
    auto flags = flagged.getFastMathFlagsAttr().getValue() |
                 arith::FastMathFlags::contract;
    vectorOp->setAttr(flagged.getFastMathAttrName(),
                      b.getAttr<arith::FastMathFlagsAttr>(flags));
  }
  mapping.map(op->getResults(), vectorOp->getResults());
}

void Vectorizer::emit(Operation *op) {
  if (isFractionProduct(op)) {
    Values factors = llvm::map_to_vector(op->getOperands(), [&](Value value) {
      return steps.staysScalar(op) ? mapping.lookupOrDefault(value)
                                   : getVector(value);
    });
    mapping.map(op->getResult(0),
                emitFractionProduct(b, unit, op, factors[0], factors[1]));
    return;
  }
  if (steps.staysScalar(op)) {
    b.clone(*op, mapping);
    return;
  }
  auto divide = dyn_cast<arith::DivFOp>(op);
  if (divide && steps.isUniform(divide.getRhs()) &&
      bitEnumContainsAll(divide.getFastmath(), arith::FastMathFlags::arcp)) {
    Value one = arith::ConstantOp::create(b, b.getOneAttr(divide.getType()));
    Value reciprocal = b.createOrFold<arith::DivFOp>(
        one, mapping.lookupOrDefault(divide.getRhs()));
    Value dividend = getVector(divide.getLhs());
    mapping.map(divide, Value(arith::MulFOp::create(
                            b, dividend, splat(b, shape, reciprocal))));
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    Value stored = emitLoad(load);
    mapping.map(load.getResult(),
                resizeInteger(b, stored, getLaneType(unit, load.getType())));
  } else if (auto check = dyn_cast<cf::AssertOp>(op)) {
    Value holds = vector::ReductionOp::create(
        b, vector::CombiningKind::AND, padWithOnes(getVector(check.getArg())));
    cf::AssertOp::create(b, holds, check.getMsg());
  } else if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op)) {
    if (onlyIndexesLoads(op))
      return;
    Value result = op->getResult(0);
    mapping.map(result, resizeInteger(b, getVector(op->getOperand(0)),
                                      getLaneType(unit, result.getType()),
                                      isa<arith::IndexCastUIOp>(op)));
  } else {
    emitLaneWise(op);
  }
}

Values armature::vectorizeBody(KernelBuilder &b, const VectorUnit &unit,
                               Block &body, VectorType shape,
                               ValueRange arguments, const ActiveLanes &active,
                               const BodyPosition &position) {
  llvm::SmallBitVector varying(arguments.size());
  for (auto [number, argument] : llvm::enumerate(arguments))
    varying[number] = argument && isa<VectorType>(argument.getType());
  LaneSteps steps(body, varying, position.vectorLoop);
  Vectorizer vectorizer(b, unit, steps, shape, active);
  vectorizer.mapping.map(body.getArguments(), arguments);
  for (Operation &op : body.without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      vectorizer.mapping.map(index.getResult(),
                             b.get(position.indices[index.getDim()]));
    else
      vectorizer.emit(&op);
  }
  return llvm::map_to_vector(body.back().getOperands(), [&](Value result) {
    return vectorizer.getVector(result);
  });
}
