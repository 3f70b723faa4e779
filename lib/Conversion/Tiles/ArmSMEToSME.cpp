// Turns the tile values of `arm_sme` into the tile handles of `sme`. A value
// keeps its handle until its last use, which may update it in place; any
// earlier update works on a copy.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lines.h"
#include "OuterProducts.h"

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/ArmSME/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_CONVERTARMSMETOSMEPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

namespace armature::tiles {

static sme::TileType getHandleType(Type tile) {
  return sme::TileType::get(tile.getContext(), getElementTypeOrSelf(tile));
}

/// Whether `op` only passes tiles on.
static bool passesTiles(Operation *op) {
  auto select = dyn_cast<arith::SelectOp>(op);
  return select ? !isTiled(select.getCondition().getType())
                : sme::isForwarder(op);
}

/// Whether making the result of `op` anew is cheaper than keeping it in ZA.
static bool isRemade(Operation *op) {
  return isa_and_nonnull<arm_sme::ZeroOp, arm_sme::GetTileOp, ub::PoisonOp>(op);
}

static bool isConvertible(Operation *op) {
  auto isLegal = [](Type type) {
    return !isTiled(type) || arm_sme::isValidSMETileVectorType(type);
  };
  return llvm::all_of(op->getOperandTypes(), isLegal) &&
         llvm::all_of(op->getResultTypes(), isLegal) &&
         !isa<arm_sme::TileLoadOp, arm_sme::TileStoreOp>(op) &&
         (isa<arm_sme::ArmSMETileOpInterface>(op) || isRemade(op) ||
          passesTiles(op));
}

template <typename Op>
static bool isVertical(Op op) {
  return op.getLayout() == arm_sme::TileSliceLayout::Vertical;
}

namespace {
class HandleConverter {
public:
  void run(FunctionOpInterface function, ArrayRef<Operation *> ops);

private:
  Value getHandle(ImplicitLocOpBuilder &b, Value tile);
  Value takeHandle(ImplicitLocOpBuilder &b, OpOperand &use);
  Value convertProduct(ImplicitLocOpBuilder &b, Operation *op,
                       const ProductKind &kind);
  Value convert(ImplicitLocOpBuilder &b, Operation *op);

  DenseSet<OpOperand *> lastUses;
  DenseMap<Value, Value> handles;
};
} // namespace

static Value allocate(ImplicitLocOpBuilder &b, Type tile, bool zeroed) {
  Value handle = sme::AllocTileOp::create(b, getHandleType(tile));
  if (zeroed)
    sme::ZeroOp::create(b, handle);
  return handle;
}

/// A handle through which to read `tile`.
Value HandleConverter::getHandle(ImplicitLocOpBuilder &b, Value tile) {
  Operation *op = tile.getDefiningOp();
  if (isRemade(op))
    return allocate(b, tile.getType(), isa<arm_sme::ZeroOp>(op));
  return handles.at(tile);
}

/// A handle with the contents of `use` that nothing else needs.
Value HandleConverter::takeHandle(ImplicitLocOpBuilder &b, OpOperand &use) {
  Value handle = getHandle(b, use.get());
  if (isRemade(use.get().getDefiningOp()) || lastUses.contains(&use))
    return handle;
  Value copy = allocate(b, use.get().getType(), /*zeroed=*/false);
  sme::CopyOp::create(b, handle, copy);
  return copy;
}

/// All outer products take two factors, then two masks, then the accumulator.
Value HandleConverter::convertProduct(ImplicitLocOpBuilder &b, Operation *op,
                                      const ProductKind &kind) {
  OpOperand &last = op->getOpOperands().back();
  Value tile = isTiled(last.get().getType())
                   ? takeHandle(b, last)
                   : allocate(b, op->getResult(0).getType(), /*zeroed=*/true);
  Value lhs = op->getOperand(0), rhs = op->getOperand(1), rows, columns;
  if (op->getNumOperands() >= 4) {
    rows = op->getOperand(2);
    columns = op->getOperand(3);
  }
  kind.create(b, tile, lhs, rhs, rows, columns);
  return tile;
}

/// Gives the op's result: a handle for a tile, and null if there is none.
Value HandleConverter::convert(ImplicitLocOpBuilder &b, Operation *any) {
  if (std::optional<ProductKind> kind = ProductKind::of(any))
    return convertProduct(b, any, *kind);
  return llvm::TypeSwitch<Operation *, Value>(any)
      .Case([&](arm_sme::CopyTileOp op) {
        return takeHandle(b, op.getTileMutable());
      })
      .Case([&](arm_sme::LoadTileSliceOp op) {
        Value tile = takeHandle(b, op.getTileMutable());
        sme::LoadSliceOp::create(
            b, tile, op.getTileSliceIndex(), op.getBase(), op.getIndices(),
            fitSliceMask(b, op.getMask(), tile), isVertical(op));
        return tile;
      })
      .Case([&](arm_sme::StoreTileSliceOp op) {
        Value tile = getHandle(b, op.getTile());
        sme::StoreSliceOp::create(
            b, tile, op.getTileSliceIndex(), op.getBase(), op.getIndices(),
            fitSliceMask(b, op.getMask(), tile), isVertical(op));
        return Value();
      })
      .Case([&](arm_sme::InsertTileSliceOp op) {
        Value tile = takeHandle(b, op.getTileMutable());
        Value slice = b.createOrFold<vector::BitCastOp>(
            getHandleType(op.getType()).getSliceType(), op.getVector());
        sme::WriteSlicesOp::create(b, tile, op.getTileSliceIndex(), slice,
                                   /*mask=*/Value(), isVertical(op));
        return tile;
      })
      .Case([&](arm_sme::ExtractTileSliceOp op) {
        auto read = sme::ReadSlicesOp::create(b, getHandle(b, op.getTile()),
                                              op.getTileSliceIndex(),
                                              /*count=*/1, isVertical(op));
        return b.createOrFold<vector::BitCastOp>(op.getType(),
                                                 read.getVectors()[0]);
      })
      .Default(Value());
}

void HandleConverter::run(FunctionOpInterface function,
                          ArrayRef<Operation *> ops) {
  Liveness liveness(function);
  for (Operation *op : ops)
    for (OpOperand &use : op->getOpOperands())
      if (isTiled(use.get().getType()) &&
          !isRemade(use.get().getDefiningOp()) && sme::isLastUse(use, liveness))
        lastUses.insert(&use);

  // What control flow passes on becomes a handle in place. Until the end, a
  // cast stands in for it, so that each op sees operands of the types it wants.
  SmallVector<Operation *> replaced;
  auto retype = [&](OpBuilder &b, Value merge) {
    if (!isTiled(merge.getType()))
      return;
    auto standIn = UnrealizedConversionCastOp::create(
        b, merge.getLoc(), merge.getType(), ValueRange());
    merge.replaceAllUsesWith(standIn.getResult(0));
    merge.setType(getHandleType(merge.getType()));
    handles[standIn.getResult(0)] = merge;
    replaced.push_back(standIn);
  };
  function.walk([&](Block *block) {
    auto b = OpBuilder::atBlockBegin(block);
    for (Value argument : block->getArguments())
      retype(b, argument);
  });

  for (Operation *op : ops) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (passesTiles(op)) {
      for (OpOperand &use : op->getOpOperands())
        if (isTiled(use.get().getType()))
          use.set(takeHandle(b, use));
      for (Value result : op->getResults())
        retype(b, result);
      continue;
    }
    replaced.push_back(op);
    Value result = convert(b, op);
    if (result && sme::isHandle(result.getType()))
      handles[op->getResult(0)] = result;
    else if (result)
      op->getResult(0).replaceAllUsesWith(result);
  }
  for (Operation *op : llvm::reverse(replaced))
    op->erase();
}

namespace {
struct ConvertArmSMEToSME
    : armature::impl::ConvertArmSMEToSMEPassBase<ConvertArmSMEToSME> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      if (failed(convert(function)))
        signalPassFailure();
  }

  LogicalResult convert(FunctionOpInterface function) {
    IRRewriter rewriter(&getContext());
    function.walk([&](arm_sme::StreamingVLOp op) {
      rewriter.setInsertionPoint(op);
      rewriter.replaceOpWithNewOp<sme::StreamingLengthOp>(
          op, op.getType(),
          rewriter.getIntegerType(8 *
                                  arm_sme::getSizeInBytes(op.getTypeSize())));
    });
    if (getTileOpsInOrder(function).empty())
      return success();

    (void)eraseUnreachableBlocks(rewriter, function->getRegions());
    SmallVector<Operation *> ops = getTileOpsInOrder(function);
    auto *obstacle = llvm::find_if_not(ops, isConvertible);
    if (obstacle != ops.end() ||
        llvm::any_of(function.getArgumentTypes(), isTiled)) {
      (obstacle != ops.end() ? *obstacle : function.getOperation())
          ->emitOpError(
              "is not yet in terms of tile slices; run "
              "--sme-pass-tiles-in-memory and --sme-split-into-tiles first");
      return failure();
    }
    HandleConverter().run(function, ops);
    return sme::resolveHandles(function, sme::Ownership::Moved);
  }
};
} // namespace

} // namespace armature::tiles
