// Classifies four striped images with the compiled network.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -Itest/Integration/Models/Inputs/lint

#include "stripes.h"

#include <stdio.h>

enum { SIZE = 12, CLASSES = 4 };

static _Alignas(
    ARMATURE_WORKSPACE_ALIGNMENT) char workspace[STRIPES_MAIN_WORKSPACE_BYTES];

int main(void) {
  static const char *const names[CLASSES] = {"across", "down", "falling",
                                             "rising"};
  for (int direction = 0; direction < CLASSES; ++direction) {
    int8_t image[SIZE][SIZE], scores[CLASSES];
    for (int y = 0; y < SIZE; ++y)
      for (int x = 0; x < SIZE; ++x) {
        const int phases[CLASSES] = {y, x, SIZE + y - x, y + x};
        image[y][x] = phases[direction] % 3 ? 0 : 100;
      }

    size_t shape[STRIPES_MAIN_OUTPUT0_RANK];
    if (stripes_main(&image[0][0], 1, scores, CLASSES, shape, workspace) !=
        ARMATURE_SUCCESS)
      return 1;
    int best = 0;
    for (int i = 1; i < CLASSES; ++i)
      best = scores[i] > scores[best] ? i : best;
    printf("%s stripes look %s\n", names[direction], names[best]);
  }
  return 0;
}
