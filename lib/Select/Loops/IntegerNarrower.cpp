// Recomputes the integers of a linalg body in fewer bits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IntegerNarrower.h"

#include "../../Kernels/Support/LaneSteps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// Bounds the depth of recursion.
constexpr size_t kMaxBodyOps = 1000;

unsigned IntegerNarrower::getWidth(Value value) const {
  return getLaneType(unit, value.getType()).getIntOrFloatBitWidth();
}

ConstantIntRanges IntegerNarrower::getRange(Value value) {
  if (auto known = ranges.find(value); known != ranges.end())
    return known->second;
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  APInt constant;
  auto source = value.getDefiningOp<InferIntRangeInterface>();
  if (matchPattern(value, m_ConstantInt(&constant))) {
    range = ConstantIntRanges::constant(constant);
  } else if (auto index = value.getDefiningOp<linalg::IndexOp>()) {
    int64_t size = op.getStaticLoopRanges()[index.getDim()];
    int64_t last = size > 0 ? size - 1 : llvm::maxIntN(getWidth(value));
    range =
        ConstantIntRanges::fromUnsigned(APInt(width, 0), APInt(width, last));
  } else if (auto magnitude = value.getDefiningOp<math::AbsIOp>()) {
    ConstantIntRanges signs = getRange(magnitude.getOperand());
    range = ConstantIntRanges::fromUnsigned(
        APInt(width, 0),
        llvm::APIntOps::umax(signs.smin().abs(), signs.smax().abs()));
  } else if (source && source->getBlock() == op.getBlock() &&
             op.getBlock()->getOperations().size() < kMaxBodyOps &&
             llvm::all_of(source->getOperandTypes(),
                          [](Type type) { return type.isIntOrIndex(); })) {
    auto operands = llvm::map_to_vector(source->getOperands(),
                                        [&](Value v) { return getRange(v); });
    source.inferResultRanges(operands,
                             [&](Value v, const ConstantIntRanges &r) {
                               if (v == value)
                                 range = r;
                             });
  }
  ranges.try_emplace(value, range);
  return range;
}

bool IntegerNarrower::fits(Value value, unsigned bits, bool isUnsigned) {
  ConstantIntRanges range = getRange(value);
  return isUnsigned ? range.umax().isIntN(bits)
                    : range.smin().isSignedIntN(bits) &&
                          range.smax().isSignedIntN(bits);
}

std::pair<Values, bool> IntegerNarrower::narrowFitting(Operation *wide,
                                                       unsigned bits) {
  for (bool isUnsigned : {true, false})
    if (wide && allFit(wide->getOperands(), bits, isUnsigned))
      return {narrowEach(wide->getOperands(), bits), isUnsigned};
  return {};
}

/// All of `values` narrowed, or none.
Values IntegerNarrower::narrowEach(ValueRange values, unsigned bits) {
  Values results =
      llvm::map_to_vector(values, [&](Value v) { return narrow(v, bits); });
  return llvm::is_contained(results, Value()) ? Values() : results;
}

Value IntegerNarrower::narrow(Value value, unsigned bits) {
  if (value.getType().isInteger(bits))
    return value;
  if (auto known = narrowed.find({value, bits}); known != narrowed.end())
    return known->second;
  OpBuilder::InsertionGuard guard(b);
  Operation *source = value.getDefiningOp();
  bool isInside = value.getParentBlock() == op.getBlock();
  if (isInside)
    b.setInsertionPointAfterValue(value);
  else
    b.setInsertionPointToStart(op.getBlock());

  Value result;
  if (!isInside || getWidth(value) <= bits ||
      isa_and_present<arith::ConstantOp, linalg::IndexOp>(source))
    result = resizeInteger(b, value, b.getIntegerType(bits));
  else if (source && source->getNumResults() == 1 &&
           op.getBlock()->getOperations().size() < kMaxBodyOps)
    result = rebuild(source, bits);
  return narrowed[{value, bits}] = result;
}

Value IntegerNarrower::rebuild(Operation *wide, unsigned bits) {
  Type type = b.getIntegerType(bits);
  auto create = [&](StringRef name) -> Value {
    Values operands = narrowEach(wide->getOperands(), bits);
    if (operands.empty())
      return nullptr;
    OperationState narrow(wide->getLoc(), name, operands, type);
    return b.OpBuilder::create(narrow)->getResult(0);
  };
  StringRef name = wide->getName().getStringRef();

  if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::IndexCastOp,
          arith::IndexCastUIOp>(wide)) {
    Value source = wide->getOperand(0);
    if (getWidth(source) > bits)
      return narrow(source, bits);
    return resizeInteger(b, source, type,
                         isa<arith::ExtUIOp, arith::IndexCastUIOp>(wide));
  }
  // The low bits of these depend on the operands' low bits alone.
  if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp,
          arith::OrIOp, arith::XOrIOp>(wide))
    return create(name);
  if (auto select = dyn_cast<arith::SelectOp>(wide)) {
    Values arms = narrowEach(select->getOperands().drop_front(), bits);
    return arms.empty() ? Value()
                        : arith::SelectOp::create(b, select.getCondition(),
                                                  arms[0], arms[1]);
  }
  if (isa<math::AbsIOp>(wide) && fits(wide->getOperand(0), bits, false))
    return create(name);

  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(wide) &&
      getRange(wide->getOperand(1)).umax().ult(bits)) {
    if (isa<arith::ShLIOp>(wide))
      return create(name);
    if (fits(wide->getOperand(0), bits, /*isUnsigned=*/true))
      return create(arith::ShRUIOp::getOperationName());
    if (isa<arith::ShRSIOp>(wide) && fits(wide->getOperand(0), bits, false))
      return create(name);
  }
  if (isa<arith::MinSIOp, arith::MinUIOp, arith::MaxSIOp, arith::MaxUIOp>(
          wide)) {
    if (allFit(wide->getOperands(), bits, /*isUnsigned=*/true))
      return create(isa<arith::MinSIOp, arith::MinUIOp>(wide)
                        ? arith::MinUIOp::getOperationName()
                        : arith::MaxUIOp::getOperationName());
    if (allFit(wide->getOperands(), bits, /*isUnsigned=*/false))
      return create(name);
  }
  if (Value average = halveSum(wide, bits))
    return average;
  if (Value distance = measureDistance(wide, bits))
    return distance;
  return saturate(wide, bits);
}

/// Gives `user` operands of `bits`, if it can take them and has wider ones.
void IntegerNarrower::narrowOperands(Operation *user, unsigned bits) {
  b.setInsertionPoint(user);
  if (auto load = dyn_cast<memref::LoadOp>(user)) {
    // A valid index is below the size. Those that count loops stay as they are.
    llvm::SmallBitVector all(op.getBlock()->getNumArguments(), true);
    LaneSteps steps(*op.getBlock(), all, op.getNumLoops() - 1);
    for (auto [index, size] :
         llvm::zip(load.getIndicesMutable(), load.getMemRefType().getShape()))
      if (!steps.get(index.get()) && size > 0 &&
          llvm::isUIntN(bits, size - 1) &&
          getWidth(GatherIndex(index.get()).value) > bits)
        if (Value offset = narrow(index.get(), bits))
          index.set(arith::IndexCastUIOp::create(b, b.getIndexType(), offset));
    return;
  }

  if (!isa<arith::TruncIOp, arith::IndexCastOp, arith::CmpIOp, arith::SIToFPOp,
           arith::UIToFPOp>(user) ||
      getWidth(user->getOperand(0)) <= bits)
    return;
  Value result = user->getResult(0);
  if (isa<arith::TruncIOp, arith::IndexCastOp>(user)) {
    if (getWidth(result) <= bits)
      if (Value low = narrow(user->getOperand(0), bits))
        result.replaceAllUsesWith(resizeInteger(b, low, result.getType()));
    return;
  }
  auto compare = dyn_cast<arith::CmpIOp>(user);
  bool isUnsigned =
      isa<arith::UIToFPOp>(user) ||
      (compare && compare.getPredicate() >= arith::CmpIPredicate::ult);
  if (!allFit(user->getOperands(), bits, isUnsigned) ||
      (!compare && bits < getWidth(result)))
    return;
  if (Values operands = narrowEach(user->getOperands(), bits);
      !operands.empty())
    user->setOperands(operands);
}

void IntegerNarrower::narrowAll() {
  for (Operation *user :
       llvm::to_vector(llvm::make_pointer_range(*op.getBlock())))
    for (unsigned bits : {8, 16, 32})
      if (!user->use_empty() &&
          getLaneType(unit, user->getResult(0).getType()).isIntOrFloat())
        narrowOperands(user, bits);
}
