// Steps a pointer through straight-line code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Cursor.h"

using namespace armature;

Stride::Stride(KernelBuilder &b, Index elements, unsigned reach)
    : elements(hide(b, elements)) {
  for (unsigned i = 1; i < reach; ++i)
    offsets.push_back(b.opaque(b.mul(this->elements, i)));
}

Stride Stride::getImmediate(KernelBuilder &b, Index elements, unsigned reach) {
  Stride stride;
  stride.elements = elements;
  for (unsigned i = 1; i < reach; ++i)
    stride.offsets.push_back(b.mul(elements, i));
  return stride;
}

Pointer Cursor::get(unsigned number) {
  if (number - passed >= stride.offsets.size()) {
    pointer = leave(number);
    passed = number;
  }
  return b.advance(pointer, stride.offsets[number - passed]);
}

Pointer Cursor::leave(unsigned number) const {
  return b.opaque(b.advance(pointer, b.mul(stride.elements, number - passed)));
}
