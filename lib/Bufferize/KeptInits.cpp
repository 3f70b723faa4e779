// Keeps the elements of an init that its op does not write.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/KeptInits.h"

#include "armature/Dialect/LinalgUtils.h"

using namespace armature;

static void markInits(linalg::GenericOp op) {
  bool mayBeEmpty = llvm::any_of(op.getStaticLoopRanges(),
                                 [](int64_t size) { return size <= 0; });
  for (OpOperand &init : op.getDpsInitsMutable()) {
    bool isReduced =
        getUnusedDimsBitVector(op.getMatchingIndexingMap(&init)).any();
    if (!isa<TensorType>(init.get().getType()) ||
        op.payloadUsesValueFromOperand(&init) ||
        (isCovered(init) && !(isReduced && mayBeEmpty)))
      continue;
    auto builder = OpBuilder::atBlockBegin(op.getBody());
    Value element = op.getMatchingBlockArgument(&init);
    UnrealizedConversionCastOp::create(builder, op.getLoc(), element.getType(),
                                       element);
  }
}

void armature::markKeptInits(Operation *root) { root->walk(markInits); }
