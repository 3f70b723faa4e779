// Turns vectors with one scalable dimension into rows that LLVM supports.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature::sve {
#define GEN_PASS_DEF_UNROLLVECTORSPASS
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"
} // namespace armature::sve

using namespace armature;
using namespace armature::sve;

/// Whether `op` only passes vectors on, so that their types are free to change.
static bool isTransparent(Operation *op) {
  return isa<BranchOpInterface, CallOpInterface, RegionBranchOpInterface,
             RegionBranchTerminatorOpInterface, UnrealizedConversionCastOp,
             affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
             memref::StoreOp, ub::PoisonOp, vector::YieldOp>(op);
}

static LogicalResult checkTypesMayChange(Operation *root) {
  WalkResult result = root->walk([](Operation *op) -> WalkResult {
    if (isTransparent(op) || !hasVector(op, [](VectorType type) {
          return type != getPackedType(type);
        }))
      return WalkResult::advance();
    return op->emitOpError(
        "needs the scalable dimension of its vectors to be last, with a "
        "power of two of at least 2 lanes, and elements that SVE has");
  });
  return failure(result.wasInterrupted());
}

/// How a vector is kept in a memref. Only whole predicate registers can be
/// loaded and stored.
static VectorType getStoredType(VectorType type) {
  VectorType packed = getPackedType(type);
  if (!isPredicateRegister(getRowType(type)))
    return packed;
  return VectorType::Builder(packed).setDim(packed.getRank() - 1,
                                            granuleBits / 8);
}

static Value castPredicates(RowBuilder &b, Value source, VectorType type) {
  return b.fromRows(
      type, llvm::map_to_vector(b.getRows(source), [&](Value row) -> Value {
        return CastPredicateOp::create(b, getRowType(type), row);
      }));
}

/// Fits an op on a memref of scalable vectors to the way they are stored.
static void adaptStorage(Operation *op) {
  RowBuilder b(op->getContext());
  b.startAt(op);
  if (isa<memref::StoreOp, affine::AffineStoreOp>(op)) {
    VectorType type = asScalable(op->getOperand(0).getType());
    if (type && getStoredType(type) != type)
      op->setOperand(0,
                     castPredicates(b, op->getOperand(0), getStoredType(type)));
  } else if (isa<memref::LoadOp, affine::AffineLoadOp>(op)) {
    Value result = op->getResult(0);
    VectorType type = asScalable(result.getType());
    if (!type || getStoredType(type) == type)
      return;
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    result.setType(getStoredType(type));
    b.setInsertionPointAfter(op);
    Value narrowed = castPredicates(b, result, type);
    for (OpOperand *use : uses)
      use->set(narrowed);
  } else if (auto slot = dyn_cast<memref::AllocaOp>(op)) {
    // LLVM would align to the whole vector, which its SVE frames cannot do.
    if (asScalable(slot.getType().getElementType()))
      slot.setAlignment(granuleBits / 8);
  }
}

static void packTypes(Operation *root) {
  using Result = std::optional<std::pair<Type, WalkResult>>;
  AttrTypeReplacer replacer;
  replacer.addReplacement([](VectorType type) -> Result {
    return {
        {asScalable(type) ? getPackedType(type) : type, WalkResult::skip()}};
  });
  replacer.addReplacement([](BaseMemRefType type) -> Result {
    if (VectorType element = asScalable(type.getElementType()))
      type = type.cloneWith(std::nullopt, getStoredType(element));
    return {{type, WalkResult::skip()}};
  });
  // Rebuilding an op's attributes is slow, and few ops have a type to change.
  auto changes = [&](Type type) { return replacer.replace(type) != type; };
  root->walk([&](Operation *op) {
    if (op->getNumRegions() || llvm::any_of(op->getResultTypes(), changes))
      replacer.replaceElementsIn(op, /*replaceAttrs=*/true,
                                 /*replaceLocs=*/false, /*replaceTypes=*/true);
  });
  root->walk(adaptStorage);
}

namespace {
struct UnrollVectors : sve::impl::UnrollVectorsPassBase<UnrollVectors> {
  void runOnOperation() override {
    // A function at a time stays in the cache.
    for (Operation &function : getOperation().getOps()) {
      unrollOps(&function, [](VectorType) { return true; });
      if (failed(checkTypesMayChange(&function)))
        return signalPassFailure();
      packTypes(&function);
      // Folding drops the casts between each type and its packed form.
      if (function.hasTrait<OpTrait::IsIsolatedFromAbove>())
        (void)applyPatternsGreedily(&function, FrozenRewritePatternSet());
    }
  }
};
} // namespace
