// Writes a result over an operand that is read element by element, and never
// again. A residual add
//     y = alloc;  y = contraction(t, w) { sum + x };  dealloc x
// becomes
//     x = contraction(t, w) { sum + x }
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockBuffers.h"
#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature {
#define GEN_PASS_DEF_WORKINPLACEPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

/// How far `access` moves with each loop, and then where it begins.
static SmallVector<int64_t> flatten(const ArrayAccess &access,
                                    ArrayRef<int64_t> sizes) {
  SmallVector<int64_t> terms(sizes.size());
  terms.push_back(*access.offset);
  for (auto [index, stride] : llvm::zip_equal(access.indices, access.strides)) {
    terms.back() += index.constant * stride;
    for (auto [loop, size] : llvm::enumerate(sizes))
      terms[loop] += size > 1 ? index.coefficients[loop] * stride : 0;
  }
  return terms;
}

/// Whether `op` reads each element of `input` just once, to compute the element
/// of `output` that has the same place in its buffer.
static bool isElementwise(const StaticOp &op, const ArrayAccess &input,
                          const ArrayAccess &output) {
  if (input.isWritten || !input.offset || !output.offset ||
      flatten(input, op.sizes) != flatten(output, op.sizes))
    return false;
  if (auto contraction = dyn_cast<ContractionOp>(op.op))
    return input.operand->getOperandNumber() >=
           contraction.getNumFactorOperands();
  auto structured = cast<linalg::LinalgOp>(op.op);
  AffineMap map = structured.getMatchingIndexingMap(output.operand);
  return map.isPermutation() &&
         (isa<linalg::GenericOp>(op.op) ||
          map == structured.getMatchingIndexingMap(input.operand));
}

/// Kernels see that they work in place only if both operands are one value.
static void readOutput(Operation *op, OpOperand &input, OpOperand &output) {
  input.set(output.get());
  auto copyMap = [&](auto mapped) {
    auto maps = llvm::to_vector(mapped.getIndexingMaps().getValue());
    maps[input.getOperandNumber()] = maps[output.getOperandNumber()];
    mapped.setIndexingMapsAttr(ArrayAttr::get(op->getContext(), maps));
  };
  if (auto contraction = dyn_cast<ContractionOp>(op))
    copyMap(contraction);
  else if (auto generic = dyn_cast<linalg::GenericOp>(op))
    copyMap(generic);
}

static void eraseDeallocs(Value buffer) {
  for (Operation *user : llvm::to_vector(buffer.getUsers()))
    if (isa<memref::DeallocOp>(user))
      user->erase();
}

/// Makes one buffer of `old` and `fresh`, which takes over from it.
static void merge(OwnBuffer &old, OwnBuffer &fresh) {
  bool keepsFresh = isa<BlockArgument>(fresh.value);
  OwnBuffer &kept = keepsFresh ? fresh : old, &gone = keepsFresh ? old : fresh;
  auto alloc = gone.value.getDefiningOp<memref::AllocOp>();
  Operation *keptAlloc = kept.value.getDefiningOp();
  eraseDeallocs(old.value);
  if (!keptAlloc) {
    eraseDeallocs(gone.value);
  } else if (alloc->isBeforeInBlock(keptAlloc)) {
    keptAlloc->moveBefore(alloc);
  }
  alloc.getResult().replaceUsesWithIf(kept.value, [](OpOperand &use) {
    return isa<memref::DeallocOp>(use.getOwner());
  });
  IRRewriter rewriter(alloc);
  MemRefType type = alloc.getType();
  Value view = kept.value;
  if (view.getType() != type)
    view = memref::ReinterpretCastOp::create(rewriter, alloc.getLoc(), type,
                                             view, 0, type.getShape(),
                                             type.getStridesAndOffset().first);
  rewriter.replaceOp(alloc, view);
  kept.first = old.first;
  kept.last = fresh.last;
}

/// Returns whether an output of the block's `step` now takes an input's place.
static bool reuseInput(BlockBuffers &buffers, int64_t step) {
  std::optional<StaticOp> op = StaticOp::match(buffers.steps[step]);
  if (!op)
    return false;
  auto getAccesses = [&](Value base) {
    return llvm::make_filter_range(
        op->accesses, [=](ArrayAccess &access) { return access.base == base; });
  };
  for (ArrayAccess &output : op->accesses) {
    OwnBuffer *fresh = buffers.lookUp(output.base);
    if (!output.isWritten || !fresh || fresh->first != step ||
        !llvm::hasSingleElement(getAccesses(output.base)))
      continue;
    for (ArrayAccess &input : op->accesses) {
      OwnBuffer *old = buffers.lookUp(input.base);
      if (!old || old->last != step || old->bytes != fresh->bytes ||
          getElementTypeOrSelf(old->value) !=
              getElementTypeOrSelf(fresh->value) ||
          (isa<BlockArgument>(old->value) &&
           isa<BlockArgument>(fresh->value)) ||
          llvm::is_contained(op->tables, input.base) ||
          !llvm::all_of(getAccesses(input.base), [&](ArrayAccess &each) {
            return isElementwise(*op, each, output);
          }))
        continue;
      for (ArrayAccess &each : getAccesses(input.base))
        readOutput(op->op, *each.operand, *output.operand);
      merge(*old, *fresh);
      return true;
    }
  }
  return false;
}

namespace {
struct WorkInPlace : armature::impl::WorkInPlacePassBase<WorkInPlace> {
  void runOnOperation() override {
    if (!savesMemory(getOperation()))
      return;
    getOperation().walk([](Block *block) {
      if (block->getOps<memref::AllocOp>().empty())
        return;
      BlockBuffers buffers(*block);
      for (int64_t step : llvm::seq<int64_t>(buffers.steps.size()))
        while (reuseInput(buffers, step)) {
        }
    });
  }
};
} // namespace
