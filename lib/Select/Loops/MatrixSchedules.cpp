// Recognises the copies and sums that the SME unit has kernels for.
//
// Nothing else goes there: arithmetic on its Z registers is no faster than
// NEON's, and only ZA takes four vectors at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scheduler.h"

#include "armature/Kernels/MicroKernel.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

void Scheduler::addMatrixCopy(const LoopNest &copy) {
  const Access &source = copy.operands.front(), &target = copy.operands.back();
  std::optional<unsigned> read = copy.findContiguous(source),
                          written = copy.findContiguous(target);
  if (!read || !written)
    return;
  Schedule schedule = {LoopKernel::MatrixCopy, &copy, streamingUnit.get()};
  schedule.vectorLoop = *read;
  schedule.shape = streamingUnit->getVectorType(source.base.element);
  if (read != written) {
    schedule.kernel = LoopKernel::MatrixTranspose;
    schedule.blockLoop = written;
    schedule.blockSize = schedule.shape.getNumElements();
  }
  if (read != written || streamingUnit->getTarget().has("sme2"))
    add(schedule, 1);
}

/// Whether one instruction adds terms of `operand` elements to `sum`s.
static bool hasInstruction(const Target &target, Type operand, Type sum,
                           bool isProduct, bool mixesSigns) {
  if (operand == sum && sum.isInteger())
    return !isProduct && (sum.isInteger(32) ||
                          (sum.isInteger(64) && target.has("sme-i16i64")));
  return hasOuterProduct(target, /*strictFp=*/false, operand, sum,
                         mixesSigns) &&
         !(mixesSigns && sum.isInteger(64));
}

/// The two values whose product is the term of a sum, or else the term alone.
/// Of operands of mixed signs, SME2 takes the unsigned one first.
static Values splitTerm(const ScalarBody &body, Reduction &sum) {
  Value term = body.getYield()->getOperand(0);
  if (sum.dot) {
    Value rhs = body.getYield()->getOperand(sum.rhsResult);
    if (matchPattern(rhs, m_One()))
      return {term};
    if (sum.dot->lhsUnsigned || !sum.dot->rhsUnsigned)
      return {term, rhs};
    std::swap(sum.dot->lhsUnsigned, sum.dot->rhsUnsigned);
    return {rhs, term};
  }
  if (auto product = term.getDefiningOp<arith::MulFOp>())
    return product->getOperands();
  // The accumulator has become the identity.
  auto fused = term.getDefiningOp<math::FmaOp>();
  if (fused && matchPattern(fused.getC(), m_NegZeroFloat()))
    return {fused.getA(), fused.getB()};
  auto extend = term.getDefiningOp<arith::ExtFOp>();
  return {extend ? extend.getIn() : term};
}

void Scheduler::addMatrixSum() {
  const VectorUnit &unit = *streamingUnit;
  const LoopNest &whole = getNest();
  std::optional<ReducedBody> found =
      findReductions(ScalarBody(op, unit), whole, unit);
  if (!found || whole.getOutputs().size() != 1 ||
      !llvm::all_of(llvm::make_pointer_range(*op.getBlock()),
                    isMemoryEffectFree))
    return;
  auto &[body, reductions] = bodies.emplace_back(std::move(*found));
  Reduction &sum = reductions.front();
  if (sum.isOrdered || sum.kind != vector::CombiningKind::ADD)
    return;

  // The kernel's nest has just the term's operands as its inputs.
  LoopNest &nest = nests.emplace_back(whole);
  nest.operands.clear();
  for (Value operand : splitTerm(body, sum)) {
    auto argument = dyn_cast<BlockArgument>(operand);
    if (!argument || argument.getOwner() != &body.getBlock() ||
        argument.getArgNumber() >= whole.numInputs)
      return;
    nest.operands.push_back(whole.operands[argument.getArgNumber()]);
  }
  nest.numInputs = nest.operands.size();
  std::optional<unsigned> along = nest.findContiguous(nest.operands);
  const Access &output = nest.operands.emplace_back(whole.operands.back());
  Type operand = nest.operands.front().base.element;
  if (!along ||
      !hasInstruction(unit.getTarget(), operand, output.base.element,
                      nest.numInputs == 2,
                      sum.dot && sum.dot->lhsUnsigned != sum.dot->rhsUnsigned))
    return;

  Schedule schedule = {LoopKernel::MatrixSum, &nest, &unit};
  schedule.reductions = reductions;
  schedule.vectorLoop = *along;
  schedule.shape = unit.getVectorType(operand);
  // A widening instruction adds neighbouring lanes, so it cannot sum columns.
  if (schedule.isAlongReduction() ||
      (output.strides[*along].is(1) && operand == output.base.element))
    add(schedule, Schedule::groupSize);
  SmallVector<unsigned> rows = nest.getLoops(/*reduction=*/false);
  if (schedule.isAlongReduction() && !rows.empty()) {
    schedule.blockLoop = rows.back();
    schedule.blockSize = Schedule::groupSize;
    add(schedule, 1);
  }
}
