// Layers that take turns to compute a band of lines each.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_BANDS_CHAIN_H
#define ARMATURE_LIB_BUFFERIZE_BANDS_CHAIN_H

#include "Layer.h"

namespace armature {

/// The lines of a buffer that a trip of the loop needs, with their padding.
/// Each trip moves them up by `rate` lines.
struct RollingBuffer {
  Type element;
  /// The lines of the whole, and the elements of each.
  int64_t count, length;
  int64_t rate;
  /// At trip 0 it holds lines [begin, end).
  int64_t begin = INT64_MAX, end = INT64_MIN;
  /// The elements of padding around each line.
  int64_t left = 0, right = 0;
  Value padding = {};
  /// The temporary that it replaces. Without one, lines are copied into it.
  Value replaced = {};

  int64_t getPitch() const { return left + length + right; }
  int64_t getHeight() const { return std::max(end - begin, rate); }
  /// The first line that it has room for.
  int64_t getTop() const { return end - getHeight(); }
};

/// A layer's place in a chain. At trip `t` it computes band `t + ahead`.
struct Link {
  const Layer *layer;
  int64_t height = 0, ahead = 0;

  /// A place in one of the chain's rolling buffers: a line at trip 0, and an
  /// offset from the start of that.
  struct Position {
    size_t buffer;
    int64_t line = 0, offset = 0;
  };
  struct Place {
    /// Whether the layer reads a copy of the operand's lines.
    bool isCopied = false;
    /// Where it begins in the operand if that rolls, and in the copy.
    std::optional<Position> inOperand, inCopy;
  };
  /// For each access.
  SmallVector<Place, 0> places = {};

  int64_t countBands() const {
    return llvm::divideCeilSigned(layer->countLines(), height);
  }
};

/// `output` may share memory with an `input` that begins `lead` or more bytes
/// after it.
struct SharedMemory {
  const OwnBuffer *output, *input;
  int64_t lead;
};

/// What a step of a block can be in a chain, if anything.
struct Step {
  std::optional<Layer> layer;
  /// An op with a small result, such as the sums of weights. It runs whole,
  /// before the loop.
  std::optional<StaticOp> preparation;
};

class Chain {
public:
  /// Chains `steps`, which are those of the block from `first` on. The last is
  /// a layer, with bands of `height`. Gives nothing if the layers cannot keep
  /// pace with each other.
  static std::optional<Chain> plan(BlockBuffers &buffers, ArrayRef<Step> steps,
                                   int64_t first, int64_t height);

  /// Replaces the layers with the loop. Returns the ops that compute the bands.
  SmallVector<Operation *> emit() const;

  SmallVector<Link, 0> links;
  SmallVector<RollingBuffer, 0> rolling;
  std::optional<SharedMemory> overlap;
  /// The loop's trips.
  int64_t begin = 0, end = 0;
};

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_BANDS_CHAIN_H
