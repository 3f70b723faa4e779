// Bytes times weights that are small integers with a scale for each group along
// K. Each group is summed in integers, and then scaled:
//
//     sums[m, n] +=
//         scale[g, n] * float(dot(lhs[m, group g], codes[group g, n]))
//
// The left operand may have a *row scale* for each group too. The kernels of
// NEON and SME read constant weights in one layout, so that a prefill and a
// decoding step share one copy of them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_SCALEDGROUPS_H
#define ARMATURE_LIB_KERNELS_SUPPORT_SCALEDGROUPS_H

#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Kernels/MicroKernel.h"

namespace armature {

struct ScaledGroups {
  /// Groups are a multiple of this, which one trip of an inner loop takes.
  static constexpr int64_t tripK = groupUnit;
  /// Packed weights lie as [panel][word][column][4 bytes]. A byte may hold two
  /// codes that are 8 apart along K.
  static constexpr int64_t panelWidth = 16, wordBytes = 4;

  /// Integers that are added to the bits of this float add to its value. Taking
  /// it out again converts their sum exactly, if that has no more terms than
  /// `longestBiasedSum`, and so stays within 2^22 of zero.
  static constexpr float bias = 0x1.8p23F;
  static constexpr int64_t longestBiasedSum = 128;

  /// Nothing if the product is of another kind.
  static std::optional<ScaledGroups> find(const KernelQuery &query);

  /// The product of the codes alone, in i32.
  static Product getIntegers(Product whole);

  /// Weights that are not packed are read where they lie, along K.
  Packing getPacking() const {
    return isPacked ? Packing{Packing::Packed, {panelWidth, wordBytes}}
                    : Packing{Packing::Encoded};
  }

  /// The signed bytes that the stored `bytes`, or their low or `high` halves,
  /// stand for. Each counts in `getUnit`s.
  Value getIntegers(KernelBuilder &b, Value bytes, bool high) const;
  float getUnit() const { return codesPerByte == 2 ? 0x1p-4F : 1; }

  /// The f32 scales of group `number` for some columns.
  static Value loadScales(KernelBuilder &b, const VectorUnit &unit,
                          const Product &block, Index number,
                          const Columns &columns);
  /// The same for consecutive `rows`.
  static Value loadRowScales(KernelBuilder &b, const VectorUnit &unit,
                             const Product &block, Index number,
                             const Columns &rows);

  int64_t group, codesPerByte;
  bool isPacked, hasRowScales;
  /// What turns a stored byte into two's complement, by an exclusive or.
  uint8_t flips = 0;
};

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_SCALEDGROUPS_H
