// Finds the integers behind quantised tensors, however they are spelled.
//
// A *code* is a stored byte. It stands for `scale * (code - zero point)`, where
// the two *parameters* are the same for the whole tensor, or for a row or a
// column of it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H
#define ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H

#include "../Generics.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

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
  QuantizationParameter scale = {}, zeroPoint = {};

  /// The most that a code can differ from its zero point, which is a signed or
  /// an unsigned byte.
  int64_t getLargestDifference() const {
    return zeroPoint.value ? 383 : isUnsigned ? 255 : 128;
  }
};

/// How a value in a generic's body comes from a code.
struct Formula {
  Value code;
  bool isUnsigned = false;
  Value zeroPoint = {};
  SmallVector<Value> factors = {}, divisors = {};
  /// Whether the zero point may be something else than a byte.
  bool hasWideZeroPoint = false;

  bool isScaled() const { return !factors.empty() || !divisors.empty(); }
};

/// Whether a scalar, or each element of a tensor, has the value of a signed or
/// an unsigned byte.
bool holdsBytes(Value value, unsigned depth = 0);

/// Whether `op` only computes one tensor, element by element.
bool isElementwise(linalg::GenericOp op);

/// How the elements of such an op come from codes.
std::optional<Formula> matchDequantization(linalg::GenericOp op);

/// A copy of `op` that gives `element` of its body in place of its own.
Value yieldInstead(RewriterBase &rewriter, linalg::GenericOp op, Value element);

/// The op that computes `weights` from codes of 4 or 8 bits, if there is one.
linalg::GenericOp findDecoding(Value weights);

/// Whether one op computes `weights` from constant codes and other constants.
bool isDecodedConstant(Value weights);

/// Whether `op` adds the products of two tensors to a third, in f32, i32 or
/// i64.
bool isPlainProduct(linalg::LinalgOp op);

bool startsAtZero(Value sums);

Value skipReshapes(Value tensor);

/// `map`, with 0 in place of each loop of `op` that has one trip.
AffineMap zeroUnitLoops(linalg::LinalgOp op, AffineMap map);

/// If `op` joins the low and the high halves of the same bytes, computes its
/// result from one tensor of codes.
LogicalResult unstackCodes(RewriterBase &rewriter, tensor::ConcatOp op);

/// If `op` splits constant bytes into 4-bit codes, does that now.
LogicalResult unpackConstant(RewriterBase &rewriter, linalg::GenericOp op);

/// If `op` decodes with parameters whose index is divided by the size of a
/// group, cuts that loop in two.
LogicalResult giveGroupsALoop(RewriterBase &rewriter, linalg::GenericOp op);

/// If `op` widens weights that are decoded to 16 bits and then reshaped, has
/// the decoding do that. All that is left of `op` is a view.
LogicalResult widenDecoding(RewriterBase &rewriter, linalg::GenericOp op);

/// If `op` gathers from decoded weights, decodes only what it reads.
void decodeGathered(RewriterBase &rewriter, tensor::ExtractOp op);

/// If `op` picks a few rows of a product's weights, makes it a gather, which
/// can read them once they are packed.
void gatherSlice(RewriterBase &rewriter, tensor::ExtractSliceOp op);

/// If `op` scales and adds up the sums of blocks of codes, makes the two one
/// product of dequantised operands.
LogicalResult joinBlockSums(RewriterBase &rewriter, linalg::GenericOp op);

/// If input `number` of the product `op` has a zero point for each group, gives
/// those a small product of their own. Returns the large one.
linalg::LinalgOp correctGroups(RewriterBase &rewriter, linalg::LinalgOp op,
                               unsigned number);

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
/// such sums, and otherwise a product with the reciprocal of its scale, which
/// an addition rounds.
void simplifyQuantizers(RewriterBase &rewriter, linalg::GenericOp op);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_QUANTIZATION_QUANTIZATION_H
