// The contraction kernels of SVE and NEON.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H
#define ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H

#include "Panels.h"

namespace armature::aarch64 {

/// How a tile kernel comes by its right operand.
enum class RhsSource {
  /// From rows in memory, whose columns are contiguous.
  Rows,
  /// From panels that it packs at run time.
  PackedAtRunTime,
  /// From panels packed at compile time.
  Constant,
  /// From a panel in memory, beside interleaved rows: a tile of `linalg.mmt4d`.
  Prepacked,
};

/// An indexed instruction of SVE takes its quad from one of eight registers.
constexpr int64_t tallestIndexedTile = 8;

/// The rows of the left operand that a tile multiplies.
struct TileRows : RowBlock {
  /// Each row's first element. Unless they are packed, rows are contiguous
  /// along K.
  SmallVector<Pointer> addresses;
  /// The same rows as a panel, in whole quads.
  std::optional<Pointer> packed;
};

struct TileColumns {
  Index first;
  int64_t vectors;
  /// How many columns there are, unless they fill the vectors.
  std::optional<Index> count;
};

/// With fewer independent sums than this, multiply-adds wait for each other. So
/// a small tile keeps several sets of them, which its steps use in turn.
constexpr int64_t busySums = 8;

/// Computes one block of sums, which stays in registers throughout.
void emitTile(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns);

/// Multiplies vectors of columns by elements of rows.
std::unique_ptr<MicroKernel> createTileKernel(const Multiplier &multiplier,
                                              const KernelQuery &query,
                                              RhsSource source);

/// Multiplies along K, and adds up each vector of sums at the end.
std::unique_ptr<MicroKernel> createDotKernel(const Multiplier &multiplier,
                                             const Product &whole);

/// Multiplies bytes by the codes of weights, and scales the sum of each group;
/// or null if the product is of another kind. With `hasPanels`, it unpacks the
/// codes once for each cache block.
std::unique_ptr<MicroKernel> createScaledKernel(const KernelQuery &query,
                                                MultiplyAdd::Form form,
                                                bool hasPanels);

/// A kernel that reads rows of the left operand that are contiguous along K.
class RowKernel : public MicroKernel {
public:
  explicit RowKernel(const Multiplier &multiplier) : multiplier(multiplier) {}

  const VectorUnit &getUnit() const override { return multiplier.getUnit(); }

protected:
  static Packing packAlongK(const Operand &operand) {
    if (operand.kStride.is(1))
      return {};
    return {operand.isConstant ? Packing::Packed : Packing::KContiguous};
  }

  /// The rows that share a vector of sums: two with MMLA, which also takes two
  /// columns in each quad.
  int64_t getRowsPerInstruction() const { return multiplier.isMMLA() ? 2 : 1; }

  /// The cycles that a `tile` loses because each sum is a `chain` of so many
  /// multiply-adds. Short `tiles` overlap as far as the core looks ahead.
  double estimateWaiting(const Work &tile, double chain, double tiles) const {
    CostModel model = getCostModel();
    double overlap = std::max(
        std::min(model.getCpu().window / tile.countInstructions(), tiles), 1.0);
    return std::max(
        chain * multiplier.getLatency() / overlap - model.getCycles(tile), 1.0);
  }

  Multiplier multiplier;
};

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_KERNELS_H
