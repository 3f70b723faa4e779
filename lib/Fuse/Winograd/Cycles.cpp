// Sizes the bands, and prices a convolution with and without the transforms.
// Both products are taken to run at the peak of their busiest pipe.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Winograd.h"

#include "armature/Kernels/Preferences.h"
#include "armature/Target/CostModel.h"

using namespace armature;
using namespace armature::winograd;
using llvm::divideCeilSigned;

constexpr int64_t kElementBytes = sizeof(float);
/// A typical register tile on the core, in rows and vectors.
constexpr double kTileRows = 6, kTileVectors = 4;

/// A dynamic batch must pay from its first image.
static int64_t countImages(const Convolution &convolution) {
  return ShapedType::isDynamic(convolution.images) ? 1 : convolution.images;
}

Tiling::Tiling(const Convolution &convolution, int64_t side,
               const Tuning &tuning)
    : side(side), patch(side + taps - 1),
      rows(divideCeilSigned(convolution.y.outputs, side)),
      columns(divideCeilSigned(convolution.x.outputs, side)),
      weightBytes(patch * patch * convolution.channels * convolution.filters *
                  kElementBytes) {
  int64_t rowBytes = patch * patch * columns * kElementBytes *
                     (convolution.channels + convolution.filters);
  // Each band reads all the weights. Once those outgrow the cache, a band of
  // their size moves the fewest bytes.
  int64_t room =
      tuning.l2Bytes ? std::max<int64_t>(tuning.l2Bytes / 2, weightBytes) : 0;
  int64_t most =
      std::max(room / rowBytes, divideCeilSigned(int64_t(kTileRows), columns));
  int64_t total = countImages(convolution) * rows;
  bandRows = divideCeilSigned(total, divideCeilSigned(total, most));
  int64_t inputLines = 2 * patch * (columns * side + taps - 1);
  int64_t outputLines = (patch + side) * columns * side;
  temporaryBytes =
      bandRows * rowBytes + kElementBytes * (inputLines * convolution.channels +
                                             outputLines * convolution.filters);
}

static double countVectors(const VectorUnit &unit, double elements) {
  return std::ceil(elements * kElementBytes * 8 /
                   unit.getTraits().expectedBits);
}

static double estimateOnCore(const VectorUnit &unit, double m, double n,
                             double k) {
  CostModel cost(unit.getTarget());
  double vectors = countVectors(unit, n);
  double loads = std::ceil(m / kTileRows) * vectors * k +
                 std::ceil(vectors / kTileVectors) * m * countVectors(unit, k);
  // A tile's sums are cleared and stored while nothing is multiplied.
  return cost.getCycles({{Task::VectorMultiply, m * vectors * k},
                         {Task::VectorLoad, loads}}) +
         cost.getCycles({{Task::VectorInteger, m * vectors}}) +
         cost.getCycles({{Task::VectorStore, m * vectors}});
}

/// `inputs` elements of the left operand are transposed through ZA.
static double estimateOnMatrixUnit(const VectorUnit &unit, double m, double n,
                                   double k, double inputs) {
  const Target &target = unit.getTarget();
  double lanes = target.getTuning().streamingBits / (8.0 * kElementBytes);
  double vectors = std::ceil(n / lanes);
  return CostModel(target, /*isStreaming=*/true)
      .getCycles({{Task::OuterProduct, std::ceil(m / lanes) * vectors * k},
                  {Task::ZAMove, m * vectors + 2 * inputs / lanes}});
}

static bool hasMatrixUnit(const Convolution &convolution,
                          const VectorUnit &unit) {
  Type f32 = ContractionOp(convolution.op).getAccumulatorType();
  return canUseMatrixUnit(unit, f32, f32);
}

/// A model's weights are gone from the caches by its next inference.
static double estimateFirstRead(const CostModel &cost, double bytes) {
  return cost.getCycles(cost.getTraffic(bytes, /*footprint=*/HUGE_VAL));
}

double winograd::estimateDirectCycles(const Convolution &convolution,
                                      const VectorUnit &unit) {
  CostModel cost(unit.getTarget());
  double m = double(countImages(convolution)) * double(convolution.y.outputs) *
             double(convolution.x.outputs);
  auto n = double(convolution.filters), channels = double(convolution.channels);
  double k = taps * taps * channels;
  double cycles = estimateOnCore(unit, m, n, k);
  if (hasMatrixUnit(convolution, unit))
    cycles =
        std::min(cycles, estimateOnMatrixUnit(unit, m, n, k, m * channels) +
                             cost.getEntryCycles());
  return cycles + estimateFirstRead(cost, n * k * kElementBytes);
}

/// All passes over one row of tiles. Each is a loop of its own.
static double estimateTransforms(const Convolution &convolution,
                                 const Tiling &tiling, const VectorUnit &unit) {
  CostModel cost(unit.getTarget());
  auto side = double(tiling.side), patch = double(tiling.patch);
  auto columns = double(tiling.columns);
  auto pass = [&](double trips, double loads, double stores, double floats) {
    constexpr double setUpInstructions = 40;
    double bytes = trips * loads * unit.getTraits().expectedBits / 8;
    return cost.getCycles(
               Work{{Task::VectorLoad, loads},
                    {Task::VectorStore, stores},
                    {Task::VectorMultiply, floats},
                    {Task::Scalar, 1},
                    {Task::Branch, 1}} *
                   trips +
               cost.getTraffic(bytes, double(tiling.temporaryBytes))) +
           cost.getCycles({{Task::Scalar, setUpInstructions}});
  };
  // About as many as Transforms.cpp emits, with the copies that FMLA needs.
  double floats = patch * (patch - 1) / 2;
  double inputs = countVectors(unit, double(convolution.channels));
  double sums = countVectors(unit, double(convolution.filters));
  double width = columns * side + taps - 1;
  return patch * pass(width * inputs, 1, 1, 0) +
         pass(width * inputs, patch, patch, floats) +
         pass(patch * columns * inputs, patch, patch, floats) +
         pass(patch * columns * sums, patch, side, floats) +
         pass(side * columns * sums, patch, side, floats) +
         side * pass(side * columns * sums, 1, 1, 1);
}

double winograd::estimateCycles(const Convolution &convolution,
                                const Tiling &tiling, const VectorUnit &unit) {
  CostModel cost(unit.getTarget());
  auto points = double(tiling.patch * tiling.patch);
  auto m = double(tiling.getBandTiles()), n = double(convolution.filters),
       k = double(convolution.channels);
  double product = points * estimateOnCore(unit, m, n, k);
  // The core transforms, so both the patches and the sums change sides.
  if (hasMatrixUnit(convolution, unit))
    product = std::min(
        product, points * estimateOnMatrixUnit(unit, m, n, k, m * k) +
                     cost.getEntryCycles() +
                     cost.getCycles({{Task::ByteToMatrixUnit,
                                      points * m * (k + n) * kElementBytes}}));

  double rows = double(countImages(convolution)) * double(tiling.rows);
  double bands = std::ceil(rows / double(tiling.bandRows));
  auto weights = double(tiling.weightBytes);
  double laterRead = cost.getCycles(
      cost.getTraffic(weights, weights + double(tiling.temporaryBytes)));
  return rows * estimateTransforms(convolution, tiling, unit) +
         bands * product + estimateFirstRead(cost, weights) +
         (bands - 1) * laterRead;
}
