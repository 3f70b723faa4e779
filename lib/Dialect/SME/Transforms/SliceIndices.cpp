// Puts slice indices in the form that LLVM 22 selects rightly and cheaply. An
// instruction takes a register plus a small offset. Given a constant that fits
// the offset, LLVM leaves the register unset; and any index may become a
// constant once loops are unrolled. So the register's part is always opaque.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sme;

namespace {
struct SliceIndex {
  OpOperand *operand = nullptr;
  /// The instruction's offsets go from 0 to one less than this.
  int64_t offsets = 1;
};
} // namespace

/// An intrinsic's slice index is its first i32 argument that is not a tile's
/// number. Upstream's ops hold that number as an attribute.
static SliceIndex getIntrinsicSliceIndex(Operation *op) {
  std::string intrinsic = getIntrinsicName(op);
  StringRef name = intrinsic;
  if (!name.consume_front("llvm.aarch64.sme.") || !getStorageUse(op).za)
    return {};
  bool onTile = name.contains(".hor") || name.contains(".ver");
  if (!onTile && !name.contains(".vg") && !name.starts_with("readz") &&
      name != "ldr" && name != "str")
    return {};
  bool skipNumber = onTile && !op->hasAttr("tile_id");
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isInteger(32) &&
        !std::exchange(skipNumber, false))
      return {&operand};
  return {};
}

static SliceIndex getSliceIndex(Operation *op) {
  return TypeSwitch<Operation *, SliceIndex>(op)
      .Case<LoadSliceOp, StoreSliceOp, ReadSlicesOp, WriteSlicesOp>(
          [](auto op) {
            return SliceIndex{&op.getSliceMutable(),
                              op.getTile().getType().getMinSlices()};
          })
      .Case<ReadGroupOp, WriteGroupOp, AddGroupOp, SubGroupOp, FmlaOp, FmlsOp,
            DotOp, VdotOp, MlalOp>(
          [](auto op) { return SliceIndex{&op.getSliceMutable(), 8}; })
      .Case<LoadVectorOp, StoreVectorOp>(
          [](auto op) { return SliceIndex{&op.getSliceMutable()}; })
      .Default(getIntrinsicSliceIndex);
}

/// Splits `index` into a value, null if there is none, and a constant. Indices
/// wrap around long before 32 bits do.
static std::pair<Value, uint32_t> splitConstant(Value index) {
  uint32_t total = 0;
  APInt constant;
  while (auto sum = index.getDefiningOp<arith::AddIOp>()) {
    if (!matchPattern(sum.getRhs(), m_ConstantInt(&constant)))
      break;
    total += constant.getZExtValue();
    index = sum.getLhs();
  }
  if (matchPattern(index, m_ConstantInt(&constant)))
    return {nullptr, total + constant.getZExtValue()};
  return {index, total};
}

void sme::hideSliceIndices(Block &block) {
  // Offsets fold only within a block, so each has bases of its own. LLVM hoists
  // those that it can after selection.
  DenseMap<std::pair<Value, int64_t>, Value> bases;
  for (Operation &op : block) {
    // A loop or a branch will split this block.
    if (op.getNumRegions() > 0)
      bases.clear();
    auto [operand, offsets] = getSliceIndex(&op);
    if (!operand)
      continue;
    ImplicitLocOpBuilder builder(op.getLoc(), &op);
    auto constant = [&](int64_t value) -> Value {
      return arith::ConstantOp::create(
          builder, builder.getI32IntegerAttr(static_cast<int32_t>(value)));
    };
    auto add = [&](Value value, int64_t amount) -> Value {
      return amount ? arith::AddIOp::create(builder, value, constant(amount))
                    : value;
    };
    auto convert = [&](Value value, Type type) -> Value {
      return value.getType() == type
                 ? value
                 : arith::IndexCastOp::create(builder, type, value);
    };

    auto [variable, total] = splitConstant(operand->get());
    int64_t offset = total % offsets, rest = total - offset;
    Value &base = bases[{variable, rest}];
    if (!base && variable && rest == 0 && variable.getDefiningOp<OpaqueOp>())
      base = convert(variable, builder.getI32Type());
    if (!base)
      base = OpaqueOp::create(
          builder, variable ? add(convert(variable, builder.getI32Type()), rest)
                            : constant(rest));
    operand->set(convert(add(base, offset), operand->get().getType()));
  }
}
