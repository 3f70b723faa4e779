// Calls the entries of placed-tensors.mlir, with a workspace and without.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -include test/Object/Inputs/lint/placed-tensors.h

#include <assert.h>

int main(void) {
  static _Alignas(ARMATURE_WORKSPACE_ALIGNMENT) int32_t workspace[256];
  int32_t *x = workspace + ARMATURE_SQUARE_INPUT0_OFFSET / 4;
  int32_t *y = workspace + ARMATURE_SQUARE_OUTPUT0_OFFSET / 4;
  x[39] = 7;
  assert(armature_square(x, y, NULL) == ARMATURE_WORKSPACE_TOO_SMALL);
  assert(x[39] == 7 && !armature_square(x, y, workspace) && y[39] == 49);

  const int32_t many[] = {1, 2, 3};
  x = workspace + ARMATURE_SCALE_INPUT0_OFFSET / 4;
  y = workspace + ARMATURE_SCALE_OUTPUT0_OFFSET / 4;
  *x = 100;
  assert(armature_scale(x, many, 3, y, NULL) == ARMATURE_WORKSPACE_TOO_SMALL);
  assert(!armature_scale(x, many, 3, y, workspace) && *y == 114);
  return 0;
}
