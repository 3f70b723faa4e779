// Cuts contractions into tiles of given sizes, and fuses their neighbours into
// the loops. With sizes [16] and producers, attention by blocks of rows is
//
//     for i in 0, 16, ... M:
//       scores = contraction(q[i : i + 16], k)
//       out[i : i + 16] = contraction(softmax(scores), v)
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionTiling.h"
#include "armature/Fuse/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_TILECONTRACTIONSPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Whether upstream tiles `op` rightly. It mistakes indices that run backwards
/// or begin past zero, and windows have become contractions anyway.
static bool isFusable(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return isa<ContractionOp>(op);
  return structured.hasPureTensorSemantics() && isMemoryEffectFree(op) &&
         llvm::all_of(structured.getIndexingMapsArray(),
                      [](AffineMap map) {
                        return map.dropZeroResults().isProjectedPermutation();
                      }) &&
         llvm::all_of(structured.getDpsInitsMutable(), isCovered);
}

namespace {
struct TileContractions
    : armature::impl::TileContractionsPassBase<TileContractions> {
  using Base::Base;

  void fuseConsumers(RewriterBase &rewriter,
                     MutableArrayRef<LoopLikeOpInterface> loops) {
    // Each fusion replaces the loops, so the search starts again.
    for (bool isFused = true; isFused;) {
      isFused = false;
      for (Operation *user : llvm::to_vector(loops.front()->getUsers())) {
        // Upstream would also fuse a reduction that sees only part of a row.
        auto structured = dyn_cast<linalg::LinalgOp>(user);
        if (done.contains(user) || !isFusable(user) ||
            (structured && (structured.getNumReductionLoops() > 0 ||
                            !structured.hasOnlyProjectedPermutations())))
          continue;
        isFused = succeeded(scf::tileAndFuseConsumer(rewriter, user, loops));
        if (isFused) {
          done.insert(user);
          break;
        }
      }
    }
  }

  LogicalResult tile(ContractionOp op) {
    if (StringRef why = findTilingObstacle(op, sizes); !why.empty()) {
      armature::remark(op, "not tiled: " + why);
      return success();
    }
    IRRewriter rewriter(op);
    auto tilable = cast<TilingInterface>(op.getOperation());
    scf::SCFTileAndFuseOptions options;
    options.tilingOptions.setTileSizes(
        getAsIndexOpFoldResult(&getContext(), sizes));

    // In a loop over part of a sum, a fill would repeat, and a consumer would
    // see the sum unfinished.
    bool cutsSum = false;
    for (auto [type, size] : llvm::zip(tilable.getLoopIteratorTypes(), sizes))
      cutsSum |= type == utils::IteratorType::reduction && size != 0;
    if (cutsSum || !op.getResult()) {
      auto tiled = scf::tileUsingSCF(rewriter, tilable, options.tilingOptions);
      if (succeeded(tiled))
        rewriter.replaceOp(op, tiled->replacements);
      return tiled;
    }

    options.setFusionControlFn(
        [&](tensor::ExtractSliceOp, OpResult produced, bool)
            -> std::optional<scf::SCFTileAndFuseOptions::ControlFnResult> {
          if (!producers || !isFusable(produced.getOwner()))
            return std::nullopt;
          if (auto generic = dyn_cast<linalg::GenericOp>(produced.getOwner()))
            giveUnitDimensionsLoops(generic);
          return scf::SCFTileAndFuseOptions::ControlFnResult();
        });
    auto fused =
        scf::tileConsumerAndFuseProducersUsingSCF(rewriter, tilable, options);
    if (failed(fused))
      return failure();
    done.insert_range(fused->fusedProducers);
    rewriter.replaceOp(op, fused->replacements.lookup(op.getResult()));
    if (consumers && !fused->loops.empty())
      fuseConsumers(rewriter, fused->loops);
    return success();
  }

  void runOnOperation() override {
    if (llvm::any_of(sizes, [](int64_t size) { return size < 0; })) {
      emitError(getOperation()->getLoc(), "a tile size cannot be negative");
      return signalPassFailure();
    }
    SmallVector<ContractionOp> contractions;
    getOperation()->walk([&](ContractionOp op) { contractions.push_back(op); });
    // A chain is tiled at the end from which fusion reaches all of it.
    if (!consumers)
      std::reverse(contractions.begin(), contractions.end());
    done.clear();
    for (ContractionOp op : contractions)
      if (!done.contains(op) && failed(tile(op)))
        return signalPassFailure();

    // Temporaries shrink to a tile, and the untiled ops lose their last uses.
    RewritePatternSet patterns(&getContext());
    tensor::populateFoldTensorEmptyPatterns(patterns);
    tensor::DimOp::getCanonicalizationPatterns(patterns, &getContext());
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }

  /// The ops that are in the loop of another.
  DenseSet<Operation *> done;
};
} // namespace
