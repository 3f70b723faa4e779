// Works around LLVM's selection of NEON instructions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// The selector makes `sqdmulh` of `min(a * b >> 15, 32767)`. Two i16 fill no
/// register, so it takes them as i32, whose instruction shifts by 31 instead.
void armature::hideShortFractionProducts(Module &module) {
  for (Function &function : module)
    for (Instruction &op : instructions(function)) {
      auto *type = dyn_cast<FixedVectorType>(op.getType());
      if (!type || type->getNumElements() != 2 ||
          !match(&op,
                 m_Intrinsic<Intrinsic::smin>(
                     m_AShr(m_Mul(m_Value(), m_Value()), m_SpecificInt(15)),
                     m_SpecificInt(INT16_MAX))))
        continue;
      IRBuilder<> builder(&op);
      op.setOperand(1, builder.CreateOr(op.getOperand(1),
                                        createOpaqueZero(builder, type)));
    }
}
