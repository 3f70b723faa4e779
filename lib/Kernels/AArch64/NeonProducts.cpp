// NEON's multiply-add instructions, by element types. LLVM selects the indexed
// form of each for an operand that repeats one lane.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Multiplier.h"

using namespace armature;
using namespace armature::aarch64;

static Value call(KernelBuilder &b, const Twine &name, ValueRange operands) {
  return b.callIntrinsic("llvm.aarch64.neon." + name, operands[0].getType(),
                         operands);
}

/// The left operand in the shape of the right one.
static Value getLhs(KernelBuilder &b, const MultiplyAddOperands &x) {
  if (!x.lane)
    return x.lhs;
  auto type = cast<VectorType>(x.rhs.getType());
  int64_t lanes = cast<VectorType>(x.sum.getType()).getNumElements();
  Value groups = x.lhs;
  if (type.getNumElements() != lanes)
    groups = vector::BitCastOp::create(b, x.sum.getType(), groups);
  Value repeated = vector::ShuffleOp::create(
      b, groups, groups, SmallVector<int64_t>(lanes, *x.lane));
  return b.createOrFold<vector::BitCastOp>(type, repeated);
}

static Value fmla(KernelBuilder &b, const MultiplyAddOperands &x) {
  return vector::FMAOp::create(b, x.rhs, getLhs(b, x), x.sum);
}

static Value fmlal(KernelBuilder &b, const MultiplyAddOperands &x) {
  Value lhs = x.lane ? vector::ShuffleOp::create(
                           b, x.lhs, x.lhs, SmallVector<int64_t>(8, *x.lane))
                     : fillRegister(b, x.lhs);
  return call(b, "fmlal", {x.sum, fillRegister(b, x.rhs), lhs});
}

/// MLA, or SMLAL and its kin.
static Value mla(KernelBuilder &b, const MultiplyAddOperands &x) {
  Type sum = getElementTypeOrSelf(x.sum);
  Value lhs = resizeInteger(b, getLhs(b, x), sum, x.lhsUnsigned);
  Value rhs = resizeInteger(b, x.rhs, sum, x.rhsUnsigned);
  return arith::AddIOp::create(b, x.sum, arith::MulIOp::create(b, rhs, lhs));
}

/// The instruction that ends in `stem`. It takes the right operand first,
/// except that one of mixed signs takes the unsigned operand first.
static Value callForSigns(KernelBuilder &b, StringRef stem,
                          const MultiplyAddOperands &x, Value lhs) {
  if (x.lhsUnsigned && !x.rhsUnsigned)
    return call(b, "us" + stem, {x.sum, lhs, x.rhs});
  StringRef signs = x.lhsUnsigned ? "u" : x.rhsUnsigned ? "us" : "s";
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(x.sum));
  return call(b, (isFloat ? "bf" : signs) + stem, {x.sum, x.rhs, lhs});
}

static Value dot(KernelBuilder &b, const MultiplyAddOperands &x) {
  return callForSigns(b, "dot", x, getLhs(b, x));
}

static Value mmla(KernelBuilder &b, const MultiplyAddOperands &x) {
  return callForSigns(b, "mmla", x, x.lhs);
}

constexpr auto lanesForm = MultiplyAdd::Lanes, mmlaForm = MultiplyAdd::MMLA;
constexpr MultiplyAdd table[] = {
    {"f64", "f64", lanesForm, 1, "", "", fmla},
    {"f32", "f32", lanesForm, 1, "", "", fmla},
    {"f16", "f16", lanesForm, 1, "fullfp16", "", fmla},
    {"f16", "f32", lanesForm, 1, "fp16fml", "", fmlal},
    {"bf16", "f32", mmlaForm, 4, "bf16", "", mmla, Task::BFloatMultiply},
    {"bf16", "f32", lanesForm, 2, "bf16", "", dot, Task::BFloatMultiply},
    {"i8", "i32", mmlaForm, 8, "i8mm", "", mmla, Task::MatrixMultiply},
    {"i8", "i32", lanesForm, 4, "dotprod", "i8mm", dot},
    {"i8", "i32", lanesForm, 1, "", "", mla, Task::IntegerMultiply, 2},
    {"i16", "i32", lanesForm, 1, "", "", mla, Task::IntegerMultiply},
    {"i32", "i64", lanesForm, 1, "", "", mla, Task::IntegerMultiply},
    {"i16", "i16", lanesForm, 1, "", "", mla, Task::IntegerMultiply},
    {"i32", "i32", lanesForm, 1, "", "", mla, Task::IntegerMultiply},
};

ArrayRef<MultiplyAdd> aarch64::getNeonMultiplyAdds() { return table; }
