// Converts the `arm_sme.intr` ops, which name their tiles by number, to ops on
// views of the function's own ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lines.h"
#include "OuterProducts.h"

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature {
#define GEN_PASS_DEF_CONVERTARMSMEINTRINSICSPASS
#include "armature/Conversion/Passes.h.inc"

namespace {
class IntrinsicConverter {
public:
  /// `name` lacks the prefix "arm_sme.intr.".
  IntrinsicConverter(Operation *op, StringRef name)
      : b(op), op(op), name(name) {}
  /// Gives the op's result, if it has one.
  Value convert();

private:
  Value getTile(Type element, unsigned number) {
    return sme::TileViewOp::create(b,
                                   sme::TileType::get(b.getContext(), element),
                                   sme::GetArrayOp::create(b), number);
  }
  Value getTile(Type element) {
    return getTile(element, op->getAttrOfType<IntegerAttr>("tile_id").getInt());
  }
  Value toIndex(Value integer) {
    return arith::IndexCastOp::create(b, b.getIndexType(), integer);
  }

  void convertZero();
  void convertProduct();
  void convertSliceAccess();
  Value convertSliceMove();

  KernelBuilder b;
  Operation *op;
  StringRef name;
};
} // namespace

void IntrinsicConverter::convertZero() {
  uint32_t mask = cast<arm_sme::aarch64_sme_zero>(op).getTileMask();
  Values tiles;
  for (unsigned number : llvm::seq(llvm::bit_width(mask)))
    if (mask >> number & 1)
      tiles.push_back(getTile(b.getI64Type(), number));
  if (!tiles.empty())
    sme::ZeroOp::create(b, tiles);
}

void IntrinsicConverter::convertProduct() {
  Value rows = op->getOperand(0), columns = op->getOperand(1);
  Value lhs = op->getOperand(2), rhs = op->getOperand(3);
  Type element = getElementTypeOrSelf(lhs);
  if (name.ends_with(".za32"))
    element = b.getI32Type();
  else if (name.ends_with(".wide"))
    element = isa<FloatType>(element)
                  ? Type(b.getF32Type())
                  : b.getIntegerType(element.isInteger(8) ? 32 : 64);
  tiles::ProductKind::named(name).create(b, getTile(element), lhs, rhs, rows,
                                         columns);
}

void IntrinsicConverter::convertSliceAccess() {
  // The names are those of the instructions, from "ld1b" to "st1q".
  Type element = b.getIntegerType(8 << StringRef("bhwdq").find(name[3]));
  Value tile = getTile(element), slice = toIndex(op->getOperand(2));
  Value memory = b.view({op->getOperand(1), element}), start = b.get(0);
  Value mask = tiles::fitSliceMask(b, op->getOperand(0), tile);
  if (name.starts_with("ld"))
    sme::LoadSliceOp::create(b, tile, slice, memory, start, mask,
                             name.ends_with("vert"));
  else
    sme::StoreSliceOp::create(b, tile, slice, memory, start, mask,
                              name.ends_with("vert"));
}

Value IntrinsicConverter::convertSliceMove() {
  bool reads = name.starts_with("read"), vertical = name.ends_with("vert");
  Value vector = op->getOperand(reads ? 0 : 2),
        slice = toIndex(op->getOperand(reads ? 2 : 0));
  Value tile = getTile(getElementTypeOrSelf(vector)), mask = op->getOperand(1);
  if (reads)
    return sme::ReadSlicesOp::create(b, vector.getType(), tile, slice, mask,
                                     vector, vertical)
        .getVectors()[0];
  sme::WriteSlicesOp::create(b, tile, slice, vector, mask, vertical);
  return {};
}

Value IntrinsicConverter::convert() {
  if (name == "cntsd")
    return arith::IndexCastOp::create(
        b, b.getI64Type(),
        sme::StreamingLengthOp::create(b, b.getIndexType(), b.getI64Type()));
  if (name.starts_with("read") || name.starts_with("write"))
    return convertSliceMove();
  if (name == "zero") {
    convertZero();
  } else if (name == "str") {
    Value offset = toIndex(op->getOperand(2));
    Value bytes =
        sme::StreamingLengthOp::create(b, b.getIndexType(), b.getI8Type());
    Value slice = b.get(b.add(toIndex(op->getOperand(0)), offset));
    Value memory = b.view({op->getOperand(1), b.getI8Type()});
    Value start = b.get(b.mul(offset, bytes));
    sme::StoreVectorOp::create(b, sme::GetArrayOp::create(b), slice, memory,
                               start);
  } else if (name.contains("mop")) {
    convertProduct();
  } else {
    convertSliceAccess();
  }
  return {};
}

namespace {
struct ConvertArmSMEIntrinsics
    : impl::ConvertArmSMEIntrinsicsPassBase<ConvertArmSMEIntrinsics> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      StringRef name = op->getName().getStringRef();
      if (!op->isRegistered() || !name.consume_front("arm_sme.intr."))
        return;
      if (Value result = IntrinsicConverter(op, name).convert())
        op->getResult(0).replaceAllUsesWith(result);
      op->erase();
    });
  }
};
} // namespace
} // namespace armature
