// Follows chains of updates, and keeps long ones away from bufferization's
// analysis.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InsertionChains.h"

#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"

using namespace armature;
using bufferization::MaterializeInDestinationOp;

bool armature::overwrites(linalg::LinalgOp op, OpOperand *init) {
  return !op.payloadUsesValueFromOperand(init) &&
         op.getMatchingIndexingMap(init).isPermutation();
}

SmallVector<Value> armature::findUpdateChain(Value tensor) {
  SmallVector<Value> chain = {tensor};
  while (auto result = dyn_cast<OpResult>(chain.back())) {
    Operation *op = result.getOwner();
    OpOperand *init = nullptr;
    if (auto producer = dyn_cast<DestinationStyleOpInterface>(op))
      init = producer.getTiedOpOperand(result);
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      init = loop.getTiedLoopInit(result);
    else if (isa<tensor::CastOp, tensor::CollapseShapeOp,
                 tensor::ExpandShapeOp>(op))
      init = &op->getOpOperand(0);
    else
      break;
    chain.push_back(init->get());
    if (auto structured = dyn_cast<linalg::LinalgOp>(op);
        structured && overwrites(structured, init))
      break;
  }
  return chain;
}

Value armature::createInsertedView(ImplicitLocOpBuilder &b,
                                   tensor::InsertSliceOp op, Value buffer) {
  SmallVector<OpFoldResult> offsets = op.getMixedOffsets(),
                            sizes = op.getMixedSizes(),
                            strides = op.getMixedStrides();
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      op.getSourceType().getShape(), cast<MemRefType>(buffer.getType()),
      offsets, sizes, strides);
  return memref::SubViewOp::create(b, type, buffer, offsets, sizes, strides);
}

/// The analysis of a shorter chain is quick, and may save its copies.
constexpr size_t longestAnalyzedChain = 24;

/// The insertion that alone uses the result of `op`, as its destination.
static tensor::InsertSliceOp getNext(tensor::InsertSliceOp op) {
  auto next = op->hasOneUse()
                  ? dyn_cast<tensor::InsertSliceOp>(*op->user_begin())
                  : nullptr;
  return next && next.getDest() == op && next->getBlock() == op->getBlock()
             ? next
             : nullptr;
}

/// The write of the chain's result to an output, if the chain can fill that.
static MaterializeInDestinationOp
findOutput(ArrayRef<tensor::InsertSliceOp> chain) {
  Operation *last = chain.back();
  for (Operation *user : last->getUsers())
    if (auto write = dyn_cast<MaterializeInDestinationOp>(user);
        write && write.getRestrict() && write->getBlock() == last->getBlock() &&
        isa<MemRefType>(write.getDest().getType()) &&
        DominanceInfo().properlyDominates(write.getDest(), chain.front()))
      return write;
  return nullptr;
}

static void bufferizeChain(MutableArrayRef<tensor::InsertSliceOp> chain) {
  ImplicitLocOpBuilder b(chain.front().getLoc(), chain.front());
  auto copy = [&](Value tensor, Value buffer) {
    MaterializeInDestinationOp::create(b, TypeRange(), tensor, buffer,
                                       /*restrict=*/false, /*writable=*/true);
  };
  Value start = chain.front().getDest(), whole;
  // An argument has been copied to be written to, as it is again below.
  auto spare = start.getDefiningOp<linalg::CopyOp>();
  if (spare && start.hasOneUse() &&
      spare.getInputs()[0].getType() == start.getType())
    start = spare.getInputs()[0];
  MaterializeInDestinationOp output = findOutput(chain);
  auto state = start.getDefiningOp<bufferization::ToTensorOp>();
  bool isInPlace = !output && !spare && state && state.getWritable() &&
                   start.hasOneUse() &&
                   state->getBlock() == chain.front()->getBlock();
  if (output) {
    whole = output.getDest();
    output.erase();
  } else if (isInPlace) {
    whole = state.getBuffer();
  } else {
    whole =
        memref::AllocOp::create(b, tensor::getMixedSizes(b, b.getLoc(), start),
                                getElementTypeOrSelf(start));
    whole.getDefiningOp()->setAttr(temporaryAttrName, b.getUnitAttr());
  }
  if (!isInPlace && !start.getDefiningOp<tensor::EmptyOp>())
    copy(start, whole);
  for (tensor::InsertSliceOp op : chain) {
    b.setInsertionPoint(op);
    b.setLoc(op.getLoc());
    copy(op.getSource(), createInsertedView(b, op, whole));
  }
  if (!chain.back()->use_empty())
    chain.back()->replaceAllUsesWith(bufferization::ToTensorOp::create(
        b, start.getType(), whole, /*restrict=*/true, /*writable=*/!output));
  for (tensor::InsertSliceOp op : llvm::reverse(chain))
    op.erase();
  if (spare && spare->use_empty())
    spare.erase();
}

void armature::bufferizeLongInsertionChains(Operation *root) {
  SmallVector<SmallVector<tensor::InsertSliceOp>> chains;
  // What is inserted may be computed in place, so nested chains add up.
  DenseMap<Value, size_t> lengths;
  root->walk([&](tensor::InsertSliceOp op) {
    auto earlier = op.getDest().getDefiningOp<tensor::InsertSliceOp>();
    size_t length =
        (earlier && getNext(earlier) ? lengths.lookup(earlier) : 0) + 1;
    if (op.getSource().hasOneUse())
      length += lengths.lookup(op.getSource());
    if (getNext(op) || length <= longestAnalyzedChain) {
      lengths[op] = length;
      return;
    }
    SmallVector<tensor::InsertSliceOp> &chain = chains.emplace_back(1, op);
    for (; earlier && getNext(earlier);
         earlier = earlier.getDest().getDefiningOp<tensor::InsertSliceOp>())
      chain.push_back(earlier);
    std::reverse(chain.begin(), chain.end());
  });
  for (SmallVector<tensor::InsertSliceOp> &chain : chains)
    bufferizeChain(chain);
}
