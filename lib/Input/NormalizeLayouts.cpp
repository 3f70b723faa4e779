// Moves memref layouts that strides cannot describe, such as tiles, into the
// accesses.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"

namespace armature {
#define GEN_PASS_DEF_NORMALIZELAYOUTSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isIrregular(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && !buffer.isStrided();
}

template <typename Access>
static void applyLayout(Access op) {
  OpBuilder builder(op);
  auto indices = affine::expandAffineMap(
      builder, op.getLoc(), op.getMemRefType().getLayout().getAffineMap(),
      op.getIndices());
  op.getIndicesMutable().assign(*indices);
}

/// Turns a copy or a structured op on such a memref into loads and stores.
static void expandToAccesses(Operation *op) {
  if (llvm::none_of(op->getOperandTypes(), isIrregular))
    return;
  IRRewriter rewriter(op);
  if (auto copy = dyn_cast<memref::CopyOp>(op);
      copy && llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>)) {
    op = linalg::makeMemRefCopyOp(rewriter, op->getLoc(), copy.getSource(),
                                  copy.getTarget());
    rewriter.eraseOp(copy);
    rewriter.setInsertionPoint(op);
  }
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (structured && structured.hasPureBufferSemantics() &&
      succeeded(linalg::linalgOpToLoops(rewriter, structured)))
    rewriter.eraseOp(op);
}

namespace {
struct NormalizeLayouts
    : armature::impl::NormalizeLayoutsPassBase<NormalizeLayouts> {
  void runOnOperation() override {
    getOperation().walk(expandToAccesses);
    bool found = false;
    WalkResult result = getOperation().walk([&](Operation *op) {
      for (Type type :
           llvm::concat<const Type>(llvm::to_vector(op->getOperandTypes()),
                                    llvm::to_vector(op->getResultTypes()))) {
        if (!isIrregular(type))
          continue;
        found = true;
        auto buffer = cast<MemRefType>(type);
        if (!buffer.hasStaticShape() ||
            buffer.getLayout().getAffineMap().getNumSymbols() ||
            isIrregular(affine::normalizeMemRefType(buffer)) ||
            !(isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp,
                  memref::LoadOp, memref::StoreOp, func::CallOp,
                  RegionBranchOpInterface>(op) ||
              op->hasTrait<OpTrait::IsTerminator>())) {
          op->emitOpError() << "uses " << type
                            << "; a layout without strides needs a static "
                               "shape, and allows only loads, stores, copies, "
                               "linalg ops and calls";
          return WalkResult::interrupt();
        }
        if (auto load = dyn_cast<memref::LoadOp>(op))
          applyLayout(load);
        else if (auto store = dyn_cast<memref::StoreOp>(op))
          applyLayout(store);
      }
      return WalkResult::advance();
    });
    if (result.wasInterrupted())
      return signalPassFailure();
    if (!found)
      return;
    AttrTypeReplacer replacer;
    replacer.addReplacement([](MemRefType type) {
      return isIrregular(type) ? affine::normalizeMemRefType(type) : type;
    });
    replacer.recursivelyReplaceElementsIn(getOperation(), /*replaceAttrs=*/true,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
  }
};
} // namespace
