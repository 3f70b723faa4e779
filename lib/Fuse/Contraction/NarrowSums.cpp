// Takes sums that are wider than any lane, such as TOSA's i48, in i32 wherever
// the operands show that they fit:
//
//     conv(x, w, into = bias) : i48   ->   extend(conv(x, w) : i32) + bias
//
// The extension records its bound, from which a rescale that follows is
// narrowed in turn.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Normalize.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/TensorTilingInterfaceImpl.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace armature {
#define GEN_PASS_DEF_NARROWSUMSPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {

/// The sum is cut along the reduced loop `loop`, into parts of `step`.
struct Cut {
  unsigned loop;
  int64_t size, step;
};

} // namespace

static double getGreatestMagnitude(const ProductOperand &operand) {
  unsigned bits = getElementTypeOrSelf(operand.value).getIntOrFloatBitWidth();
  return std::ldexp(1, int(bits) - !operand.isUnsigned);
}

/// The most that the magnitudes of `operand` add up to in a part of any sum.
static double sumMagnitudes(const ContractionBuilder &contraction,
                            const ProductOperand &operand, const Cut &cut) {
  SmallVector<int64_t> sizes =
      linalg::LinalgOp(contraction.source).getStaticLoopRanges();
  sizes[cut.loop] = cut.step;
  double terms = 1;
  DenseElementsAttr elements = getDenseConstant(operand.value);
  for (unsigned loop : getReducedLoops(contraction.source)) {
    terms *= double(sizes[loop]);
    if (!operand.map.isFunctionOfDim(loop) && sizes[loop] != 1)
      elements = {};
  }
  if (!elements || !operand.map.isProjectedPermutation())
    return terms * getGreatestMagnitude(operand);

  ArrayRef<int64_t> shape = elements.getType().getShape();
  SmallVector<int64_t> strides = computeSuffixProduct(shape);
  // Each sum is known by the offset of its first element.
  DenseMap<int64_t, double> sums;
  double most = 0;
  for (auto [offset, element] : llvm::enumerate(elements.getValues<APInt>())) {
    auto first = int64_t(offset);
    for (auto [d, stride] : llvm::enumerate(strides)) {
      unsigned loop = operand.map.getDimPosition(d);
      if (!contraction.output.map.isFunctionOfDim(loop))
        first -= int64_t(offset) / stride % shape[d] % sizes[loop] * stride;
    }
    most = std::max(most, sums[first] +=
                          std::abs(element.roundToDouble(!operand.isUnsigned)));
  }
  return most;
}

static double getBound(const ContractionBuilder &contraction, const Cut &cut) {
  const ProductOperand &lhs = contraction.lhs, &rhs = contraction.rhs;
  return std::min(
      getGreatestMagnitude(lhs) * sumMagnitudes(contraction, rhs, cut),
      getGreatestMagnitude(rhs) * sumMagnitudes(contraction, lhs, cut));
}

/// The cut into the fewest parts that each fit in an i32, if a few do.
static std::optional<Cut> findCut(const ContractionBuilder &contraction) {
  constexpr int64_t mostParts = 16, vectorLanes = 8;
  SmallVector<int64_t> sizes =
      linalg::LinalgOp(contraction.source).getStaticLoopRanges();
  auto reduced = getReducedLoops(contraction.source);
  if (std::max(getGreatestMagnitude(contraction.lhs),
               getGreatestMagnitude(contraction.rhs)) > INT32_MAX ||
      llvm::any_of(reduced, [&](unsigned loop) { return sizes[loop] < 1; }))
    return std::nullopt;
  auto getLength = [&](unsigned loop) {
    auto isSliced = [&](AffineMap map) {
      return llvm::all_of(map.getResults(), [&](AffineExpr index) {
        return isa<AffineDimExpr>(index) || !index.isFunctionOfDim(loop);
      });
    };
    return isSliced(contraction.lhs.map) && isSliced(contraction.rhs.map)
               ? sizes[loop]
               : 0;
  };
  unsigned loop = *llvm::max_element(reduced, [&](unsigned x, unsigned y) {
    return getLength(x) < getLength(y);
  });
  int64_t size = sizes[loop];
  for (int64_t parts = 1; parts <= (getLength(loop) ? mostParts : 1);) {
    int64_t step =
        llvm::alignTo(llvm::divideCeilSigned(size, parts), vectorLanes);
    Cut cut{loop, size, std::min(step, size)};
    double excess = getBound(contraction, cut) / INT32_MAX;
    if (excess <= 1)
      return cut;
    // The whole sum tells how few parts could do.
    parts = parts == 1
                ? int64_t(std::ceil(std::min<double>(excess, mostParts + 1)))
                : parts + 1;
  }
  return std::nullopt;
}

/// The part of `operand` from index `first` of the cut's loop on.
static ProductOperand slice(KernelBuilder &b, ProductOperand operand,
                            const Cut &cut, int64_t first) {
  if (cut.step == cut.size)
    return operand;
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(b, b.getLoc(), operand.value);
  SmallVector<OpFoldResult> offsets(sizes.size(), b.getIndexAttr(0)),
      steps(sizes.size(), b.getIndexAttr(1));
  for (auto [index, offset, size] :
       llvm::zip_equal(operand.map.getResults(), offsets, sizes))
    if (index.isFunctionOfDim(cut.loop)) {
      offset = b.getIndexAttr(first);
      size = b.getIndexAttr(std::min(cut.step, cut.size - first));
    }
  auto part =
      tensor::ExtractSliceOp::create(b, operand.value, offsets, sizes, steps);
  // Only a constant of its own is packed for the kernels.
  std::optional<ArrayRef<char>> data = getConstantData(operand.value);
  operand.value = part;
  // A product takes in only a pad that is its own.
  if (auto pad = part.getSource().getDefiningOp<tensor::PadOp>();
      pad && pad.getConstantPaddingValue() && pad.getType().hasStaticShape() &&
      pad.getSourceType().hasStaticShape()) {
    FailureOr<TilingResult> padded = tensor::bubbleUpPadSlice(
        b, pad, offsets, sizes, /*generateZeroSliceGuard=*/false);
    operand.value = padded->tiledValues.front();
    part.erase();
  } else if (data) {
    SmallVector<int64_t> strides =
        computeSuffixProduct(part.getSourceType().getShape());
    operand.value = arith::ConstantOp::create(
        b,
        gatherConstant(part.getType(), *data,
                       linearize(part.getStaticOffsets(), strides), strides));
    part.erase();
  }
  return operand;
}

static void narrow(linalg::LinalgOp op) {
  KernelBuilder b(op);
  std::optional<ContractionBuilder> contraction = recognizeContraction(op);
  if (!contraction || !contraction->rhs || !contraction->isPlainSum())
    return;
  Type wide = contraction->getAccumulatorType();
  std::optional<Cut> cut = findCut(*contraction);
  if (!cut || !hasOwnBounds(*contraction))
    return;

  SmallVector<Mapped> parts;
  for (int64_t first = 0; first < cut->size; first += cut->step) {
    Value sums = createZeros(*contraction, b.getI32Type());
    ProductOperand lhs = slice(b, contraction->lhs, *cut, first);
    addProducts(*contraction, lhs, slice(b, contraction->rhs, *cut, first),
                sums);
    parts.push_back(getWhole(sums));
  }
  Value init = contraction->output.value;
  parts.push_back(getWhole(init));
  Attribute bound = b.getI64IntegerAttr(int64_t(getBound(*contraction, *cut)));
  Value total = contraction->computeElementwise(
      init, parts, wide, [&](ImplicitLocOpBuilder &body, ValueRange elements) {
        Value sum = elements[parts.size() - 1];
        for (Value part : elements.take_front(parts.size() - 1)) {
          auto extension = arith::ExtSIOp::create(body, wide, part);
          extension->setAttr(vmath::boundAttrName, bound);
          sum = arith::AddIOp::create(body, extension, sum);
        }
        return sum;
      });
  IRRewriter(op).replaceOp(op, total);
}

namespace {

struct NarrowSums : armature::impl::NarrowSumsPassBase<NarrowSums> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    std::unique_ptr<VectorUnit> unit = VectorUnit::create(*target);
    if (!unit || unit->supports(IntegerType::get(&getContext(), 64)))
      return;
    // A reshape between the sums and their rescale would have them stored.
    getOperation()->walk([](FunctionOpInterface function) {
      if (containsOp(function, isIntegerWindow))
        expandConsumers(function);
    });
    getOperation()->walk([](linalg::LinalgOp op) {
      auto isWide = [](Type type) {
        auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
        return element && element.getWidth() > 32;
      };
      if (llvm::any_of(op->getResultTypes(), isWide) &&
          !op->hasAttr(scheduleAttrName))
        narrow(op);
    });
  }
};

} // namespace
