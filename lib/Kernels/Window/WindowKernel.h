// The micro-kernels for depthwise convolutions and pooling, in which each lane
// slides a window of its own.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H
#define ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

/// The start, unless it is a scalar; the extras; and last, the output.
SmallVector<Matrix *> listMatrices(Accumulation &acc);

inline bool hasChannelWeights(const Product &product) {
  return product.rhs && !product.rhs->nStride.is(0);
}

/// The outputs along the innermost axis, whose windows are evenly spaced.
Index getLineLength(const Product &product);

/// `product`, with the window sliding along its depth if its sums may be
/// reordered. With channels first, it slides from run to run.
Product orientWindow(Product product, bool strictFp);

/// Packs constant weights only if their columns are apart.
Packings packContiguously(const Product &whole);

/// The size, up to `most`, of the fewest blocks that cover `length`. Blocks of
/// even size leave the smallest remainder.
inline int64_t getEvenBlock(int64_t length, int64_t most) {
  return llvm::divideCeilSigned(length, llvm::divideCeilSigned(length, most));
}

/// Splits `length` into blocks of `size` and smaller ones. `body` takes the
/// beginning and end of a stretch, and the size of its blocks.
void forEachBlockSize(KernelBuilder &b, Index length, int64_t size,
                      function_ref<void(Index, Index, int64_t)> body);

/// Window kernels take the whole product, since they walk it line by line.
inline Blocking getWholeBlocking() {
  Blocking blocking;
  blocking.cutsOutput = blocking.cutsK = false;
  return blocking;
}

/// Taps that are merged into one operand: `size` of them, from this one on.
struct TapGroup {
  int64_t run, depth, size;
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

/// Neighbouring outputs along a line, in one vector of columns.
struct WindowBlock {
  /// The first tap of the first output.
  Pointer inputs;
  Index row;
  int64_t outputs;
};

/// The loops that cover a product with blocks. The window's size is static, and
/// a subclass unrolls it.
class WindowKernel : public MicroKernel {
public:
  const VectorUnit &getUnit() const override { return *unit; }
  /// Unless N is known, the kernel reads a whole vector of columns.
  int64_t getLeastN() const override { return getType().getNumElements(); }
  Blocking getBlocking(const Product &) const override {
    return getWholeBlocking();
  }
  double estimateCycles(const Workload &block) const override;
  Packings getPackings(const Product &whole) const override;
  void multiply(KernelBuilder &b, const Product &block) override;

  virtual bool usesDotProducts() const { return false; }
  /// The accumulators of one output.
  virtual VectorType getType() const = 0;

  /// The lanes for which `joinPixels` takes the product, or 0.
  int64_t joinedLanes = 0;

protected:
  explicit WindowKernel(std::unique_ptr<VectorUnit> unit)
      : unit(std::move(unit)) {}

  /// The outputs of a block, for lines of about `length`.
  virtual int64_t chooseOutputs(KernelBuilder &b, const Product &product,
                                int64_t length) const = 0;
  /// Emits what all blocks in the current columns share.
  virtual void beginColumns(KernelBuilder &b, const Product &product) {}
  virtual void emitBlock(KernelBuilder &b, const Product &product,
                         const WindowBlock &block) = 0;

  /// One tap of `operand` for every lane, as it lies in memory.
  Value loadTap(KernelBuilder &b, const Operand &operand, Pointer tap) const;
  void storeSums(KernelBuilder &b, const Product &product,
                 const ColumnEpilogue &finisher, Index row,
                 ValueRange sums) const;

  const std::unique_ptr<VectorUnit> unit;
  /// The columns that are being computed.
  Columns columns;

private:
  void emitLine(KernelBuilder &b, const Product &product, Index line,
                int64_t outputs);
  Index getBandLines(const Product &product) const;

  /// Those of `columns` that are kept.
  ActiveLanes stored;
};

/// For cores with many registers, which reorder instructions themselves.
std::unique_ptr<WindowKernel>
createSlidingKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit);
/// For MVE, whose cores overlap only neighbouring instructions.
std::unique_ptr<WindowKernel>
createScheduledKernel(const KernelQuery &query,
                      std::unique_ptr<VectorUnit> unit);
/// For SME2, or null if it has no instructions for the product.
std::unique_ptr<MicroKernel> createGroupKernel(const KernelQuery &query);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_WINDOWKERNEL_H
