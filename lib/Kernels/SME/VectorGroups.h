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

/// The vectors to load if `regroup` pins `used`. LLVM does not stride loads of
/// two.
inline unsigned getRegroupedSize(unsigned used) {
  return used == 1 ? 1 : groupSize;
}

/// Group i of the result holds vector i of each of `loads`, for i below `used`.
/// If it `pins` them, that takes no moves: the loads are strided across z16 to
/// z31, so that each group is in consecutive registers.
SmallVector<Values, groupSize> regroup(KernelBuilder &b, ArrayRef<Values> loads,
                                       unsigned used, bool pins);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_VECTORGROUPS_H
