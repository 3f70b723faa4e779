// The SME micro-kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H
#define ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H

#include "MatrixUnit.h"

namespace armature::sme {

class SMEKernel : public MicroKernel {
public:
  explicit SMEKernel(const KernelQuery &query) : unit(query) {}

  const VectorUnit &getUnit() const override { return unit.getVectors(); }
  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    unit.enter(b, body);
  }
  std::unique_ptr<Decoder> createDecoder(KernelBuilder &b, const Product &whole,
                                         Packing::Form form,
                                         Type element) const override;
  Work getDecodingWork(const Product &whole) const override;

protected:
  /// The layout of a constant operand of so many `lanes`. All these kernels
  /// share it, so that those chosen at run time share one copy of the weights.
  Packing packConstant(Index lanes, bool padsWithNegativeZero) const;

  MatrixUnit unit;
};

/// Outer products into four tiles, for any shape. The variants differ in how
/// they pack.
enum class OuterProducts { Plain, Packed, SharedLines };
std::unique_ptr<MicroKernel> createOuterProductKernel(const KernelQuery &query,
                                                      OuterProducts variant);
/// Multiply-adds into vector groups, a row at a time. The second decodes 4-bit
/// weights in its loop.
std::unique_ptr<MicroKernel> createRowKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createDecodingRowKernel(const KernelQuery &query);
/// For a right operand that is contiguous along K: a dot product in a row of a
/// tile for each output. The second decodes 4-bit weights in its loop.
std::unique_ptr<MicroKernel> createDotKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createDecodingDotKernel(const KernelQuery &query);

/// Outer products of bytes, which are scaled a group at a time; or null if the
/// product is of another kind.
std::unique_ptr<MicroKernel> createScaledKernel(const KernelQuery &query);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SMEKERNEL_H
