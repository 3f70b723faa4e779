// SVE's multiply-add instructions, by element types.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Multiplier.h"

#include "armature/Dialect/SVE/IR/MultiplyOps.h"

using namespace armature;
using namespace armature::aarch64;
using sve::getSignedness;
using sve::Signedness;

static Value plain(KernelBuilder &b, const MultiplyAddOperands &x) {
  if (x.lane)
    return sve::FmaLaneOp::create(b, x.sum, x.rhs, x.lhs, *x.lane);
  if (isa<FloatType>(getElementTypeOrSelf(x.sum)))
    return vector::FMAOp::create(b, x.lhs, x.rhs, x.sum);
  return arith::AddIOp::create(b, x.sum,
                               arith::MulIOp::create(b, x.lhs, x.rhs));
}

static Value dot(KernelBuilder &b, const MultiplyAddOperands &x) {
  return sve::DotOp::create(b, getSignedness(x.rhsUnsigned, x.lhsUnsigned),
                            x.sum, x.rhs, x.lhs, x.lane);
}

/// The bottom and top widening instructions together act as a two-way dot.
static Value bottomThenTop(KernelBuilder &b, const MultiplyAddOperands &x) {
  Value sum = x.sum;
  for (sve::Half half : {sve::Half::Bottom, sve::Half::Top}) {
    std::optional<unsigned> lane;
    if (x.lane)
      lane = 2 * *x.lane + (half == sve::Half::Top);
    sum = sve::FmaLongOp::create(b, getSignedness(x.rhsUnsigned, x.lhsUnsigned),
                                 half, sum, x.rhs, x.lhs, lane);
  }
  return sum;
}

static Value mmla(KernelBuilder &b, const MultiplyAddOperands &x) {
  if (x.lhsUnsigned && !x.rhsUnsigned)
    return sve::MmlaOp::create(b, Signedness::UnsignedBySigned, x.sum, x.lhs,
                               x.rhs);
  return sve::MmlaOp::create(b, getSignedness(x.rhsUnsigned, x.lhsUnsigned),
                             x.sum, x.rhs, x.lhs);
}

/// No CPU has a feature of this name.
constexpr StringLiteral never = "never";

constexpr auto lanesForm = MultiplyAdd::Lanes, mmlaForm = MultiplyAdd::MMLA;
constexpr MultiplyAdd table[] = {
    {"f64", "f64", lanesForm, 1, "", "", plain},
    {"f32", "f32", lanesForm, 1, "", "", plain},
    {"f16", "f16", lanesForm, 1, "", "", plain},
    {"f16", "f32", lanesForm, 2, "sve2p1", "", dot},
    {"f16", "f32", lanesForm, 2, "sve2", "", bottomThenTop,
     Task::VectorMultiply, 2},
    {"bf16", "f32", mmlaForm, 4, "bf16", "", mmla, Task::BFloatMultiply},
    {"bf16", "f32", lanesForm, 2, "bf16", "", dot, Task::BFloatMultiply},
    {"i8", "i32", mmlaForm, 8, "i8mm", "", mmla, Task::MatrixMultiply},
    {"i8", "i32", lanesForm, 4, "", "i8mm", dot},
    {"i16", "i64", lanesForm, 4, "", never, dot},
    {"i16", "i32", lanesForm, 2, "sve2p1", never, dot},
    {"i16", "i32", lanesForm, 2, "sve2", never, bottomThenTop,
     Task::IntegerMultiply, 2},
    {"i32", "i64", lanesForm, 2, "sve2", never, bottomThenTop,
     Task::IntegerMultiply, 2},
    {"i16", "i16", lanesForm, 1, "sve2", "", plain, Task::IntegerMultiply},
    {"i32", "i32", lanesForm, 1, "sve2", "", plain, Task::IntegerMultiply},
    {"i64", "i64", lanesForm, 1, "sve2", "", plain, Task::IntegerMultiply},
};

ArrayRef<MultiplyAdd> aarch64::getSVEMultiplyAdds() { return table; }
