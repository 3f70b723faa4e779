// Calls the entries of status.mlir, while allocations fail one by one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c11

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

// The test includes the header first, which must agree.
int32_t armature_repeat(const float *, size_t, ptrdiff_t, float *, size_t,
                        size_t *, void *);
int32_t armature_positives(const float *, float *, size_t, size_t *,
                           ptrdiff_t *, void *);

void *__real_malloc(size_t);
void __real_free(void *);
static int live, calls, failAt = -1;

void *__wrap_malloc(size_t bytes) {
  if (calls++ == failAt)
    return NULL;
  ++live;
  return __real_malloc(bytes);
}

void __wrap_free(void *block) {
  live -= block != NULL;
  __real_free(block);
}

int main(void) {
  static _Alignas(16) char workspace[256];
  const float in[4] = {1, -2, 3, -4};
  float out[32];
  size_t shape;
  live = calls = 0;

  assert(armature_repeat(in, 4, 3, NULL, 0, &shape, workspace) == 1 &&
         shape == 32 && !live);
  calls = 0;
  assert(armature_repeat(in, 4, 3, out, 32, &shape, workspace) == 0 &&
         out[31] == -4 && !live);
  const int needed = calls;
  assert(needed >= 3);
  for (failAt = 0; failAt < needed; ++failAt) {
    calls = 0;
    assert(armature_repeat(in, 4, 3, out, 32, &shape, workspace) == 2 && !live);
  }
  failAt = -1;
  assert(armature_repeat(in, 4, 9, out, 32, &shape, workspace) == 3 && !live);

  ptrdiff_t count;
  out[1] = 7;
  assert(armature_positives(in, out, 1, &shape, &count, workspace) == 1 &&
         shape == 2 && out[1] == 7);
  assert(armature_positives(in, out, 2, &shape, &count, workspace) == 0 &&
         count == 2 && out[1] == 3);
  return 0;
}
