// Works around LLVM's selection of a minimum or maximum for a select of floats.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownFPClass.h"

using namespace llvm;

/// Whether `select` may give the other zero than the instruction that LLVM
/// would take for it. That puts -0.0 below +0.0, where `compare` sees a tie.
static bool mayChangeZero(SelectInst &select, const FCmpInst &compare) {
  Value *left = nullptr, *right = nullptr;
  SelectPatternResult pattern = matchSelectPattern(&select, left, right);
  if ((pattern.Flavor != SPF_FMINNUM && pattern.Flavor != SPF_FMAXNUM) ||
      select.hasNoSignedZeros())
    return false;
  Value *tied = select.getFalseValue(), *other = select.getTrueValue();
  if (compare.getPredicate() & CmpInst::FCMP_OEQ)
    std::swap(tied, other);
  auto mayBeZero = [&](Value *value, bool isNegative) {
    FPClassTest zero = isNegative ? fcNegZero : fcPosZero;
    return !computeKnownFPClass(value, select.getDataLayout(), zero)
                .isKnownNever(zero);
  };
  bool isMaximum = pattern.Flavor == SPF_FMAXNUM;
  return mayBeZero(tied, isMaximum) && mayBeZero(other, !isMaximum);
}

/// The selector makes `fmaxnm` of `x > y ? x : y` wherever `y` is no NaN, even
/// if it is -0.0. It does not once the comparison has an operand of its own.
void armature::hideZeroTies(Module &module) {
  for (Function &function : module)
    for (Instruction &op : instructions(function)) {
      auto *select = dyn_cast<SelectInst>(&op);
      auto *compare =
          select ? dyn_cast<FCmpInst>(select->getCondition()) : nullptr;
      if (!compare || !mayChangeZero(*select, *compare))
        continue;
      IRBuilder<> builder(compare);
      Value *bound = compare->getOperand(1), *bits = toBits(builder, bound);
      bits = builder.CreateOr(bits, createOpaqueZero(builder, bits->getType()));
      compare->setOperand(1, builder.CreateBitCast(bits, bound->getType()));
    }
}
