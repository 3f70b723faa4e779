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
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::sve {
#define GEN_PASS_DEF_UNROLLVECTORSPASS
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"
} // namespace armature::sve

using namespace armature;
using namespace armature::sve;

static auto getAllTypes(Operation *op) {
  return llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes());
}

/// Whether an operand or result with one scalable dimension passes `test`.
static bool hasVector(Operation *op, function_ref<bool(VectorType)> test) {
  return llvm::any_of(getAllTypes(op), [&](Type type) {
    VectorType vector = asScalable(type);
    return vector && test(vector);
  });
}

static bool isSelectablePart(VectorType whole, VectorType part) {
  if (!part.isScalable())
    return isDataRegister(whole) && part.getShape() == whole.getShape();
  return hasShufflableRows(whole);
}

/// Whether upstream's conversion and LLVM take `op`, whose vectors are rows.
static bool isSelectable(Operation *op) {
  using namespace vector;
  return TypeSwitch<Operation *, bool>(op)
      .Case<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, GatherOp, ScatterOp>(
          [](auto op) {
            auto base = dyn_cast<MemRefType>(op.getBase().getType());
            return base && isPlainElement(base.getElementType()) &&
                   base.isLastDimUnitStride();
          })
      .Case([](BroadcastOp op) { return !isa<VectorType>(op.getSourceType()); })
      .Case([](ExtractOp op) { return !isa<VectorType>(op.getType()); })
      .Case([](InsertOp op) {
        return !isa<VectorType>(op.getValueToStoreType());
      })
      .Case<InterleaveOp, DeinterleaveOp>(
          [](auto op) { return hasShufflableRows(op.getSourceVectorType()); })
      .Case([](BitCastOp op) {
        return isPlainElement(op.getSourceVectorType().getElementType()) &&
               isPlainElement(op.getType().getElementType());
      })
      .Case([](ScalableInsertOp op) {
        return isSelectablePart(op.getType(), op.getSourceVectorType());
      })
      .Case([](ScalableExtractOp op) {
        return isSelectablePart(op.getSourceVectorType(), op.getType());
      })
      .Case<CreateMaskOp, FMAOp, ReductionOp, StepOp>([](auto) { return true; })
      .Default([](Operation *op) {
        return !isa_and_nonnull<VectorDialect>(op->getDialect());
      });
}

static bool needsUnrolling(Operation *op) {
  if (!hasVector(op, [](VectorType) { return true; }) ||
      llvm::any_of(getAllTypes(op), [](Type type) {
        auto vector = dyn_cast<VectorType>(type);
        return vector && vector.getNumScalableDims() > 1;
      }))
    return false;
  return hasVector(op,
                   [](VectorType type) { return type != getRowType(type); }) ||
         !isSelectable(op);
}

/// Whether `op` only passes vectors on, so that their types are free to change.
static bool isTransparent(Operation *op) {
  return isa<BranchOpInterface, CallOpInterface, RegionBranchOpInterface,
             RegionBranchTerminatorOpInterface, UnrealizedConversionCastOp,
             affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
             memref::StoreOp, ub::PoisonOp, vector::YieldOp>(op);
}

/// Prints the part of `source` that `position` is a prefix of.
static void printNested(RowBuilder &b, TypedValue<VectorType> source,
                        Position position) {
  using vector::PrintPunctuation;
  VectorType type = source.getType();
  unsigned dim = position.size();
  if (dim == type.getRank()) {
    vector::PrintOp::create(b, b.at(source, position),
                            PrintPunctuation::NoPunctuation);
    return;
  }
  vector::PrintOp::create(b, PrintPunctuation::Open);
  Value first = b.index(0), size = b.getSize(type, dim);
  auto loop = scf::ForOp::create(b, first, size, b.index(1));
  b.setInsertionPointToStart(loop.getBody());
  position.push_back(loop.getInductionVar());
  auto separate = scf::IfOp::create(
      b, b.compare(arith::CmpIPredicate::ne, position.back(), first), false);
  printNested(b, source, position);
  b.setInsertionPointToStart(separate.thenBlock());
  vector::PrintOp::create(b, PrintPunctuation::Comma);
  b.setInsertionPointAfter(loop);
  vector::PrintOp::create(b, PrintPunctuation::Close);
}

static Replacement unroll(RowBuilder &b, Operation *op, Value mask) {
  b.byLane = hasVector(op, [](VectorType type) {
    return !isScalableElement(type.getElementType());
  });
  if (auto print = dyn_cast<vector::PrintOp>(op)) {
    printNested(b, cast<TypedValue<VectorType>>(print.getSource()), {});
    if (print.getPunctuation() != vector::PrintPunctuation::NoPunctuation)
      vector::PrintOp::create(b, print.getPunctuation());
    return SmallVector<Value>();
  }
  if (Replacement results = unrollAccess(b, op, mask))
    return results;
  if (Replacement results = unrollReduction(b, op, mask))
    return results;
  if (Replacement results = unrollShuffle(b, op))
    return results;
  return unrollLanewise(b, op);
}

static Replacement unrollMasked(RowBuilder &b, vector::MaskOp op) {
  Operation *inner = op.getMaskableOp();
  Replacement results =
      inner ? unroll(b, inner, op.getMask())
            : SmallVector<Value>(op.getMaskBlock()->back().getOperands());
  if (results && op.getPassthru()) {
    auto merge = arith::SelectOp::create(b, op.getMask(), results->front(),
                                         op.getPassthru());
    results = unroll(b, merge, nullptr);
  }
  return results;
}

static LogicalResult unrollOps(ModuleOp module) {
  // Definitions come before their uses, so that the builder knows their rows.
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *op) {
        auto masked = dyn_cast<vector::MaskOp>(op);
        Operation *inner = masked ? masked.getMaskableOp() : nullptr;
        if (needsUnrolling(op) || (inner && needsUnrolling(inner)))
          ops.push_back(op);
        return masked ? WalkResult::skip() : WalkResult::advance();
      });

  RowBuilder b(module.getContext());
  for (Operation *op : ops) {
    b.startAt(op);
    auto masked = dyn_cast<vector::MaskOp>(op);
    if (Replacement results =
            masked ? unrollMasked(b, masked) : unroll(b, op, nullptr)) {
      op->replaceAllUsesWith(*results);
      op->erase();
    } else if (!isTransparent(op) && hasVector(op, [](VectorType type) {
                 return type != getPackedType(type);
               })) {
      return op->emitOpError(
          "needs the scalable dimension of its vectors to be last, with a "
          "power of two of at least 2 lanes, and elements that SVE has");
    }
  }
  return success();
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

static void packTypes(ModuleOp module) {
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
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk(adaptStorage);
}

namespace {
struct UnrollVectors : sve::impl::UnrollVectorsPassBase<UnrollVectors> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(unrollOps(module)))
      return signalPassFailure();
    packTypes(module);
    // Folding drops the casts between each type and its packed form.
    (void)applyPatternsGreedily(module, RewritePatternSet(&getContext()));
  }
};
} // namespace
