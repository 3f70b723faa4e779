// Calls the example compiler's model, and counts the outputs that are wrong.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -ffreestanding -DARMATURE_INFER_WORKSPACE_BYTES=0

#include <stdint.h>

// The test includes the generated header too, which must agree.
int32_t armature_infer(const float *x, const float *w1, const float *w2,
                       float *y, void *workspace);

enum { Rows = 24, Inputs = 40, Hidden = 33, Outputs = 10 };
static float x[Rows][Inputs], w1[Inputs][Hidden], w2[Hidden][Outputs],
    y[Rows][Outputs];
static _Alignas(16) char workspace[ARMATURE_INFER_WORKSPACE_BYTES + 1];

/// Small integers, whose sums are exact.
static void fill(float *values, int count) {
  for (int i = 0; i < count; ++i)
    values[i] = (float)(i * i % 11 - 4);
}

int32_t count_errors(void) {
  fill(*x, Rows * Inputs);
  fill(*w1, Inputs * Hidden);
  fill(*w2, Hidden * Outputs);
  int32_t errors = armature_infer(*x, *w1, *w2, *y, workspace);
  for (int row = 0; row < Rows; ++row) {
    for (int output = 0; output < Outputs; ++output) {
      float expected = 0;
      for (int hidden = 0; hidden < Hidden; ++hidden) {
        float sum = 0;
        for (int input = 0; input < Inputs; ++input)
          sum += x[row][input] * w1[input][hidden];
        expected += (sum > 0 ? sum : 0) * w2[hidden][output];
      }
      errors += y[row][output] != expected;
    }
  }
  return errors;
}
