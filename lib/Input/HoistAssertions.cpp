// Moves the checks of sizes ahead of the work, and out of loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HoistAssertions.h"

#include "armature/Input/Guards.h"
#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace armature;

/// The ops in its own block that `check` depends on, and that compute only with
/// numbers and sizes. Each comes after those that it uses.
static SetVector<Operation *>
findArithmetic(cf::AssertOp check, const DenseSet<Operation *> &except = {}) {
  BackwardSliceOptions options;
  options.omitBlockArguments = true;
  options.filter = [&](Operation *op) {
    return op == check ||
           (op->getBlock() == check->getBlock() && !except.contains(op) &&
            !op->getNumRegions() && isPure(op) &&
            llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>) &&
            (isa<ShapedDimOpInterface>(op) ||
             llvm::none_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>)));
  };
  SetVector<Operation *> slice;
  (void)getBackwardSlice(check, &slice, options);
  return slice;
}

namespace {
/// How a value changes from trip to trip. A linear condition is one that holds
/// between any two trips on which it holds.
enum class Change : uint8_t { None, Linear, Other };
} // namespace

static Change getChange(Operation *op, ArrayRef<Change> operands) {
  Change most = operands.empty() ? Change::None : *llvm::max_element(operands);
  if (most != Change::Linear)
    return most;
  bool onlyOneChanges = llvm::count(operands, Change::Linear) == 1;
  bool isCondition = op->getResult(0).getType().isInteger(1);
  bool staysLinear =
      TypeSwitch<Operation *, bool>(op)
          .Case<arith::AddIOp, arith::SubIOp>(
              [&](auto) { return !isCondition; })
          .Case([&](arith::MulIOp) { return onlyOneChanges; })
          .Case([&](arith::AndIOp) { return isCondition; })
          .Case([&](arith::OrIOp) { return isCondition && onlyOneChanges; })
          .Case([&](arith::CmpIOp test) {
            using Predicate = arith::CmpIPredicate;
            return test.getLhs().getType().isIndex() &&
                   (llvm::is_contained({Predicate::eq, Predicate::sge},
                                       test.getPredicate()) ||
                    (operands[1] == Change::None &&
                     llvm::is_contained({Predicate::ult, Predicate::ule},
                                        test.getPredicate())));
          })
          .Case([](affine::AffineApplyOp apply) {
            return isLinear(apply.getMap().getResult(0));
          })
          .Default(false);
  return staysLinear ? Change::Linear : Change::Other;
}

bool armature::isLinear(AffineExpr expr) {
  return expr.isPureAffine() &&
         !expr.walk([](AffineExpr part) {
                return llvm::is_contained({AffineExprKind::Mod,
                                           AffineExprKind::FloorDiv,
                                           AffineExprKind::CeilDiv},
                                          part.getKind())
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

/// Moves `check` in front of the loop whose body holds it, if that is exact.
static bool leaveLoop(cf::AssertOp check) {
  auto loop = dyn_cast<scf::ForOp>(check->getParentOp());
  if (!loop || loop.getUnsignedCmp())
    return false;
  SetVector<Operation *> arithmetic = findArithmetic(check);
  DenseMap<Value, Change> changes = {{loop.getInductionVar(), Change::Linear}};
  auto lookUp = [&](Value value) {
    return loop.isDefinedOutsideOfLoop(value)
               ? Change::None
               : changes.lookup_or(value, Change::Other);
  };
  for (Operation *op : arithmetic)
    for (Value result : op->getResults())
      changes[result] =
          getChange(op, llvm::map_to_vector(op->getOperands(), lookUp));
  Change change = lookUp(check.getArg());
  if (change == Change::Other)
    return false;

  ImplicitLocOpBuilder b(check.getLoc(), loop);
  auto holdsAt = [&](Value trip) {
    IRMapping mapping;
    mapping.map(loop.getInductionVar(), trip);
    for (Operation *op : arithmetic)
      b.clone(*op, mapping);
    return mapping.lookupOrDefault(check.getArg());
  };
  Value first = loop.getLowerBound(), end = loop.getUpperBound();
  Value holds = holdsAt(first);
  if (change == Change::Linear) {
    Value one = arith::ConstantOp::create(b, b.getOneAttr(end.getType()));
    Value last = b.createOrFold<arith::SubIOp>(end, one);
    Value excess = b.createOrFold<arith::RemUIOp>(
        b.createOrFold<arith::SubIOp>(last, first), loop.getStep());
    last = b.createOrFold<arith::SubIOp>(last, excess);
    holds = arith::AndIOp::create(b, holds, holdsAt(last));
  }
  Value neverRuns =
      b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sge, first, end);
  check.getArgMutable().assign(b.createOrFold<arith::OrIOp>(holds, neverRuns));
  check->moveBefore(loop);
  return true;
}

namespace {
/// Moves ops up to their operands. A block would number all its ops again after
/// most moves, so this keeps their order itself.
class Hoister {
public:
  void moveAfterOperands(Operation *op);

private:
  /// A moved op has the place of the op before it, and one more level. The last
  /// to be moved there comes first.
  using Place = SmallVector<int64_t, 4>;
  DenseMap<Operation *, Place> places;
  DenseSet<Block *> numbered;
  int64_t moves = 0;
};
} // namespace

void Hoister::moveAfterOperands(Operation *op) {
  Block *block = op->getBlock();
  if (numbered.insert(block).second)
    for (auto [i, each] : llvm::enumerate(*block))
      places[&each] = {int64_t(i)};
  Operation *latest = nullptr;
  for (Value operand : op->getOperands())
    if (Operation *definition = operand.getDefiningOp();
        definition && definition->getBlock() == block &&
        (!latest || places.at(latest) < places.at(definition)))
      latest = definition;
  Place place = latest ? places.at(latest) : Place();
  place.push_back(--moves);
  places[op] = std::move(place);
  if (latest)
    op->moveAfter(latest);
  else if (op != &block->front())
    op->moveBefore(&block->front());
}

void armature::hoistSizeAssertions(Operation *root) {
  SmallVector<cf::AssertOp> checks;
  root->walk([&](cf::AssertOp check) {
    if (check->hasAttr(sizesAgreeAttrName))
      checks.push_back(check);
  });
  for (cf::AssertOp check : checks)
    while (leaveLoop(check))
      ;
  DenseSet<Operation *> moved;
  Hoister hoister;
  for (cf::AssertOp check : checks) {
    for (Operation *op : findArithmetic(check, moved)) {
      hoister.moveAfterOperands(op);
      moved.insert(op);
    }
    hoister.moveAfterOperands(check);
  }
}
