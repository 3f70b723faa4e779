// Relates the outer products of `arm_sme` to the variants of `sme.mopa`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OuterProducts.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/ArmSME/IR/ArmSME.h"
#include "mlir/Dialect/ArmSME/Utils/Utils.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature::tiles {

std::optional<ProductKind> ProductKind::of(Operation *op) {
  auto plain = dyn_cast<arm_sme::OuterProductOp>(op);
  StringRef name = op->getName().stripDialect();
  if (!plain &&
      !(isa<arm_sme::ArmSMETileOpInterface>(op) && name.ends_with("way")))
    return std::nullopt;
  ProductKind kind = named(name);
  kind.accumulator = getElementTypeOrSelf(op->getResult(0));
  kind.input = getElementTypeOrSelf(op->getOperand(0));
  kind.subtracts |= plain && plain.getKind() == arm_sme::CombiningKind::Sub;
  return kind;
}

ProductKind ProductKind::named(StringRef name) {
  ProductKind kind;
  kind.lhsUnsigned = name.starts_with("u");
  kind.rhsUnsigned = name.starts_with("umop") || name.starts_with("su");
  kind.subtracts = name.contains("mops");
  return kind;
}

void ProductKind::create(ImplicitLocOpBuilder &b, Value tile, Value lhs,
                         Value rhs, Value rows, Value columns) const {
  if (subtracts)
    sme::MopsOp::create(b, tile, lhs, rhs, rows, columns, lhsUnsigned,
                        rhsUnsigned);
  else
    sme::MopaOp::create(b, tile, lhs, rhs, rows, columns, lhsUnsigned,
                        rhsUnsigned);
}

std::string ProductKind::getOpName() const {
  StringRef signs =
      lhsUnsigned ? (rhsUnsigned ? "u" : "us") : (rhsUnsigned ? "su" : "s");
  return llvm::formatv("arm_sme.{0}{1}_{2}way",
                       isa<FloatType>(input) ? "f" : signs,
                       subtracts ? "mops" : "mopa", getWays());
}

bool ProductKind::isAvailable(Operation *context) const {
  if (!arm_sme::isValidSMETileElementType(accumulator) ||
      !arm_sme::isValidSMETileElementType(input))
    return false;
  // The op itself knows its variants, so ask a sample of it.
  Block sample;
  auto b = ImplicitLocOpBuilder(context->getLoc(), context->getContext());
  b.setInsertionPointToEnd(&sample);
  Value tile = sample.addArgument(
      sme::TileType::get(b.getContext(), accumulator), b.getLoc());
  Value factor = sample.addArgument(
      sme::TileType::get(b.getContext(), input).getSliceType(), b.getLoc());
  std::optional<Variant> variant =
      sme::MopaOp::create(b, tile, factor, factor, nullptr, nullptr,
                          lhsUnsigned, rhsUnsigned)
          .getVariant();
  std::optional<Target> target = findTarget(context);
  return variant && variant->requirement.isMetBy([&](StringRef feature) {
    return !target || target->has(feature);
  });
}

} // namespace armature::tiles
