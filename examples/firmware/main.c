// Classifies the frames of two cameras, and steadies each one's verdict.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -Itest/Integration/Models/Inputs/lint

#include "stripes.h"
#include "votes.h"

#include <stdio.h>

enum { SIZE = 12, CLASSES = 4, CAMERAS = 2, FRAMES = 5 };
enum { ACROSS, DOWN, FALLING, RISING };

// A workspace holds nothing between calls, so the models share one.
static _Alignas(ARMATURE_WORKSPACE_ALIGNMENT) union {
  char stripes[STRIPES_MAIN_WORKSPACE_BYTES];
  char votes[VOTES_MAIN_WORKSPACE_BYTES];
} workspace;

static _Alignas(
    VOTES_MAIN_STATE_ALIGNMENT) char states[CAMERAS][VOTES_MAIN_STATE_BYTES];

static void draw(int direction, int8_t image[SIZE][SIZE]) {
  for (int y = 0; y < SIZE; ++y)
    for (int x = 0; x < SIZE; ++x) {
      const int phases[CLASSES] = {y, x, SIZE + y - x, y + x};
      image[y][x] = phases[direction] % 3 ? 0 : 100;
    }
}

int main(void) {
  static const char *const names[CLASSES] = {"across", "down", "falling",
                                             "rising"};
  static const int scenes[FRAMES][CAMERAS] = {{ACROSS, FALLING},
                                              {ACROSS, FALLING},
                                              {DOWN, FALLING},
                                              {ACROSS, RISING},
                                              {ACROSS, RISING}};
  for (int camera = 0; camera < CAMERAS; ++camera)
    votes_main_reset_state(states[camera]);

  for (int frame = 0; frame < FRAMES; ++frame)
    for (int camera = 0; camera < CAMERAS; ++camera) {
      int8_t image[SIZE][SIZE], scores[CLASSES];
      int32_t steady;
      draw(scenes[frame][camera], image);
      if (stripes_main(&image[0][0], scores, &workspace) != ARMATURE_SUCCESS ||
          votes_main_with_state(scores, &steady, &workspace, states[camera]) !=
              ARMATURE_SUCCESS)
        return 1;
      int best = 0;
      for (int i = 1; i < CLASSES; ++i)
        best = scores[i] > scores[best] ? i : best;
      printf("camera %d: %s stripes look %s, and lately %s\n", camera,
             names[scenes[frame][camera]], names[best], names[steady]);
    }
  return 0;
}
