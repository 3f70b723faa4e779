// Transposes the operands of a product whose layout hides how long M and N are:
// a tiled matmul, or a convolution with its channels first.
//
//     y[f, h, w] += x[c, h + r, w + s] * filter[f, c, r, s]
//
// has only the pixels of a line as N. With `x` as [h, w, c], `filter` as
// [r, s, c, f] and `y` as [h, w, f], N is the filters and M all the pixels. The
// copies grow with the operands, and what they save grows with the product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractionBuilder.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/MicroKernel.h"
#include "armature/Kernels/Preferences.h"
#include "armature/Target/CostModel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace armature;

using Permutation = SmallVector<int64_t>;

/// The order of `operand`'s dimensions by `rank`, which equals keep.
static Permutation sortDimensions(const Mapped &operand,
                                  function_ref<int64_t(AffineExpr)> rank) {
  auto order = llvm::to_vector(llvm::seq<int64_t>(operand.map.getNumResults()));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return std::pair(rank(operand.map.getResult(a)), a) <
           std::pair(rank(operand.map.getResult(b)), b);
  });
  return order;
}

/// `operand` in the given order, in a temporary. Its elements are copied only
/// if `keepsElements`.
static Mapped permute(ContractionBuilder &contraction, const Mapped &operand,
                      ArrayRef<int64_t> order, bool keepsElements = true) {
  if (isIdentityPermutation(order))
    return operand;
  ImplicitLocOpBuilder builder(contraction.source.getLoc(), contraction.source);
  AffineMap map = operand.map.getSubMap(llvm::to_vector_of<unsigned>(order));
  if (std::optional<ArrayRef<char>> data = getConstantData(operand.value)) {
    auto type = cast<RankedTensorType>(operand.value.getType());
    return {arith::ConstantOp::create(builder,
                                      transposeConstant(type, *data, order)),
            map};
  }
  if (SplatElementsAttr splat;
      matchPattern(operand.value, m_Constant(&splat))) {
    ShapedType type = splat.getType();
    type = type.clone(applyPermutation(type.getShape(), order));
    return {arith::ConstantOp::create(builder, splat.resizeSplat(type)), map};
  }

  SmallVector<OpFoldResult> sizes;
  for (int64_t d : order)
    sizes.push_back(
        linalg::createFoldedDimOp(builder, builder.getLoc(), operand.value, d));
  Value copy =
      contraction.createTemporary(sizes, getElementTypeOrSelf(operand.value));
  if (!keepsElements)
    return {copy, map};
  auto transpose =
      linalg::TransposeOp::create(builder, operand.value, copy, order);
  return {contraction.isOnTensors() ? transpose->getResult(0) : copy, map};
}

namespace {
/// The roles of a product's dimensions.
struct Roles {
  const ContractionBuilder &contraction;

  /// The size of a plain dimension, or 0 for any other index.
  int64_t getSize(AffineExpr index) const {
    auto dimension = dyn_cast_or_null<AffineDimExpr>(index);
    if (!dimension)
      return 0;
    return getConstantIntValue(contraction.sizes[dimension.getPosition()])
        .value_or(std::numeric_limits<int32_t>::max());
  }
  bool isReduced(AffineExpr index) const {
    return getSize(index) != 0 &&
           !contraction.output.map.getResultPosition(index);
  }
  /// Whether `index` is a dimension of the output that only `operand` uses.
  bool isOwnedBy(AffineExpr index, const Mapped &operand) const {
    if (getSize(index) <= 1 || isReduced(index))
      return false;
    unsigned d = cast<AffineDimExpr>(index).getPosition();
    return operand.map.isFunctionOfDim(d) &&
           contraction.lhs.map.isFunctionOfDim(d) !=
               contraction.rhs.map.isFunctionOfDim(d);
  }
};
} // namespace

/// Whether `contraction` is a convolution with enough filters to be N.
static bool hasFilters(const ContractionBuilder &contraction) {
  constexpr int64_t fewFilters = 4;
  Roles roles{contraction};
  return contraction.rhs &&
         !contraction.lhs.map.isProjectedPermutation(
             /*allowZeroInResults=*/true) &&
         llvm::any_of(contraction.output.map.getResults(),
                      [&](AffineExpr index) {
                        return roles.isOwnedBy(index, contraction.rhs) &&
                               roles.getSize(index) >= fewFilters;
                      });
}

bool armature::canWriteChannelsFirst(const ContractionBuilder &contraction,
                                     const Target &target, AffineExpr pixel) {
  if (!hasFilters(contraction) || contraction.decoding ||
      !Roles{contraction}.isOwnedBy(pixel, contraction.lhs) ||
      !getConstantIntValues(contraction.sizes))
    return false;
  Type operand = getElementTypeOrSelf(contraction.lhs.value);
  Type sum = contraction.getAccumulatorType();
  if (sum.isF16() || sum.isBF16())
    sum = Float32Type::get(sum.getContext());
  return operand == getElementTypeOrSelf(contraction.rhs.value) &&
         hasOuterProduct(
             target, getOptions(contraction.source).strictFp, operand, sum,
             contraction.lhs.isUnsigned != contraction.rhs.isUnsigned);
}

/// Whether a convolution is faster with its vectors along the filters than
/// along the `line` of pixels, although its arrays must then be transposed.
static bool repaysChannelsLast(const ContractionBuilder &contraction,
                               const VectorUnit &unit, unsigned line) {
  CostModel cost(unit.getTarget());
  auto [batch, pixels, filters, k] = contraction.estimateSizes();
  double lanes = unit.getTraits().expectedBits / 8.0 /
                 double(getByteSize(contraction.getAccumulatorType()));
  double products = batch * pixels * filters * k;
  // The cycles of all products, if N is `n` long and takes `vectors`. A
  // register tile is four rows by up to four vectors, and loads each row and
  // each vector.
  auto multiply = [&](double n, double vectors) {
    double loads = 1.0 / 4 + 1 / std::clamp(std::floor(n / lanes), 1.0, 4.0);
    return products * vectors / std::max(n, 1.0) *
           (cost.getCycles({{Task::VectorMultiply, 1}}) +
            cost.getCycles({{Task::VectorLoad, loads}}));
  };
  // Each line that ends in part of a vector has a loop of its own for that.
  double length = estimateSize(
      linalg::LinalgOp(contraction.source).getStaticLoopRanges()[line]);
  double direct = multiply(length, std::ceil(length / lanes) +
                                       (std::fmod(length, lanes) != 0));
  // Pixels are gathered if they lie apart, or if a lane takes several along K.
  if (getLinearIndices(contraction.lhs.map)->back().coefficients[line] != 1 ||
      getElementTypeOrSelf(contraction.lhs.value) !=
          contraction.getAccumulatorType())
    direct += cost.getCycles({{Task::GatherLane, batch * pixels * k}});

  // The output is transposed back, and without an init there as well.
  double moved = batch * pixels * filters * (contraction.init ? 1 : 2);
  for (Value operand : {contraction.lhs.value, contraction.rhs.value}) {
    ArrayRef<int64_t> shape = cast<ShapedType>(operand.getType()).getShape();
    if (!getConstantData(operand) &&
        !operand.getDefiningOp<memref::GetGlobalOp>())
      moved += llvm::product_of(llvm::map_range(shape, estimateSize));
  }
  double transpose = cost.getCycles({{Task::VectorLoad, 1}}) +
                     cost.getCycles({{Task::VectorShuffle, std::log2(lanes)}}) +
                     cost.getCycles({{Task::VectorStore, 1}});
  return multiply(filters, std::ceil(filters / lanes)) +
             moved / lanes * transpose <
         direct;
}

/// The operand whose dimensions should be N, or null if the layout is
/// good as it is.
static ProductOperand *chooseOwnerOfN(ContractionBuilder &contraction,
                                      const VectorUnit &unit) {
  Roles roles{contraction};
  AffineExpr n = getInnermost(contraction.output);
  ArrayRef<AffineExpr> outputs = contraction.output.map.getResults();
  // SME has no gathers, and a tile is far wider than a vector.
  bool needsLongN =
      canUseMatrixUnit(unit, getElementTypeOrSelf(contraction.lhs.value),
                       contraction.getAccumulatorType());

  if (!contraction.lhs.map.isProjectedPermutation(
          /*allowZeroInResults=*/true)) {
    if (!roles.isOwnedBy(n, contraction.lhs) || !hasFilters(contraction))
      return nullptr;
    return needsLongN ||
                   repaysChannelsLast(contraction, unit,
                                      cast<AffineDimExpr>(n).getPosition())
               ? &contraction.rhs
               : nullptr;
  }

  if (!needsLongN)
    return nullptr;
  // Quantised weights are decoded along their own dimension.
  if (contraction.decoding)
    return roles.isOwnedBy(n, contraction.lhs) ? &contraction.rhs : nullptr;
  // The four tiles of words, side by side.
  int64_t wideTile = 4 * unit.getTarget().getTuning().streamingBits / 32;
  for (ProductOperand *operand : {&contraction.lhs, &contraction.rhs}) {
    if (!roles.isOwnedBy(n, *operand) || roles.getSize(n) >= wideTile)
      continue;
    auto isOwned = [&](AffineExpr index) {
      return roles.isOwnedBy(index, *operand);
    };
    // Another of the operand's dimensions lies further out, behind other ones.
    auto others =
        llvm::filter_to_vector(llvm::reverse(outputs), [&](AffineExpr index) {
          return roles.getSize(index) > 1;
        });
    bool isTiled = !std::is_partitioned(others.begin(), others.end(), isOwned);
    bool hasSplitK =
        llvm::count_if(operand->map.getResults(), [&](AffineExpr index) {
          return roles.isReduced(index) && roles.getSize(index) > 1;
        }) > 1;
    if (llvm::count_if(outputs, isOwned) > 1 && (hasSplitK || isTiled))
      return operand;
  }
  return nullptr;
}

void armature::improveLayout(ContractionBuilder &contraction,
                             const VectorUnit &unit) {
  const Target &target = unit.getTarget();
  // In a small workspace, there may be no room for the copies.
  ProductOperand *ownerOfN = contraction.rhs && !needsStaticTemporaries(target)
                                 ? chooseOwnerOfN(contraction, unit)
                                 : nullptr;
  if (!ownerOfN)
    return;
  ProductOperand *ownerOfM =
      ownerOfN == &contraction.lhs ? &contraction.rhs : &contraction.lhs;
  Roles roles{contraction};
  auto isN = [&](AffineExpr index) {
    return roles.isOwnedBy(index, *ownerOfN);
  };

  Permutation outputOrder = sortDimensions(contraction.output, isN);
  bool keepsOutput = isIdentityPermutation(outputOrder) ||
                     canWriteChannelsFirst(contraction, target,
                                           getInnermost(contraction.output));
  static_cast<Mapped &>(*ownerOfM) = permute(
      contraction, *ownerOfM, sortDimensions(*ownerOfM, [&](AffineExpr index) {
        return roles.isReduced(index);
      }));

  // The owner of N takes the dimensions of K in the same order as the other
  // operand, and stays contiguous along K if it was.
  bool endsInK = roles.isReduced(getInnermost(*ownerOfN));
  auto rankInOwnerOfN = [&](AffineExpr index) -> int64_t {
    if (!roles.isReduced(index))
      return isN(index) && !endsInK ? std::numeric_limits<int64_t>::max() : -1;
    unsigned d = cast<AffineDimExpr>(index).getPosition();
    ArrayRef<AffineExpr> indices = ownerOfM->map.getResults();
    return llvm::find_if(indices,
                         [&](AffineExpr e) { return e.isFunctionOfDim(d); }) -
           indices.begin();
  };
  // The driver packs a constant global from any layout.
  if (!contraction.decoding &&
      !ownerOfN->value.getDefiningOp<memref::GetGlobalOp>())
    static_cast<Mapped &>(*ownerOfN) = permute(
        contraction, *ownerOfN, sortDimensions(*ownerOfN, rankInOwnerOfN));

  if (keepsOutput)
    return;
  if (contraction.init && contraction.init.map.getNumResults() > 0)
    contraction.init = permute(contraction, contraction.init,
                               sortDimensions(contraction.init, isN));
  contraction.destination = contraction.output.value;
  contraction.destinationOrder = invertPermutationVector(outputOrder);
  contraction.output =
      permute(contraction, contraction.output, outputOrder, !contraction.init);
}
