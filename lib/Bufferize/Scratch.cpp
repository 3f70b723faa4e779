// Says how much scratch memory a kernel may ask for.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Scratch.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Signature.h"

using namespace armature;

int64_t armature::getScratchBytes(Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  std::optional<Target> target = findTarget(op);
  int64_t cache = target ? target->getTuning().l2Bytes : 0;
  // The other half of the cache is for the operands that stream past.
  if (cache && function && function->hasAttr(workspaceAttrName))
    return cache / 2;
  // An eighth is left for the function's other temporaries.
  auto limit = static_cast<int64_t>(getOptions(op).stackLimit);
  return limit - limit / 8;
}
