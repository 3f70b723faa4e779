// The conversions to bf16 that LLVM calls on x86-64, and GCC 12's libgcc lacks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_GUEST_BFLOAT_H
#define ARMATURE_RUN_GUEST_BFLOAT_H

#include <stdint.h>

typedef union {
  float value;
  uint32_t bits;
} FloatBits;

/// A bf16 is returned in the low bits of the register that a float would use.
float __truncsfbf2(float value) {
  FloatBits number = {value};
  if (value != value)
    number.bits |= 0x400000;
  else
    number.bits += 0x7fff + (number.bits >> 16 & 1);
  number.bits >>= 16;
  return number.value;
}

/// Rounds to odd first, which makes the second rounding the correct one.
float __truncdfbf2(double value) {
  FloatBits number = {(float)value};
  if (value == value && number.value != value) {
    number.bits -= __builtin_fabs(number.value) > __builtin_fabs(value);
    number.bits |= 1;
  }
  return __truncsfbf2(number.value);
}

#endif // ARMATURE_RUN_GUEST_BFLOAT_H
