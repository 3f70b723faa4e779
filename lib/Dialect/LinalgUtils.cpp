// Edits of linalg ops that several stages make.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/LinalgUtils.h"

using namespace armature;

BlockArgument armature::appendInput(RewriterBase &rewriter,
                                    linalg::GenericOp op, Value input,
                                    AffineMap map) {
  auto position = static_cast<unsigned>(op.getInputs().size());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.insert(maps.begin() + position, map);
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputsMutable().append(input);
    op.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
    op.getBody()->insertArgument(position, getElementTypeOrSelf(input),
                                 op.getLoc());
  });
  return op.getBody()->getArgument(position);
}
