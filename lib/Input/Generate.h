// Builds a tensor element by element.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_GENERATE_H
#define ARMATURE_LIB_INPUT_GENERATE_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// A tensor shaped like `init`. `element` computes each element from its
/// indices, which are followed by the elements of `inputs` at the same place.
inline Value generate(OpBuilder &builder, Location loc, Value init,
                      function_ref<Value(OpBuilder &, ValueRange)> element,
                      ValueRange inputs = {}) {
  int64_t rank = cast<ShapedType>(init.getType()).getRank();
  return linalg::GenericOp::create(
             builder, loc, init.getType(), inputs, init,
             SmallVector<AffineMap>(inputs.size() + 1,
                                    builder.getMultiDimIdentityMap(rank)),
             SmallVector<utils::IteratorType>(rank,
                                              utils::IteratorType::parallel),
             [&](OpBuilder &b, Location, ValueRange elements) {
               SmallVector<Value> known;
               for (int64_t dim = 0; dim < rank; ++dim)
                 known.push_back(linalg::IndexOp::create(b, loc, dim));
               llvm::append_range(known, elements.drop_back());
               linalg::YieldOp::create(b, loc, element(b, known));
             })
      .getResult(0);
}

} // namespace armature

#endif // ARMATURE_LIB_INPUT_GENERATE_H
