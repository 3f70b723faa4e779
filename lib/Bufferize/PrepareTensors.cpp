// Arranges tensor ops so that bufferization makes few temporaries, with short
// lives, and few copies.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CustomCalls.h"
#include "EarlyWrites.h"
#include "InPlaceState.h"
#include "InsertionChains.h"
#include "OverwriteRows.h"
#include "armature/Bufferize/KeptInits.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/SeparateResults.h"
#include "armature/Bufferize/Snapshots.h"
#include "armature/Dialect/LinalgUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_PREPARETENSORSPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Writes a reshaped tensor by reshaping its destination, so that its producer
/// can write there directly.
static LogicalResult
reshapeDestination(bufferization::MaterializeInDestinationOp op,
                   PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(op.getDest().getType());
  Operation *reshape = op.getSource().getDefiningOp();
  if (!type || !type.getLayout().isIdentity() || !op.getRestrict() ||
      !isReshape(reshape))
    return failure();
  if (type.getShape() != op.getSource().getType().getShape())
    return failure();
  Value source = reshape->getOperand(0);
  ArrayRef<int64_t> shape = cast<ShapedType>(source.getType()).getShape();
  auto viewType = MemRefType::get(shape, type.getElementType(), AffineMap(),
                                  type.getMemorySpace());
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointAfterValue(op.getDest());
  Value view;
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(reshape)) {
    view = memref::CollapseShapeOp::create(rewriter, op.getLoc(), viewType,
                                           op.getDest(),
                                           expand.getReassociationIndices());
  } else {
    auto groups =
        cast<tensor::CollapseShapeOp>(reshape).getReassociationIndices();
    if (joinsDynamicSizes(viewType, groups))
      return failure();
    view = memref::ExpandShapeOp::create(rewriter, op.getLoc(), viewType,
                                         op.getDest(), groups);
  }
  rewriter.modifyOpInPlace(op, [&] {
    op.getSourceMutable().assign(source);
    op.getDestMutable().assign(view);
  });
  return success();
}

/// Whether an update of `tensor` has to work on a copy.
static bool mustBeCopied(Value tensor) {
  tensor = findUpdateChain(tensor).back();
  auto buffer = tensor.getDefiningOp<bufferization::ToTensorOp>();
  return (buffer && !buffer.getWritable()) ||
         (matchPattern(tensor, m_Constant()) &&
          !tensor.getDefiningOp()->getAttrOfType<SplatElementsAttr>("value"));
}

/// Makes the ops that compute an output in place start from an empty tensor,
/// which the output's buffer then replaces.
static LogicalResult
startFromEmpty(bufferization::MaterializeInDestinationOp op,
               PatternRewriter &rewriter) {
  if (!op.getRestrict())
    return failure();
  // Others may read each step of an update, as they do of a cache, which is
  // then copied only once.
  bool isUpdate = mustBeCopied(op.getSource());
  OpOperand *init = &op.getSourceMutable();
  for (Value value = init->get(); value.hasOneUse() || isUpdate;
       value = init->get()) {
    auto result = dyn_cast<OpResult>(value);
    if (auto producer = value.getDefiningOp<DestinationStyleOpInterface>())
      init = producer.getTiedOpOperand(result);
    else if (auto loop = value.getDefiningOp<scf::ForOp>())
      init = loop.getTiedLoopInit(result);
    else
      break;
    if (auto structured = dyn_cast<linalg::LinalgOp>(init->getOwner());
        structured && overwrites(structured, init))
      break;
  }
  Value start = init->get();
  Operation *first = init->getOwner();
  auto structured = dyn_cast<linalg::LinalgOp>(first);
  bool isRead = !structured || !overwrites(structured, init);
  if (first == op || start.getDefiningOp<tensor::EmptyOp>() ||
      (isRead && !mustBeCopied(start)))
    return failure();

  // A slice that is taken out, updated and put back is taken from the copy.
  SmallVector<OpOperand *> uses = {init};
  if (auto insertion = dyn_cast<tensor::InsertSliceOp>(first))
    if (auto slice = findUpdateChain(insertion.getSource())
                         .back()
                         .getDefiningOp<tensor::ExtractSliceOp>();
        slice && slice.getSource() == start &&
        slice->getBlock() == first->getBlock() &&
        slice.isSameAs(insertion, std::equal_to<>())) {
      uses.push_back(&slice.getSourceMutable());
      first = slice;
    }
  Location loc = first->getLoc();
  rewriter.setInsertionPoint(first);
  auto type = cast<RankedTensorType>(start.getType());
  Value fresh = tensor::EmptyOp::create(
      rewriter, loc, type,
      tensor::createDynamicDimValues(rewriter, loc, start));
  if (isRead)
    fresh = linalg::CopyOp::create(rewriter, loc, start, fresh).getResult(0);
  for (OpOperand *use : uses)
    rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(fresh); });
  return success();
}

/// A large splat is cheaper to make than to store.
static LogicalResult fillSplat(arith::ConstantOp op,
                               PatternRewriter &rewriter) {
  auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!splat || !isa<RankedTensorType>(op.getType()) ||
      !splat.getElementType().isSignlessIntOrFloat())
    return failure();
  SmallVector<OpOperand *> inits;
  for (OpOperand &use : op->getUses())
    if (auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
        user && user.isDpsInit(&use))
      inits.push_back(&use);
  if (inits.empty())
    return failure();
  for (OpOperand *use : inits) {
    rewriter.setInsertionPoint(use->getOwner());
    Location loc = use->getOwner()->getLoc();
    Value scalar = arith::ConstantOp::create(rewriter, loc,
                                             splat.getSplatValue<TypedAttr>());
    Value empty =
        tensor::EmptyOp::create(rewriter, loc, op.getType(), ValueRange());
    Value filled =
        linalg::FillOp::create(rewriter, loc, scalar, empty).getResult(0);
    rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(filled); });
  }
  return success();
}

/// Whether `op` makes its result from nothing, or from data that is so small
/// that making it again costs no more than copying it.
static bool isInitializer(Operation *op) {
  if (isa_and_present<tensor::EmptyOp>(op))
    return true;
  auto structured = dyn_cast_or_null<linalg::LinalgOp>(op);
  return structured && structured.hasPureTensorSemantics() &&
         op->getNumResults() == 1 &&
         structured.getBlock()->getOperations().size() == 1 &&
         structured.getNumReductionLoops() == 0 &&
         structured.getDpsInits()[0].getDefiningOp<tensor::EmptyOp>() &&
         llvm::all_of(structured.getDpsInputOperands(), [&](OpOperand *input) {
           return structured.getRank(input) < structured.getNumLoops();
         });
}

/// Gives each op that overwrites a tensor an initializer of its own, just
/// before it. Shared, that would be one long-lived buffer and many copies.
static void privatizeInitializer(OpOperand &use) {
  Operation *init = use.get().getDefiningOp();
  Operation *user = use.getOwner();
  if (!isInitializer(init))
    return;
  if (!isa<tensor::EmptyOp>(init)) {
    auto destination = dyn_cast<DestinationStyleOpInterface>(user);
    if (!destination || !destination.isDpsInit(&use))
      return;
  }
  // An `scf.forall`'s terminator may hold nothing else.
  if (isa<ParallelCombiningOpInterface>(user))
    user = user->getParentOp();
  Operation *copy = OpBuilder(user).clone(*init);
  if (isa<tensor::EmptyOp>(copy))
    copy->setLoc(user->getLoc());
  use.set(copy->getResult(0));
  for (OpOperand &operand : copy->getOpOperands())
    if (isa<TensorType>(operand.get().getType()))
      privatizeInitializer(operand);
}

/// Upstream's analysis refuses a module in which any function never returns.
/// Gives such a function a return that nothing reaches.
static void addDeadReturn(func::FuncOp function) {
  if (function.isExternal() || !function.getOps<func::ReturnOp>().empty())
    return;
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToStart(function.addBlock());
  SmallVector<Value> results;
  for (Type type : function.getResultTypes())
    results.push_back(ub::PoisonOp::create(builder, type));
  func::ReturnOp::create(builder, results);
}

namespace {
struct PrepareTensors : armature::impl::PrepareTensorsPassBase<PrepareTensors> {
  void runOnOperation() override {
    promoteGlobalsToState(getOperation());
    RewritePatternSet patterns(&getContext());
    patterns.add(reshapeDestination);
    patterns.add(fillSplat, /*benefit=*/2);
    patterns.add(startFromEmpty);
    linalg::populateDecomposePadPatterns(patterns);
    tensor::populateDecomposeTensorConcatPatterns(patterns);
    tensor::populateFoldTensorEmptyPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));

    if (failed(takeSnapshots(getOperation())))
      return signalPassFailure();
    expandCustomCalls(getOperation());
    reuseOldState(getOperation());
    getOperation().walk(overwriteRows);
    SmallVector<OpOperand *> uses;
    getOperation().walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (isa<TensorType>(operand.get().getType()))
          uses.push_back(&operand);
    });
    for (OpOperand *use : uses)
      privatizeInitializer(*use);
    getOperation().walk<WalkOrder::PostOrder, ReverseIterator>(
        [](Operation *op) {
          if (isInitializer(op) && op->use_empty())
            op->erase();
        });
    separateResults(getOperation());
    getOperation().walk(addDeadReturn);
    forbidUnsafeEarlyWrites(getOperation());
    lowerStateWrites(getOperation());
    bufferizeLongInsertionChains(getOperation());
    markKeptInits(getOperation());
  }
};
} // namespace
