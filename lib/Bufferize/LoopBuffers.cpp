// Keeps loops from carrying a new buffer from each trip to the next.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoopBuffers.h"

#include "armature/Walk.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;

bool armature::hasLoopCarriedBuffers(Operation *root) {
  return containsOp(root, [](LoopLikeOpInterface loop) {
    return llvm::any_of(ValueRange(loop.getInits()).getTypes(),
                        llvm::IsaPred<BaseMemRefType>);
  });
}

static bool hasStaticShapes(LoopLikeOpInterface loop) {
  return isa<scf::ForOp, scf::WhileOp>(*loop) &&
         llvm::all_of(ValueRange(loop.getInits()).getTypes(), [](Type type) {
           auto buffer = dyn_cast<BaseMemRefType>(type);
           return !buffer || buffer.hasStaticShape();
         });
}

/// The buffer that `value` is, once every loop keeps its buffers in place.
static Value findOrigin(Value value) {
  if (auto cast = value.getDefiningOp<memref::CastOp>())
    return findOrigin(cast.getSource());
  auto argument = dyn_cast<BlockArgument>(value);
  Operation *owner =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  unsigned number = argument ? argument.getArgNumber()
                             : cast<OpResult>(value).getResultNumber();
  if (auto branch = dyn_cast<scf::IfOp>(owner)) {
    Value origin = findOrigin(branch.thenYield().getOperand(number));
    return origin == findOrigin(branch.elseYield().getOperand(number)) ? origin
                                                                       : value;
  }
  auto loop = dyn_cast<LoopLikeOpInterface>(owner);
  if (!loop || !hasStaticShapes(loop))
    return value;
  if (auto whileLoop = dyn_cast<scf::WhileOp>(owner))
    return findOrigin(argument &&
                              argument.getOwner() == whileLoop.getBeforeBody()
                          ? whileLoop.getInits()[number]
                          : whileLoop.getConditionOp().getArgs()[number]);
  return findOrigin(loop.getInits()[argument ? number - 1 : number]);
}

static void keepInPlace(LoopLikeOpInterface loop, Allocator allocate) {
  MutableArrayRef<OpOperand> yields = *loop.getYieldedValuesMutable();
  SmallVector<std::pair<Value, Value>> copies;
  for (auto [yield, init] : llvm::zip(yields, loop.getInits())) {
    auto type = dyn_cast<MemRefType>(init.getType());
    if (!type)
      continue;
    Value next = yield.get(), origin = findOrigin(next);
    yield.set(init);
    if (origin == findOrigin(init))
      continue;
    // What is not new in this trip may be another carried buffer, which the
    // copies below overwrite.
    auto alloc = origin.getDefiningOp<memref::AllocOp>();
    if (!alloc || !loop->isAncestor(alloc)) {
      OpBuilder builder(yield.getOwner());
      Value saved =
          allocate(builder, loop.getLoc(),
                   MemRefType::get(type.getShape(), type.getElementType()), {});
      memref::CopyOp::create(builder, loop.getLoc(), next, saved);
      next = saved;
    }
    copies.emplace_back(next, init);
  }
  for (auto [from, to] : copies) {
    OpBuilder builder(yields.front().getOwner());
    memref::CopyOp::create(builder, loop.getLoc(), from, to);
  }

  // Nothing is carried round now, so what the condition passes on can be
  // allocated once.
  if (auto whileLoop = dyn_cast<scf::WhileOp>(*loop))
    for (Value forwarded : whileLoop.getConditionOp().getArgs())
      if (isa<MemRefType>(forwarded.getType()))
        if (auto alloc = findOrigin(forwarded).getDefiningOp<memref::AllocOp>();
            alloc && loop->isAncestor(alloc) &&
            alloc.getType().hasStaticShape())
          alloc->moveBefore(loop);
}

void armature::keepLoopBuffersInPlace(Operation *root, Allocator allocate) {
  SmallVector<LoopLikeOpInterface> loops;
  root->walk([&](LoopLikeOpInterface loop) {
    if (hasStaticShapes(loop))
      loops.push_back(loop);
  });
  for (LoopLikeOpInterface loop : loops)
    keepInPlace(loop, allocate);
}
