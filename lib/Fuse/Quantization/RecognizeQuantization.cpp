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
#include "armature/Walk.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_RECOGNIZEQUANTIZATIONPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

AffineMap armature::zeroUnitLoops(linalg::LinalgOp op, AffineMap map) {
  DenseMap<AffineExpr, AffineExpr> units;
  Builder builder(op);
  for (auto [d, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (size == 1)
      units[builder.getAffineDimExpr(d)] = builder.getAffineConstantExpr(0);
  return map.replace(units, map.getNumDims(), 0);
}

bool armature::startsAtZero(Value sums) {
  TypedAttr splat = getSplatValue(sums);
  return splat && (matchPattern(splat, m_AnyZeroFloat()) ||
                   matchPattern(splat, m_Zero()));
}

bool armature::isPlainProduct(linalg::LinalgOp op) {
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

/// The sums, in `type`, of the products of codes less their zero points. `maps`
/// locate the codes and the sums.
static GenericOp sumCodes(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                          ArrayRef<Dequantized> operands,
                          ArrayRef<AffineMap> maps,
                          ArrayRef<OpFoldResult> shape, Type type) {
  Inputs inputs;
  for (auto [operand, map] : llvm::zip(operands, maps)) {
    inputs.add(operand.codes, map);
    if (operand.zeroPoint.value)
      inputs.add(operand.zeroPoint.value, operand.zeroPoint.map);
  }
  inputs.maps.push_back(maps.back());
  Value zeros = createFill(b, b.getZeroAttr(type),
                           tensor::EmptyOp::create(b, shape, type));
  return GenericOp::create(
      b, zeros.getType(), inputs.values, zeros, inputs.maps,
      op.getIteratorTypesArray(), [&](OpBuilder &, Location loc, ValueRange x) {
        ArithBuilder arithmetic(b, loc);
        auto factors =
            llvm::map_to_vector(operands, [&](const Dequantized &operand) {
              Value code =
                  convertScalarToDtype(b, loc, Inputs::take(operand.codes, x),
                                       type, operand.isUnsigned);
              Value zeroPoint = operand.zeroPoint.value;
              return zeroPoint
                         ? arithmetic.sub(code, Inputs::take(zeroPoint, x))
                         : code;
            });
        Value term = arithmetic.mul(factors[0], factors[1]);
        linalg::YieldOp::create(b, arithmetic.add(x.back(), term));
      });
}

/// What `op` gives, from the `sums` of its codes. With `weightSums`, those have
/// yet to lose the first operand's zero point.
static Value scaleSums(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                       ArrayRef<Dequantized> operands,
                       ArrayRef<OpFoldResult> shape, Value sums,
                       QuantizationParameter weightSums = {}) {
  Value start = op.getDpsInits()[0];
  Type element = getElementTypeOrSelf(start);
  bool addsStart = !startsAtZero(start);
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
  if (addsStart)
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
                   b, addsStart ? ArithBuilder(b, loc).add(y, x.front()) : y);
             })
      .getResult(0);
}

/// The parts of `input`, with maps from its op's loops, if no parameter changes
/// along the sum.
static std::optional<Dequantized> findCodes(RewriterBase &rewriter,
                                            OpOperand *input) {
  auto op = cast<linalg::LinalgOp>(input->getOwner());
  std::optional<Dequantized> parts = findDequantized(rewriter, input->get());
  if (!parts)
    return std::nullopt;
  SmallVector<unsigned> summed = getReducedLoops(op);
  for (QuantizationParameter *parameter : {&parts->scale, &parts->zeroPoint}) {
    if (!parameter->value)
      continue;
    parameter->map = zeroUnitLoops(
        op, parameter->map.compose(op.getMatchingIndexingMap(input)));
    if (llvm::any_of(summed, [&](unsigned d) {
          return parameter->map.isFunctionOfDim(d);
        }))
      return std::nullopt;
  }
  return parts;
}

/// How many terms each sum of `op` has; it may be dynamic.
static int64_t countTerms(linalg::LinalgOp op) {
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  auto summed = llvm::map_to_vector(getReducedLoops(op),
                                    [&](unsigned d) { return sizes[d]; });
  return ShapedType::isDynamicShape(summed) ? ShapedType::kDynamic
                                            : llvm::product_of(summed);
}

static LogicalResult multiplyCodes(RewriterBase &rewriter, linalg::LinalgOp op,
                                   ArrayRef<Dequantized> operands) {
  double largestSum = 1;
  for (const Dequantized &operand : operands)
    largestSum *= double(operand.getLargestDifference());
  int64_t length = countTerms(op);
  if (ShapedType::isDynamic(length) || largestSum * double(length) >= 0x1p30)
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]);
  GenericOp product = sumCodes(b, op, operands, op.getIndexingMapsArray(),
                               shape, b.getI32Type());
  product->setAttr(boundedSumsAttrName, b.getUnitAttr());
  rewriter.replaceOp(op,
                     scaleSums(b, op, operands, shape, product.getResult(0)));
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

static bool holdsCodes(Value value) {
  Type element = getElementTypeOrSelf(value);
  return element.isInteger(4) || element.isInteger(8);
}

GenericOp armature::findDecoding(Value weights) {
  if (auto collapse = weights.getDefiningOp<tensor::CollapseShapeOp>())
    weights = collapse.getSrc();
  auto op = weights.getDefiningOp<GenericOp>();
  return op && !op.hasDynamicShape() && !op.getNumReductionLoops() &&
                 llvm::any_of(op.getInputs(), holdsCodes)
             ? op
             : nullptr;
}

bool armature::isDecodedConstant(Value weights) {
  GenericOp op = findDecoding(weights);
  return op && llvm::all_of(op.getDpsInputOperands(), [&](OpOperand *input) {
           return !op.payloadUsesValueFromOperand(input) ||
                  isBoundedConstant(input->get());
         });
}

/// The sums of constant `weights` along the product's own, if they are finite.
static QuantizationParameter foldWeightSums(ImplicitLocOpBuilder &b,
                                            OpOperand *weights) {
  auto op = cast<linalg::LinalgOp>(weights->getOwner());
  AffineMap map = op.getMatchingIndexingMap(weights);
  SmallVector<unsigned> summed = getReducedLoops(op);
  SmallVector<int64_t> dropped, shape;
  for (auto [i, size] : llvm::enumerate(op.getShape(weights)))
    if (llvm::is_contained(summed, map.getDimPosition(i)))
      dropped.push_back(int64_t(i));
    else
      shape.push_back(size);
  if (dropped.size() != summed.size())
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

/// `tensor` with one more position along `dimension`, which holds ones.
static Value appendOnes(ImplicitLocOpBuilder &b, Value tensor,
                        unsigned dimension) {
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(b, b.getLoc(), tensor);
  sizes[dimension] = b.getIndexAttr(1);
  Value ones = createFill(b, b.getI8IntegerAttr(1),
                          tensor::EmptyOp::create(b, sizes, b.getI8Type()));
  return tensor::ConcatOp::create(b, dimension, ValueRange{tensor, ones});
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
      !findDecoding(weights->get()) || !llvm::all_of(maps, [](AffineMap map) {
        return map.isProjectedPermutation();
      }))
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  QuantizationParameter weightSums;
  if (parts.zeroPoint.value && isDecodedConstant(weights->get()))
    weightSums = foldWeightSums(b, weights);
  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]);
  auto multiply = [&](Value codes, ArrayRef<OpFoldResult> sizes) {
    return sumCodes(b, op, {{codes, parts.isUnsigned}, {weights->get()}},
                    {maps[number], maps[1 - number], maps[2]}, sizes,
                    b.getF32Type())
        .getResult(0);
  };
  if (!parts.zeroPoint.value || weightSums.value) {
    rewriter.replaceOp(op, scaleSums(b, op, parts, shape,
                                     multiply(parts.codes, shape), weightSums));
    return success();
  }

  // One more row, of ones, sums the weights while they are read for the others.
  auto rows = llvm::filter_to_vector(maps[2].getResults(), [&](AffineExpr d) {
    return maps[number].getResultPosition(d) &&
           !maps[1 - number].getResultPosition(d);
  });
  // Constants get here only if their sums could overflow.
  if (rows.empty() ||
      llvm::all_of(findDecoding(weights->get()).getInputs(), [](Value input) {
        return matchPattern(input, m_Constant());
      }))
    return failure();
  unsigned row = *maps[2].getResultPosition(rows.back());
  SmallVector<OpFoldResult> sizes = shape,
                            offsets(shape.size(), b.getIndexAttr(0)),
                            strides(shape.size(), b.getIndexAttr(1));
  sizes[row] = affine::makeComposedFoldedAffineApply(
      b, b.getLoc(), b.getAffineSymbolExpr(0) + 1, {shape[row]});
  Value all = multiply(
      appendOnes(b, parts.codes, *maps[number].getResultPosition(rows.back())),
      sizes);
  Value sums = tensor::ExtractSliceOp::create(b, all, offsets, shape, strides);
  offsets[row] = shape[row];
  sizes[row] = b.getIndexAttr(1);
  weightSums = {tensor::ExtractSliceOp::create(b, all, offsets, sizes, strides),
                maps[2].replace(rows.back(), b.getAffineConstantExpr(0),
                                op.getNumLoops(), 0)};
  rewriter.replaceOp(op, scaleSums(b, op, parts, shape, sums, weightSums));
  return success();
}

/// Whether `weights` should stay four bits wide, which only the kernels for
/// scaled groups keep them. With constant scales the rescale is worth more.
static bool staysNarrow(linalg::LinalgOp op, const Dequantized &weights,
                        const Dequantized &other) {
  std::optional<ArrayRef<char>> codes = getConstantData(weights.codes);
  return codes && weights.scale.value && !weights.zeroPoint.value &&
         other.scale.value && !matchPattern(other.scale.value, m_Constant()) &&
         getReducedLoops(op).size() == 1 && countTerms(op) % groupUnit == 0 &&
         findNibbleSign(*codes).value_or(false);
}

/// Only dot products of bytes gain from codes on one side, or from groups.
static bool hasDotProducts(Operation *op) {
  std::optional<Target> target = findTarget(op);
  return target && target->has("dotprod") && !getOptions(op).strictFp;
}

static LogicalResult rewriteProduct(RewriterBase &rewriter,
                                    linalg::LinalgOp op) {
  std::array<std::optional<Dequantized>, 2> parts = {
      findCodes(rewriter, op.getDpsInputOperand(0)),
      findCodes(rewriter, op.getDpsInputOperand(1))};
  for (unsigned i : {0, 1})
    if (parts[i] && hasDotProducts(op) &&
        (parts[1 - i] ? staysNarrow(op, *parts[1 - i], *parts[i])
                      : !getConstantData(parts[i]->codes)) &&
        succeeded(multiplyCodesByWeights(rewriter, op, *parts[i], i)))
      return success();
  return parts[0] && parts[1]
             ? multiplyCodes(rewriter, op, {*parts[0], *parts[1]})
             : failure();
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

static bool touchesCodes(Operation *op) {
  return llvm::any_of(op->getOperands(), holdsCodes);
}

namespace {
struct RecognizeQuantization
    : armature::impl::RecognizeQuantizationPassBase<RecognizeQuantization> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    IRRewriter rewriter(&getContext());
    // Constants that a rewrite leaves unused must not make others seem shared.
    auto tidy = [&](bool fuses) {
      OpPassManager pm(ModuleOp::getOperationName());
      pm.nestAny().addPass(createCanonicalizerPass());
      pm.addPass(createFoldConstantsPass({/*keepCodes=*/fuses}));
      if (fuses) {
        pm.nestAny().addPass(createCSEPass());
        pm.addPass(createFuseElementwisePass());
      }
      return runPipeline(pm, module);
    };
    module.walk([&](tensor::ExtractSliceOp op) { gatherSlice(rewriter, op); });
    if (!containsOp(module, touchesCodes))
      return;

    bool hasChanged = false;
    module.walk([&](Operation *op) {
      hasChanged |= succeeded(
          TypeSwitch<Operation *, LogicalResult>(op)
              .Case([&](tensor::ConcatOp stack) {
                return unstackCodes(rewriter, stack);
              })
              .Case([&](GenericOp generic) {
                return success(succeeded(unpackConstant(rewriter, generic)) ||
                               succeeded(giveGroupsALoop(rewriter, generic)));
              })
              .Default(failure()));
    });
    if (hasChanged && failed(tidy(/*fuses=*/true)))
      return signalPassFailure();
    hasChanged = false;
    module.walk([&](GenericOp op) {
      hasChanged |= succeeded(widenDecoding(rewriter, op));
    });
    if (OpPassManager pm(ModuleOp::getOperationName()); hasChanged) {
      pm.addPass(createFoldViewsPass());
      if (failed(runPipeline(pm, module)))
        return signalPassFailure();
    }
    module.walk([&](tensor::ExtractOp op) { decodeGathered(rewriter, op); });
    module.walk([&](GenericOp op) { separateCodes(rewriter, op); });

    hasChanged = false;
    auto isProduct = [](linalg::LinalgOp op) {
      return op.getNumReductionLoops() && isPlainProduct(op);
    };
    if (hasDotProducts(module))
      module.walk([&](GenericOp op) {
        hasChanged |= succeeded(joinBlockSums(rewriter, op));
      });
    if (hasChanged && failed(tidy(/*fuses=*/true)))
      return signalPassFailure();
    if (hasChanged)
      module.walk([&](GenericOp op) { separateCodes(rewriter, op); });
    module.walk([&](linalg::LinalgOp op) {
      if (!isProduct(op))
        return;
      linalg::LinalgOp given = op;
      for (unsigned input : {1, 0})
        if (op == given && hasDotProducts(op))
          op = correctGroups(rewriter, op, input);
      hasChanged |= succeeded(rewriteProduct(rewriter, op)) || op != given;
    });
    module.walk(mergeAssertingOps);
    if (failed(tidy(/*fuses=*/false)) ||
        (hasChanged && failed(tidy(/*fuses=*/true))))
      return signalPassFailure();

    // Fusion has hidden the codes of operands with groups again.
    module.walk([&](linalg::LinalgOp op) {
      for (Value input :
           isProduct(op) ? op.getDpsInputs() : SmallVector<Value>())
        if (auto producer = skipReshapes(input).getDefiningOp<GenericOp>())
          separateCodes(rewriter, producer);
    });
    if (!getOptions(module).strictFp)
      module.walk([&](GenericOp op) { simplifyQuantizers(rewriter, op); });
    module.walk([](GenericOp op) { op->removeAttr(boundedSumsAttrName); });
  }
};
} // namespace
