// TOSA's arithmetic on shapes, and the ops that take a shape that is known only
// at run time. Upstream lowers neither.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;

using Shape = SmallVector<Index>;

static bool isConstant(ArrayRef<Index> shape) {
  return llvm::all_of(shape, [](Index size) { return size.isConstant(); });
}

/// The number of bits that `size` needs.
static Index countBits(TosaBuilder &b, Index size) {
  if (size.isConstant())
    return llvm::bit_width(uint64_t(size.getConstant()));
  Value unused = math::CountLeadingZerosOp::create(
      b, b.convert(b.get(size), b.getI64Type()));
  return b.sub(64,
               Value(arith::IndexCastOp::create(b, b.getIndexType(), unused)));
}

/// A unary op has its operand in both `x` and `y`.
static std::optional<Index> computeSize(TosaBuilder &b, Operation *op, Index x,
                                        Index y) {
  using namespace tosa;
  // Constants this small cannot overflow.
  for (Index size : {x, y})
    if (!llvm::isUInt<31>(size.getConstantOr(0)))
      return std::nullopt;
  if ((y.is(0) && isa<DivFloorShapeOp, DivCeilShapeOp, ModShapeOp,
                      Log2FloorShapeOp, Log2CeilShapeOp>(op)) ||
      (x.getConstantOr(0) > 62 && isa<Exp2ShapeOp>(op)))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<Index>>(op)
      .Case([&](AddShapeOp) { return b.add(x, y); })
      .Case([&](SubShapeOp) { return b.sub(x, y); })
      .Case([&](MulShapeOp) { return b.mul(x, y); })
      .Case([&](MaxShapeOp) { return b.max(x, y); })
      .Case([&](MinShapeOp) { return b.min(x, y); })
      .Case([&](DivFloorShapeOp) { return b.div(x, y); })
      .Case([&](DivCeilShapeOp) { return b.ceilDiv(x, y); })
      .Case([&](ModShapeOp) { return b.rem(x, y); })
      .Case([&](Exp2ShapeOp) {
        Value one = b.get(1);
        return Index(b.createOrFold<arith::ShLIOp>(one, b.get(x)));
      })
      .Case([&](Log2FloorShapeOp) { return b.sub(countBits(b, x), 1); })
      .Case([&](Log2CeilShapeOp) { return countBits(b, b.sub(x, 1)); })
      .Default(std::nullopt);
}

static Index multiply(TosaBuilder &b, ArrayRef<Index> sizes) {
  Index product = 1;
  for (Index size : sizes)
    product = b.mul(product, size);
  return product;
}

static Value reshape(TosaBuilder &b, Value input, Shape shape) {
  // A size of -1 takes what the others leave.
  if (Index *rest = llvm::find(shape, Index(-1)); rest != shape.end()) {
    *rest = 1;
    *rest = b.div(multiply(b, b.getShape(input)), b.max(multiply(b, shape), 1));
  }
  auto type = RankedTensorType::get(decomposeMixedValues(b.fold(shape)).first,
                                    getElementTypeOrSelf(input));
  auto sizes = llvm::map_to_vector(shape, [&](Index s) { return b.get(s); });
  return tensor::ReshapeOp::create(b, type, input,
                                   tensor::FromElementsOp::create(b, sizes));
}

static Value slice(TosaBuilder &b, Value input, const Shape &starts,
                   Shape sizes) {
  for (auto [size, start, whole] : llvm::zip(sizes, starts, b.getShape(input)))
    if (size.is(-1))
      size = b.sub(whole, start);
  return tensor::ExtractSliceOp::create(b, input, b.fold(starts), b.fold(sizes),
                                        b.fold(Shape(sizes.size(), 1)));
}

static Value tile(TosaBuilder &b, Value input, Shape shape) {
  Shape period = b.getShape(input);
  for (auto [size, once] : llvm::zip(shape, period))
    size = b.mul(size, once);
  return b.generate(shape, getElementTypeOrSelf(input),
                    [&](ValueRange indices) -> Value {
                      SmallVector<Value> source;
                      for (auto [index, once] : llvm::zip(indices, period))
                        source.push_back(b.get(b.rem(index, b.max(once, 1))));
                      return tensor::ExtractOp::create(b, input, source);
                    });
}

namespace {
class ShapeResolver {
public:
  LogicalResult visit(Operation *op) {
    if (!isa_and_present<tosa::TosaDialect>(op->getDialect()) ||
        op->getNumOperands() == 0 || op->getNumResults() != 1 ||
        op->getNumRegions())
      return success();
    TosaBuilder b(op);
    if (isa<tosa::shapeType>(op->getResult(0).getType()))
      return resolve(b, op);
    if (llvm::none_of(op->getOperands(),
                      [&](Value shape) { return dynamic.contains(shape); }))
      return success();
    Value result = lowerUser(b, op);
    if (!result)
      return op->emitOpError("needs a ranked input, or shapes that are known "
                             "at compile time");
    b.replace(op, result);
    return success();
  }

  void eraseUnused() {
    for (Value shape : llvm::reverse(dynamic.keys()))
      if (shape.use_empty())
        shape.getDefiningOp()->erase();
  }

private:
  std::optional<Shape> get(Value shape) {
    if (const auto *found = dynamic.find(shape); found != dynamic.end())
      return found->second;
    DenseIntElementsAttr sizes;
    if (!matchPattern(shape, m_Constant(&sizes)))
      return std::nullopt;
    return llvm::to_vector_of<Index>(llvm::map_range(
        sizes, [](const APInt &size) { return size.getSExtValue(); }));
  }

  std::optional<Shape> compute(TosaBuilder &b, Operation *op);
  Value lowerUser(TosaBuilder &b, Operation *op);

  LogicalResult resolve(TosaBuilder &b, Operation *op) {
    std::optional<Shape> shape = compute(b, op);
    if (!shape)
      return op->emitOpError("does not compute a valid shape");
    if (!isConstant(*shape)) {
      dynamic[op->getResult(0)] = *shape;
      return success();
    }
    op->getResult(0).replaceAllUsesWith(
        tosa::getTosaConstShape(b, decomposeMixedValues(b.fold(*shape)).first));
    op->erase();
    return success();
  }

  llvm::MapVector<Value, Shape> dynamic;
};
} // namespace

std::optional<Shape> ShapeResolver::compute(TosaBuilder &b, Operation *op) {
  if (auto dim = dyn_cast<tosa::DimOp>(op))
    return Shape{b.createOrFold<tensor::DimOp>(dim.getInput1(), dim.getAxis())};

  SmallVector<Shape> operands;
  for (Value operand : op->getOperands()) {
    std::optional<Shape> shape = get(operand);
    if (!shape)
      return std::nullopt;
    operands.push_back(*shape);
  }
  Shape result;
  if (isa<tosa::ConcatShapeOp>(op)) {
    for (const Shape &operand : operands)
      result.append(operand);
    return result;
  }
  if (isa<tosa::SliceShapeOp>(op)) {
    uint64_t start = operands[1].front().getConstant();
    uint64_t size = operands[2].front().getConstant();
    if (start > operands[0].size() || size > operands[0].size() - start)
      return std::nullopt;
    return Shape(ArrayRef(operands[0]).slice(start, size));
  }
  for (auto [x, y] : llvm::zip(operands.front(), operands.back())) {
    std::optional<Index> size = computeSize(b, op, x, y);
    if (!size)
      return std::nullopt;
    result.push_back(*size);
  }
  return result;
}

Value ShapeResolver::lowerUser(TosaBuilder &b, Operation *op) {
  Value input = op->getOperand(0);
  std::optional<Shape> shape =
      op->getNumOperands() > 1 ? get(op->getOperand(1)) : std::nullopt;
  if (!shape || !isa<RankedTensorType>(input.getType()))
    return nullptr;
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](tosa::ReshapeOp) { return reshape(b, input, *shape); })
      .Case([&](tosa::TileOp) { return tile(b, input, *shape); })
      .Case([&](tosa::SliceOp op) {
        std::optional<Shape> sizes = get(op.getSize());
        return sizes ? slice(b, input, *shape, *sizes) : nullptr;
      })
      .Default(nullptr);
}

LogicalResult armature::resolveTosaShapes(Operation *root) {
  ShapeResolver resolver;
  if (root->walk(
              [&](Operation *op) -> WalkResult { return resolver.visit(op); })
          .wasInterrupted())
    return failure();
  resolver.eraseUnused();
  return success();
}
