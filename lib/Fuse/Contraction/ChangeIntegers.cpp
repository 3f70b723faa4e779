// Computes products of integers that have no fast kernel from products of
// others. Sums wrap, so all of this is exact.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Normalize.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Kernels/MicroKernel.h"
#include "armature/Target/CostModel.h"

using namespace armature;

linalg::LinalgOp armature::addProducts(const ContractionBuilder &contraction,
                                       const ProductOperand &lhs,
                                       const ProductOperand &rhs, Value &sums) {
  linalg::LinalgOp source = contraction.source;
  OpBuilder builder(source);
  auto op = linalg::GenericOp::create(
      builder, source.getLoc(),
      SmallVector<Type>(contraction.isOnTensors(), sums.getType()),
      ValueRange{lhs.value, rhs.value}, sums,
      ArrayRef{lhs.map, rhs.map, contraction.output.map},
      source.getIteratorTypesArray(),
      [&](OpBuilder &, Location loc, ValueRange elements) {
        KernelBuilder b(loc, builder);
        Type sum = elements.back().getType();
        Value x = resizeInteger(b, elements[0], sum, lhs.isUnsigned);
        Value y = resizeInteger(b, elements[1], sum, rhs.isUnsigned);
        Value product = arith::MulIOp::create(b, x, y);
        linalg::YieldOp::create(
            b, Value(arith::AddIOp::create(b, elements.back(), product)));
      });
  if (contraction.isOnTensors())
    sums = op.getResult(0);
  return op;
}

Mapped armature::getWhole(Value array) {
  return {array,
          AffineMap::getMultiDimIdentityMap(
              cast<ShapedType>(array.getType()).getRank(), array.getContext())};
}

/// A temporary that holds `compute` of each element of `array`.
static Value convert(ContractionBuilder &contraction, Value array, Type element,
                     function_ref<Value(KernelBuilder &, Value)> compute) {
  return contraction.computeElementwise(
      array, getWhole(array), element,
      [&](ImplicitLocOpBuilder &builder, ValueRange elements) {
        KernelBuilder b(builder.getLoc(), builder);
        return resizeInteger(b, compute(b, elements.front()), element);
      });
}

/// Replaces the contraction's op by one that adds `convertSum` of `sums` to
/// `output`.
static void addSums(ContractionBuilder &contraction, Value sums, Value output,
                    function_ref<Value(KernelBuilder &, Value)> convertSum) {
  Value result = contraction.computeElementwise(
      getWhole(sums), output,
      [&](ImplicitLocOpBuilder &builder, ValueRange elements) -> Value {
        KernelBuilder b(builder.getLoc(), builder);
        return arith::AddIOp::create(b, elements[1],
                                     convertSum(b, elements[0]));
      });
  IRRewriter rewriter(contraction.source);
  contraction.freeTemporaries(rewriter);
  rewriter.replaceOp(contraction.source,
                     Values(contraction.isOnTensors(), result));
}

Value armature::createZeros(ContractionBuilder &contraction, Type element) {
  return contraction.computeElementwise(
      contraction.output.value, {}, element,
      [&](ImplicitLocOpBuilder &b, ValueRange) -> Value {
        return arith::ConstantOp::create(b, b.getZeroAttr(element));
      });
}

/// Takes a sum of an odd width, such as TOSA's i48, in `wide`:
///
///     output += trunc(sum(lhs * rhs) in i64)
static linalg::LinalgOp sumIn(ContractionBuilder &contraction, Type wide) {
  Value sums = createZeros(contraction, wide);
  linalg::LinalgOp product =
      addProducts(contraction, contraction.lhs, contraction.rhs, sums);
  addSums(contraction, sums, contraction.output.value,
          [&](KernelBuilder &b, Value sum) {
            return resizeInteger(b, sum, contraction.getAccumulatorType());
          });
  return product;
}

/// Takes a product of words from those of their halves. Modulo 2^32,
///
///     a * b = low(a) * low(b) + 2^16 * (low(a) * high(b) + high(a) * low(b))
static SmallVector<linalg::LinalgOp>
multiplyHalves(ContractionBuilder &contraction) {
  Type word = contraction.getAccumulatorType();
  constexpr unsigned halfBits = 16;
  auto getHalf = [&](const ProductOperand &operand, unsigned shift) {
    Value halves =
        convert(contraction, operand.value,
                IntegerType::get(word.getContext(), halfBits),
                [&](KernelBuilder &b, Value element) {
                  return b.createOrFold<arith::ShRUIOp>(
                      element, arith::ConstantIntOp::create(b, word, shift));
                });
    return ProductOperand{{halves, operand.map}, /*isUnsigned=*/true, {}};
  };
  ProductOperand lhs[] = {getHalf(contraction.lhs, 0),
                          getHalf(contraction.lhs, halfBits)};
  ProductOperand rhs[] = {getHalf(contraction.rhs, 0),
                          getHalf(contraction.rhs, halfBits)};
  Value low = contraction.output.value, high = createZeros(contraction, word);
  SmallVector<linalg::LinalgOp> products = {
      addProducts(contraction, lhs[0], rhs[1], high),
      addProducts(contraction, lhs[1], rhs[0], high),
      addProducts(contraction, lhs[0], rhs[0], low)};
  addSums(contraction, high, low, [&](KernelBuilder &b, Value sum) -> Value {
    return arith::ShLIOp::create(
        b, sum, arith::ConstantIntOp::create(b, word, halfBits));
  });
  return products;
}

/// Whether three products of halves on the matrix unit, with the work of making
/// and joining them, beat one product of words on the core.
static bool repaysHalves(const ContractionBuilder &contraction,
                         const Target &target) {
  auto [batch, m, n, k] = contraction.estimateSizes();
  CostModel cost(target);
  Tuning tuning = target.getTuning();
  constexpr double wordBits = 32, products = 3;
  double lanes = tuning.vectorBits / wordBits,
         side = tuning.streamingBits / wordBits;
  double operands = batch * (m + n) * k, sums = batch * m * n;
  double direct = cost.getCycles({{Task::VectorMultiply, sums * k / lanes}});

  // Each half is a pass over an operand. The high sums are cleared, and later
  // added to the low ones.
  Work half = {{Task::VectorLoad, 1},
               {Task::VectorShuffle, 1},
               {Task::VectorStore, 0.5}};
  Work join = {{Task::VectorLoad, 2}, {Task::VectorStore, 2}};
  double core = cost.getCycles(half * (2 * operands / lanes)) +
                cost.getCycles(join * (sums / lanes));
  // What of those is still in the core's cache must travel.
  double bytes =
      std::min<double>((operands + sums) * wordBits / 8, tuning.l1Bytes);
  double tiles = batch * std::ceil(m / side) * std::ceil(n / side);
  double product =
      cost.getEntryCycles() +
      cost.getCycles({{Task::WideningOuterProduct, tiles * k / 2}}) +
      cost.getCycles({{Task::StreamingStore, tiles * side}});
  return core + cost.getCycles({{Task::ByteToMatrixUnit, bytes}}) +
             products * product <
         direct;
}

bool armature::hasOwnBounds(const ContractionBuilder &contraction) {
  return bool(inversePermutation(concatAffineMaps(
      {contraction.lhs.map, contraction.rhs.map, contraction.output.map},
      contraction.lhs.map.getContext())));
}

bool armature::widenNibbles(linalg::LinalgOp op, const VectorUnit &unit) {
  if (unit.getTarget().getVectorISA() != VectorISA::MVE ||
      op.getNumDpsInits() != 1 ||
      !getElementTypeOrSelf(op.getDpsInits()[0]).isInteger(32))
    return false;
  OpBuilder builder(op);
  bool found = false;
  for (OpOperand *input : op.getDpsInputOperands()) {
    BlockArgument weight = op.getMatchingBlockArgument(input);
    auto type = dyn_cast<IntegerType>(weight.getType());
    if (!type || type.getWidth() > 4 ||
        !llvm::all_of(weight.getUsers(), [](Operation *user) {
          return isa<arith::ExtSIOp>(user) &&
                 user->getResult(0).getType().getIntOrFloatBitWidth() >= 8;
        }))
      continue;
    DenseElementsAttr nibbles = getDenseConstant(input->get());
    if (!nibbles)
      continue;
    Type byte = builder.getI8Type();
    input->set(arith::ConstantOp::create(
        builder, input->get().getLoc(),
        nibbles.mapValues(byte, [](const APInt &x) { return x.sext(8); })));
    weight.setType(byte);
    for (Operation *extension : llvm::make_early_inc_range(weight.getUsers()))
      if (extension->getResult(0).getType() == byte)
        IRRewriter(extension).replaceOp(extension, weight);
    found = true;
  }
  return found;
}

SmallVector<linalg::LinalgOp>
armature::changeIntegers(ContractionBuilder &contraction,
                         const VectorUnit &unit) {
  auto sum = dyn_cast<IntegerType>(contraction.getAccumulatorType());
  const Target &target = unit.getTarget();
  if (!sum || !contraction.rhs || !contraction.isPlainSum() ||
      needsStaticTemporaries(target) || !hasOwnBounds(contraction))
    return {};
  Type lhs = getElementTypeOrSelf(contraction.lhs.value);
  Type rhs = getElementTypeOrSelf(contraction.rhs.value);
  Type wide =
      IntegerType::get(sum.getContext(), llvm::bit_ceil(sum.getWidth()));
  if (wide != sum && canContract(unit, {lhs, rhs}, wide))
    return {sumIn(contraction, wide)};
  if (sum.isInteger(32) && lhs == sum && rhs == sum &&
      hasOuterProduct(target, unit.isStrictFp(),
                      IntegerType::get(sum.getContext(), 16), sum,
                      /*mixesSigns=*/false) &&
      !contraction.source->hasAttr(kernelAttrName) &&
      repaysHalves(contraction, target))
    return multiplyHalves(contraction);
  return {};
}
