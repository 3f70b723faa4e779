// Finds the integers behind quantised tensors, however they are spelled.
//
// A *code* is a stored byte. It stands for `scale * (code - zero point)`, where
// the two *parameters* are the same for the whole tensor, or for a row or a
// column of it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H
#define ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H

#include "../Generics.h"

namespace armature {

/// A scalar, or a tensor with the map to it from the codes' dimensions.
struct QuantizationParameter {
  Value value;
  AffineMap map;
};

struct Dequantized {
  Value codes;
  bool isUnsigned = false;
  /// Of f32 and of i32. Either value may be null.
  QuantizationParameter scale, zeroPoint;

  /// The most that a code can differ from its zero point, which is a signed or
  /// an unsigned byte.
  int64_t getLargestDifference() const {
    return zeroPoint.value ? 383 : isUnsigned ? 255 : 128;
  }
};

/// If `op` quantises and then dequantises, as two fused steps of a model do,
/// moves the first to an op of its own.
void separateCodes(RewriterBase &rewriter, linalg::GenericOp op);

/// What `tensor` is computed from, through any reshapes, transposes and padding
/// with zeros. It creates the ops that this needs, which may go unused.
std::optional<Dequantized> findDequantized(RewriterBase &rewriter,
                                           Value tensor);

/// On a product whose i32 sums lie within 2^30 of zero.
constexpr StringLiteral boundedSumsAttrName = "armature.bounded_sums";

/// Makes the quantisation in `op` cheaper: a rescale of integers if it takes
/// such sums, and otherwise a product with the reciprocal of its scale.
void simplifyQuantizers(RewriterBase &rewriter, linalg::GenericOp op);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H
