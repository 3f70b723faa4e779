// Canonicalization of ops on tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace armature;
using namespace armature::sme;

static bool isAllTrue(Value mask) {
  if (auto constant = mask.getDefiningOp<vector::ConstantMaskOp>())
    return constant.isAllOnesMask();
  return matchPattern(mask, m_One());
}

static bool isAllFalse(Value mask) {
  if (!mask)
    return false;
  if (auto constant = mask.getDefiningOp<vector::ConstantMaskOp>())
    return llvm::is_contained(constant.getMaskDimSizes(), 0);
  return matchPattern(mask, m_Zero());
}

static LogicalResult dropIfAllTrue(Operation *op, MutableOperandRange mask,
                                   PatternRewriter &rewriter) {
  if (mask.empty() || !isAllTrue(mask[0].get()))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { mask.clear(); });
  return success();
}

/// For ops that do nothing to inactive elements.
template <typename Op>
static LogicalResult foldMask(Op op, PatternRewriter &rewriter) {
  if (!isAllFalse(op.getMask()))
    return dropIfAllTrue(op, op.getMaskMutable(), rewriter);
  rewriter.eraseOp(op);
  return success();
}

template <typename Op>
static LogicalResult foldTileMasks(Op op, PatternRewriter &rewriter) {
  if (isAllFalse(op.getRowMask()) || isAllFalse(op.getColumnMask())) {
    rewriter.eraseOp(op);
    return success();
  }
  return success(
      succeeded(dropIfAllTrue(op, op.getRowMaskMutable(), rewriter)) ||
      succeeded(dropIfAllTrue(op, op.getColumnMaskMutable(), rewriter)));
}

LogicalResult MopaOp::canonicalize(MopaOp op, PatternRewriter &rewriter) {
  return foldTileMasks(op, rewriter);
}

LogicalResult MopsOp::canonicalize(MopsOp op, PatternRewriter &rewriter) {
  return foldTileMasks(op, rewriter);
}

LogicalResult AddhaOp::canonicalize(AddhaOp op, PatternRewriter &rewriter) {
  return foldTileMasks(op, rewriter);
}

LogicalResult AddvaOp::canonicalize(AddvaOp op, PatternRewriter &rewriter) {
  return foldTileMasks(op, rewriter);
}

LogicalResult LoadSliceOp::canonicalize(LoadSliceOp op,
                                        PatternRewriter &rewriter) {
  return dropIfAllTrue(op, op.getMaskMutable(), rewriter);
}

LogicalResult StoreSliceOp::canonicalize(StoreSliceOp op,
                                         PatternRewriter &rewriter) {
  return foldMask(op, rewriter);
}

LogicalResult WriteSlicesOp::canonicalize(WriteSlicesOp op,
                                          PatternRewriter &rewriter) {
  return foldMask(op, rewriter);
}

LogicalResult ReadSlicesOp::canonicalize(ReadSlicesOp op,
                                         PatternRewriter &rewriter) {
  if (isAllFalse(op.getMask())) {
    rewriter.replaceOp(op, op.getPassthru());
    return success();
  }
  if (failed(dropIfAllTrue(op, op.getMaskMutable(), rewriter)))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.getPassthruMutable().clear(); });
  return success();
}

LogicalResult CopyOp::canonicalize(CopyOp op, PatternRewriter &rewriter) {
  if (op.getSource() != op.getTarget())
    return failure();
  rewriter.eraseOp(op);
  return success();
}

/// Drops repeated handles, and takes in a zero that comes just before. Only
/// placed tiles merge, since one op would make all of them live at once.
LogicalResult ZeroOp::canonicalize(ZeroOp op, PatternRewriter &rewriter) {
  auto isPlaced = [](ZeroOp zero) {
    return llvm::all_of(zero.getHandles(), getFootprint);
  };
  Operation *before = op->getPrevNode();
  while (isa_and_nonnull<TileViewOp, GetArrayOp>(before))
    before = before->getPrevNode();
  auto previous = dyn_cast_if_present<ZeroOp>(before);
  bool merge = previous && isPlaced(previous) && isPlaced(op);

  llvm::SetVector<Value> handles;
  if (merge)
    handles.insert_range(previous.getHandles());
  handles.insert_range(op.getHandles());
  if (!merge && handles.size() == op.getHandles().size())
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op->setOperands(handles.getArrayRef()); });
  if (merge)
    rewriter.eraseOp(previous);
  return success();
}
