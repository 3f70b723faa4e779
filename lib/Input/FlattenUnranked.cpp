// Runs elementwise ops on unranked tensors over their elements in one row.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Input/Unranked.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"

namespace armature {
#define GEN_PASS_DEF_FLATTENUNRANKEDPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isUnranked(Value value) {
  return isa<UnrankedTensorType>(value.getType());
}

static RankedTensorType getRowType(Value tensor) {
  return RankedTensorType::get({ShapedType::kDynamic},
                               getElementTypeOrSelf(tensor));
}

Value armature::getShapeOfUnranked(ImplicitLocOpBuilder &b, Value tensor) {
  return tensor::GenerateOp::create(
      b, RankedTensorType::get({ShapedType::kDynamic}, b.getIndexType()),
      ValueRange{tensor::RankOp::create(b, tensor)},
      [&](OpBuilder &, Location, ValueRange dim) {
        tensor::YieldOp::create(b, tensor::DimOp::create(b, tensor, dim[0]));
      });
}

Value armature::getElementsOfUnranked(ImplicitLocOpBuilder &b, Value tensor) {
  Value zero = arith::ConstantIndexOp::create(b, 0);
  Value one = arith::ConstantIndexOp::create(b, 1);
  auto count = scf::ForOp::create(
      b, zero, tensor::RankOp::create(b, tensor), one, one,
      [&](OpBuilder &, Location, Value dim, ValueRange product) {
        Value size = tensor::DimOp::create(b, tensor, dim);
        scf::YieldOp::create(
            b, ValueRange{arith::MulIOp::create(b, product[0], size)});
      });
  return tensor::ReshapeOp::create(
      b, getRowType(tensor), tensor,
      tensor::FromElementsOp::create(b, count.getResults()));
}

/// Changes the type of `op`'s result. Its users get what `convert` builds, in
/// the old type.
static Value retype(OpBuilder &b, Operation *op, Type type,
                    function_ref<Operation *(Type)> convert) {
  Value result = op->getResult(0);
  b.setInsertionPointAfter(op);
  Operation *conversion = convert(result.getType());
  result.replaceAllUsesExcept(conversion->getResult(0), conversion);
  result.setType(type);
  return conversion->getResult(0);
}

/// Serves an op whose operands have the shape of `known`, behind a cast.
static void restoreRank(ImplicitLocOpBuilder &b, Operation *op,
                        TensorType known) {
  for (OpOperand &operand : op->getOpOperands())
    if (isUnranked(operand.get()))
      operand.set(b.createOrFold<tensor::CastOp>(
          known.clone(getElementTypeOrSelf(operand.get())), operand.get()));
  Value result = op->getResult(0);
  retype(b, op, known.clone(getElementTypeOrSelf(result)),
         [&](Type type) { return tensor::CastOp::create(b, type, result); });
}

namespace {
class Flattener {
public:
  void visit(Operation *op) {
    if (op->getNumResults() != 1 || !isUnranked(op->getResult(0)))
      return;
    Value origin = findOrigin(op);
    if (!origin)
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (Value operand : op->getOperands())
      if (auto cast = operand.getDefiningOp<tensor::CastOp>();
          cast && isUnranked(cast) && !isUnranked(cast.getSource()))
        return restoreRank(b, op, cast.getSource().getType());
    for (OpOperand &operand : op->getOpOperands())
      if (isa<TensorType>(operand.get().getType()))
        operand.set(flatten(b, operand.get()));

    Value shaped = retype(b, op, getRowType(op->getResult(0)), [&](Type type) {
      return tensor::ReshapeOp::create(b, type, op->getResult(0),
                                       getShapeOfUnranked(b, origin));
    });
    origins[shaped] = origin;
  }

private:
  /// The tensor whose shape the result of `op` has, if it is elementwise.
  Value findOrigin(Operation *op) const {
    bool broadcasts = op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
                      isa<tosa::CastOp, tosa::MulOp, tosa::SelectOp>(op);
    if (!broadcasts && !op->hasTrait<OpTrait::Elementwise>())
      return nullptr;
    Value found;
    for (Value operand : op->getOperands()) {
      auto type = dyn_cast<TensorType>(operand.getType());
      if (!type ||
          (broadcasts && type.hasStaticShape() && type.getNumElements() == 1))
        continue;
      Value origin = origins.lookup_or(operand, operand);
      // Two of TOSA's operands may have different shapes.
      if (type.hasRank() || (broadcasts && found && found != origin))
        return nullptr;
      found = origin;
    }
    return found;
  }

  Value flatten(ImplicitLocOpBuilder &b, Value tensor) const {
    if (origins.contains(tensor))
      return tensor.getDefiningOp<tensor::ReshapeOp>().getSource();
    if (!isUnranked(tensor))
      return b.createOrFold<tosa::ReshapeOp>(getRowType(tensor).clone({1}),
                                             tensor,
                                             tosa::getTosaConstShape(b, {1}));
    return getElementsOfUnranked(b, tensor);
  }

  DenseMap<Value, Value> origins;
};

struct FlattenUnranked
    : armature::impl::FlattenUnrankedPassBase<FlattenUnranked> {
  void runOnOperation() override {
    Flattener flattener;
    getOperation()->walk([&](Operation *op) { flattener.visit(op); });
  }
};
} // namespace
