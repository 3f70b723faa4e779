// Decodes 4-bit weights with SME2's lookup table.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TABLEDECODER_H
#define ARMATURE_LIB_KERNELS_SME_TABLEDECODER_H

#include "MatrixUnit.h"
#include "armature/Kernels/Decoder.h"

namespace armature::sme {

/// Looks up in ZT0 whatever depends on the code alone.
class TableDecoder final : public Decoder {
public:
  /// Whether lines of `product`'s right operand, along K or N, suit the table.
  static bool takes(const MatrixUnit &unit, const Product &product,
                    bool alongK);
  /// What it takes to decode a vector.
  static Work getWork(const MatrixUnit &unit, const Product &product);

  /// Loads the table.
  TableDecoder(KernelBuilder &b, const MatrixUnit &matrices,
               const Product &product, Type element);

  /// The table's entries for the first `count` codes at `from`, in `vectors`
  /// vectors. Past `count` they are those of code 0.
  Values lookUp(KernelBuilder &b, Pointer from, unsigned vectors,
                std::optional<Index> count) const;

  Value applyParameters(KernelBuilder &b, Value entries, ValueRange parameters,
                        const ActiveLanes &active) const {
    return apply(b, *secondStep, entries, parameters, active);
  }

  Values decodePairs(KernelBuilder &b, Pointer from, Index stride,
                     const Strip &strip,
                     ArrayRef<Values> parameters) const override;
  void store(KernelBuilder &b, ValueRange vectors, Pointer to,
             const ActiveLanes &active) const override;

private:
  const MatrixUnit &matrices;
  std::unique_ptr<Block> secondStep;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TABLEDECODER_H
