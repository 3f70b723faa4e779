// Multiplying into ZA's vector groups, for the SME2 kernels of few rows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_VECTORGROUPS_H
#define ARMATURE_LIB_KERNELS_SME_VECTORGROUPS_H

#include "MatrixUnit.h"

namespace armature::sme {

/// The vectors of a group, and the groups that ZA has at any vector length.
constexpr unsigned groupSize = 4, groups = 4;

/// Adds the products of `rhs` and `lhs`, which are vectors of `block`'s right
/// and left operands, to the group at `slice`.
void multiplyIntoGroup(KernelBuilder &b, const MatrixUnit &unit,
                       const Product &block, Index slice, ValueRange rhs,
                       ValueRange lhs, std::optional<unsigned> lane = {});

/// The size of a mask for `loadAcross`. LLVM does not stride loads of two.
inline unsigned getAcrossSize(unsigned used) {
  return used == 1 ? 1 : groupSize;
}

/// Loads from each of two or four `lines` under its mask. Group i of the
/// result holds vector i of every line, for i below `used`.
///
/// It takes no moves, since the loads are strided across z16 to z31. Two pairs
/// of lines can be live together if one is the `secondPair`.
SmallVector<Values, groupSize>
loadAcross(KernelBuilder &b, const MatrixUnit &unit, ArrayRef<Pointer> lines,
           ArrayRef<GroupMask> masks, unsigned used, bool secondPair = false);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_VECTORGROUPS_H
