// What types, sizes and enclosing branches show of a loop bound's range.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TailMasks.h"
#include "armature/Dialect/MVE/IR/MVEBase.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::mve;
using arith::CmpIPredicate;

/// Looks through casts between `index` and `i32`.
static Value stripIndexCast(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
      getElementBits(op->getOperand(0).getType()) ==
          getElementBits(value.getType()))
    return op->getOperand(0);
  return value;
}

static bool showsPositive(Value condition, bool holds, Value value,
                          bool isSigned) {
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  APInt limit;
  if (!test || stripIndexCast(test.getLhs()) != stripIndexCast(value) ||
      !matchPattern(test.getRhs(), m_ConstantInt(&limit)))
    return false;
  CmpIPredicate predicate =
      holds ? test.getPredicate() : arith::invertPredicate(test.getPredicate());
  if (arith::applyCmpPredicate(predicate, APInt::getZero(limit.getBitWidth()),
                               limit))
    return false;
  return !isSigned || predicate == CmpIPredicate::sgt ||
         predicate == CmpIPredicate::sge;
}

bool mve::isGuardedPositive(Value value, Operation *at, bool isSigned) {
  llvm::SmallPtrSet<Block *, 8> seen;
  for (Block *block = at->getBlock(); block && seen.insert(block).second;) {
    if (Block *previous = block->getSinglePredecessor()) {
      auto branch = dyn_cast<cf::CondBranchOp>(previous->getTerminator());
      if (branch &&
          showsPositive(branch.getCondition(), branch.getTrueDest() == block,
                        value, isSigned))
        return true;
      block = previous;
      continue;
    }
    auto branch = dyn_cast<scf::IfOp>(block->getParentOp());
    if (branch && showsPositive(branch.getCondition(),
                                branch.thenBlock() == block, value, isSigned))
      return true;
    block = block->getParentOp()->getBlock();
  }
  return false;
}

uint64_t mve::getUpperBound(Value value, Operation *at, bool isSigned) {
  if (!value)
    return 0;
  unsigned bits = getElementBits(value.getType());
  uint64_t signedMax = llvm::maxIntN(bits);
  uint64_t typeMax = isSigned || isGuardedPositive(value, at, /*isSigned=*/true)
                         ? signedMax
                         : llvm::maxUIntN(bits);
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return std::min<uint64_t>(*number, typeMax);
  if (value.getDefiningOp<memref::DimOp>())
    return signedMax;
  if (scf::ForOp outer = scf::getForInductionVarOwner(value);
      outer && !outer.getUnsignedCmp() &&
      getUpperBound(outer.getLowerBound(), at, /*isSigned=*/false) <= signedMax)
    return signedMax;

  Operation *op = value.getDefiningOp();
  bool signExtends = isa_and_present<arith::IndexCastOp, arith::ExtSIOp>(op);
  if (!signExtends &&
      !isa_and_present<arith::IndexCastUIOp, arith::ExtUIOp>(op))
    return typeMax;
  Value source = op->getOperand(0);
  unsigned sourceBits = getElementBits(source.getType());
  if (sourceBits > bits)
    return typeMax;
  uint64_t bound = getUpperBound(source, at, isSigned && signExtends);
  if (signExtends && bound > static_cast<uint64_t>(llvm::maxIntN(sourceBits)))
    return typeMax;
  return std::min(bound, typeMax);
}
