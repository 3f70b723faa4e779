// Spells scans, and memrefs of 2-D scalable vectors, with more common ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace armature::tiles {

static void expandScan(vector::ScanOp op) {
  KernelBuilder b(op);
  VectorType type = op.getSourceType();
  int64_t dim = op.getReductionDim();
  auto order = llvm::to_vector(llvm::seq(type.getRank()));
  std::rotate(order.begin(), order.begin() + dim, order.begin() + dim + 1);
  Value source = vector::TransposeOp::create(b, op.getSource(), order);
  auto getStep = [&](Index i) -> Value {
    return vector::ExtractOp::create(b, source, OpFoldResult(b.get(i)));
  };

  int64_t size = type.getDimSize(dim);
  Value first = op.getInclusive() ? getStep(0) : op.getInitialValue();
  Values initial{vector::BroadcastOp::create(b, source.getType(), first),
                 first};
  Values results =
      b.loop(1, type.getScalableDims()[dim] ? scaled(b, size) : size, 1,
             initial, [&](Index i, ValueRange carried) -> Values {
               Value term = getStep(op.getInclusive() ? i : b.sub(i, 1));
               Value total = vector::makeArithReduction(
                   b, b.getLoc(), op.getKind(), carried[1], term);
               return {vector::InsertOp::create(b, total, carried[0],
                                                OpFoldResult(b.get(i))),
                       total};
             });
  results[0] = vector::TransposeOp::create(b, results[0],
                                           invertPermutationVector(order));
  op->replaceAllUsesWith(results);
  op.erase();
}

/// Gives a local buffer of vectors their dimensions as its own last ones.
template <typename AllocOp>
static void flattenBuffer(AllocOp op) {
  auto element = dyn_cast<VectorType>(op.getType().getElementType());
  if (!element || !isTiled(element) ||
      !llvm::all_of(
          op->getUsers(),
          llvm::IsaPred<memref::LoadOp, memref::StoreOp, memref::DeallocOp>))
    return;
  KernelBuilder b(op);
  SmallVector<int64_t> shape(op.getType().getShape());
  llvm::append_range(shape, getMemRefLike(element).getShape());
  Values sizes = op.getDynamicSizes();
  sizes.append(getDynamicSizes(b, element));
  Value buffer = AllocOp::create(
      b, MemRefType::get(shape, element.getElementType()), sizes);

  for (Operation *user : llvm::make_early_inc_range(op->getUsers())) {
    b.setInsertionPoint(user);
    if (auto load = dyn_cast<memref::LoadOp>(user))
      load.replaceAllUsesWith(
          readWhole(b, user->getLoc(), element, buffer, load.getIndices()));
    else if (auto store = dyn_cast<memref::StoreOp>(user))
      writeWhole(b, user->getLoc(), store.getValue(), buffer,
                 store.getIndices());
    else
      memref::DeallocOp::create(b, buffer);
    user->erase();
  }
  op.erase();
}

void expandRareOps(FunctionOpInterface function) {
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op) ||
        (isa<vector::ScanOp>(op) && touchesTiles(op)))
      ops.push_back(op);
  });
  for (Operation *op : ops)
    if (auto scan = dyn_cast<vector::ScanOp>(op))
      expandScan(scan);
    else if (auto onHeap = dyn_cast<memref::AllocOp>(op))
      flattenBuffer(onHeap);
    else
      flattenBuffer(cast<memref::AllocaOp>(op));
}

} // namespace armature::tiles
