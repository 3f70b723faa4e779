// Computes products of integers that have no fast kernel from products of
// others. Sums wrap, so all of this is exact.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Respell.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Kernels/MicroKernel.h"

using namespace armature;

/// Adds the products of `lhs` and `rhs` to `sums`, in the loops of the draft.
static linalg::LinalgOp multiply(const Draft &draft, const DraftFactor &lhs,
                                 const DraftFactor &rhs, Value &sums) {
  linalg::LinalgOp source = draft.source;
  OpBuilder builder(source);
  auto op = linalg::GenericOp::create(
      builder, source.getLoc(),
      SmallVector<Type>(draft.isOnTensors(), sums.getType()),
      ValueRange{lhs.value, rhs.value}, sums,
      ArrayRef{lhs.map, rhs.map, draft.output.map},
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
  if (draft.isOnTensors())
    sums = op.getResult(0);
  return op;
}

static Mapped getWhole(Value array) {
  return {array,
          AffineMap::getMultiDimIdentityMap(
              cast<ShapedType>(array.getType()).getRank(), array.getContext())};
}

/// A temporary that holds `compute` of each element of `array`.
static Value convert(Draft &draft, Value array, Type element,
                     function_ref<Value(KernelBuilder &, Value)> compute) {
  return draft.computeElementwise(
      array, getWhole(array), element,
      [&](ImplicitLocOpBuilder &builder, ValueRange elements) {
        KernelBuilder b(builder.getLoc(), builder);
        return resizeInteger(b, compute(b, elements.front()), element);
      });
}

/// Replaces the draft's op by one that adds `finish` of `sums` to `output`.
static void addSums(Draft &draft, Value sums, Value output,
                    function_ref<Value(KernelBuilder &, Value)> finish) {
  Value result = draft.computeElementwise(
      getWhole(sums), output,
      [&](ImplicitLocOpBuilder &builder, ValueRange elements) -> Value {
        KernelBuilder b(builder.getLoc(), builder);
        return arith::AddIOp::create(b, elements[1], finish(b, elements[0]));
      });
  IRRewriter rewriter(draft.source);
  draft.freeTemporaries(rewriter);
  rewriter.replaceOp(draft.source, Values(draft.isOnTensors(), result));
}

static Value createZeros(Draft &draft, Type element) {
  return draft.computeElementwise(
      draft.output.value, {}, element,
      [&](ImplicitLocOpBuilder &b, ValueRange) -> Value {
        return arith::ConstantOp::create(b, b.getZeroAttr(element));
      });
}

/// Takes a sum of an odd width, such as TOSA's i48, in `wide`.
static linalg::LinalgOp sumIn(Draft &draft, Type wide) {
  Value sums = createZeros(draft, wide);
  linalg::LinalgOp product = multiply(draft, draft.lhs, draft.rhs, sums);
  addSums(draft, sums, draft.output.value, [&](KernelBuilder &b, Value sum) {
    return resizeInteger(b, sum, draft.getAccumulatorType());
  });
  return product;
}

/// Takes a product of words from those of their halves. Modulo 2^32,
///
///     a * b = low(a) * low(b) + 2^16 * (low(a) * high(b) + high(a) * low(b))
static SmallVector<linalg::LinalgOp> multiplyHalves(Draft &draft) {
  Type word = draft.getAccumulatorType();
  constexpr unsigned halfBits = 16;
  auto getHalf = [&](const DraftFactor &factor, unsigned shift) {
    Value halves = convert(
        draft, factor.value, IntegerType::get(word.getContext(), halfBits),
        [&](KernelBuilder &b, Value element) {
          return b.createOrFold<arith::ShRUIOp>(
              element, arith::ConstantIntOp::create(b, word, shift));
        });
    return DraftFactor{{halves, factor.map}, /*isUnsigned=*/true, {}};
  };
  DraftFactor lhs[] = {getHalf(draft.lhs, 0), getHalf(draft.lhs, halfBits)};
  DraftFactor rhs[] = {getHalf(draft.rhs, 0), getHalf(draft.rhs, halfBits)};
  Value low = draft.output.value, high = createZeros(draft, word);
  SmallVector<linalg::LinalgOp> products = {
      multiply(draft, lhs[0], rhs[1], high),
      multiply(draft, lhs[1], rhs[0], high),
      multiply(draft, lhs[0], rhs[0], low)};
  addSums(draft, high, low, [&](KernelBuilder &b, Value sum) -> Value {
    return arith::ShLIOp::create(
        b, sum, arith::ConstantIntOp::create(b, word, halfBits));
  });
  return products;
}

/// Whether the rows, the columns and the depth each repay splitting words.
static bool isLarge(Draft &draft) {
  constexpr int64_t enough = 32;
  int64_t rows = 1, columns = 1, depth = 1;
  for (auto [d, size] : llvm::enumerate(draft.source.getStaticLoopRanges())) {
    int64_t *total = !draft.output.map.isFunctionOfDim(d) ? &depth
                     : !draft.rhs.map.isFunctionOfDim(d)  ? &rows
                     : !draft.lhs.map.isFunctionOfDim(d)  ? &columns
                                                          : nullptr;
    if (total)
      *total = std::min(enough, *total * (ShapedType::isDynamic(size)
                                              ? enough
                                              : std::min(size, enough)));
  }
  return std::min({rows, columns, depth}) == enough;
}

SmallVector<linalg::LinalgOp> armature::changeIntegers(Draft &draft,
                                                       const VectorUnit &unit) {
  auto sum = dyn_cast<IntegerType>(draft.getAccumulatorType());
  const Target &target = unit.getTarget();
  if (!sum || !draft.rhs || !draft.isPlainSum() || target.isMProfile() ||
      !inversePermutation(concatAffineMaps(
          {draft.lhs.map, draft.rhs.map, draft.output.map}, sum.getContext())))
    return {};
  Type lhs = getElementTypeOrSelf(draft.lhs.value);
  Type rhs = getElementTypeOrSelf(draft.rhs.value);
  Type wide =
      IntegerType::get(sum.getContext(), llvm::bit_ceil(sum.getWidth()));
  if (wide != sum && canContract(unit, {lhs, rhs}, wide))
    return {sumIn(draft, wide)};
  if (sum.isInteger(32) && lhs == sum && rhs == sum && target.has("sme2") &&
      !draft.source->hasAttr(kernelAttrName) && isLarge(draft))
    return multiplyHalves(draft);
  return {};
}
