// The contraction kernels of SVE and NEON.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H
#define ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H

#include "InstructionSet.h"

namespace armature::aarch64 {

/// How a tile kernel comes by its right operand.
enum class RhsSource {
  /// From rows in memory, whose columns are contiguous.
  Rows,
  /// From panels that it packs at run time.
  Packed,
  /// From whichever of those suits the sizes. Only for a group of 1.
  RowsOrPacked,
  /// From panels packed at compile time.
  Constant,
  /// From a panel in memory, beside interleaved rows: a tile of `linalg.mmt4d`.
  Prepacked,
};

struct KernelOptions {
  /// The kernel is preferred for up to this many rows, or always if 0.
  int64_t rowLimit = 0;
  /// It sees only small problems, so little code matters more than speed.
  bool compact = false;
};

/// An indexed instruction of SVE takes its quad from one of eight registers.
constexpr int64_t tallestIndexedTile = 8;

/// Multiplies vectors of columns by elements of rows.
std::unique_ptr<MicroKernel> createTileKernel(const Multiplier &multiplier,
                                              const Product &whole,
                                              RhsSource source,
                                              const KernelOptions &options);

/// Multiplies along the depth, and adds up each vector of sums at the end.
std::unique_ptr<MicroKernel> createDotKernel(const Multiplier &multiplier,
                                             const KernelOptions &options);

/// A kernel that reads rows of the left operand with a depth stride of 1.
class RowKernel : public MicroKernel {
public:
  RowKernel(const Multiplier &multiplier, const KernelOptions &options,
            StringRef kind)
      : multiplier(multiplier), options(options),
        name(multiplier.getUnit().getTraits().name.lower() + "-" + kind.str()) {
  }

  StringRef getName() const override { return name; }
  const VectorUnit &getUnit() const override { return multiplier.getUnit(); }
  Value isPreferred(KernelBuilder &b, const Product &whole) const override {
    return options.rowLimit ? b.lessOrEqual(whole.m, options.rowLimit)
                            : Value();
  }

protected:
  static Packing packAlongK(const Operand &operand) {
    if (operand.kStride.is(1))
      return {};
    return {operand.isConstant ? Packing::Packed : Packing::KContiguous};
  }

  /// The columns of the right operand that stay in the L2 cache.
  Index getCachedColumns(KernelBuilder &b, const Product &whole) const;

  Multiplier multiplier;
  KernelOptions options;

private:
  std::string name;
};

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H
