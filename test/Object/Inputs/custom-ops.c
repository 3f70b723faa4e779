// The custom ops of custom-ops.mlir.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c11

#include <stddef.h>
#include <stdint.h>

int32_t armature_custom_Add(const int16_t *x, const size_t *xShape, int16_t *y,
                            const size_t *yShape, int32_t *count,
                            const size_t *countShape, const char *attributes,
                            size_t attributesBytes) {
  (void)countShape;
  int amount = 0;
  for (size_t i = 0; i < attributesBytes; ++i)
    amount += attributes[i];
  *count = (int32_t)(xShape[0] * xShape[1]);
  for (int32_t i = 0; i < *count; ++i)
    y[i] = (int16_t)(x[i] + amount);
  return xShape[0] != yShape[0] || xShape[1] != yShape[1];
}

int32_t armature_custom_Add_2(const uint8_t *x, const size_t *xShape,
                              uint8_t *y, const size_t *yShape,
                              const char *attributes, size_t attributesBytes) {
  (void)yShape, (void)attributes, (void)attributesBytes;
  y[0] = x[0];
  return xShape[0] != 1;
}
