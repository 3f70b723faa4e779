// Calls the entries of unranked-result.mlir, and then reads both results.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c11

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The test includes the header first, which must agree.
int32_t armature_magnitude(const int32_t *, void *, void *);
int32_t armature_doubled(const void *, void *, void *);

struct Unranked {
  ptrdiff_t rank;
  struct {
    int32_t *allocated, *aligned;
    ptrdiff_t offset, sizes[2], strides[2];
  } *ranked;
};

int main(void) {
  static _Alignas(16) char workspace[256];
  const int32_t input[6] = {1, 2, 3, 4, 5, -6};
  struct Unranked results[2];
  assert(armature_magnitude(input, &results[0], workspace) == 0);
  assert(armature_doubled(&results[0], &results[1], workspace) == 0);
  for (int i = 0; i < 2; ++i) {
    assert(results[i].rank == 2 && results[i].ranked->sizes[1] == 3 &&
           results[i].ranked->aligned[5] == 6 << i);
    free(results[i].ranked->allocated);
    free(results[i].ranked);
  }
  return 0;
}
