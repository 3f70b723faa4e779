// The micro-kernels for depthwise convolutions and pooling, in which each lane
// slides a window of its own.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_WINDOW_WINDOWKERNEL_H
#define ARMATURE_LIB_EMIT_WINDOW_WINDOWKERNEL_H

#include "armature/Emit/Contraction/MicroKernel.h"

namespace armature {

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
  Presentations getPresentations(const Product &whole) const override;
  void multiply(KernelBuilder &b, const Product &product) override;

  /// The accumulators of one output.
  virtual VectorType getType() const = 0;

protected:
  WindowKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit)
      : unit(std::move(unit)), tail(createPortableKernel(query)) {}

  virtual int64_t getMaxOutputs() const = 0;
  /// Emits what all of the following blocks share.
  virtual void beginColumns(KernelBuilder &b, const Product &product,
                            const Columns &columns) = 0;
  virtual void emitBlock(KernelBuilder &b, const Product &product,
                         const Columns &columns, const WindowBlock &block) = 0;

  /// One tap of `factor` for every lane, as it lies in memory.
  Value loadTap(KernelBuilder &b, const Factor &factor, Pointer tap) const;

  const std::unique_ptr<VectorUnit> unit;

private:
  void emitLine(KernelBuilder &b, const Product &product,
                const Columns &columns, Index line);
  Index getBandLines(const Product &product) const;

  /// For the columns that do not fill a vector.
  std::unique_ptr<MicroKernel> tail;
};

/// For cores with many registers, which reorder instructions themselves.
std::unique_ptr<WindowKernel>
createSlidingKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit);
/// For MVE, whose cores overlap only neighbouring instructions.
std::unique_ptr<WindowKernel>
createZigzagKernel(const KernelQuery &query, std::unique_ptr<VectorUnit> unit);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_WINDOW_WINDOWKERNEL_H
