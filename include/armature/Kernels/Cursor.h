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

/// The distance between accesses, and the offsets that reach the next few from
/// one pointer.
struct Stride {
  Stride() = default;
  /// The pointer moves for each access.
  Stride(KernelBuilder &b, Index elements) : elements(hide(b, elements)) {}
  /// An instruction holds the offsets of `reach` accesses itself.
  Stride(KernelBuilder &b, Index elements, unsigned reach)
      : elements(elements) {
    for (unsigned i = 1; i < reach; ++i)
      offsets.push_back(b.mul(elements, i));
  }

  Index elements;
  SmallVector<Index> offsets = {0};
};

/// The addresses of consecutive accesses. The pointer moves only when the
/// stride's offsets run out.
class Cursor {
public:
  Cursor(KernelBuilder &b, Pointer first, const Stride &stride)
      : b(b), pointer(b.opaque(first)), stride(stride) {}

  /// The address of access `number`, which is no earlier than the last.
  Pointer get(unsigned number) {
    if (number - passed >= stride.offsets.size()) {
      pointer = leave(number);
      passed = number;
    }
    return b.advance(pointer, stride.offsets[number - passed]);
  }
  /// The same in a register of its own, for what follows the straight line.
  Pointer leave(unsigned number) const {
    return b.opaque(
        b.advance(pointer, b.mul(stride.elements, number - passed)));
  }

private:
  KernelBuilder &b;
  Pointer pointer;
  const Stride &stride;
  unsigned passed = 0;
};

} // namespace armature

#endif // ARMATURE_KERNELS_CURSOR_H
