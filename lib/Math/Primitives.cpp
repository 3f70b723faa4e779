// The primitives of each vector unit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Primitives.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SVE/IR/ArithOps.h"
#include "armature/Target/CostModel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature::vmath {

template <typename Op>
static Value unary(OpBuilder &b, Location loc, ValueRange operands) {
  return Op::create(b, loc, operands[0]);
}

template <typename Op, bool... flags>
static Value binary(OpBuilder &b, Location loc, ValueRange operands) {
  return Op::create(b, loc, operands[0].getType(), operands[0], operands[1],
                    flags...);
}

template <const StringLiteral &name>
static Value intrinsic(OpBuilder &b, Location loc, ValueRange operands) {
  return LLVM::CallIntrinsicOp::create(b, loc, operands[0].getType(),
                                       b.getStringAttr(name), operands)
      .getResult(0);
}

static void addNeon(Primitives &primitives) {
  static constexpr StringLiteral frsqrte = "llvm.aarch64.neon.frsqrte";
  static constexpr StringLiteral sqdmulh = "llvm.aarch64.neon.sqdmulh";
  static constexpr StringLiteral sqrdmulh = "llvm.aarch64.neon.sqrdmulh";
  static constexpr StringLiteral srshl = "llvm.aarch64.neon.srshl";
  static constexpr StringLiteral sqshl = "llvm.aarch64.neon.sqshl";
  primitives.rsqrtEstimate = intrinsic<frsqrte>;
  primitives.doublingMulHigh = intrinsic<sqdmulh>;
  primitives.roundingDoublingMulHigh = intrinsic<sqrdmulh>;
  primitives.roundingShift = intrinsic<srshl>;
  primitives.saturatingShift = intrinsic<sqshl>;
  primitives.halveToBytes = [](OpBuilder &b, Location loc,
                               ValueRange x) -> Value {
    Value one = arith::ConstantIntOp::create(b, loc, 1, 32);
    return LLVM::CallIntrinsicOp::create(
               b, loc, VectorType::get(8, b.getI8Type()),
               b.getStringAttr("llvm.aarch64.neon.sqrshrn"), {x[0], one})
        .getResult(0);
  };
  primitives.copiesAddends = true;
}

static void addSVENarrowing(Primitives &primitives) {
  primitives.saturatingShift = [](OpBuilder &b, Location loc,
                                  ValueRange x) -> Value {
    auto type = cast<VectorType>(x[0].getType());
    Value all = arith::ConstantOp::create(
        b, loc, DenseElementsAttr::get(type.clone(b.getI1Type()), true));
    return LLVM::CallIntrinsicOp::create(
               b, loc, type, b.getStringAttr("llvm.aarch64.sve.sqshl"),
               {all, x[0], x[1]})
        .getResult(0);
  };
  // Each byte stays in the low half of its lane, where a store takes it from.
  primitives.halveToBytes = [](OpBuilder &b, Location loc,
                               ValueRange x) -> Value {
    auto type = cast<VectorType>(x[0].getType());
    Value even = sve::NarrowOp::create(
        b, loc, VectorType::get(16, b.getI8Type(), /*scalableDims=*/true),
        sve::Saturation::Signed, x[0], Value(), /*shift=*/1);
    return arith::TruncIOp::create(
        b, loc, type.clone(b.getI8Type()),
        vector::BitCastOp::create(b, loc, type, even));
  };
}

static void addSVE(Primitives &primitives, bool hasTable, bool hasSVE2) {
  primitives.scale = binary<sve::ScaleOp>;
  primitives.rsqrtEstimate = unary<sve::RsqrtEstimateOp>;
  if (hasTable)
    primitives.expTable = [](OpBuilder &b, Location loc,
                             ValueRange x) -> Value {
      Type floats = cast<VectorType>(x[0].getType()).clone(b.getF32Type());
      return sve::ExpTableOp::create(b, loc, floats, x[0]);
    };
  if (!hasSVE2)
    return;
  primitives.doublingMulHigh = binary<sve::DoublingMulHighOp, false>;
  primitives.roundingDoublingMulHigh = binary<sve::DoublingMulHighOp, true>;
  primitives.roundingShift = binary<sve::RoundingShiftOp, false, false>;
}

/// A divider works beside the other pipes, so it holds a loop up only if it
/// takes longer than a whole function's multiplies.
static void addReciprocals(Primitives &primitives, const Target &target,
                           bool isScalable) {
  static constexpr StringLiteral frecpe = "llvm.aarch64.neon.frecpe";
  static constexpr StringLiteral frecps = "llvm.aarch64.neon.frecps";
  CostModel cost(target);
  double multiplies = isScalable ? 16 : 20;
  if (cost.getCycles({{Task::VectorDivide, 1}}) <=
      cost.getCycles({{Task::VectorMultiply, multiplies}}))
    return;
  primitives.recipEstimate =
      isScalable ? unary<sve::RecipEstimateOp> : intrinsic<frecpe>;
  primitives.recipStep =
      isScalable ? binary<sve::RecipStepOp> : intrinsic<frecps>;
}

template <typename Op>
static Value ternary(OpBuilder &b, Location loc, ValueRange operands) {
  return Op::create(b, loc, operands[0], operands[1], operands[2]);
}

static void addMVE(Primitives &primitives) {
  primitives.unsignedShift = binary<mve::ShiftOp, false, false, true>;
  primitives.addFraction = ternary<mve::DoublingMulAddOp>;
  primitives.roundingFractionPlus =
      ternary<mve::RoundingDoublingMulAddScalarOp>;
  primitives.saturatingShift = binary<mve::ShiftOp, false, true, false>;
  primitives.doublingMulHigh = binary<mve::DoublingMulHighOp>;
  primitives.roundingDoublingMulHigh = binary<mve::RoundingDoublingMulHighOp>;
  // A constant amount then needs no register.
  primitives.roundingShift = [](OpBuilder &b, Location loc,
                                ValueRange x) -> Value {
    if (APInt amount; matchPattern(x[1], m_ConstantInt(&amount)) &&
                      amount.isNegative() && amount.sge(-32))
      return mve::RoundingShiftRightOp::create(b, loc, x[0],
                                               -amount.getSExtValue());
    return binary<mve::ShiftOp, true, false, false>(b, loc, x);
  };
}

Primitives getPrimitives(Operation *op, Type type) {
  Target target = *findTarget(op);
  Primitives primitives;
  primitives.hasPropagatingMinMax = !target.isMProfile();
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return primitives;

  // Strict code keeps its floats off MVE.
  if (target.has("mve.fp") && !getOptions(op).strictFp) {
    primitives.hasDivideAndRoot = false;
    primitives.flushesDenormals = true;
  }
  if (vector.getRank() != 1 || vector.getDimSize(0) % 4 != 0)
    return primitives;

  // The verify stage refuses these.
  if (vector.isScalable() && !target.has("sve") && !target.has("sme"))
    return primitives;

  sme::Mode mode = sme::getMode(op);
  bool hasFullISA = mode == sme::Mode::NonStreaming || target.has("sme-fa64");
  if (vector.isScalable())
    addSVE(primitives, hasFullISA || target.has("ssve-fexpa"),
           mode == sme::Mode::Streaming || target.has("sve2"));
  else if (target.has("mve"))
    addMVE(primitives);
  else if (target.has("neon") && hasFullISA)
    addNeon(primitives);
  if (mode == sme::Mode::NonStreaming && target.has("neon"))
    addReciprocals(primitives, target, vector.isScalable());
  // In streaming mode, whole groups of vectors are narrowed at once instead.
  if (vector.isScalable() && mode == sme::Mode::NonStreaming &&
      target.has("sve2"))
    addSVENarrowing(primitives);
  return primitives;
}

} // namespace armature::vmath
