// Computes products of dequantised operands on their codes:
//
//     before:  y = start + sum(sa * (a - za) * sb * (b - zb))
//     after:   y = start + sa * sb * sum((a - za) * (b - zb)), summed in i32
//
// Without the scales this is exact, and narrows a product of wide integers.
// Weights `w` whose scale changes along the sum are left for the contraction to
// decode, which then scales the integer sum of each group:
//
//     after:   y = start + sa * (sum(a * w) - za * sum(w)), summed in f32
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Interpreter.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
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

/// What `op` gives, from the `sums` of its codes. With `weightSums`, those have
/// yet to lose the first operand's zero point.
static Value scaleSums(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                       ArrayRef<Dequantized> operands,
                       ArrayRef<OpFoldResult> shape, Value sums,
                       QuantizationParameter weightSums = {}) {
  Value start = op.getDpsInits()[0];
  Type element = getElementTypeOrSelf(start);
  TypedAttr splat = getSplatValue(start);
  bool startsAtZero = splat && (matchPattern(splat, m_AnyZeroFloat()) ||
                                matchPattern(splat, m_Zero()));
  AffineMap same = b.getMultiDimIdentityMap(shape.size());
  AffineMap toLoops =
      inverseAndBroadcastProjectedPermutation(op.getIndexingMapsArray().back());
  Inputs inputs{{sums}, {same}};
  const QuantizationParameter &zeroPoint = operands.front().zeroPoint;
  if (weightSums.value)
    for (auto [value, map] : {zeroPoint, weightSums})
      inputs.add(value, map.compose(toLoops));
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
               if (weightSums.value) {
                 Value offset = arith::SIToFPOp::create(
                     b, element, Inputs::take(zeroPoint.value, x));
                 offset = arith::MulFOp::create(
                     b, offset, Inputs::take(weightSums.value, x));
                 y = arith::SubFOp::create(b, y, offset);
               }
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

static llvm::SmallBitVector getSummedLoops(linalg::LinalgOp op) {
  return getUnusedDimsBitVector(op.getIndexingMapsArray().back());
}

/// The parts of `input`, with maps from its op's loops, if no parameter changes
/// along the sum.
static std::optional<Dequantized> findCodes(RewriterBase &rewriter,
                                            OpOperand *input) {
  auto op = cast<linalg::LinalgOp>(input->getOwner());
  std::optional<Dequantized> parts = findDequantized(rewriter, input->get());
  if (!parts)
    return std::nullopt;
  // The sum's dimensions of size 1 take no part in the parameters' maps.
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  llvm::SmallBitVector summed = getSummedLoops(op);
  DenseMap<AffineExpr, AffineExpr> units;
  for (unsigned d : summed.set_bits())
    if (sizes[d] == 1)
      units[rewriter.getAffineDimExpr(d)] = rewriter.getAffineConstantExpr(0);
  for (QuantizationParameter *parameter : {&parts->scale, &parts->zeroPoint}) {
    if (!parameter->value)
      continue;
    parameter->map = parameter->map.compose(op.getMatchingIndexingMap(input))
                         .replace(units, sizes.size(), 0);
    if (summed.test(getUnusedDimsBitVector(parameter->map)))
      return std::nullopt;
  }
  return parts;
}

static LogicalResult multiplyCodes(RewriterBase &rewriter, linalg::LinalgOp op,
                                   ArrayRef<Dequantized> operands) {
  double largestSum = 1;
  for (const Dequantized &operand : operands)
    largestSum *= double(operand.getLargestDifference());
  llvm::SmallBitVector summed = getSummedLoops(op);
  for (auto [d, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (summed[d])
      largestSum *= ShapedType::isDynamic(size) ? INFINITY : double(size);
  if (!(largestSum < 0x1p30))
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]);
  rewriter.replaceOp(
      op, scaleSums(b, op, operands, shape, sumCodes(b, op, operands, shape)));
  return success();
}

/// Whether `input` is a constant that cannot make a sum of codes overflow.
static bool isBoundedConstant(Value input) {
  if (getElementTypeOrSelf(input).isInteger())
    return matchPattern(input, m_Constant());
  DenseElementsAttr all = getDenseConstant(input);
  return all && isa<FloatType>(all.getElementType()) &&
         llvm::all_of(all.getValues<APFloat>(), [](const APFloat &number) {
           return llvm::ilogb(number) <= 40;
         });
}

/// Whether one op computes `weights` from constant codes and other constants.
static bool isDecodedConstant(Value weights) {
  if (auto collapse = weights.getDefiningOp<tensor::CollapseShapeOp>())
    weights = collapse.getSrc();
  auto op = weights.getDefiningOp<GenericOp>();
  return op && !op.hasDynamicShape() && !op.getNumReductionLoops() &&
         !op.hasIndexSemantics() &&
         llvm::all_of(op.getInputs(), isBoundedConstant) &&
         llvm::any_of(op.getInputs(), [](Value input) {
           Type element = getElementTypeOrSelf(input);
           return element.isInteger(4) || element.isInteger(8);
         });
}

/// The sums of constant `weights` along the product's own, if they are finite.
static QuantizationParameter foldWeightSums(ImplicitLocOpBuilder &b,
                                            OpOperand *weights) {
  auto op = cast<linalg::LinalgOp>(weights->getOwner());
  AffineMap map = op.getMatchingIndexingMap(weights);
  llvm::SmallBitVector summed = getSummedLoops(op);
  SmallVector<int64_t> dropped, shape;
  for (auto [i, size] : llvm::enumerate(op.getShape(weights)))
    if (summed[map.getDimPosition(i)])
      dropped.push_back(int64_t(i));
    else
      shape.push_back(size);
  if (dropped.size() != summed.count())
    return {};
  Type f64 = b.getF64Type();
  Value zeros =
      createFill(b, b.getZeroAttr(f64), tensor::EmptyOp::create(b, shape, f64));
  auto reduce = linalg::ReduceOp::create(
      b, weights->get(), zeros, dropped,
      [&](OpBuilder &, Location, ValueRange x) {
        Value term = arith::ExtFOp::create(b, f64, x[0]);
        linalg::YieldOp::create(b, Value(arith::AddFOp::create(b, term, x[1])));
      });
  DenseElementsAttr wide = interpret(reduce.getResult(0));
  if (!wide)
    return {};
  auto sums = llvm::map_to_vector(wide.getValues<double>(),
                                  [](double sum) { return float(sum); });
  // A product with a code must not overflow either.
  if (llvm::any_of(sums, [](float sum) { return std::abs(sum) > 0x1p60; }))
    return {};
  return {arith::ConstantOp::create(
              b, DenseElementsAttr::get(wide.getType().clone(b.getF32Type()),
                                        ArrayRef(sums))),
          map.dropResults(dropped)};
}

/// Rewrites a product whose input `number` is `parts`, and whose other input is
/// left as it is.
static LogicalResult multiplyCodesByWeights(RewriterBase &rewriter,
                                            linalg::LinalgOp op,
                                            const Dequantized &parts,
                                            unsigned number) {
  OpOperand *weights = op.getDpsInputOperand(1 - number);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (!getElementTypeOrSelf(weights->get()).isF32() ||
      !isDecodedConstant(weights->get()) ||
      !llvm::all_of(maps,
                    [](AffineMap map) { return map.isProjectedPermutation(); }))
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  QuantizationParameter weightSums;
  if (parts.zeroPoint.value && !(weightSums = foldWeightSums(b, weights)).value)
    return failure();

  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]);
  Type f32 = b.getF32Type();
  Value zeros =
      createFill(b, b.getZeroAttr(f32), tensor::EmptyOp::create(b, shape, f32));
  auto product = GenericOp::create(
      b, zeros.getType(), ValueRange{parts.codes, weights->get()}, zeros,
      ArrayRef({maps[number], maps[1 - number], maps[2]}),
      op.getIteratorTypesArray(), [&](OpBuilder &, Location loc, ValueRange x) {
        Value code = convertScalarToDtype(b, loc, x[0], f32, parts.isUnsigned);
        Value term = arith::MulFOp::create(b, code, x[1]);
        linalg::YieldOp::create(b, Value(arith::AddFOp::create(b, x[2], term)));
      });
  rewriter.replaceOp(
      op, scaleSums(b, op, parts, shape, product.getResult(0), weightSums));
  return success();
}

static LogicalResult rewriteProduct(RewriterBase &rewriter,
                                    linalg::LinalgOp op) {
  auto lhs = findCodes(rewriter, op.getDpsInputOperand(0));
  auto rhs = findCodes(rewriter, op.getDpsInputOperand(1));
  if (lhs && rhs)
    return multiplyCodes(rewriter, op, {*lhs, *rhs});
  // Only dot products of bytes can gain from codes on one side.
  std::optional<Target> target = findTarget(op);
  if (!(lhs || rhs) || !target || !target->has("dotprod"))
    return failure();
  return multiplyCodesByWeights(rewriter, op, lhs ? *lhs : *rhs, lhs ? 0 : 1);
}

/// Drops the repeats of an op that asserts, which CSE leaves. PyTorch has one
/// in each copy of a quantiser, so products could not share their codes.
static void mergeAssertingOps(Block *block) {
  using Equivalence = OperationEquivalence;
  DenseMap<size_t, Operation *> seen;
  for (GenericOp op : llvm::make_early_inc_range(block->getOps<GenericOp>())) {
    if (op.getBody()->getOps<cf::AssertOp>().empty() ||
        !op.hasPureTensorSemantics() ||
        !llvm::all_of(*op.getBody(), [](Operation &step) {
          return isa<cf::AssertOp>(step) || isMemoryEffectFree(&step);
        }))
      continue;
    size_t hash = Equivalence::computeHash(op, Equivalence::directHashValue,
                                           Equivalence::ignoreHashValue,
                                           Equivalence::IgnoreLocations);
    auto [first, isNew] = seen.try_emplace(hash, op);
    if (!isNew && Equivalence::isEquivalentTo(first->second, op,
                                              Equivalence::IgnoreLocations))
      IRRewriter(op).replaceOp(op, first->second);
  }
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
        hasChanged |= succeeded(rewriteProduct(rewriter, op));
    });

    // The ops that went unused must not make a constant seem shared.
    OpPassManager pm(ModuleOp::getOperationName());
    pm.nestAny().addPass(createCanonicalizerPass());
    pm.addPass(createFoldConstantsPass());
    if (hasChanged) {
      module.walk(mergeAssertingOps);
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
