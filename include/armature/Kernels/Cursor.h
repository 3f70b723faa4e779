// Steps a pointer through straight-line code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_CURSOR_H
#define ARMATURE_KERNELS_CURSOR_H

#include "armature/Kernels/Builder.h"

namespace armature {

/// `index`, such that LLVM derives nothing from it ahead of time. It would give
/// each address an induction variable, or hoist the set-up of every variant of
/// a kernel, and then spill them.
inline Index hide(KernelBuilder &b, Index index) {
  return index.isConstant() ? index : b.opaque(index);
}

/// The distance between accesses, and its first multiples.
///
/// LLVM rewrites related offsets as a chain of additions, one for each access,
/// so these are opaque. LLVM does not hoist them either: construction belongs
/// outside the loops that use them.
struct Stride {
  /// The accesses that one pointer reaches.
  static constexpr unsigned usualReach = 8;

  Stride() = default;
  Stride(KernelBuilder &b, Index elements, unsigned reach = usualReach);
  /// A stride whose multiples an instruction holds itself, in no register.
  static Stride getImmediate(KernelBuilder &b, Index elements,
                             unsigned reach = usualReach);

  Index elements;
  SmallVector<Index, usualReach> offsets = {0};
};

/// The addresses of consecutive accesses. The pointer moves only when the
/// stride's offsets run out.
class Cursor {
public:
  Cursor(KernelBuilder &b, Pointer first, const Stride &stride)
      : b(b), pointer(b.opaque(first)), stride(stride) {}

  /// The address of access `number`, which is no earlier than the last.
  Pointer get(unsigned number);
  /// The same in a register of its own, for what follows the straight line.
  Pointer leave(unsigned number) const;

private:
  KernelBuilder &b;
  Pointer pointer;
  const Stride &stride;
  unsigned passed = 0;
};

} // namespace armature

#endif // ARMATURE_KERNELS_CURSOR_H
