// Turns integer reductions in a tail loop into instructions that work across
// lanes under its mask.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::mve;
using vector::CombiningKind;

static Value resize(ImplicitLocOpBuilder &b, Value value, Type type,
                    bool isUnsigned) {
  return convertScalarToDtype(b, b.getLoc(), value, type, isUnsigned);
}

static Value stripSelect(Value value, Value mask) {
  auto select = value.getDefiningOp<arith::SelectOp>();
  return select && select.getCondition() == mask ? select.getTrueValue()
                                                 : value;
}

static bool hasLanesOf(Value value, Value mask) {
  Type element = getElementTypeOrSelf(value);
  return getPredicateType(value.getType()) == mask.getType() &&
         element.isInteger() && getElementBits(element) >= 8 &&
         getElementBits(element) <= 64;
}

namespace {
/// A vector that fits a register, and how it extends to the one that is summed.
struct Factor {
  Value value;
  bool isUnsigned = false;

  explicit Factor(Value wide) : value(wide) {
    Operation *op = wide.getDefiningOp();
    if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(op)) {
      value = op->getOperand(0);
      isUnsigned = isa<arith::ExtUIOp>(op);
    }
  }

  VectorType getRegisterType() const {
    int64_t lanes = cast<VectorType>(value.getType()).getNumElements();
    return VectorType::get(
        lanes, IntegerType::get(value.getContext(), registerBits / lanes));
  }
  unsigned getBits() const { return getElementBits(value.getType()); }
  unsigned getLaneBits() const { return getElementBits(getRegisterType()); }
  /// Whether an instruction of that sign extends the register rightly.
  bool suits(bool readsUnsigned) const {
    return getBits() <= getLaneBits() &&
           (isUnsigned == readsUnsigned ||
            (isUnsigned && getBits() < getLaneBits()));
  }
  Value build(ImplicitLocOpBuilder &b) const {
    if (value.getType() == getRegisterType())
      return value;
    if (isUnsigned)
      return arith::ExtUIOp::create(b, getRegisterType(), value);
    return arith::ExtSIOp::create(b, getRegisterType(), value);
  }
};

/// The factors, one or two, of the terms of a sum.
struct Terms {
  SmallVector<Factor, 2> factors;
  bool isUnsigned;
};
} // namespace

static std::optional<Terms> matchProduct(Value terms) {
  // A product may be extended once more, if it did not wrap.
  Factor whole(terms);
  auto product = whole.value.getDefiningOp<arith::MulIOp>();
  if (!product)
    return std::nullopt;
  Factor lhs(product.getLhs()), rhs(product.getRhs());
  if (whole.value != terms &&
      (lhs.getBits() + rhs.getBits() > whole.getBits() ||
       whole.isUnsigned != (lhs.isUnsigned && rhs.isUnsigned)))
    return std::nullopt;
  // The sign of lanes as wide as the sum makes no difference to it.
  bool wraps = getElementBits(terms.getType()) <= lhs.getLaneBits();
  for (bool isUnsigned : {false, true})
    if (wraps || (lhs.suits(isUnsigned) && rhs.suits(isUnsigned)))
      return Terms{{lhs, rhs}, isUnsigned};
  return std::nullopt;
}

static std::optional<Terms> matchTerms(Value terms, Value mask) {
  if (!hasLanesOf(terms, mask))
    return std::nullopt;
  terms = stripSelect(terms, mask);
  if (std::optional<Terms> product = matchProduct(terms))
    return product;
  Factor single(terms);
  if (single.suits(single.isUnsigned))
    return Terms{{single}, single.isUnsigned};
  return std::nullopt;
}

/// The type in which sums of `type` are kept.
static Type getSumType(Type type) {
  return IntegerType::get(type.getContext(),
                          getElementBits(type) > 32 ? 64 : 32);
}

/// Adds the active terms to `sum`, an i32 or i64.
static Value buildSum(ImplicitLocOpBuilder &b, Value sum, const Terms &terms,
                      Value mask) {
  Type type = sum.getType(), i32 = b.getI32Type();
  unsigned laneBits = terms.factors[0].getLaneBits();
  Value lhs = terms.factors[0].build(b);
  Value partial;
  if (terms.factors.size() == 1) {
    partial = SumOp::create(b, laneBits == 32 ? type : i32, lhs, mask,
                            terms.isUnsigned);
  } else {
    Value rhs = terms.factors[1].build(b);
    if (type == i32)
      return DotOp::create(b, sum, lhs, rhs, mask, terms.isUnsigned);
    if (laneBits > 8)
      return LongDotOp::create(b, sum, lhs, rhs, mask, terms.isUnsigned);
    partial = DotOp::create(b, arith::ConstantIntOp::create(b, i32, 0), lhs,
                            rhs, mask, terms.isUnsigned);
  }
  return arith::AddIOp::create(b, sum,
                               resize(b, partial, type, terms.isUnsigned));
}

static bool hasInstruction(CombiningKind kind) {
  return llvm::is_contained({CombiningKind::ADD, CombiningKind::MAXSI,
                             CombiningKind::MAXUI, CombiningKind::MINSI,
                             CombiningKind::MINUI},
                            kind);
}

/// Rebuilds a reduction of the active lanes alone, or returns null.
static Value buildReduction(ImplicitLocOpBuilder &b, vector::ReductionOp op,
                            const APInt &neutral, Value mask) {
  Type type = op.getType();
  CombiningKind kind = op.getKind();
  bool isUnsigned =
      kind == CombiningKind::MINUI || kind == CombiningKind::MAXUI;
  std::optional<Terms> terms = matchTerms(op.getVector(), mask);
  if (kind == CombiningKind::ADD ? !terms
                                 : !fillsRegister(op.getVector().getType()))
    return {};
  Value acc = op.getAcc();
  if (!acc)
    acc = arith::ConstantOp::create(b, b.getIntegerAttr(type, neutral));
  acc = resize(b, acc, getSumType(type), isUnsigned);
  Value lanes = stripSelect(op.getVector(), mask);
  if (kind == CombiningKind::ADD)
    acc = buildSum(b, acc, *terms, mask);
  else if (kind == CombiningKind::MINSI || kind == CombiningKind::MINUI)
    acc = MinOp::create(b, acc, lanes, mask, isUnsigned);
  else
    acc = MaxOp::create(b, acc, lanes, mask, isUnsigned);
  return resize(b, acc, type, isUnsigned);
}

/// Predicates a reduction whose inactive lanes are masked or neutral.
static void predicateReduction(Operation *root, Value mask) {
  auto masked = dyn_cast<vector::MaskOp>(root);
  auto op = dyn_cast_or_null<vector::ReductionOp>(
      masked ? masked.getMaskableOp() : root);
  if (!op || !hasLanesOf(op.getVector(), mask) || !hasInstruction(op.getKind()))
    return;
  APInt neutral =
      cast<IntegerAttr>(getNeutral(op.getKind(), op.getType())).getValue();
  APInt inactive;
  if (masked ? masked.getMask() != mask
             : !matchPattern(InactiveLanes(mask).get(op.getVector()),
                             m_ConstantInt(&inactive)) ||
                   inactive != neutral)
    return;
  ImplicitLocOpBuilder b(op.getLoc(), root);
  if (Value value = buildReduction(b, op, neutral, mask)) {
    root->getResult(0).replaceAllUsesWith(value);
    root->erase();
  }
}

/// Keeps a vector accumulator in a scalar, if only its total is used.
static void scalarizeAccumulator(const TailLoop &tail, unsigned position) {
  scf::ForOp loop = tail.loop;
  BlockArgument argument = loop.getRegionIterArg(position);
  Value result = loop.getResult(position);
  OpOperand &yielded = loop.getBody()->getTerminator()->getOpOperand(position);
  if (!result.hasOneUse() || !hasLanesOf(result, tail.mask))
    return;
  auto total = dyn_cast<vector::ReductionOp>(*result.user_begin());
  Operation *update = yielded.get().getDefiningOp();
  auto add =
      stripSelect(yielded.get(), tail.mask).getDefiningOp<arith::AddIOp>();
  if (!total || total.getKind() != CombiningKind::ADD || !add ||
      !add->hasOneUse() || !update->hasOneUse() ||
      (add.getLhs() == argument) == (add.getRhs() == argument) ||
      llvm::any_of(
          argument.getUsers(),
          [&](Operation *user) { return user != add && user != update; }) ||
      InactiveLanes(tail.mask).get(yielded.get()) != argument)
    return;
  std::optional<Terms> terms = matchTerms(
      add.getLhs() == argument ? add.getRhs() : add.getLhs(), tail.mask);
  if (!terms)
    return;

  Type element = total.getType(), type = getSumType(element);
  ImplicitLocOpBuilder b(add.getLoc(), loop);
  OpOperand &init = loop.getInitArgsMutable()[position];
  Value start =
      matchPattern(init.get(), m_Zero())
          ? Value(arith::ConstantIntOp::create(b, element, 0))
          : vector::ReductionOp::create(b, CombiningKind::ADD, init.get());
  init.set(resize(b, start, type, /*isUnsigned=*/false));
  argument.setType(type);
  result.setType(type);
  b.setInsertionPoint(add);
  yielded.set(buildSum(b, argument, *terms, tail.mask));
  if (update != add)
    update->erase();
  add.erase();

  b.setInsertionPoint(total);
  Value sum = resize(b, result, element, /*isUnsigned=*/false);
  if (total.getAcc())
    sum = arith::AddIOp::create(b, sum, total.getAcc());
  total.getResult().replaceAllUsesWith(sum);
  total.erase();
}

void mve::formReductions(const TailLoop &tail) {
  scf::ForOp loop = tail.loop;
  for (Operation &op : llvm::make_early_inc_range(*loop.getBody()))
    predicateReduction(&op, tail.mask);
  for (unsigned position : llvm::seq(loop.getNumResults()))
    scalarizeAccumulator(tail, position);
}
