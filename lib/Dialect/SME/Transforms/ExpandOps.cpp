// Rewrites sme ops until each is one intrinsic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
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

  void expand(LoadSliceOp op) { splitRows(op); }
  void expand(StoreSliceOp op) { splitRows(op); }

  void expand(ReadSlicesOp op) {
    VectorType type = op.getVectorType(), moved = getMovedType(type);
    size_t count = op.getNumResults(), step = getStep(op.getTile(), count);
    if (step == count && moved == type)
      return;
    SmallVector<Value> results;
    for (size_t first = 0; first < count; first += step) {
      auto part = ReadSlicesOp::create(
          builder, SmallVector<Type>(step, moved), op.getTile(),
          add(op.getSlice(), first), castMask(op.getMask(), moved),
          bitcast(op.getPassthru(), moved), op.getVertical());
      for (Value vector : part.getVectors())
        results.push_back(bitcast(vector, type));
    }
    replace(op, results);
  }

  void expand(WriteSlicesOp op) {
    VectorType moved = getMovedType(op.getVectorType());
    size_t count = op.getVectors().size(), step = getStep(op.getTile(), count);
    if (step == count && moved == op.getVectorType())
      return;
    SmallVector<Value> vectors = llvm::map_to_vector(
        op.getVectors(), [&](Value vector) { return bitcast(vector, moved); });
    for (size_t first = 0; first < count; first += step)
      WriteSlicesOp::create(builder, op.getTile(), add(op.getSlice(), first),
                            ArrayRef(vectors).slice(first, step),
                            castMask(op.getMask(), moved), op.getVertical());
    op.erase();
  }

private:
  /// How many vectors one instruction moves. It may take no more slices than
  /// the tile has at the shortest vector length.
  size_t getStep(TypedValue<TileType> tile, size_t count) const {
    return std::min<size_t>(count, hasSME2 ? tile.getType().getMinSlices() : 1);
  }

  /// LLVM has no register type with 128-bit elements.
  VectorType getMovedType(VectorType type) {
    if (type.getElementTypeBitWidth() < 128)
      return type;
    return VectorType::get({2}, builder.getI64Type(), {true});
  }

  Value bitcast(Value vector, VectorType type) {
    if (!vector || vector.getType() == type)
      return vector;
    return builder.createOrFold<vector::BitCastOp>(type, vector);
  }

  Value castMask(Value mask, VectorType lanes) {
    if (!mask || mask.getType() == getMaskType(lanes))
      return mask;
    auto convert = [&](StringRef direction, Type type, Value value) {
      return LLVM::CallIntrinsicOp::create(
                 builder, type,
                 builder.getStringAttr("llvm.aarch64.sve.convert." + direction +
                                       ".svbool"),
                 value)
          .getResult(0);
    };
    Type bytes = VectorType::get({16}, builder.getI1Type(), {true});
    return convert("from", getMaskType(lanes), convert("to", bytes, mask));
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

  void zeroBySlices(Value tile) {
    VectorType type = VectorType::get({2}, builder.getI64Type(), {true});
    Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
    Value words = StreamingLengthOp::create(builder, builder.getI64Type());
    Value one = getIndex(1);
    Value slices = arith::ShRUIOp::create(builder, words, one);
    auto loop = scf::ForOp::create(builder, getIndex(0), slices, one);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    WriteSlicesOp::create(builder, tile, loop.getInductionVar(),
                          ValueRange(zero));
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
