// Transposes the operands of a product whose layout hides its long rows and
// columns: a tiled matmul, or a convolution with its channels first. The copies
// grow with the operands, and what they save grows with the product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/MicroKernel.h"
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
static Mapped permute(Draft &draft, const Mapped &operand,
                      ArrayRef<int64_t> order, bool keepsElements = true) {
  if (isIdentityPermutation(order))
    return operand;
  ImplicitLocOpBuilder builder(draft.source.getLoc(), draft.source);
  AffineMap map = operand.map.getSubMap(llvm::to_vector_of<unsigned>(order));
  if (std::optional<ArrayRef<char>> data = getConstantData(operand.value)) {
    auto type = cast<RankedTensorType>(operand.value.getType());
    return {arith::ConstantOp::create(builder,
                                      transposeConstant(type, *data, order)),
            map};
  }

  SmallVector<OpFoldResult> sizes;
  for (int64_t d : order)
    sizes.push_back(
        linalg::createFoldedDimOp(builder, builder.getLoc(), operand.value, d));
  Value copy =
      draft.createTemporary(sizes, getElementTypeOrSelf(operand.value));
  if (!keepsElements)
    return {copy, map};
  auto transpose =
      linalg::TransposeOp::create(builder, operand.value, copy, order);
  return {draft.isOnTensors() ? transpose->getResult(0) : copy, map};
}

namespace {
/// The roles of a product's dimensions.
struct Roles {
  const Draft &draft;

  /// The size of a plain dimension, or 0 for any other index.
  int64_t getSize(AffineExpr index) const {
    auto dimension = dyn_cast_or_null<AffineDimExpr>(index);
    if (!dimension)
      return 0;
    return getConstantIntValue(draft.sizes[dimension.getPosition()])
        .value_or(std::numeric_limits<int32_t>::max());
  }
  bool isReduced(AffineExpr index) const {
    return getSize(index) != 0 && !draft.output.map.getResultPosition(index);
  }
  /// Whether `index` is a dimension of the output that only `factor` uses.
  bool isOwnedBy(AffineExpr index, const Mapped &factor) const {
    if (getSize(index) <= 1 || isReduced(index))
      return false;
    unsigned d = cast<AffineDimExpr>(index).getPosition();
    return factor.map.isFunctionOfDim(d) &&
           draft.lhs.map.isFunctionOfDim(d) != draft.rhs.map.isFunctionOfDim(d);
  }
};
} // namespace

/// Whether `draft` is a convolution with enough filters to be the columns.
static bool hasFilters(const Draft &draft) {
  constexpr int64_t fewFilters = 4;
  Roles roles{draft};
  return draft.rhs &&
         !draft.lhs.map.isProjectedPermutation(/*allowZeroInResults=*/true) &&
         llvm::any_of(draft.output.map.getResults(), [&](AffineExpr index) {
           return roles.isOwnedBy(index, draft.rhs) &&
                  roles.getSize(index) >= fewFilters;
         });
}

bool armature::canWriteChannelsFirst(const Draft &draft, const Target &target,
                                     AffineExpr pixel) {
  if (!hasFilters(draft) || draft.decoding ||
      !Roles{draft}.isOwnedBy(pixel, draft.lhs) ||
      !getConstantIntValues(draft.sizes))
    return false;
  Type factor = getElementTypeOrSelf(draft.lhs.value);
  Type sum = draft.getAccumulatorType();
  if (sum.isF16() || sum.isBF16())
    sum = Float32Type::get(sum.getContext());
  return factor == getElementTypeOrSelf(draft.rhs.value) &&
         hasOuterProduct(target, getOptions(draft.source).strictFp, factor, sum,
                         draft.lhs.isUnsigned != draft.rhs.isUnsigned);
}

/// The factor whose dimensions should be the columns, or null if the layout is
/// good as it is.
static DraftFactor *chooseColumns(Draft &draft, const Target &target) {
  Roles roles{draft};
  AffineExpr column = getInnermost(draft.output);
  ArrayRef<AffineExpr> outputs = draft.output.map.getResults();
  // SME has no gathers, and a tile is far wider than a vector.
  bool needsLongColumns = target.has("sme");

  if (!draft.lhs.map.isProjectedPermutation(/*allowZeroInResults=*/true)) {
    constexpr int64_t shortLine = 16;
    if (!roles.isOwnedBy(column, draft.lhs) || !hasFilters(draft))
      return nullptr;
    unsigned d = cast<AffineDimExpr>(column).getPosition();
    bool isStrided =
        getLinearIndices(draft.lhs.map)->back().coefficients[d] != 1;
    return needsLongColumns || isStrided || roles.getSize(column) < shortLine
               ? &draft.rhs
               : nullptr;
  }

  if (!needsLongColumns)
    return nullptr;
  // Quantised weights are decoded along their own dimension.
  if (draft.decoding)
    return roles.isOwnedBy(column, draft.lhs) ? &draft.rhs : nullptr;
  constexpr int64_t wideTile = 64;
  for (DraftFactor *factor : {&draft.lhs, &draft.rhs}) {
    if (!roles.isOwnedBy(column, *factor) || roles.getSize(column) >= wideTile)
      continue;
    auto isOwned = [&](AffineExpr index) {
      return roles.isOwnedBy(index, *factor);
    };
    // Another of the factor's dimensions lies further out, behind other ones.
    auto others =
        llvm::filter_to_vector(llvm::reverse(outputs), [&](AffineExpr index) {
          return roles.getSize(index) > 1;
        });
    bool isTiled = !std::is_partitioned(others.begin(), others.end(), isOwned);
    bool hasSplitDepth =
        llvm::count_if(factor->map.getResults(), [&](AffineExpr index) {
          return roles.isReduced(index) && roles.getSize(index) > 1;
        }) > 1;
    if (llvm::count_if(outputs, isOwned) > 1 && (hasSplitDepth || isTiled))
      return factor;
  }
  return nullptr;
}

void armature::improveLayout(Draft &draft, const Target &target) {
  // Without a heap, the copies might make a program too large to compile.
  DraftFactor *columns = draft.rhs && !target.isMProfile()
                             ? chooseColumns(draft, target)
                             : nullptr;
  if (!columns)
    return;
  DraftFactor *rows = columns == &draft.lhs ? &draft.rhs : &draft.lhs;
  Roles roles{draft};
  auto isColumn = [&](AffineExpr index) {
    return roles.isOwnedBy(index, *columns);
  };

  Permutation outputOrder = sortDimensions(draft.output, isColumn);
  bool keepsOutput =
      isIdentityPermutation(outputOrder) ||
      canWriteChannelsFirst(draft, target, getInnermost(draft.output));
  static_cast<Mapped &>(*rows) =
      permute(draft, *rows, sortDimensions(*rows, [&](AffineExpr index) {
                return roles.isReduced(index);
              }));

  // The columns' factor takes the depths in the same order as the rows', and
  // stays contiguous in depth if it was.
  bool endsInDepth = roles.isReduced(getInnermost(*columns));
  auto rankInColumns = [&](AffineExpr index) -> int64_t {
    if (!roles.isReduced(index))
      return isColumn(index) && !endsInDepth
                 ? std::numeric_limits<int64_t>::max()
                 : -1;
    unsigned d = cast<AffineDimExpr>(index).getPosition();
    ArrayRef<AffineExpr> indices = rows->map.getResults();
    return llvm::find_if(indices,
                         [&](AffineExpr e) { return e.isFunctionOfDim(d); }) -
           indices.begin();
  };
  // The driver packs a constant global from any layout.
  if (!draft.decoding && !columns->value.getDefiningOp<memref::GetGlobalOp>())
    static_cast<Mapped &>(*columns) =
        permute(draft, *columns, sortDimensions(*columns, rankInColumns));

  if (keepsOutput)
    return;
  if (draft.start && draft.start.map.getNumResults() > 0)
    draft.start =
        permute(draft, draft.start, sortDimensions(draft.start, isColumn));
  draft.destination = draft.output.value;
  draft.destinationOrder = invertPermutationVector(outputOrder);
  draft.output = permute(draft, draft.output, outputOrder, !draft.start);
}
