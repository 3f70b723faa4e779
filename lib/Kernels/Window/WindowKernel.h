// What the micro-kernels for depthwise convolutions and pooling share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each lane slides a window of its own. With channels last, M counts an image's
// pixels, N their channels, and K and the outer K the *taps* along and across
// the window's rows. A *run* is the taps at one index of the outer K, and a
// *line* is a row of the image. The loops are:
//
//     for each band of lines that the cache holds:
//       for each strip of channels:         one vector, or SME2's two or four
//         for each line of the band:
//           for each block of outputs:      a few neighbours along the line
//
// The windows of a block overlap, so its outputs can share their inputs. With
// three taps, inputs 0 to 4 serve three outputs:
//
//     output 0:  0 1 2
//     output 1:    1 2 3
//     output 2:      2 3 4
//
// An image with a `Border` is read where it lies. The blocks at the ends of a
// line are emitted apart, and know which of their taps are padding. A run above
// or below the image reads from a stretch of padding in scratch memory.

#ifndef ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H
#define ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H

#include "../Support/Estimates.h"

#include <map>

namespace armature {

/// The most elements between the pointer of an MVE load and its data.
constexpr int64_t loadReach = 127;

/// Taps that are merged into one operand: `size` of them, from this one on.
struct TapGroup {
  int64_t run, k, size;
};

/// One group's contribution to one output of a block.
struct TapUse {
  unsigned group;
  int64_t output;
  /// Whether it reads the same inputs as the use before it.
  bool sharesInputs;
};

/// Orders a block's work so that the uses of an input follow one another. Each
/// output still takes its groups in their order.
SmallVector<TapUse> listTapUses(const Operand &input, ArrayRef<TapGroup> groups,
                                int64_t outputs);

/// The outputs along the innermost axis, whose windows are evenly spaced.
Index getLineLength(const Product &product);

/// The outputs of a line, from the first to the last but one, whose windows lie
/// between the image's sides.
std::pair<int64_t, int64_t> getInnerPixels(const Product &product);

/// The loops that cover a product with blocks, which a subclass emits.
///
/// Few channels would leave lanes empty, so neighbouring pixels can be *joined*
/// into one row of N. What depends on the channel alone, such as the weights,
/// is then repeated to match, c0 c1 c2 c0 c1 c2, in *tables* in scratch memory.
///
/// A plan's tile is the pixels in a row, by the vectors of a strip:
///
///     {0, 0} or {1, v}   no pixels are joined
///     {p, v}             p pixels are
///     {0, v}             a whole line is, whose length is dynamic
class WindowKernel : public MicroKernel {
public:
  Tile getTile() const final { return tile; }
  SmallVector<Tile> getOtherTiles() const override;
  int64_t getLeastN() const final;
  Packings getPackings(const Product &whole) const final;
  Blocking getBlocking(const Product &whole) const final;
  int64_t getScratchBytes(const BlockSizes &largest) const override;
  double estimateCycles(const Workload &block) const final;
  void multiply(KernelBuilder &b, const Product &block) final;

  bool joinsPixels() const { return tile.n != 0 && tile.m != 1; }

protected:
  explicit WindowKernel(const KernelQuery &query)
      : whole(query.product), tile(query.tile) {}

  /// A strip of columns as one vector, which may be longer than a register.
  virtual VectorType getStripType() const = 0;
  /// The columns of a strip, at the CPU's own vector length.
  int64_t getStripLanes() const;
  /// `product`, rearranged as the blocks need it.
  virtual Product adapt(KernelBuilder &b, Product product) const {
    return product;
  }
  virtual int64_t getMostOutputs(const Product &product) const = 0;
  /// Each takes a product that is cut to one strip, or to one block, whose
  /// outputs are evenly spaced. `initAndEpilogue` is for one register of sums.
  virtual double estimateBlock(KernelBuilder &b, const Product &block,
                               const Work &initAndEpilogue) const = 0;
  /// The length of the stretch of padding, or 0 if there is none.
  virtual int64_t countPaddingElements() const;
  /// How many lines each strip covers before the next. 0 for all.
  virtual int64_t getBandLines(const Product &product) const;
  /// Covers those lines of a strip with blocks of up to `outputs`.
  virtual void emitLines(KernelBuilder &b, const Product &strip,
                         Index firstLine, Index endLine, int64_t outputs);
  /// By default it does so with these two.
  virtual void beginStrip(KernelBuilder &b, const Product &strip) {}
  virtual void emitBlock(KernelBuilder &b, const Product &strip, Pointer inputs,
                         Index row, int64_t outputs) {}

  /// Whether all columns together do not fill a strip. Only then are the loads
  /// of a strip of one vector masked.
  bool isShort() const {
    return estimate(whole.n) * std::max<int64_t>(tile.m, 1) < getStripLanes();
  }
  /// Makes `line` the one that is being emitted, and returns its first tap.
  Pointer beginLine(KernelBuilder &b, const Product &strip, Index line);
  /// The first tap of `run`, in the block whose very first is at `inputs`.
  Pointer getRun(KernelBuilder &b, const Product &strip, Pointer inputs,
                 Index run) const;
  /// Whether tap `k` of the block's `output` lies beside the image.
  bool isPadding(int64_t output, int64_t k) const {
    return edgePixel && !whole.border->pixels.contains(*edgePixel + output, k);
  }
  /// If so, the padding as a vector of `type`'s lanes; otherwise null.
  Value getPadding(KernelBuilder &b, VectorType type, int64_t output,
                   int64_t k) const;
  /// These two are for strips of one vector.
  Value loadTap(KernelBuilder &b, const Operand &operand, Pointer tap) const {
    VectorType type = getStripType().clone(operand.getElementType());
    return getUnit().loadStrided(b, type, tap, operand.nStride, loaded.active);
  }
  void storeSums(KernelBuilder &b, const Product &strip,
                 const ColumnEpilogue &epilogue, Index row,
                 ValueRange sums) const;

  const Product whole;
  Tile tile;
  /// The lanes of such a strip that are loaded, and those that are stored.
  Columns loaded;
  ActiveLanes stored;
  /// The first pixel of the block that is being emitted, if it is at an end of
  /// a line with a border.
  std::optional<int64_t> edgePixel;
  Pointer paddingRun;

private:
  Product arrange(KernelBuilder &b, const Product &product) const;
  int64_t getTablePitch() const;
  double estimateLine(KernelBuilder &b, const Product &product, int64_t length,
                      int64_t outputs, int64_t columns) const;
  int64_t chooseOutputs(KernelBuilder &b, const Product &product) const;
  void emitStrip(KernelBuilder &b, Product product, Index column, Index count,
                 Index firstLine, Index endLine, int64_t outputs);

  /// The line that is being emitted.
  Index blockLine;
  /// The cycles of a block, by its M, N, outer K and K.
  mutable std::map<std::array<int64_t, 4>, double> blockCycles;
};

/// For NEON, with dot products or without. `n` is the length of a row.
std::unique_ptr<WindowKernel> createSlidingKernel(const KernelQuery &query,
                                                  int64_t n, bool usesDots);
/// For MVE.
std::unique_ptr<WindowKernel> createScheduledKernel(const KernelQuery &query);
/// For MVE and signed bytes. Null for other products, and for dynamic sizes.
std::unique_ptr<WindowKernel> createHalvesKernel(const KernelQuery &query);
/// For SME2. Null if it has no instructions for the product.
std::unique_ptr<WindowKernel> createGroupKernel(const KernelQuery &query);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H
