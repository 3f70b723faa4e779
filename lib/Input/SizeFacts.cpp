// Bounds an integer by the assertions that it has passed, and by the buffers
// that it has sliced.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/SizeFacts.h"

#include "armature/Dialect/ElementBytes.h"
#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/IR/ConstantRange.h"

using namespace armature;
using llvm::ConstantRange;

/// How far facts are followed through arithmetic and through `and` and `or`.
constexpr unsigned maxDepth = 6;

bool armature::dependsOnData(Value value) {
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = Value(sources[next]).getDefiningOp();
    if (!op || isa<ShapedType>(sources[next].getType()))
      continue;
    if (!isMemoryEffectFree(op) || isa<tensor::ExtractOp>(op))
      return true;
    sources.insert_range(op->getOperands());
  }
  return false;
}

SmallVector<std::pair<Value, unsigned>>
armature::findSlicedSizes(memref::SubViewOp view) {
  SmallVector<std::pair<Value, unsigned>> sizes;
  for (auto [dim, size, stride] :
       llvm::enumerate(view.getMixedSizes(), view.getStaticStrides()))
    if (isa<Value>(size) && stride > 0)
      sizes.emplace_back(cast<Value>(size), dim);
  return sizes;
}

static unsigned getWidth(Value value) {
  return ConstantIntRanges::getStorageBitwidth(value.getType());
}

/// What `value` may be, if `result`, which may be computed from it, is in
/// `range`.
static ConstantRange solve(Value value, Value result,
                           const ConstantRange &range) {
  if (result == value)
    return range;
  Operation *op = result.getDefiningOp();
  APInt step;
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op) &&
      matchPattern(op->getOperand(1), m_ConstantInt(&step)))
    return solve(value, op->getOperand(0),
                 range.subtract(isa<arith::AddIOp>(op) ? step : -step));
  if (isa_and_present<arith::IndexCastOp, arith::ExtSIOp>(op)) {
    Value source = op->getOperand(0);
    if (getElementBytes(source.getType(), op) <=
            getElementBytes(result.getType(), op) &&
        getWidth(source) <= getWidth(result)) {
      ConstantRange reached = ConstantRange::getFull(getWidth(source))
                                  .sextOrTrunc(getWidth(result));
      return solve(value, source,
                   range.intersectWith(reached).sextOrTrunc(getWidth(source)));
    }
  }
  return ConstantRange::getFull(getWidth(value));
}

static llvm::CmpInst::Predicate toLLVM(arith::CmpIPredicate predicate) {
  using llvm::CmpInst;
  // In the order of arith's enumeration.
  constexpr CmpInst::Predicate predicates[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
      CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
      CmpInst::ICMP_UGE};
  return predicates[static_cast<size_t>(predicate)];
}

/// What `value` may be, if `condition` holds.
static ConstantRange assume(Value condition, Value value, unsigned depth) {
  Operation *op = condition.getDefiningOp();
  if (depth && isa_and_present<arith::AndIOp, arith::OrIOp>(op)) {
    ConstantRange lhs = assume(op->getOperand(0), value, depth - 1),
                  rhs = assume(op->getOperand(1), value, depth - 1);
    return isa<arith::AndIOp>(op) ? lhs.intersectWith(rhs) : lhs.unionWith(rhs);
  }
  APInt limit;
  if (auto test = dyn_cast_if_present<arith::CmpIOp>(op);
      test && matchPattern(test.getRhs(), m_ConstantInt(&limit)))
    return solve(
        value, test.getLhs(),
        ConstantRange::makeExactICmpRegion(toLLVM(test.getPredicate()), limit));
  return ConstantRange::getFull(getWidth(value));
}

static bool precedes(Operation *op, Operation *at) {
  at = op->getBlock()->findAncestorOpInBlock(*at);
  return at && op->isBeforeInBlock(at);
}

/// Collects the assertions and slices that `value` has a part in.
static void findWitnesses(Value value, SetVector<Operation *> &found,
                          unsigned depth) {
  for (Operation *user : value.getUsers()) {
    if (isa<cf::AssertOp, memref::SubViewOp>(user))
      found.insert(user);
    else if (depth &&
             isa<arith::AddIOp, arith::SubIOp, arith::IndexCastOp,
                 arith::ExtSIOp, arith::CmpIOp, arith::AndIOp, arith::OrIOp>(
                 user))
      findWitnesses(user->getResult(0), found, depth - 1);
  }
}

/// The part of `range` that `value` can be in once `at` is reached.
static ConstantIntRanges
narrowByFacts(Value value, const ConstantIntRanges &range, Operation *at) {
  if (!value.getType().isIntOrIndex() || range.getConstantValue() ||
      !dependsOnData(value))
    return range;
  SetVector<Operation *> witnesses;
  findWitnesses(value, witnesses, maxDepth);
  ConstantRange known =
      ConstantRange::getNonEmpty(range.smin(), range.smax() + 1);
  auto learn = [&](const ConstantRange &fact) {
    known = known.intersectWith(fact, ConstantRange::Signed);
  };
  for (Operation *witness : witnesses) {
    if (!precedes(witness, at))
      continue;
    auto view = dyn_cast<memref::SubViewOp>(witness);
    if (!view) {
      learn(assume(witness->getOperand(0), value, maxDepth));
      continue;
    }
    for (auto [size, dim] : findSlicedSizes(view))
      if (int64_t whole = view.getSourceType().getDimSize(dim); whole >= 0)
        learn(solve(value, size, {APInt(64, 0), APInt(64, whole + 1)}));
  }
  // Facts that contradict each other are those of code that never runs.
  return known.isEmptySet() ? range
                            : range.intersection(ConstantIntRanges::fromSigned(
                                  known.getSignedMin(), known.getSignedMax()));
}

/// MLIR infers ranges as if an index had 64 bits, where it may have only 32.
static bool mayHaveWrapped(Value value, const ConstantIntRanges &range) {
  Operation *op = value.getDefiningOp();
  if (!value.getType().isIndex() ||
      !isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::AddIOp,
           arith::SubIOp, arith::MulIOp, arith::ShLIOp>(op))
    return false;
  unsigned bits = 8 * getElementBytes(value.getType(), op);
  return !range.smin().isSignedIntN(bits) || !range.smax().isSignedIntN(bits);
}

/// The range of an integer, from its operands' to a limited depth.
static ConstantIntRanges
inferFromOperands(Value value, DenseMap<Value, ConstantIntRanges> &known,
                  Operation *at, unsigned depth) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  auto op = value.getDefiningOp<InferIntRangeInterface>();
  if (value.getDefiningOp<vector::VectorScaleOp>()) {
    range = ConstantIntRanges::fromUnsigned(APInt(width, 1),
                                            APInt(width, sve::maxVScale));
  } else if (op && depth) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return IntegerValueRange(
          inferFromOperands(operand, known, at, depth - 1));
    });
    op.inferResultRangesFromOptional(
        operands, [&](Value result, const IntegerValueRange &inferred) {
          if (result == value && !inferred.isUninitialized())
            range = inferred.getValue();
        });
    if (mayHaveWrapped(value, range))
      range = ConstantIntRanges::maxRange(width);
  }
  if (at && width)
    range = narrowByFacts(value, range, at);
  known.try_emplace(value, range);
  return range;
}

ConstantIntRanges armature::inferRange(Value value, Operation *at) {
  constexpr unsigned mostSteps = 32;
  DenseMap<Value, ConstantIntRanges> known;
  return inferFromOperands(value, known, at, mostSteps);
}
