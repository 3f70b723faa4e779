// What the lowerings of `vector` ops share, on every target.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/VectorUtils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace armature;

using vector::CombiningKind;

Type armature::withElement(Type like, Type element) {
  auto shaped = dyn_cast<ShapedType>(like);
  return shaped ? shaped.clone(element) : element;
}

TypedAttr armature::getNeutral(CombiningKind kind, Type type) {
  if (auto real = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    APFloat value = APFloat::getQNaN(format);
    if (kind == CombiningKind::ADD)
      value = APFloat::getZero(format, /*Negative=*/true);
    else if (kind == CombiningKind::MUL)
      value = APFloat::getOne(format);
    else if (kind == CombiningKind::MAXIMUMF || kind == CombiningKind::MINIMUMF)
      value = APFloat::getInf(format, kind == CombiningKind::MAXIMUMF);
    return FloatAttr::get(type, value);
  }
  unsigned bits = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                 : type.getIntOrFloatBitWidth();
  APInt value(bits, kind == CombiningKind::MUL ? 1 : 0);
  if (kind == CombiningKind::AND || kind == CombiningKind::MINUI)
    value.setAllBits();
  else if (kind == CombiningKind::MINSI)
    value = APInt::getSignedMaxValue(bits);
  else if (kind == CombiningKind::MAXSI)
    value = APInt::getSignedMinValue(bits);
  return IntegerAttr::get(type, value);
}

Value armature::extendFactor(ImplicitLocOpBuilder &b, Value factor,
                             Type element) {
  Type type = withElement(factor.getType(), element);
  if (type == factor.getType())
    return factor;
  if (isa<FloatType>(element))
    return arith::ExtFOp::create(b, type, factor);
  return arith::ExtSIOp::create(b, type, factor);
}
