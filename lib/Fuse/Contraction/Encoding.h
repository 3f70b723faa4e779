// Quantised weights that a contraction decodes for itself.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_CONTRACTION_ENCODING_H
#define ARMATURE_LIB_FUSE_CONTRACTION_ENCODING_H

#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/TableReads.h"
#include "armature/Target/Target.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// An input of the decoding.
struct EncodedInput {
  Value value;
  /// From the loops of the op that reads it.
  AffineMap map;
  /// If not empty, the map is for `value` with these dimensions collapsed.
  SmallVector<ReassociationIndices> collapse = {};
};

/// How a linalg op's body computes an element of an operand from a code.
struct Decoding {
  /// Takes the code as an i8, and an element of each parameter.
  std::unique_ptr<Block> body;
  EncodedInput codes;
  SmallVector<EncodedInput> parameters;
  /// Set if each byte holds two codes: the loop whose parity picks one.
  std::optional<unsigned> parityLoop;
  bool highFirst = false;
  /// Whether only four bits of a code matter, as in a pair or an i4.
  bool hasNibbles = false;

  Type getElementType() const { return body->back().getOperand(0).getType(); }
};

/// The decoding with which `op` computes `element`, if it is one.
std::optional<Decoding> extractDecoding(linalg::LinalgOp op, Value element);

/// Makes the decoding yield `narrow`, if all its values fit that signed type.
void narrowDecoding(Decoding &decoding, Type narrow);

/// The decoding that gives the operand `element` of `contraction`, with maps
/// from that op's loops. It is in the op's own body, or if `input` is given, in
/// the op that makes that input.
std::optional<Decoding> matchEncodedOperand(linalg::LinalgOp contraction,
                                            Value element, OpOperand *input);

/// Builds the inputs that the maps describe. Constant ones are laid out for
/// `target`, with `n` innermost, and 4-bit codes two to a byte. Gathers from
/// them among `tables` move to that layout.
void layOutEncoding(OpBuilder &builder, Decoding &decoding,
                    const Target &target, const TableReads &tables, unsigned n,
                    unsigned k);

/// Lets a scale multiply a sum, finite or not, as it may in a product of codes.
void scaleSumsOfCodes(Decoding &decoding);

/// Makes `decoding`, which is laid out, multiply by the scales of `rows` too,
/// and returns the codes of `rows`, which decodes the other operand. Both must
/// be signed integers times a scale, for the same groups of a sum of `length`.
std::optional<EncodedInput> absorbRowScales(OpBuilder &builder,
                                            Decoding &decoding, Decoding &rows,
                                            const Target &target,
                                            int64_t length);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_CONTRACTION_ENCODING_H
