// Respells the slices and casts that upstream would canonicalize wrongly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/FoldGuards.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace armature;

SmallVector<ReassociationIndices>
armature::groupUnitDims(ArrayRef<int64_t> shape) {
  SmallVector<ReassociationIndices> groups(1);
  for (auto [dim, size] : llvm::enumerate(shape)) {
    groups.back().push_back(dim);
    if (size != 1 && llvm::any_of(shape.drop_front(dim + 1),
                                  [](int64_t later) { return later != 1; }))
      groups.emplace_back();
  }
  return groups;
}

namespace {
/// A slice whose constant sizes have become static.
struct Slice {
  SmallVector<OpFoldResult> sizes;
  /// The dimensions of the whole that the slice keeps, and their sizes.
  SmallVector<unsigned> kept;
  SmallVector<int64_t> shape;
  /// Collapses that shape to one without unit dimensions.
  SmallVector<ReassociationIndices> groups;
};
} // namespace

/// Upstream takes a slice of lower rank to have dropped its first unit
/// dimensions. Matches if that is untrue of `part`, which `op` slices from
/// `whole`, now or once the sizes are folded.
static std::optional<Slice> matchMisreadSlice(OffsetSizeAndStrideOpInterface op,
                                              ShapedType whole,
                                              ShapedType part) {
  int64_t toDrop = whole.getRank() - part.getRank();
  if (!toDrop)
    return std::nullopt;
  auto dropped = computeRankReductionMask(op.getStaticSizes(), part.getShape());
  Slice slice;
  slice.sizes = op.getMixedSizes();
  (void)foldDynamicIndexList(slice.sizes, /*onlyNonNegative=*/true);
  if (!dropped || !verifyInBoundsSlice(whole.getShape(), op.getMixedOffsets(),
                                       slice.sizes, op.getMixedStrides())
                       .isValid)
    return std::nullopt;
  SmallVector<int64_t> guess, sizes = decomposeMixedValues(slice.sizes).first;
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    if (!dropped->contains(dim)) {
      slice.kept.push_back(dim);
      slice.shape.push_back(size);
    }
    if (size != 1 || toDrop-- <= 0)
      guess.push_back(size);
  }
  // On memrefs it also goes by the strides, but forgets the slice's own.
  bool isAmbiguous = llvm::is_contained(slice.shape, 1) &&
                     !llvm::all_of(op.getMixedStrides(), isOneInteger);
  if (guess == slice.shape && !isAmbiguous)
    return std::nullopt;
  if (!llvm::all_of(slice.shape, [](int64_t size) { return size == 1; }))
    slice.groups = groupUnitDims(slice.shape);
  return slice;
}

/// A slice that drops all of its unit dimensions leaves nothing to guess.
static LogicalResult extractAndExpand(tensor::ExtractSliceOp op,
                                      PatternRewriter &rewriter) {
  auto slice = matchMisreadSlice(op, op.getSourceType(), op.getType());
  if (!slice)
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  RankedTensorType type = op.getType().clone(slice->shape);
  Value part = tensor::ExtractSliceOp::create(
      b, tensor::CollapseShapeOp::inferCollapsedType(type, slice->groups),
      op.getSource(), op.getMixedOffsets(), slice->sizes, op.getMixedStrides());
  auto sizes = llvm::map_to_vector(
      slice->kept, [&](unsigned dim) { return slice->sizes[dim]; });
  part = tensor::ExpandShapeOp::create(b, type, part, slice->groups, sizes);
  rewriter.replaceOp(op, b.createOrFold<tensor::CastOp>(op.getType(), part));
  return success();
}

template <typename Insert>
static LogicalResult collapseAndInsert(Insert op, PatternRewriter &rewriter) {
  auto slice = matchMisreadSlice(op, op.getDestType(), op.getSourceType());
  if (!slice)
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  // An `scf.forall`'s terminator may hold nothing else.
  if (isa<tensor::ParallelInsertSliceOp>(op))
    b.setInsertionPoint(op->getParentOp());
  Value part = b.createOrFold<tensor::CastOp>(
      op.getSourceType().clone(slice->shape), op.getSource());
  part = tensor::CollapseShapeOp::create(b, part, slice->groups);
  rewriter.replaceOpWithNewOp<Insert>(op, part, op.getDest(),
                                      op.getMixedOffsets(), slice->sizes,
                                      op.getMixedStrides());
  return success();
}

/// A reshape could not give the unit dimensions the strides in the type.
static LogicalResult reinterpretSubView(memref::SubViewOp op,
                                        PatternRewriter &rewriter) {
  auto slice = matchMisreadSlice(op, op.getSourceType(), op.getType());
  if (!slice)
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value full =
      memref::SubViewOp::create(b, op.getSource(), op.getMixedOffsets(),
                                op.getMixedSizes(), op.getMixedStrides());
  auto layout = memref::ExtractStridedMetadataOp::create(b, full);
  auto asInType = [&](int64_t stated, Value actual) -> OpFoldResult {
    if (ShapedType::isDynamic(stated))
      return actual;
    return b.getIndexAttr(stated);
  };
  auto [statedStrides, statedOffset] = op.getType().getStridesAndOffset();
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [dim, stride] : llvm::zip_equal(slice->kept, statedStrides)) {
    sizes.push_back(op.getMixedSizes()[dim]);
    strides.push_back(asInType(stride, layout.getStrides()[dim]));
  }
  rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, op.getType(), full, asInType(statedOffset, layout.getOffset()), sizes,
      strides);
  return success();
}

/// Upstream would cancel the two casts, though the first drops bits.
template <typename Cast>
static LogicalResult keepTruncation(Cast op, PatternRewriter &rewriter) {
  auto first = op.getIn().template getDefiningOp<Cast>();
  if (!first || !getElementTypeOrSelf(op.getType()).isIndex())
    return failure();
  Type narrow = first.getType(), wide = rewriter.getI64Type();
  unsigned bits = getElementTypeOrSelf(narrow).getIntOrFloatBitWidth();
  // Front ends pass sizes as i32, and later passes must see which are equal.
  bool isSize = isa_and_present<tensor::DimOp, memref::DimOp, linalg::IndexOp>(
      first.getIn().getDefiningOp());
  if (bits >= 64 ||
      (bits >= 32 &&
       (isSize || bits >= DataLayout::closest(op).getTypeSizeInBits(
                              rewriter.getIndexType()))))
    return failure();
  if (auto shaped = dyn_cast<ShapedType>(narrow))
    wide = shaped.clone(wide);
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value low =
      arith::TruncIOp::create(b, narrow, Cast::create(b, wide, first.getIn()));
  rewriter.replaceOpWithNewOp<Cast>(op, op.getType(), low);
  return success();
}

void armature::populateFoldGuardPatterns(RewritePatternSet &patterns) {
  constexpr unsigned aheadOfUpstream = 100;
  patterns.add(extractAndExpand, aheadOfUpstream);
  patterns.add(collapseAndInsert<tensor::InsertSliceOp>, aheadOfUpstream);
  patterns.add(collapseAndInsert<tensor::ParallelInsertSliceOp>,
               aheadOfUpstream);
  patterns.add(reinterpretSubView, aheadOfUpstream);
  patterns.add(keepTruncation<arith::IndexCastOp>, aheadOfUpstream);
  patterns.add(keepTruncation<arith::IndexCastUIOp>, aheadOfUpstream);
}
