// Recovers the insertion that PyTorch's `select_scatter` is decomposed from:
//
//     where(arange(n) == 2, new, old)  ->  insert_slice new into old[2]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/FoldGuards.h"
#include "armature/Input/Interpreter.h"
#include "armature/Input/Passes.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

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
  while (isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
      tensor.getDefiningOp())) {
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
  if (!choice || !op.hasPureTensorSemantics() || op.hasDynamicShape() ||
      op.getNumDpsInputs() != 3 || op.getNumResults() != 1 ||
      op.getNumReductionLoops() ||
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
  SmallVector<int64_t> offsets(getShape(whole).size()), sizes(getShape(whole));
  for (auto [offset, size] : llvm::zip(offsets, sizes))
    if (size != 1 && rank-- == 0)
      std::tie(offset, size) = std::pair(*place, 1);
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value inserted = tensor::InsertSliceOp::create(
      b, changeUnits(b, part->get(), sizes), whole,
      getAsIndexOpFoldResult(b.getContext(), offsets),
      getAsIndexOpFoldResult(b.getContext(), sizes),
      SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(1)));
  IRRewriter(op).replaceOp(op, changeUnits(b, inserted, getShape(init->get())));
}

namespace {
struct InsertSelectedSlices
    : armature::impl::InsertSelectedSlicesPassBase<InsertSelectedSlices> {
  void runOnOperation() override { getOperation()->walk(insertSelectedSlice); }
};
} // namespace
