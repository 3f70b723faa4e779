// The three transforms, by Toom and Cook's construction. Each evaluates or
// interpolates a polynomial at these points, in this order:
//
//     0, +p0, -p0, +p1, -p1, ..., infinity
//
// Opposite points share the even and the odd half of their work.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Winograd.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;
using namespace armature::winograd;

/// The positive points for a patch of this side. The usual ones for six are 1
/// and 2, but the powers of these stay nearer to 1, so less cancels. Those
/// powers are still exact in f32.
static SmallVector<double, 2> getPoints(size_t patch) {
  if (patch == 4)
    return {1};
  return {0.625, 1.5};
}

static Value scale(ImplicitLocOpBuilder &b, double factor, Value x) {
  return b.createOrFold<arith::MulFOp>(
      x, arith::ConstantOp::create(b, b.getF32FloatAttr(float(factor))));
}

/// sum + factor * x, where a null `sum` is zero.
static Value addScaled(ImplicitLocOpBuilder &b, Value sum, double factor,
                       Value x) {
  if (!sum)
    return scale(b, factor, x);
  if (factor == 1)
    return arith::AddFOp::create(b, sum, x);
  if (factor == -1)
    return arith::SubFOp::create(b, sum, x);
  return math::FmaOp::create(
      b, x, arith::ConstantOp::create(b, b.getF32FloatAttr(float(factor))),
      sum);
}

// A point's row of Bt has the coefficients of the polynomial whose roots are
// all the other finite points. Each factor of it is applied in turn.
Values winograd::transformInputs(ImplicitLocOpBuilder &b, ValueRange inputs) {
  SmallVector<double, 2> points = getPoints(inputs.size());
  auto applyPairs = [&](Values values, double except) {
    for (double point : points) {
      if (point == except)
        continue;
      for (size_t i : llvm::seq(values.size() - 2))
        values[i] = addScaled(b, values[i + 2], -point * point, values[i]);
      values.pop_back_n(2);
    }
    return values;
  };
  Values ends = applyPairs(inputs, /*except=*/0), results = {ends.front()};
  for (double point : points) {
    Values halves = applyPairs(inputs.drop_front().drop_back(), point);
    for (double signedPoint : {point, -point})
      results.push_back(addScaled(b, halves[1], signedPoint, halves[0]));
  }
  results.push_back(ends.back());
  return results;
}

// Row k of At has the k-th power of each point.
Values winograd::transformSums(ImplicitLocOpBuilder &b, ValueRange sums) {
  Values results(sums.size() - (taps - 1));
  results.front() = sums.front();
  results.back() = sums.back();
  for (auto [pair, point] : llvm::enumerate(getPoints(sums.size()))) {
    Value plus = sums[2 * pair + 1], minus = sums[2 * pair + 2];
    Value halves[] = {addScaled(b, plus, 1, minus),
                      addScaled(b, plus, -1, minus)};
    for (auto [k, result] : llvm::enumerate(results))
      result = addScaled(b, result, std::pow(point, k), halves[k % 2]);
  }
  return results;
}

using Taps = std::array<double, taps>;

/// G, which also takes the divisions that interpolation needs.
static SmallVector<Taps> getFilterMatrix(int64_t patch) {
  SmallVector<double> finite = {0};
  for (double point : getPoints(patch))
    finite.append({point, -point});
  SmallVector<Taps> rows;
  for (double point : finite) {
    double divisor = 1;
    for (double other : finite)
      if (other != point)
        divisor *= point - other;
    rows.push_back({1 / divisor, point / divisor, point * point / divisor});
  }
  rows.push_back({0, 0, 1});
  return rows;
}

static double dot(const Taps &a, const Taps &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

DenseElementsAttr winograd::transformWeights(const Convolution &convolution,
                                             int64_t patch) {
  ContractionOp op = convolution.op;
  auto type = cast<MemRefType>(op.getRhs().getType());
  // The elements that each of the contraction's dimensions steps over.
  SmallVector<int64_t> steps(op.getStaticSizes().size());
  auto [strides, first] = type.getStridesAndOffset();
  SmallVector<LinearIndex> indices = *getLinearIndices(
      cast<AffineMapAttr>(op.getIndexingMaps()[1]).getValue());
  for (auto [index, stride] : llvm::zip(indices, strides)) {
    first += index.constant * stride;
    for (auto [step, coefficient] : llvm::zip(steps, index.coefficients))
      step += coefficient * stride;
  }

  ArrayRef<char> bytes = getStoredBytes(convolution.weights);
  // A splat stores one element for all.
  size_t elementStep = bytes.size() == sizeof(float) ? 0 : sizeof(float);
  SmallVector<Taps> g = getFilterMatrix(patch);
  int64_t plane = convolution.filters * convolution.channels;
  std::vector<float> transformed(patch * patch * plane);
  for (int64_t place : llvm::seq(plane)) {
    int64_t corner =
        first + place / convolution.channels * steps[convolution.filterLoop] +
        place % convolution.channels * steps[convolution.channelLoop];
    std::array<Taps, taps> columns;
    for (int64_t x : llvm::seq(taps))
      for (int64_t y : llvm::seq(taps)) {
        int64_t element = corner + y * steps[convolution.y.tapLoop] +
                          x * steps[convolution.x.tapLoop];
        float weight;
        std::memcpy(&weight, bytes.data() + element * elementStep,
                    sizeof(float));
        columns[x][y] = weight;
      }
    for (int64_t i : llvm::seq(patch)) {
      Taps row = {dot(g[i], columns[0]), dot(g[i], columns[1]),
                  dot(g[i], columns[2])};
      for (int64_t j : llvm::seq(patch))
        transformed[(i * patch + j) * plane + place] = float(dot(g[j], row));
    }
  }
  return DenseElementsAttr::get(
      RankedTensorType::get(
          {patch, patch, convolution.filters, convolution.channels},
          type.getElementType()),
      ArrayRef(transformed));
}
