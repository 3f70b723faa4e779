// Turns scalable vectors into fixed ones, which any host can run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarLowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;

bool run::usesScalableVectors(ModuleOp module) {
  auto isScalable = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.isScalable();
  };
  return module
      .walk([&](Operation *op) {
        return isa<vector::VectorScaleOp, LLVM::vscale>(op) ||
                       llvm::any_of(op->getResultTypes(), isScalable)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Multiplies the sizes that belong to scalable dimensions of `type`.
static SmallVector<int64_t> scale(ArrayRef<int64_t> sizes, VectorType type,
                                  unsigned vscale) {
  SmallVector<int64_t> scaled(sizes);
  for (auto [size, isScalable] : llvm::zip(scaled, type.getScalableDims()))
    size *= isScalable ? vscale : 1;
  return scaled;
}

/// Rewrites the ops whose attributes count in units of vscale.
static void fixOp(Operation *op, unsigned vscale) {
  IRRewriter rewriter(op);
  SmallVector<int64_t> unit = {1};
  TypeSwitch<Operation *>(op)
      .Case<vector::VectorScaleOp, LLVM::vscale>([&](Operation *) {
        rewriter.replaceOpWithNewOp<arith::ConstantOp>(
            op, rewriter.getIntegerAttr(op->getResult(0).getType(), vscale));
      })
      .Case([&](vector::ConstantMaskOp mask) {
        mask.setMaskDimSizes(
            scale(mask.getMaskDimSizes(), mask.getVectorType(), vscale));
      })
      .Case([&](vector::ScalableInsertOp insert) {
        rewriter.replaceOpWithNewOp<vector::InsertStridedSliceOp>(
            op, insert.getValueToStore(), insert.getDest(),
            scale(insert.getPos(), insert.getSourceVectorType(), vscale), unit);
      })
      .Case([&](vector::ScalableExtractOp extract) {
        VectorType type = extract.getResultVectorType();
        rewriter.replaceOpWithNewOp<vector::ExtractStridedSliceOp>(
            op, type, extract.getSource(),
            rewriter.getI64ArrayAttr(scale(extract.getPos(), type, vscale)),
            rewriter.getI64ArrayAttr(scale(type.getShape(), type, vscale)),
            rewriter.getI64ArrayAttr(unit));
      })
      .Case([&](vector::ExtractStridedSliceOp slice) {
        SmallVector<int64_t> sizes;
        for (APInt size : slice.getSizes().getAsValueRange<IntegerAttr>())
          sizes.push_back(size.getSExtValue());
        slice.setSizesAttr(rewriter.getI64ArrayAttr(
            scale(sizes, slice.getSourceVectorType(), vscale)));
      });
}

void run::fixVectorLength(ModuleOp module, unsigned vscale) {
  module.walk([&](Operation *op) { fixOp(op, vscale); });

  auto fix = [&](VectorType type) {
    return VectorType::get(scale(type.getShape(), type, vscale),
                           type.getElementType());
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](VectorType type) -> Type { return fix(type); });
  replacer.addReplacement([&](SplatElementsAttr splat) -> Attribute {
    auto type = dyn_cast<VectorType>(splat.getType());
    return type ? splat.resizeSplat(fix(type)) : splat;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}
