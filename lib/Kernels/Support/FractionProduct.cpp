// The saturating product of fixed-point fractions, as one op of a scalar body.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FractionProduct.h"

#include "mlir/IR/BuiltinOps.h"

using namespace armature;

/// Marks the placeholder, and says whether it rounds.
constexpr StringLiteral kRoundsAttrName = "armature.fraction_product_rounds";

Value armature::createFractionProduct(KernelBuilder &b, Value lhs, Value rhs,
                                      bool round) {
  auto product = UnrealizedConversionCastOp::create(b, lhs.getType(),
                                                    ValueRange{lhs, rhs});
  product->setAttr(kRoundsAttrName, b.getBoolAttr(round));
  return product.getResult(0);
}

bool armature::isFractionProduct(Operation *op) {
  return isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 2 &&
         op->hasAttrOfType<BoolAttr>(kRoundsAttrName);
}

Value armature::emitFractionProduct(KernelBuilder &b, const VectorUnit &unit,
                                    Operation *product, Value lhs, Value rhs) {
  bool round = product->getAttrOfType<BoolAttr>(kRoundsAttrName).getValue();
  Type narrow = getElementTypeOrSelf(lhs);
  if (lhs.getType() == unit.getVectorType(narrow))
    return unit.multiplyFractions(b, lhs, rhs, round);

  // Only whole registers have an instruction.
  unsigned bits = narrow.getIntOrFloatBitWidth();
  lhs = resizeInteger(b, lhs, b.getIntegerType(2 * bits));
  rhs = resizeInteger(b, rhs, b.getIntegerType(2 * bits));
  auto constant = [&](int64_t value) {
    return b.integer(lhs.getType(), value);
  };
  Value wide = arith::MulIOp::create(b, lhs, rhs);
  if (round)
    wide = arith::AddIOp::create(b, wide, constant(int64_t(1) << (bits - 2)));
  wide = arith::ShRSIOp::create(b, wide, constant(bits - 1));
  wide = arith::MinSIOp::create(b, wide, constant(llvm::maxIntN(bits)));
  return resizeInteger(b, wide, narrow);
}
