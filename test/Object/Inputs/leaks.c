// Calls each function of a generated program, and checks that it frees all it
// allocates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c11

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t Entry(const int32_t *, size_t, const int32_t *, size_t,
                      ptrdiff_t, int32_t *, size_t, size_t *, int32_t *, size_t,
                      size_t *, int32_t *, size_t, size_t *, void *);
Entry armature_seed0, armature_seed1, armature_seed2, armature_seed3,
    armature_seed4, armature_seed5;

void *__real_malloc(size_t);
void __real_free(void *);
static int live;

void *__wrap_malloc(size_t bytes) {
  ++live;
  return __real_malloc(bytes);
}

void __wrap_free(void *block) {
  live -= block != NULL;
  __real_free(block);
}

int main(void) {
  Entry *const entries[] = {armature_seed0, armature_seed1, armature_seed2,
                            armature_seed3, armature_seed4, armature_seed5};
  static _Alignas(16) char workspace[4096];
  int32_t in[6] = {0}, out[3][6];
  size_t shapes[3];
  live = 0;
  for (size_t i = 0; i < sizeof entries / sizeof entries[0]; ++i)
    for (ptrdiff_t trips = 0; trips < 4; ++trips)
      assert(entries[i](in, 6, in, 6, trips, out[0], 6, &shapes[0], out[1], 6,
                        &shapes[1], out[2], 6, &shapes[2], workspace) == 0 &&
             !live);
  return 0;
}
