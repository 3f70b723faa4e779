// Cuts a length into whole chunks and a tail.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Chunks.h"

using namespace armature;

void Chunks::forEachAlike(KernelBuilder &b,
                          function_ref<void(Index, Index)> body) const {
  if (size.is(0) || total.getConstantOr(INT64_MAX) <= size.getConstantOr(1))
    return body(0, total);
  bool isEven = size.isConstant() && b.rem(total, size).is(0);
  b.loop(0, total, size, [&](Index first) {
    body(first, isEven ? size : b.min(b.sub(total, first), size));
  });
}

void Chunks::forEach(KernelBuilder &b,
                     function_ref<void(Index, Index)> body) const {
  if (!size.isConstant())
    return b.ifThen(b.less(0, total), [&] { forEachAlike(b, body); });
  Index whole = b.roundDown(total, size);
  b.loop(0, whole, size, [&](Index first) { body(first, size); });
  if (rest != 0 && !size.is(1))
    b.ifThen(b.less(whole, total),
             [&] { body(whole, rest ? *rest : b.sub(total, whole)); });
}

void Chunks::forEachConstant(KernelBuilder &b,
                             function_ref<void(Index, int64_t)> body,
                             ArrayRef<int64_t> smaller) const {
  if (total.isConstant() || rest)
    return forEach(b, [&](Index first, Index length) {
      body(first, length.getConstant());
    });
  Index done = 0;
  auto cover = [&](int64_t length) {
    Index end = b.add(done, b.roundDown(b.sub(total, done), length));
    b.loop(done, end, length, [&](Index first) { body(first, length); });
    done = end;
  };
  cover(size.getConstant());
  for (int64_t length : smaller)
    if (length < size.getConstant())
      cover(length);
}
