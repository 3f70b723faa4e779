// Reads linear forms from integer arithmetic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LinearForm.h"

#include "armature/Dialect/MVE/IR/MVEBase.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::mve;

/// Deeper arithmetic is a term of its own, which bounds the recursion.
constexpr unsigned maxDepth = 32;

LinearForm LinearForm::plus(const LinearForm &other, int64_t factor) const {
  LinearForm sum = *this;
  sum.constant += other.constant * factor;
  sum.trip += other.trip * factor;
  sum.lane += other.lane * factor;
  for (auto [value, multiple] : other.terms)
    sum.terms[value] += multiple * factor;
  return sum;
}

bool Linearizer::hasTerms(const LinearForm &form) const {
  return llvm::any_of(form.terms, [&](auto term) { return wrap(term.second); });
}

bool Linearizer::areEqual(const LinearForm &a, const LinearForm &b) const {
  LinearForm difference = a.minus(b);
  return !wrap(difference.constant | difference.trip | difference.lane) &&
         !hasTerms(difference);
}

/// Two reads of one size are one term.
Value Linearizer::getRepresentative(Value value) {
  auto size = value.getDefiningOp<memref::DimOp>();
  if (!size || !size.getConstantIndex())
    return value;
  for (Operation *op : sizes) {
    auto other = cast<memref::DimOp>(op);
    if (other.getSource() == size.getSource() &&
        other.getConstantIndex() == size.getConstantIndex())
      return other;
  }
  sizes.push_back(size);
  return value;
}

std::optional<LinearForm>
Linearizer::expandConstant(DenseIntElementsAttr lanes) const {
  SmallVector<uint64_t> numbers =
      llvm::map_to_vector(lanes, [](const APInt &lane) {
        return lane.sextOrTrunc(64).getZExtValue();
      });
  LinearForm form{numbers[0], 0, numbers[1] - numbers[0]};
  for (auto [lane, number] : llvm::enumerate(numbers))
    if (wrap(form.constant + lane * form.lane - number))
      return std::nullopt;
  return form;
}

/// An `or` adds the lane numbers to a multiple of their count.
std::optional<LinearForm>
Linearizer::addDisjoint(LinearForm base, LinearForm lanes, Type type) const {
  auto vector = dyn_cast<VectorType>(type);
  if (base.lane)
    std::swap(base, lanes);
  uint64_t anyBits = base.constant | base.trip | base.lane;
  for (uint64_t multiple : llvm::make_second_range(base.terms))
    anyBits |= multiple;
  if (!vector || !areEqual(lanes, {0, 0, 1}) ||
      anyBits % vector.getNumElements())
    return std::nullopt;
  return base.plus(lanes);
}

std::optional<LinearForm> Linearizer::expand(Value value, unsigned depth) {
  auto read = [&](Value operand) { return get(operand, depth + 1); };
  if (value == loop.inductionVar)
    return read(loop.begin).plus({0, 1}, loop.step);
  if (const Carried *carried = loop.findArgument(value)) {
    if (std::optional<int64_t> step = carried->getStep())
      return read(carried->init).plus({0, 1}, *step);
    return std::nullopt;
  }
  if (const Carried *carried = loop.findResult(value))
    return read(carried->next);

  APInt number;
  DenseIntElementsAttr lanes;
  if (matchPattern(value, m_ConstantInt(&number)))
    return LinearForm{number.sextOrTrunc(64).getZExtValue()};
  if (matchPattern(value, m_Constant(&lanes)))
    return expandConstant(lanes);

  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (isa<vector::StepOp>(op))
    return LinearForm{0, 0, 1};
  if (isa<vector::BroadcastOp>(op) &&
      !isa<VectorType>(op->getOperand(0).getType()))
    return read(op->getOperand(0));
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
          arith::ExtUIOp, arith::TruncIOp>(op) &&
      getElementBits(op->getOperand(0).getType()) >= bits)
    return read(op->getOperand(0));
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return read(op->getOperand(0))
        .plus(read(op->getOperand(1)), isa<arith::AddIOp>(op) ? 1 : -1);
  if (isa<arith::OrIOp>(op))
    return addDisjoint(read(op->getOperand(0)), read(op->getOperand(1)),
                       value.getType());
  if (!isa<arith::MulIOp, arith::ShLIOp>(op) ||
      !matchPattern(op->getOperand(1), m_ConstantInt(&number)))
    return std::nullopt;
  APInt factor = number.sextOrTrunc(64);
  if (isa<arith::ShLIOp>(op))
    factor = APInt(64, 1).shl(factor);
  return LinearForm().plus(read(op->getOperand(0)), factor.getSExtValue());
}

LinearForm Linearizer::get(Value value, unsigned depth) {
  if (!value)
    return {};
  if (auto found = known.find(value); found != known.end())
    return found->second;
  std::optional<LinearForm> form;
  if (depth < maxDepth)
    form = expand(value, depth);
  if (!form)
    form.emplace().terms[getRepresentative(value)] = 1;
  return known[value] = *form;
}
