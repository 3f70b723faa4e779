// What MVE's contraction kernels share: the init and the epilogue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_BUFFEREDKERNEL_H
#define ARMATURE_LIB_KERNELS_MVE_BUFFEREDKERNEL_H

#include "../Support/Estimates.h"
#include "armature/Kernels/Chunks.h"

namespace armature::mve {

constexpr int vectorRegisters = 8;

/// Eight registers cannot hold a block of sums and what their epilogue needs.
/// So a subclass leaves its sums in a *buffer* of scratch memory, and a loop of
/// its own applies the epilogue:
///
///     for each part of the block that fits in the buffer:
///       fill the buffer with the init          unless the subclass reads it
///       accumulate
///       output = epilogue(buffer)
///
/// Without an epilogue, the output itself is the buffer.
class BufferedKernel : public MicroKernel {
public:
  const VectorUnit &getUnit() const final { return *unit; }
  Blocking getBlocking(const Product &whole) const final;
  int64_t getScratchBytes(const BlockSizes &) const final {
    return isDirect
               ? 0
               : getBufferElements() * getByteSize(sumType.getElementType());
  }
  int64_t getCodeBytes(const Product &) const override { return 1024; }
  double estimateCycles(const Workload &block) const final;
  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) final;
  void multiply(KernelBuilder &b, const Product &block) final;

protected:
  explicit BufferedKernel(const KernelQuery &query);
  /// Each subclass calls this once it knows its units.
  void sizeBuffer(const KernelQuery &query);

  /// Where the first values of the sums come from.
  enum class Starting {
    /// The kernel reads them itself.
    InKernel,
    /// The kernel adds to the buffer, which is filled with them first.
    Filled,
    /// The kernel starts from zero, and the epilogue pass adds them.
    InEpilogue,
  };
  /// The units of the kernel's register blocks.
  virtual Blocking getUnits() const = 0;
  virtual Starting getStarting(const Product &block) const = 0;
  /// The cycles of `accumulate`.
  virtual double estimatePart(const Workload &part) const = 0;
  /// Puts `part`'s sums in `sums`, whose columns are contiguous.
  virtual void accumulate(KernelBuilder &b, const Product &part,
                          const Matrix &sums, Starting starting) = 0;

  /// Calls `body` with the first row and the height of each few rows.
  /// Rows that are left over go one by one, unless their number is known.
  void forEachBand(KernelBuilder &b, Index rows, int64_t height,
                   function_ref<void(Index, int64_t)> body) const;
  /// What it takes to find a row of the left operand.
  static double estimateRowAddress(const Product &whole) {
    return whole.lhs.mAxes.isLinear() || getLongLine(whole) ? 1 : 8;
  }
  /// The length of an image's lines, if that repays taking one at a time.
  /// Otherwise 0.
  static int64_t getLongLine(const Product &block);
  /// As the unit's, but with a predicate that stays in its register.
  ActiveLanes getFirstLanes(KernelBuilder &b, VectorType type,
                            Index count) const;
  /// Whether sums may be written up to the next multiple of a vector.
  bool hasSpareColumns() const { return !isDirect; }

  std::unique_ptr<VectorUnit> unit;
  /// A register of sums.
  VectorType sumType;
  /// Whether operands are narrower floats, which the multiply pipe converts.
  bool convertsFloats;

private:
  int64_t getBufferElements() const { return bufferRows * bufferColumns; }
  /// `rows`, in chunks of `height`.
  Chunks cutRows(Index rows, int64_t height) const;
  void multiplyRows(KernelBuilder &b, const Product &block);
  void multiplyPart(KernelBuilder &b, const Product &part, const Matrix &sums);
  void fill(KernelBuilder &b, const Product &part, const Init &init,
            const Matrix &sums) const;

  bool isDirect = false;
  /// The rows of the product, or of one of its lines while that is emitted.
  Index wholeRows;
  int64_t bufferRows = 0, bufferColumns = 0;
  /// The rows that a trip of the epilogue pass takes.
  int64_t tripRows = 1;
  Matrix buffer;
};

/// Each is null if the kernel does not take the product's types and strides.
std::unique_ptr<MicroKernel> createDotKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createFloatDotKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createBroadcastKernel(const KernelQuery &query);

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_BUFFEREDKERNEL_H
