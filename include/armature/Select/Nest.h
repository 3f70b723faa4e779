// Sorts a contraction's dimensions into a product and its batches.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_NEST_H
#define ARMATURE_SELECT_NEST_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Kernels/Product.h"

namespace armature {

/// A dimension of a contraction, and each operand's stride along it.
struct Dimension {
  Index size;
  bool isReduced = false;
  SmallVector<Index> strides;
  /// Whether it is the last reduced dimension.
  bool isLastReduced = false;
  /// What codes and parameters divide it by, before their strides apply.
  int64_t codesDivisor = 1, parametersDivisor = 1;

  bool isDivided() const { return codesDivisor > 1 || parametersDivisor > 1; }
};

/// A contraction on buffers, as pointers and strides. Its operands are the
/// operands, the parameters, the start unless that is a scalar, the extras, and
/// the output.
struct Nest {
  Nest(KernelBuilder &b, ContractionOp op);

  ContractionOp op;
  /// The memref of each operand, and how far into it the operand begins.
  Values buffers;
  SmallVector<Index> origins;
  SmallVector<Pointer> bases;
  SmallVector<Dimension> dimensions;
  /// Loops that go around all others, outermost first.
  SmallVector<Dimension> outer;
};

/// A product, and the loops that repeat it.
struct Batches {
  Product product;
  /// Outermost first, beginning with the nest's `outer`.
  SmallVector<Dimension> loops;
  /// The nest's `buffers` and `origins`, which begin with the product's left
  /// and right operands.
  Values operands;
  SmallVector<Index> origins;

  /// `from`, moved to trip `trip` of `loop`.
  static Product advance(KernelBuilder &b, Product from, const Dimension &loop,
                         Index trip);
};

Batches findProduct(KernelBuilder &b, Nest nest);
/// The same with a `Border`, for a padded depthwise convolution or pooling over
/// one or two dimensions.
std::optional<Batches> findBorderedProduct(KernelBuilder &b, Nest nest);

} // namespace armature

#endif // ARMATURE_SELECT_NEST_H
