// Recovers the insertion that PyTorch's `select_scatter` is decomposed from:
//
//     where(arange(n) == 2, new, old)  ->  insert_slice new into old[2]
//
// Slices of slices are then merged, so that `t[i, a:b] = x` is one insertion,
// which can happen in place.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/FoldGuards.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Interpreter.h"
#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Affine/ViewLikeInterfaceUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_INSERTSELECTEDSLICESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static ArrayRef<int64_t> getShape(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

static SmallVector<int64_t> dropUnits(ArrayRef<int64_t> shape) {
  return llvm::filter_to_vector(shape, [](int64_t size) { return size != 1; });
}

/// What indexes each dimension of `operand` that is not a unit.
static SmallVector<AffineExpr> getIndices(OpOperand *operand) {
  auto op = cast<linalg::LinalgOp>(operand->getOwner());
  SmallVector<AffineExpr> indices;
  for (auto [size, index] :
       llvm::zip(op.getShape(operand),
                 op.getMatchingIndexingMap(operand).getResults()))
    if (size != 1)
      indices.push_back(index);
  return indices;
}

/// `tensor` before the reshapes that only added or dropped units.
static Value skipUnitReshapes(Value tensor) {
  while (isReshape(tensor.getDefiningOp())) {
    Value source = tensor.getDefiningOp()->getOperand(0);
    if (dropUnits(getShape(source)) != dropUnits(getShape(tensor)))
      break;
    tensor = source;
  }
  return tensor;
}

static Value changeUnits(ImplicitLocOpBuilder &b, Value tensor,
                         ArrayRef<int64_t> shape) {
  tensor = skipUnitReshapes(tensor);
  if (getShape(tensor) == shape)
    return tensor;
  Value bare = b.createOrFold<tensor::CollapseShapeOp>(
      tensor, groupUnitDims(getShape(tensor)));
  return b.createOrFold<tensor::ExpandShapeOp>(
      cast<ShapedType>(tensor.getType()).clone(shape), bare,
      groupUnitDims(shape));
}

/// Whether a few small elementwise ops are all that `tensor` comes from.
static bool isCheapToInterpret(Value tensor, unsigned depth = 6) {
  constexpr int64_t mostElements = 4096;
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  Operation *op = tensor.getDefiningOp();
  if (!type)
    return true;
  auto structured = dyn_cast_if_present<linalg::LinalgOp>(op);
  return op && depth && type.hasStaticShape() &&
         type.getNumElements() <= mostElements &&
         !(structured && structured.getNumReductionLoops()) &&
         !containsOp(op, [](tensor::ExtractOp) { return true; }) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isCheapToInterpret(operand, depth - 1);
         });
}

/// The place of the only true element of `mask`, if that is known.
static std::optional<int64_t> findOnlyTrue(Value mask) {
  DenseElementsAttr known =
      isCheapToInterpret(mask) ? interpret(mask) : nullptr;
  if (!known || llvm::count(known.getValues<bool>(), true) != 1)
    return std::nullopt;
  auto bits = known.getValues<bool>();
  return llvm::find(bits, true) - bits.begin();
}

static void insertSelectedSlice(linalg::GenericOp op) {
  auto choice = dyn_cast<arith::SelectOp>(op.getBody()->front());
  if (!choice || !op.hasPureTensorSemantics() || op.getNumDpsInputs() != 3 ||
      op.getNumResults() != 1 || op.getNumReductionLoops() ||
      !llvm::equal(choice->getOperands(), op.getRegionInputArgs()) ||
      op.getBody()->back().getOperand(0) != choice ||
      !llvm::all_of(op->getOpOperands(), [](OpOperand &operand) {
        return isa<TensorType>(operand.get().getType());
      }))
    return;
  OpOperand *mask = op.getDpsInputOperand(0), *part = op.getDpsInputOperand(1),
            *old = op.getDpsInputOperand(2), *init = op.getDpsInitOperand(0);
  SmallVector<AffineExpr> all = getIndices(init), tested = getIndices(mask);
  const AffineExpr *axis =
      tested.size() == 1 ? llvm::find(all, tested.front()) : all.end();
  // A slice of one element is not worth finding.
  if (axis == all.end() || all.size() < 2 || getIndices(old) != all ||
      !op.getMatchingIndexingMap(init).isPermutation())
    return;
  size_t rank = axis - all.begin();
  all.erase(axis);
  std::optional<int64_t> place =
      getIndices(part) == all ? findOnlyTrue(mask->get()) : std::nullopt;
  if (!place)
    return;

  Value whole = skipUnitReshapes(old->get());
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(b, b.getLoc(), whole),
                            offsets(sizes.size(), b.getIndexAttr(0)),
                            strides(sizes.size(), b.getIndexAttr(1));
  for (auto [offset, size, known] : llvm::zip(offsets, sizes, getShape(whole)))
    if (known != 1 && rank-- == 0) {
      offset = b.getIndexAttr(*place);
      size = b.getIndexAttr(1);
    }
  SmallVector<int64_t> shape = decomposeMixedValues(sizes).first;
  // One operand may know a size that another does not.
  if (dropUnits(shape) != dropUnits(getShape(part->get())) ||
      dropUnits(getShape(whole)) != dropUnits(getShape(init->get())))
    return;
  Value inserted = tensor::InsertSliceOp::create(
      b, changeUnits(b, part->get(), shape), whole, offsets, sizes, strides);
  IRRewriter(op).replaceOp(op, changeUnits(b, inserted, getShape(init->get())));
}

///     part = whole[i]; part[j] = x; whole[i] = part  ->  whole[i, j] = x
static LogicalResult insertDirectly(tensor::InsertSliceOp outer,
                                    PatternRewriter &rewriter) {
  auto inner = outer.getSource().getDefiningOp<tensor::InsertSliceOp>();
  auto part =
      inner ? inner.getDest().getDefiningOp<tensor::ExtractSliceOp>() : nullptr;
  if (!part || part.getSource() != outer.getDest() ||
      !part.isSameAs(outer, isEqualConstantIntOrValue))
    return failure();
  rewriter.setInsertionPoint(inner);
  SmallVector<OpFoldResult> offsets, sizes, strides;
  if (failed(affine::mergeOffsetsSizesAndStrides(rewriter, inner.getLoc(), part,
                                                 inner, part.getDroppedDims(),
                                                 offsets, sizes, strides)))
    return failure();
  Value whole =
      tensor::InsertSliceOp::create(rewriter, inner.getLoc(), inner.getSource(),
                                    part.getSource(), offsets, sizes, strides);
  rewriter.replaceOp(outer, whole);
  // Others who read the updated part find it in the whole.
  IRMapping updated;
  updated.map(part.getSource(), whole);
  rewriter.replaceOp(inner, rewriter.clone(*part, updated));
  return success();
}

/// The slice of `whole` that `part` is an update of, by insertions or element
/// by element.
static tensor::ExtractSliceOp findUpdatedSlice(Value part, Value whole,
                                               unsigned depth = 4) {
  Operation *op = skipUnitReshapes(part).getDefiningOp();
  if (auto slice = dyn_cast_if_present<tensor::ExtractSliceOp>(op))
    return slice.getSource() == whole ? slice : nullptr;
  if (!depth || !isa_and_present<tensor::InsertSliceOp, linalg::LinalgOp>(op))
    return nullptr;
  for (Value operand : op->getOperands())
    if (isa<RankedTensorType>(operand.getType()) &&
        dropUnits(getShape(operand)) == dropUnits(getShape(part)))
      if (auto slice = findUpdatedSlice(operand, whole, depth - 1))
        return slice;
  return nullptr;
}

///     stack([f(state[0]), g(state[1])])  ->  state[0] = f(state[0]); ...
static void insertStackedLayers(Value next, Value state) {
  if (!isa<RankedTensorType>(state.getType()) ||
      next.getType() != state.getType())
    return;
  auto stack = skipUnitReshapes(next).getDefiningOp<tensor::ConcatOp>();
  ArrayRef<int64_t> shape = getShape(state);
  if (!stack || stack.getDim() != 0 || ShapedType::isDynamicShape(shape) ||
      shape.empty() || stack->getNumOperands() != shape[0] ||
      stack.getType().getDimSize(0) != shape[0] ||
      !llvm::all_equal(stack->getOperandTypes()))
    return;
  SmallVector<int64_t> offsets(shape.size()), sizes(shape);
  sizes[0] = 1;
  SmallVector<tensor::ExtractSliceOp> slices;
  Operation *previous = nullptr;
  for (Value part : stack.getInputs()) {
    tensor::ExtractSliceOp slice = findUpdatedSlice(part, state);
    if (!slice || slice.getStaticOffsets() != ArrayRef(offsets) ||
        slice.getStaticSizes() != ArrayRef(sizes) || !slice.hasUnitStride() ||
        slice->getBlock() != stack->getBlock() ||
        (previous && !previous->isBeforeInBlock(slice)))
      return;
    previous = skipUnitReshapes(part).getDefiningOp();
    slices.push_back(slice);
    ++offsets[0];
  }
  for (auto [part, slice] : llvm::zip_equal(stack.getInputs(), slices)) {
    // The layers before this one are all that has changed.
    slice.getSourceMutable().assign(state);
    ImplicitLocOpBuilder b(stack.getLoc(), stack);
    b.setInsertionPointAfterValue(skipUnitReshapes(part));
    state = tensor::InsertSliceOp::create(
        b, changeUnits(b, part, getShape(slice)), state,
        slice.getMixedOffsets(), slice.getMixedSizes(),
        slice.getMixedStrides());
  }
  next.replaceAllUsesWith(state);
}

static void insertStackedLayers(func::ReturnOp end) {
  auto function = cast<func::FuncOp>(end->getParentOp());
  Signature signature = getSignature(function);
  for (auto [result, argument] :
       llvm::zip(end->getOpOperands(), signature.overwritten))
    if (uint64_t(argument) < function.getNumArguments())
      insertStackedLayers(result.get(), function.getArgument(argument));
}

namespace {
struct InsertSelectedSlices
    : armature::impl::InsertSelectedSlicesPassBase<InsertSelectedSlices> {
  void runOnOperation() override {
    getOperation()->walk(insertSelectedSlice);
    getOperation()->walk([](func::ReturnOp end) { insertStackedLayers(end); });
    if (!containsOp(getOperation(),
                    [](OffsetSizeAndStrideOpInterface) { return true; }))
      return;
    RewritePatternSet patterns(&getContext());
    patterns.add(insertDirectly);
    tensor::populateReassociativeReshapeFoldingPatterns(patterns);
    tensor::populateMergeConsecutiveInsertExtractSlicePatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace
