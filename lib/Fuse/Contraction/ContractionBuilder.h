// Gathers a linalg op and its neighbours into one `armature.contraction`.
//
// For an output of M x N and a sum over K, that op computes
//
//     output[m, n] = epilogue(init[m, n] + sum(lhs[m, k] * rhs[k, n]), extras)
//
// `recognizeContraction` finds the two operands. The functions after it then
// move one neighbour after another into the init or the epilogue, and `create`
// replaces them all.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_CONTRACTION_CONTRACTIONBUILDER_H
#define ARMATURE_LIB_FUSE_CONTRACTION_CONTRACTIONBUILDER_H

#include "Encoding.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Kernels/VectorUnit.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// An operand, and its map from the contraction's dimensions.
struct Mapped {
  Value value;
  AffineMap map;

  explicit operator bool() const { return static_cast<bool>(value); }
};

/// The index along which `operand` is contiguous, or null if it has one
/// element.
AffineExpr getInnermost(const Mapped &operand);

/// One of the two arrays that are multiplied, or the one that is pooled.
struct ProductOperand : Mapped {
  bool isUnsigned = false;
  /// What the linalg op's body subtracts from the operand, if anything.
  Value zeroPoint;
};

/// How many elements lie along each axis of a product, for pricing it. M is
/// what only the left operand varies along, and N what only the right one does.
struct ProductSizes {
  double batch = 1, m = 1, n = 1, k = 1;
};

/// The size that pricing assumes for a dimension that may be dynamic.
double estimateSize(int64_t size);

/// The parts of an `armature.contraction` that is yet to be created.
struct ContractionBuilder {
  linalg::LinalgOp source;
  ProductOperand lhs, rhs;
  /// Set if `rhs` is yet to be decoded; then it stands for the codes.
  std::optional<Decoding> decoding;
  vector::CombiningKind kind;
  /// Whether the products are taken from the output rather than added to it.
  bool subtracts = false;
  /// Values of the linalg op's body that multiply every product, and stay the
  /// same while it reduces.
  Values scales;
  /// Whether `scales` may hold scalars whose magnitude is yet to be checked.
  bool assumesModerate = false;
  /// Whether an f32 sum may be made of short partial sums in f16.
  bool hasNarrowStretches = false;
  /// Whether an operand is a constant of bytes that were given as nibbles.
  bool hasNibbles = false;
  SmallVector<OpFoldResult> sizes;
  /// Without an init, each sum begins as the output's element.
  Mapped init, output;
  /// The arrays that the epilogue reads.
  SmallVector<Mapped> extras;
  Value padding;
  SmallVector<int64_t> lowPadding;

  /// The epilogue without its terminator, and the value that it would yield
  /// so far. Its first argument is the sum.
  std::unique_ptr<Block> epilogue = std::make_unique<Block>();
  Value yielded;

  /// The ops that the contraction stands for, in order. It takes the place and
  /// the uses of the last.
  SmallVector<Operation *> replaced;
  /// Memrefs to free after it.
  Values temporaries;
  /// If set, the output is a temporary, which is then transposed into this.
  Value destination;
  SmallVector<int64_t> destinationOrder;

  Type getAccumulatorType() const { return epilogue->getArgument(0).getType(); }
  bool isOnTensors() const { return isa<TensorType>(output.value.getType()); }
  bool hasEmptyEpilogue() const { return yielded == epilogue->getArgument(0); }
  /// Whether it only adds the products of its operands as they are stored.
  bool isPlainSum() const {
    return !decoding && !subtracts && scales.empty() && !lhs.zeroPoint &&
           !rhs.zeroPoint;
  }
  ProductSizes estimateSizes() const;
  ImplicitLocOpBuilder getEpilogueBuilder() const;

  /// A tensor or memref that lasts from before the linalg op to after the new
  /// op.
  Value createTemporary(ArrayRef<OpFoldResult> shape, Type element);
  void freeTemporaries(OpBuilder &builder);

  using ElementBody = function_ref<Value(ImplicitLocOpBuilder &, ValueRange)>;
  /// Writes `body` of the elements of `inputs` and `into` to `into`, before the
  /// linalg op. Returns the result, or on memrefs `into`.
  Value computeElementwise(ArrayRef<Mapped> inputs, Value into,
                           ElementBody body) const;
  /// The same, into a temporary with the shape of `like`.
  Value computeElementwise(Value like, ArrayRef<Mapped> inputs, Type element,
                           ElementBody body);

  /// The copy inside the epilogue of a value of the linalg op's body.
  Value cloneIntoEpilogue(Value value);
  /// The element of `operand`, a scalar or an array, inside the epilogue.
  Value readInEpilogue(const Mapped &operand);
  /// Adds `term` to the sum: in its init where that costs nothing.
  void addToSum(const Mapped &term);
  /// Starts the sum at zero, and returns what it would have started from.
  Mapped initWithZero();
  /// Ends the epilogue with `old + scales * yielded`, or with a difference.
  void scaleAndAddTo(const Mapped &old);
  /// Takes a sum of integers, which starts at zero, in the type `wide`.
  void sumInInteger(Type wide);
  /// Takes a sum of 16-bit floats in f32, and rounds it once, after the update
  /// of `old` if there is one.
  void sumInF32(const Mapped &old);
  /// Creates the op, and erases those that it stands for.
  void create(RewriterBase &rewriter);
};

/// Whether temporaries must have a static size. M-profile keeps its workspace
/// small, and of a size that is known when the firmware is linked.
inline bool needsStaticTemporaries(const Target &target) {
  return target.isMProfile();
}

/// Whether `op` is a convolution or a pooling of tensors into integers.
bool isIntegerWindow(Operation *op);

/// Moves a reshape of a convolution's result past the elementwise op after it.
void expandConsumers(Operation *root);

/// The op that alone takes the sum in the body of a reduction with one result
/// and plain operands, and gives the next; or null.
Operation *findUpdate(linalg::LinalgOp op);

/// Copies the ops of `op`'s body that compute `value`, but for those mapped.
Value cloneExpression(OpBuilder &builder, linalg::LinalgOp op, Value value,
                      IRMapping &mapping);

/// Begins the contraction of an op whose maps and body make it a product or a
/// window. With `assumesModerate`, its scales may be scalars that the caller
/// must check.
std::optional<ContractionBuilder>
recognizeContraction(linalg::LinalgOp op, bool assumesModerate = false);

/// What `value` of `op`'s body is outside it: an operand, if it is an argument.
Value getOutside(linalg::LinalgOp op, Value value);

/// Starts the sum from what a fill or broadcast would write to the output.
void absorbInit(ContractionBuilder &contraction);
/// Reads 16-bit floats where they lie, if an op only extends them for a
/// product.
void absorbExtensions(ContractionBuilder &contraction, const VectorUnit &unit);
/// Transposes the operands if their layout would make the kernels slow.
void improveLayout(ContractionBuilder &contraction, const VectorUnit &unit);
/// Whether this is a convolution whose kernel can as well write an output with
/// its channels first, whose innermost index is `pixel`.
bool canWriteChannelsFirst(const ContractionBuilder &contraction,
                           const Target &target, AffineExpr pixel);
/// Whether correcting for zero points takes temporaries of dynamic size.
bool needsDynamicSums(ContractionBuilder &contraction);
/// Turns the operands' zero points into corrections of the sum.
void absorbZeroPoints(ContractionBuilder &contraction);
/// Moves the elementwise op that takes the result into the epilogue, if there
/// is one that `unit` can compute.
bool absorbConsumer(ContractionBuilder &contraction, const VectorUnit &unit);
/// Takes in a `tensor.pad` of a window's input, where all sizes are static.
void absorbPadding(ContractionBuilder &contraction);

/// Builds the operands that the decoding reads, if there is one. Takes in the
/// other operand's scales too, if that is quantised in the same groups.
void absorbDecoding(ContractionBuilder &contraction, const VectorUnit &unit,
                    const TableReads &tables);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_CONTRACTION_CONTRACTIONBUILDER_H
