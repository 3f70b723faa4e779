// The SME micro-kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H
#define ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H

#include "MatrixUnit.h"

namespace armature::sme {

class SMEKernel : public MicroKernel {
public:
  explicit SMEKernel(const KernelQuery &query)
      : unit(query), mayBeStreaming(query.mayBeStreaming) {}

  const VectorUnit &getUnit() const override { return unit.getVectors(); }
  void enter(KernelBuilder &b, function_ref<void()> body) override {
    unit.enter(b, body);
  }
  std::unique_ptr<Decoder> createDecoder(KernelBuilder &b, const Product &whole,
                                         Packing::Form form,
                                         Type element) const override;

protected:
  /// Whether the product is large enough to pay for the change of mode.
  Value repaysModeSwitch(KernelBuilder &b, const Product &whole) const;
  /// The layout of a constant right operand, which all these kernels share.
  Packing packColumns(const Product &whole) const;

  MatrixUnit unit;

private:
  bool mayBeStreaming;
};

/// Outer products into four tiles, for any shape.
std::unique_ptr<MicroKernel> createOuterProductKernel(const KernelQuery &query);

/// For a single row, and a right operand that is constant or has contiguous
/// columns: multiply-adds into vector groups. It needs SME2.
std::unique_ptr<MicroKernel> createRowKernel(const KernelQuery &query);

/// For a single row of f32, and 4-bit weights that it decodes in its loop; or
/// null if they do not lie as it needs.
std::unique_ptr<MicroKernel> createDecodingRowKernel(const KernelQuery &query);

/// For a few rows, and a right operand that is contiguous in depth: a dot
/// product in a row of a tile for each output. It needs SME2.
std::unique_ptr<MicroKernel> createDotKernel(const KernelQuery &query);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H
