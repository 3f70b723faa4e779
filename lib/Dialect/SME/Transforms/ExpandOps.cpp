// Rewrites sme ops until each is one intrinsic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::sme {
#define GEN_PASS_DEF_EXPANDOPSPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

namespace {
/// Each `expand` builds before its op, and erases the op if it is replaced.
class OpExpander {
public:
  OpExpander(Operation *op, bool hasSME2)
      : builder(op->getLoc(), op), hasSME2(hasSME2) {}

  void expand(StreamingLengthOp op) {
    unsigned bits = op.getElementType().getIntOrFloatBitWidth();
    if (bits == 64)
      return;
    Value words = StreamingLengthOp::create(builder, builder.getI64Type());
    replace(op, bits < 64
                    ? builder.createOrFold<arith::MulIOp>(words,
                                                          getIndex(64 / bits))
                    : builder.createOrFold<arith::ShRUIOp>(words, getIndex(1)));
  }

  void expand(AllocaSaveAreaOp op) { replace(op, buildSaveArea(builder)); }

  void expand(SaveZAOp op) {
    buildZATransfer(builder, op.getBlock(), /*save=*/true);
    op.erase();
  }

  void expand(RestoreZAOp op) {
    buildZATransfer(builder, op.getBlock(), /*save=*/false);
    op.erase();
  }

  /// ZERO's mask names nothing finer than the tiles of 64-bit elements.
  void expand(ZeroOp op) {
    SmallVector<Value> coarse;
    for (Value handle : op.getHandles()) {
      auto tile = dyn_cast<TileType>(handle.getType());
      if (tile && tile.getElementBits() == 128)
        zeroBySlices(handle);
      else
        coarse.push_back(handle);
    }
    if (coarse.empty())
      return op.erase();
    op->setOperands(coarse);
  }

  void expand(LoadSliceOp op) {
    // QEMU 10 does not zero a column's elements after the last active one.
    if (op.getVertical() && op.getMask())
      for (size_t i : llvm::seq(op.getCount()))
        zeroSlice(op.getTile(), add(op.getSlice(), i), /*vertical=*/true);
    splitRows(op);
  }

  void expand(StoreSliceOp op) { splitRows(op); }

  void expand(ReadSlicesOp op) {
    size_t count = op.getNumResults(), step = getStep(op.getTile(), count);
    if (step == count)
      return;
    SmallVector<Value> results;
    for (size_t first = 0; first < count; first += step)
      llvm::append_range(results,
                         ReadSlicesOp::create(builder, op.getTile(),
                                              add(op.getSlice(), first), step,
                                              op.getVertical())
                             .getVectors());
    replace(op, results);
  }

  void expand(WriteSlicesOp op) {
    size_t count = op.getVectors().size(), step = getStep(op.getTile(), count);
    if (step == count)
      return;
    for (size_t first = 0; first < count; first += step)
      WriteSlicesOp::create(builder, op.getTile(), add(op.getSlice(), first),
                            op.getVectors().slice(first, step),
                            /*mask=*/Value(), op.getVertical());
    op.erase();
  }

private:
  /// How many vectors one instruction moves. It may take no more slices than
  /// the tile has at the shortest vector length.
  size_t getStep(TypedValue<TileType> tile, size_t count) const {
    return std::min<size_t>(count, hasSME2 ? tile.getType().getMinSlices() : 1);
  }

  template <typename Op>
  void splitRows(Op op) {
    if (op.getCount() == 1)
      return;
    SmallVector<Value> indices(op.getIndices());
    Value &row = indices.end()[-2];
    Value firstRow = row;
    for (size_t i : llvm::seq(op.getCount())) {
      row = add(firstRow, i);
      Op::create(builder, op.getTile(), add(op.getSlice(), i), op.getBase(),
                 indices, op.getMask(), op.getVertical());
    }
    op.erase();
  }

  void zeroSlice(Value tile, Value slice, bool vertical) {
    VectorType type = cast<TileType>(tile.getType()).getSliceType();
    Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
    WriteSlicesOp::create(builder, tile, slice, zero, /*mask=*/Value(),
                          vertical);
  }

  void zeroBySlices(Value tile) {
    Value words = StreamingLengthOp::create(builder, builder.getI64Type());
    Value one = getIndex(1);
    Value slices = arith::ShRUIOp::create(builder, words, one);
    auto loop = scf::ForOp::create(builder, getIndex(0), slices, one);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    zeroSlice(tile, loop.getInductionVar(), /*vertical=*/false);
  }

  Value getIndex(size_t value) {
    return arith::ConstantIndexOp::create(builder, static_cast<int64_t>(value));
  }

  Value add(Value index, size_t amount) {
    if (amount == 0)
      return index;
    return arith::AddIOp::create(builder, index, getIndex(amount));
  }

  static void replace(Operation *op, ValueRange values) {
    op->replaceAllUsesWith(values);
    op->erase();
  }

  ImplicitLocOpBuilder builder;
  bool hasSME2;
};

struct ExpandOps : impl::ExpandOpsPassBase<ExpandOps> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    bool hasSME2 = !target || target->has("sme2");
    getOperation()->walk([&](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<AllocaSaveAreaOp, LoadSliceOp, ReadSlicesOp, RestoreZAOp,
                SaveZAOp, StoreSliceOp, StreamingLengthOp, WriteSlicesOp,
                ZeroOp>([&](auto op) { OpExpander(op, hasSME2).expand(op); });
    });
    getOperation()->walk([](Block *block) { hideSliceIndices(*block); });
  }
};
} // namespace
} // namespace armature::sme
