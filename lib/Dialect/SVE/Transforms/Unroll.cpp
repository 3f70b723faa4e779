// Picks the ops that need unrolling, and hands each to its family's rewrite.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"

#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sve;

static auto getAllTypes(Operation *op) {
  return llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes());
}

bool sve::hasVector(Operation *op, VectorTest test) {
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

static bool needsUnrolling(Operation *op, VectorTest isWanted) {
  if (!hasVector(op, isWanted) || llvm::any_of(getAllTypes(op), [](Type type) {
        auto vector = dyn_cast<VectorType>(type);
        return vector && vector.getNumScalableDims() > 1;
      }))
    return false;
  return hasVector(op,
                   [](VectorType type) { return type != getRowType(type); }) ||
         !isSelectable(op);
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

void sve::unrollOps(Operation *root, VectorTest isWanted) {
  // Definitions come before their uses, so that the builder knows their rows.
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *op) {
        auto masked = dyn_cast<vector::MaskOp>(op);
        Operation *inner = masked ? masked.getMaskableOp() : nullptr;
        if (needsUnrolling(op, isWanted) ||
            (inner && needsUnrolling(inner, isWanted)))
          ops.push_back(op);
        return masked ? WalkResult::skip() : WalkResult::advance();
      });

  RowBuilder b(root->getContext());
  for (Operation *op : ops) {
    b.startAt(op);
    auto masked = dyn_cast<vector::MaskOp>(op);
    if (Replacement results =
            masked ? unrollMasked(b, masked) : unroll(b, op, nullptr)) {
      op->replaceAllUsesWith(*results);
      op->erase();
    }
  }
}
