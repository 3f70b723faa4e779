// An op that can compute a band of its output's lines at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_BANDS_LAYER_H
#define ARMATURE_LIB_BUFFERIZE_BANDS_LAYER_H

#include "../BlockBuffers.h"

namespace armature {

/// How the lines of a layer's output use those of an operand. Line `i` uses
/// `window` lines, from `i * stride - above`.
struct OperandLines {
  /// The operand's dimension that counts them.
  unsigned dimension;
  int64_t count, stride, window, above = 0;
  /// The elements from one line to the next.
  int64_t pitch = 0;
  /// The elements that a line spans, or 0 if lines do not follow one another in
  /// memory.
  int64_t length = 0;
  /// Set if the layer reaches past the first or the last line. A band then
  /// reads lines with `left` and `right` steps of padding along the next
  /// dimension.
  Value padding = {};
  int64_t left = 0, right = 0;

  /// How many lines a band of `height` uses.
  int64_t getSpan(int64_t height) const {
    return (height - 1) * stride + window;
  }
};

struct Layer : StaticOp {
  static std::optional<Layer> match(const StaticOp &op);

  /// The loop over the output's lines.
  unsigned loop;
  /// For each access; nothing where all bands share the operand.
  SmallVector<std::optional<OperandLines>, 0> lines;

  int64_t countLines() const { return sizes[loop]; }
};

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_BANDS_LAYER_H
