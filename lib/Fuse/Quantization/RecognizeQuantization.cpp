// Computes products of dequantised operands on their codes:
//
//     before:  y = start + sum(sa * (a - za) * sb * (b - zb))
//     after:   y = start + sa * sb * sum((a - za) * (b - zb)), summed in i32
//
// Without the scales this is exact, and narrows a product of wide integers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace armature {
#define GEN_PASS_DEF_RECOGNIZEQUANTIZATIONPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

/// Whether `op` adds the products of two tensors to a third: of f32, or of
/// integers that are wider than bytes and multiplied in at least 32 bits.
static bool isPlainProduct(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumDpsInputs() != 2 ||
      op.getNumDpsInits() != 1 || !isCovered(*op.getDpsInitOperand(0)) ||
      hasKernelRequest(op) ||
      !llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
        return getLinearIndices(map).has_value();
      }))
    return false;
  Block &body = *op.getBlock();
  Type sum = body.getArgument(2).getType();
  if (sum.isF32() ? getOptions(op).strictFp
                  : !sum.isInteger(32) && !sum.isInteger(64))
    return false;
  return llvm::all_of(body.without_terminator(),
                      llvm::IsaPred<arith::MulFOp, arith::AddFOp, arith::MulIOp,
                                    arith::AddIOp, arith::ExtSIOp>) &&
         llvm::all_of(body.without_terminator(),
                      [&](Operation &step) {
                        return step.getResult(0).getType() == sum;
                      }) &&
         linalg::detail::isContractionBody(
             body, [](Operation *multiply, Operation *add) {
               return isa<arith::MulFOp, arith::MulIOp>(multiply) &&
                      isa<arith::AddFOp, arith::AddIOp>(add);
             });
}

namespace {
/// The inputs of a generic that is yet to be created.
struct Inputs {
  SmallVector<Value> values;
  SmallVector<AffineMap> maps;

  void add(Value value, AffineMap map) {
    if (isa<ShapedType>(value.getType())) {
      values.push_back(value);
      maps.push_back(map);
    }
  }
  /// The next of the body's `arguments`, unless `value` is a scalar.
  static Value take(Value value, ValueRange &arguments) {
    if (!isa<ShapedType>(value.getType()))
      return value;
    return std::exchange(arguments, arguments.drop_front()).front();
  }
};
} // namespace

/// The i32 sums of the products of codes less their zero points.
static Value sumCodes(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                      ArrayRef<Dequantized> operands,
                      ArrayRef<OpFoldResult> shape) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Inputs inputs;
  for (auto [operand, map] : llvm::zip(operands, maps)) {
    inputs.add(operand.codes, map);
    if (operand.zeroPoint.value)
      inputs.add(operand.zeroPoint.value, operand.zeroPoint.map);
  }
  inputs.maps.push_back(maps.back());
  Type i32 = b.getI32Type();
  Value zeros =
      createFill(b, b.getZeroAttr(i32), tensor::EmptyOp::create(b, shape, i32));
  auto product = GenericOp::create(
      b, zeros.getType(), inputs.values, zeros, inputs.maps,
      op.getIteratorTypesArray(), [&](OpBuilder &, Location loc, ValueRange x) {
        auto factors =
            llvm::map_to_vector(operands, [&](const Dequantized &operand) {
              Value code =
                  convertScalarToDtype(b, loc, Inputs::take(operand.codes, x),
                                       i32, operand.isUnsigned);
              Value zeroPoint = operand.zeroPoint.value;
              return zeroPoint ? arith::SubIOp::create(
                                     b, code, Inputs::take(zeroPoint, x))
                               : code;
            });
        Value term = arith::MulIOp::create(b, factors[0], factors[1]);
        linalg::YieldOp::create(
            b, Value(arith::AddIOp::create(b, x.back(), term)));
      });
  product->setAttr(boundedSumsAttrName, b.getUnitAttr());
  return product.getResult(0);
}

/// What `op` gives, from the `sums` of its codes.
static Value scaleSums(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                       ArrayRef<Dequantized> operands,
                       ArrayRef<OpFoldResult> shape, Value sums) {
  Value start = op.getDpsInits()[0];
  Type element = getElementTypeOrSelf(start);
  TypedAttr splat = getSplatValue(start);
  bool startsAtZero = splat && (matchPattern(splat, m_AnyZeroFloat()) ||
                                matchPattern(splat, m_Zero()));
  AffineMap same = b.getMultiDimIdentityMap(shape.size());
  AffineMap toLoops =
      inverseAndBroadcastProjectedPermutation(op.getIndexingMapsArray().back());
  Inputs inputs{{sums}, {same}};
  SmallVector<Value> scales;
  for (const Dequantized &operand : operands)
    if (operand.scale.value)
      inputs.add(scales.emplace_back(operand.scale.value),
                 operand.scale.map.compose(toLoops));
  if (!startsAtZero)
    inputs.add(start, same);
  inputs.maps.push_back(same);
  Value room = tensor::EmptyOp::create(b, shape, element);
  return GenericOp::create(
             b, room.getType(), inputs.values, room, inputs.maps,
             SmallVector(shape.size(), utils::IteratorType::parallel),
             [&](OpBuilder &, Location loc, ValueRange x) {
               Value y =
                   convertScalarToDtype(b, loc, Inputs::take(sums, x), element,
                                        /*isUnsignedCast=*/false);
               Value both;
               for (Value scale : scales) {
                 scale = Inputs::take(scale, x);
                 both = both ? arith::MulFOp::create(b, both, scale) : scale;
               }
               if (both)
                 y = arith::MulFOp::create(b, y, both);
               linalg::YieldOp::create(
                   b,
                   startsAtZero ? y : ArithBuilder(b, loc).add(y, x.front()));
             })
      .getResult(0);
}

static LogicalResult multiplyCodes(RewriterBase &rewriter,
                                   linalg::LinalgOp op) {
  // The sum's dimensions of size 1 take no part in the parameters' maps.
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  llvm::SmallBitVector summed =
      getUnusedDimsBitVector(op.getIndexingMapsArray().back());
  DenseMap<AffineExpr, AffineExpr> units;
  double largestSum = 1;
  for (unsigned d : summed.set_bits()) {
    largestSum *= ShapedType::isDynamic(sizes[d]) ? INFINITY : double(sizes[d]);
    if (sizes[d] == 1)
      units[rewriter.getAffineDimExpr(d)] = rewriter.getAffineConstantExpr(0);
  }
  SmallVector<Dequantized, 2> operands;
  for (OpOperand *input : op.getDpsInputOperands()) {
    std::optional<Dequantized> parts = findDequantized(rewriter, input->get());
    if (!parts)
      return failure();
    for (QuantizationParameter *parameter :
         {&parts->scale, &parts->zeroPoint}) {
      if (!parameter->value)
        continue;
      parameter->map = parameter->map.compose(op.getMatchingIndexingMap(input))
                           .replace(units, sizes.size(), 0);
      if (summed.test(getUnusedDimsBitVector(parameter->map)))
        return failure();
    }
    largestSum *= double(operands.emplace_back(*parts).getLargestDifference());
  }
  if (!(largestSum < 0x1p30))
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]);
  rewriter.replaceOp(
      op, scaleSums(b, op, operands, shape, sumCodes(b, op, operands, shape)));
  return success();
}

namespace {
struct RecognizeQuantization
    : armature::impl::RecognizeQuantizationPassBase<RecognizeQuantization> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    IRRewriter rewriter(&getContext());
    module.walk([&](GenericOp op) { separateCodes(rewriter, op); });
    bool hasChanged = false;
    module.walk([&](linalg::LinalgOp op) {
      if (op.getNumReductionLoops() && isPlainProduct(op))
        hasChanged |= succeeded(multiplyCodes(rewriter, op));
    });

    // The ops that went unused must not make a constant seem shared.
    OpPassManager pm(ModuleOp::getOperationName());
    pm.nestAny().addPass(createCanonicalizerPass());
    pm.addPass(createFoldConstantsPass());
    if (hasChanged) {
      pm.nestAny().addPass(createCSEPass());
      pm.addPass(createFuseElementwisePass());
    }
    if (failed(runPipeline(pm, module)))
      return signalPassFailure();

    if (!getOptions(module).strictFp)
      module.walk([&](GenericOp op) { simplifyQuantizers(rewriter, op); });
    module.walk([](GenericOp op) { op->removeAttr(boundedSumsAttrName); });
  }
};
} // namespace
