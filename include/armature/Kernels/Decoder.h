// Turns the codes of quantised weights into vectors of an operand's elements.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_DECODER_H
#define ARMATURE_KERNELS_DECODER_H

#include "armature/Kernels/Product.h"

namespace armature {

/// Decodes with ordinary vector arithmetic. A target may do better.
class Decoder {
public:
  /// Decodes the right operand of `product` to `element`.
  Decoder(const VectorUnit &unit, const Product &product, Type element);
  virtual ~Decoder() = default;

  const VectorUnit &getUnit() const { return unit; }
  /// The type of the vectors that it gives.
  VectorType getType() const { return type; }

  /// How many vectors to take at a time from a line of `count` elements.
  unsigned chooseUnroll(Index count) const;

  /// Whether the one parameter is a scale that may as well multiply a sum.
  bool scalesSums() const;

  /// Decodes a vector of codes. A parameter is a vector, or a scalar for all.
  Value decode(KernelBuilder &b, Value codes, ValueRange parameters,
               const ActiveLanes &active) const;

  /// The codes that come first or second in a vector of bytes.
  Value getNibbles(KernelBuilder &b, Value bytes, bool second) const;

  /// Decodes `strip` of a line that has two codes in each byte, with a set of
  /// parameters for each vector. The strip's first byte is at `from`.
  virtual Values decodePairs(KernelBuilder &b, Pointer from, Index stride,
                             const Strip &strip,
                             ArrayRef<Values> parameters) const;

  virtual void store(KernelBuilder &b, ValueRange vectors, Pointer to,
                     const ActiveLanes &active) const;

protected:
  /// Runs `block` on vectors, and converts its result to the decoded type.
  Value apply(KernelBuilder &b, Block &block, Value first,
              ValueRange parameters, const ActiveLanes &active) const;
  /// Gives the vectors as many lanes as the widest value in `block` allows.
  void fitType(Block &block);

  const VectorUnit &unit;
  Block &body;
  VectorType type;
  bool highFirst, isUnsigned;
};

/// A stretch of K in a block's run whose codes share parameters.
struct Group {
  Index run, first, length;
  /// The parameters' own index along K.
  Index number;
};

Values forEachGroup(KernelBuilder &b, const Product &block, ValueRange carried,
                    function_ref<Values(const Group &, ValueRange)> body);

/// The parameters of `block` for each vector of a strip of its columns.
SmallVector<Values> loadParameters(KernelBuilder &b, const Decoder &decoder,
                                   const Product &block, const Group &group,
                                   const Strip &strip);

/// The same strip of neighbouring lines of one run of a block. Lines go along
/// the columns, or along K.
struct Lines {
  bool alongK;
  Index run, first, count;
  Strip strip;
};

/// Takes where a line's strip begins, its vectors, and the carried values.
using LineBody = function_ref<Values(const Position &, ValueRange, ValueRange)>;

/// Decodes `lines` in order. `getParameters` gives a line's, for each vector.
Values decodeLines(KernelBuilder &b, const Decoder &decoder,
                   const Product &block, const Lines &lines,
                   function_ref<SmallVector<Values>(Index)> getParameters,
                   ValueRange carried, LineBody body);

} // namespace armature

#endif // ARMATURE_KERNELS_DECODER_H
