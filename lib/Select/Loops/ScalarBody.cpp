// A private copy of a linalg op's body, in the form that the driver wants.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarBody.h"

#include "../../Kernels/Support/LaneSteps.h"
#include "IntegerNarrower.h"

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/Division.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;

ScalarBody::ScalarBody(linalg::LinalgOp op, bool strictFp) : copy(op->clone()) {
  flatten();
  if (!strictFp)
    widenSums();
  loadIrregularInputs();
}

ScalarBody::ScalarBody(linalg::LinalgOp op, const VectorUnit &unit)
    : ScalarBody(op, unit.isStrictFp()) {
  useStorageTypes(unit);
  simplifySelects();
  eraseDeadOps();
}

DenseSet<Value> ScalarBody::getDependents(Value value) const {
  DenseSet<Value> dependents = {value};
  for (Operation &op : getBlock())
    op.walk([&](Operation *inner) {
      if (llvm::any_of(inner->getOperands(),
                       [&](Value v) { return dependents.contains(v); }))
        dependents.insert_range(op.getResults());
    });
  return dependents;
}

void ScalarBody::eraseDeadOps() {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(getBlock())))
    if (isOpTriviallyDead(&op))
      op.erase();
}

/// An input that no strides describe becomes a load in the body.
void ScalarBody::loadIrregularInputs() {
  linalg::LinalgOp op = getOp();
  KernelBuilder b(&getBlock().front());
  for (OpOperand *input : op.getDpsInputOperands()) {
    AffineMap map = op.getMatchingIndexingMap(input);
    if (getLinearIndices(map))
      continue;
    Values loops;
    for (unsigned loop : llvm::seq(op.getNumLoops()))
      loops.push_back(linalg::IndexOp::create(b, loop));
    if (auto indices = affine::expandAffineMap(b, b.getLoc(), map, loops))
      op.getMatchingBlockArgument(input).replaceAllUsesWith(
          memref::LoadOp::create(b, input->get(), *indices));
  }
}

/// Leaves plain arithmetic where there were affine maps and harmless branches.
void ScalarBody::flatten() {
  getBlock().walk([](affine::AffineApplyOp apply) {
    OpBuilder b(apply);
    if (auto results = affine::expandAffineMap(
            b, apply.getLoc(), apply.getMap(), apply.getOperands()))
      apply.replaceAllUsesWith(results->front());
  });
  getBlock().walk([](scf::IfOp branch) {
    bool guardsDivision = branch
                              .walk([](Operation *inner) {
                                return mayDivideByZero(inner)
                                           ? WalkResult::interrupt()
                                           : WalkResult::advance();
                              })
                              .wasInterrupted();
    if (!isPure(branch) || guardsDivision || branch.getNumResults() == 0)
      return;
    for (Block *arm : {branch.thenBlock(), branch.elseBlock()})
      while (&arm->front() != arm->getTerminator())
        arm->front().moveBefore(branch);
    KernelBuilder b(branch);
    for (auto [result, taken, other] :
         llvm::zip(branch.getResults(), branch.thenYield().getOperands(),
                   branch.elseYield().getOperands()))
      result.replaceAllUsesWith(
          arith::SelectOp::create(b, branch.getCondition(), taken, other));
  });
}

void ScalarBody::useStorageTypes(const VectorUnit &unit) {
  // An op that only moves floats can do so on any unit.
  bool onlyMoves = getBlock().without_terminator().empty();
  KernelBuilder b(copy.get()->getLoc(), copy.get()->getContext());
  auto getStorage = [&](Type type) -> Type {
    bool isEmulated = type.isBF16() && unit.getTarget().isMProfile();
    if (isa<FloatType>(type) && onlyMoves &&
        (isEmulated || !unit.supports(type)))
      return b.getIntegerType(type.getIntOrFloatBitWidth());
    return getStorageType(unit, type);
  };
  auto convert = [&](Value value, Type type) -> Value {
    if (value.getType() == type)
      return value;
    if (isa<FloatType>(type) || isa<FloatType>(value.getType()))
      return b.createOrFold<arith::BitcastOp>(type, value);
    return resizeInteger(b, value, type, /*isUnsigned=*/true);
  };

  b.setInsertionPointToStart(&getBlock());
  for (auto [operand, argument] :
       llvm::zip(copy.get()->getOperands(), getBlock().getArguments())) {
    Type type = argument.getType(), storage = getStorage(type);
    if (storage == type || !isa<MemRefType>(operand.getType()))
      continue;
    argument.setType(storage);
    Value converted = convert(argument, type);
    argument.replaceAllUsesExcept(converted, converted.getDefiningOp());
  }
  b.setInsertionPoint(getYield());
  for (OpOperand &result : getYield()->getOpOperands())
    result.set(convert(result.get(), getStorage(result.get().getType())));
}

/// Turns integer minima and maxima that are spelled with a select into ops.
void ScalarBody::simplifySelects() {
  using Predicate = arith::CmpIPredicate;
  for (auto select : getBlock().getOps<arith::SelectOp>()) {
    auto compare = select.getCondition().getDefiningOp<arith::CmpIOp>();
    Value x = select.getTrueValue(), y = select.getFalseValue();
    if (!compare)
      continue;
    Predicate predicate = compare.getPredicate();
    if (compare.getLhs() == y && compare.getRhs() == x)
      predicate = arith::invertPredicate(predicate);
    else if (compare.getLhs() != x || compare.getRhs() != y)
      continue;
    // After `eq` and `ne`, predicates come in pairs such as `slt` and `sle`.
    using Kind = vector::CombiningKind;
    constexpr Kind kinds[] = {Kind::MINSI, Kind::MAXSI, Kind::MINUI,
                              Kind::MAXUI};
    if (predicate > Predicate::ne)
      select.replaceAllUsesWith(KernelBuilder(select).combine(
          kinds[unsigned(predicate) / 2 - 1], x, y));
  }
}

void ScalarBody::narrow(const VectorUnit &unit) {
  ScalarBody trial = clone();
  IntegerNarrower(trial.getOp(), unit).narrowAll();
  trial.eraseDeadOps();
  auto getLaneBits = [&](const ScalarBody &body) {
    BodySummary summary =
        summarizeBody(unit, body.getBlock(), getOp().getNumLoops() - 1);
    return summary.obstacle ? UINT_MAX : summary.widestBits;
  };
  if (getLaneBits(trial) < getLaneBits(*this))
    *this = std::move(trial);
}
