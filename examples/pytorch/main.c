// Runs the compiled network on one image.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -Itest/Integration/Models/Inputs/lint

#include "network.h"

#include <stdio.h>

static _Alignas(
    ARMATURE_WORKSPACE_ALIGNMENT) char workspace[ARMATURE_MAIN_WORKSPACE_BYTES];

int main(void) {
  float image[ARMATURE_MAIN_INPUT0_ELEMENTS];
  float logits[ARMATURE_MAIN_OUTPUT0_ELEMENTS];
  for (int i = 0; i < ARMATURE_MAIN_INPUT0_ELEMENTS; ++i)
    image[i] = (float)(i % 17) / 8 - 1;

  if (armature_main(image, logits, workspace) != ARMATURE_SUCCESS)
    return 1;

  printf("logits:");
  for (int i = 0; i < ARMATURE_MAIN_OUTPUT0_ELEMENTS; ++i)
    printf(" %.3f", logits[i]);
  printf("\n");
  return 0;
}
