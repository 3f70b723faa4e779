// Turns a pad into fills of its borders alone. Its interior is then written
// once, and often directly by the op that computes it.
//
//     before:  y = pad(x, low = 1, high = 2)
//     after:   y[1 : n + 1] = x;  y[0 : 1] = 0;  y[n + 1 : n + 3] = 0
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Fuse/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {
#define GEN_PASS_DEF_SPLITPADSPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;

/// A smaller interior takes so little time to fill that a loop for each border
/// is not worth its code.
constexpr int64_t kMinInteriorElements = 512;

static bool isWorthSplitting(tensor::PadOp pad) {
  RankedTensorType source = pad.getSourceType();
  return !source.hasStaticShape() ||
         source.getNumElements() >= kMinInteriorElements;
}

static void split(RewriterBase &rewriter, tensor::PadOp pad, Value padding) {
  Location loc = pad.getLoc();
  rewriter.setInsertionPoint(pad);
  ReifiedRankedShapedTypeDims shapes;
  if (failed(reifyResultShapes(rewriter, pad, shapes)))
    return;
  if (pad->isAncestor(padding.getParentRegion()->getParentOp()))
    padding = rewriter.clone(*padding.getDefiningOp())->getResult(0);
  Value result = tensor::EmptyOp::create(rewriter, loc, shapes[0],
                                         pad.getType().getElementType());

  // The part that no fill has covered yet shrinks to the interior.
  SmallVector<OpFoldResult> sizes = shapes[0];
  SmallVector<OpFoldResult> offsets(sizes.size(), rewriter.getIndexAttr(0));
  SmallVector<OpFoldResult> strides(sizes.size(), rewriter.getIndexAttr(1));
  // Borders that came first would be equal in equal pads, and so be shared and
  // copied. They would also come between the ops that compute the interior.
  result = tensor::InsertSliceOp::create(
      rewriter, loc, pad.getSource(), result, pad.getMixedLowPad(),
      tensor::getMixedSizes(rewriter, loc, pad.getSource()), strides);
  for (unsigned dim : llvm::seq(sizes.size())) {
    auto fillBorder = [&](OpFoldResult offset, OpFoldResult size) {
      if (isZeroInteger(size))
        return;
      offsets[dim] = offset;
      sizes[dim] = size;
      Value border = tensor::ExtractSliceOp::create(rewriter, loc, result,
                                                    offsets, sizes, strides);
      border =
          linalg::FillOp::create(rewriter, loc, padding, border).getResult(0);
      result = tensor::InsertSliceOp::create(rewriter, loc, border, result,
                                             offsets, sizes, strides);
    };
    OpFoldResult low = pad.getMixedLowPad()[dim];
    OpFoldResult inside =
        tensor::getMixedSize(rewriter, loc, pad.getSource(), dim);
    OpFoldResult end = affine::makeComposedFoldedAffineApply(
        rewriter, loc,
        rewriter.getAffineSymbolExpr(0) + rewriter.getAffineSymbolExpr(1),
        {low, inside});
    fillBorder(rewriter.getIndexAttr(0), low);
    fillBorder(end, pad.getMixedHighPad()[dim]);
    offsets[dim] = low;
    sizes[dim] = inside;
  }
  rewriter.replaceOp(
      pad, rewriter.createOrFold<tensor::CastOp>(loc, pad.getType(), result));
}

namespace {
struct SplitPadsPass : armature::impl::SplitPadsPassBase<SplitPadsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](tensor::PadOp pad) {
      Value padding = pad.getConstantPaddingValue();
      if (padding && padding.getType().isIntOrFloat() && isWorthSplitting(pad))
        split(rewriter, pad, padding);
    });
  }
};
} // namespace
