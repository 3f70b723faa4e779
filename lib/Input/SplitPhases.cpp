// Front ends spell a transposed convolution as a plain one, over an image with
// zeros between its pixels. With a stride of s along a dimension, an output
// meets pixels only under every s-th tap, and which taps those are depends on
// its phase: its position modulo s.
//
//     before:  z[s * i] = x[i];  y[o] += z[o + k] * w[k]
//     after:   y[s * q + p] += x[q + j] * w[s * j + tap(p)]
//
// The phases are then more filters of a small convolution. Where s does not
// divide the window, the later phases have one tap less and a convolution of
// their own: a weight of zero would carry an infinity to the wrong outputs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

namespace armature {
#define GEN_PASS_DEF_SPLITPHASESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
/// A dimension of the image that has zeros between its pixels.
struct Axis {
  /// The loops over the outputs and over the taps.
  AffineExpr output, tap;
  /// Its place in the image, the weights and the result.
  unsigned inImage, inWeights, inResult;
  int64_t stride, window, pixels;
  /// Output `o` is phase `p` of step `q`, where `stride * q + p = o + skipped`.
  /// The last tap of step `q` meets the pixel `q + firstPixel`.
  int64_t skipped, firstPixel, steps;
};

/// The phases of an axis that have equally many taps.
struct Phases {
  int64_t first, count, taps;
};

class Splitter {
public:
  explicit Splitter(linalg::LinalgOp op) : op(op), b(op.getLoc(), op) {}

  bool match();
  void rewrite();

private:
  bool addAxis(unsigned dimension);
  /// Adds the sums of each combination of phases that starts with `chosen`.
  Value addSums(Value whole, SmallVector<Phases> chosen = {});
  Value padImage(ArrayRef<Phases> phases);
  Value selectWeights(ArrayRef<Phases> phases);
  Value convolve(ArrayRef<Phases> phases, Value room);

  /// `items` of the result's dimensions, with each axis' item replaced by two.
  template <typename T, typename Split>
  SmallVector<T> splitResult(ArrayRef<T> items, Split split) const {
    SmallVector<T> all(items);
    for (size_t i = axes.size(); i-- > 0;) {
      auto [step, phase] = split(i);
      all[axes[i].inResult] = phase;
      all.insert(all.begin() + axes[i].inResult, step);
    }
    return all;
  }

  linalg::LinalgOp op;
  ImplicitLocOpBuilder b;
  tensor::InsertSliceOp spread;
  SmallVector<AffineMap> maps;
  SmallVector<Axis> axes;
  /// What the sums start from, and the map to it from the result's indices.
  Value start;
  AffineMap startMap;
};
} // namespace

bool Splitter::addAxis(unsigned dimension) {
  auto sum = dyn_cast<AffineBinaryOpExpr>(maps[0].getResult(dimension));
  if (!sum || sum.getKind() != AffineExprKind::Add)
    return false;
  AffineExpr output = sum.getLHS(), tap = sum.getRHS();
  if (maps[2].getResultPosition(tap))
    std::swap(output, tap);
  std::optional<unsigned> inWeights = maps[1].getResultPosition(tap),
                          inResult = maps[2].getResultPosition(output);
  if (!inWeights || !inResult || maps[1].getResultPosition(output) ||
      maps[2].getResultPosition(tap) ||
      (!axes.empty() && axes.back().inResult > *inResult))
    return false;
  for (auto [other, index] : llvm::enumerate(maps[0].getResults()))
    for (AffineExpr loop : {output, tap})
      if (other != dimension &&
          index.isFunctionOfDim(cast<AffineDimExpr>(loop).getPosition()))
        return false;

  int64_t stride = spread.getStaticStride(dimension);
  int64_t window = op.getShape(op.getDpsInputOperand(1))[*inWeights];
  int64_t outputs = op.getShape(op.getDpsInitOperand(0))[*inResult];
  int64_t shift = window - 1 - spread.getStaticOffset(dimension);
  int64_t skipped = llvm::mod(shift, stride);
  axes.push_back({output, tap, dimension, *inWeights, *inResult, stride, window,
                  spread.getStaticSize(dimension), skipped,
                  llvm::divideFloorSigned(shift, stride),
                  llvm::divideCeilSigned(skipped + outputs, stride)});
  return window >= stride && !startMap.isFunctionOfDim(*inResult);
}

bool Splitter::match() {
  if (!isSumOfProducts(op) || op.hasDynamicShape() ||
      llvm::is_contained(op.getStaticLoopRanges(), 0))
    return false;
  maps = op.getIndexingMapsArray();
  spread = op.getDpsInputs()[0].getDefiningOp<tensor::InsertSliceOp>();
  auto zeros =
      spread ? spread.getDest().getDefiningOp<linalg::FillOp>() : nullptr;
  if (!zeros || !matchPattern(zeros.value(), m_AnyZeroFloat()) ||
      zeros.value().getType() != spread.getType().getElementType() ||
      spread->getNumOperands() != 2 ||
      spread.getSourceType().getShape() != spread.getStaticSizes() ||
      !maps[1].isProjectedPermutation() || !maps[2].isProjectedPermutation() ||
      !isa<FloatType>(getElementTypeOrSelf(op.getDpsInputs()[1])) ||
      !getConstantData(op.getDpsInputs()[1]))
    return false;

  auto init = op.getDpsInits()[0].getDefiningOp<linalg::LinalgOp>();
  startMap = getViewMap(init);
  if (isa_and_present<linalg::FillOp>(init.getOperation()))
    startMap = AffineMap::get(maps[2].getNumResults(), 0, b.getContext());
  if (!startMap)
    return false;
  start = init.getDpsInputs()[0];
  if (getElementTypeOrSelf(start) != getElementTypeOrSelf(op->getResult(0)))
    return false;

  for (auto [dimension, stride] : llvm::enumerate(spread.getStaticStrides()))
    if (stride < 1 || (stride > 1 && !addAxis(dimension)))
      return false;
  // An infinite weight makes NaN of the zeros too.
  return !axes.empty() &&
         llvm::all_of(
             getDenseConstant(op.getDpsInputs()[1]).getValues<APFloat>(),
             [](const APFloat &weight) { return weight.isFinite(); });
}

/// The pixels that the phases meet, with zeros where they reach past the image.
Value Splitter::padImage(ArrayRef<Phases> phases) {
  // Which pixel is first, and how many there are, in each dimension.
  auto firsts = llvm::map_to_vector(spread.getStaticOffsets(),
                                    [](int64_t offset) { return -offset; });
  SmallVector<int64_t> shape(spread.getType().getShape());
  for (auto [axis, some] : llvm::zip(axes, phases)) {
    firsts[axis.inImage] = axis.firstPixel - (some.taps - 1);
    shape[axis.inImage] = axis.steps + some.taps - 1;
  }
  SmallVector<OpFoldResult> offsets, sizes, low, high;
  for (auto [first, size, pixels] :
       llvm::zip(firsts, shape, spread.getStaticSizes())) {
    int64_t begin = std::clamp<int64_t>(first, 0, pixels);
    int64_t end = std::clamp<int64_t>(first + size, 0, pixels);
    int64_t before = std::clamp<int64_t>(-first, 0, size);
    offsets.push_back(b.getIndexAttr(begin < end ? begin : 0));
    sizes.push_back(b.getIndexAttr(end - begin));
    low.push_back(b.getIndexAttr(before));
    high.push_back(b.getIndexAttr(size - before - (end - begin)));
  }
  Value met = b.createOrFold<tensor::ExtractSliceOp>(
      spread.getSource(), offsets, sizes,
      SmallVector<OpFoldResult>(shape.size(), b.getIndexAttr(1)));
  return b.createOrFold<tensor::PadOp>(
      spread.getType().clone(shape), met, low, high,
      spread.getDest().getDefiningOp<linalg::FillOp>().value());
}

/// The weights, with a leading dimension for the phases of each axis.
Value Splitter::selectWeights(ArrayRef<Phases> phases) {
  Value weights = op.getDpsInputs()[1];
  auto type = cast<RankedTensorType>(weights.getType());
  SmallVector<int64_t> shape(phases.size()), steps(phases.size());
  llvm::append_range(shape, type.getShape());
  llvm::append_range(steps, computeStrides(type.getShape()));
  int64_t first = 0;
  for (auto [i, axis, some] : llvm::enumerate(axes, phases)) {
    int64_t &step = steps[phases.size() + axis.inWeights];
    first +=
        step * (axis.window - 1 - some.first - axis.stride * (some.taps - 1));
    shape[i] = some.count;
    steps[i] = -step;
    shape[phases.size() + axis.inWeights] = some.taps;
    step *= axis.stride;
  }
  return arith::ConstantOp::create(b, gatherConstant(type.clone(shape),
                                                     *getConstantData(weights),
                                                     first, steps));
}

Value Splitter::convolve(ArrayRef<Phases> phases, Value room) {
  unsigned loops = op.getNumLoops() + axes.size();
  auto getPhaseLoop = [&](size_t axis) {
    return b.getAffineDimExpr(op.getNumLoops() + axis);
  };
  auto getMap = [&](ArrayRef<AffineExpr> indices) {
    return AffineMap::get(loops, 0, indices, b.getContext());
  };
  auto weights = llvm::map_to_vector(llvm::seq(axes.size()), getPhaseLoop);
  llvm::append_range(weights, maps[1].getResults());
  AffineMap result = getMap(splitResult(maps[2].getResults(), [&](size_t i) {
    return std::pair(axes[i].output, getPhaseLoop(i));
  }));

  AffineMap fromStart =
      getMap(startMap.compose(maps[2]).getResults())
          .compose(inverseAndBroadcastProjectedPermutation(result));
  unsigned rank = result.getNumResults();
  Value init = linalg::GenericOp::create(
                   b, room.getType(), start, room,
                   ArrayRef{fromStart, b.getMultiDimIdentityMap(rank)},
                   SmallVector(rank, utils::IteratorType::parallel),
                   [](OpBuilder &inner, Location loc, ValueRange elements) {
                     linalg::YieldOp::create(inner, loc, elements[0]);
                   })
                   .getResult(0);

  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  iterators.resize(loops, utils::IteratorType::parallel);
  auto sums = linalg::GenericOp::create(
      b, room.getType(), ValueRange{padImage(phases), selectWeights(phases)},
      init, ArrayRef{getMap(maps[0].getResults()), getMap(weights), result},
      iterators);
  IRMapping mapping;
  op->getRegion(0).cloneInto(&sums.getRegion(), mapping);
  return sums.getResult(0);
}

Value Splitter::addSums(Value whole, SmallVector<Phases> chosen) {
  if (chosen.size() < axes.size()) {
    const Axis &axis = axes[chosen.size()];
    int64_t taps = axis.window / axis.stride, more = axis.window % axis.stride;
    for (Phases some :
         {Phases{0, more, taps + 1}, Phases{more, axis.stride - more, taps}}) {
      chosen.push_back(some);
      whole = some.count ? addSums(whole, chosen) : whole;
      chosen.pop_back();
    }
    return whole;
  }
  ArrayRef<int64_t> shape = op.getShape(op.getDpsInitOperand(0));
  SmallVector<OpFoldResult> sizes =
      getAsIndexOpFoldResult(b.getContext(), splitResult(shape, [&](size_t i) {
                               return std::pair(axes[i].steps, chosen[i].count);
                             }));
  SmallVector<OpFoldResult> offsets = getAsIndexOpFoldResult(
      b.getContext(), splitResult<int64_t>(
                          SmallVector<int64_t>(shape.size(), 0), [&](size_t i) {
                            return std::pair(0, chosen[i].first);
                          }));
  SmallVector<OpFoldResult> strides(sizes.size(), b.getIndexAttr(1));
  Value room =
      b.createOrFold<tensor::ExtractSliceOp>(whole, offsets, sizes, strides);
  return b.createOrFold<tensor::InsertSliceOp>(convolve(chosen, room), whole,
                                               offsets, sizes, strides);
}

void Splitter::rewrite() {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  Value whole = addSums(tensor::EmptyOp::create(
      b,
      splitResult(
          type.getShape(),
          [&](size_t i) { return std::pair(axes[i].steps, axes[i].stride); }),
      type.getElementType()));

  SmallVector<ReassociationIndices> groups(type.getRank(), {0});
  SmallVector<OpFoldResult> offsets(type.getRank(), b.getIndexAttr(0));
  for (const Axis &axis : axes) {
    groups[axis.inResult].push_back(0);
    offsets[axis.inResult] = b.getIndexAttr(axis.skipped);
  }
  int64_t next = 0;
  for (ReassociationIndices &group : groups)
    for (int64_t &dimension : group)
      dimension = next++;
  op->getResult(0).replaceAllUsesWith(b.createOrFold<tensor::ExtractSliceOp>(
      tensor::CollapseShapeOp::create(b, whole, groups), offsets,
      getAsIndexOpFoldResult(b.getContext(), type.getShape()),
      SmallVector<OpFoldResult>(type.getRank(), b.getIndexAttr(1))));
  op->erase();
}

namespace {
struct SplitPhases : armature::impl::SplitPhasesPassBase<SplitPhases> {
  void runOnOperation() override {
    if (getOptions(getOperation()).strictFp)
      return;
    getOperation().walk([](linalg::LinalgOp op) {
      if (Splitter splitter(op); splitter.match())
        splitter.rewrite();
    });
  }
};
} // namespace
