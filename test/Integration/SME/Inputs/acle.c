// The Clang half of interfaces.mlir: a callee of each SME interface, and
// callers of Armature's. Every check returns how many things were wrong.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Lint with: --target=aarch64-linux-gnu -march=armv9-a+sme2 -ffreestanding

#include <arm_sme.h>

#define FUNCTION __attribute__((noinline))

// The pattern for a seed has `seed + r` in every word of array vector r, or in
// word r of ZT0.

FUNCTION void c_out_za(int seed) __arm_streaming __arm_out("za") {
  for (int r = 0; r < (int)svcntb(); ++r)
    svwrite_hor_za8_m(0, r, svptrue_b8(),
                      svreinterpret_s8(svdup_s32(seed + r)));
}

FUNCTION int c_in_za(int seed) __arm_streaming __arm_in("za") {
  int wrong = 0;
  for (int r = 0; r < (int)svcntb(); ++r) {
    svint32_t row =
        svreinterpret_s32(svread_hor_za8_m(svdup_s8(0), svptrue_b8(), 0, r));
    wrong += svptest_any(svptrue_b32(), svcmpne(svptrue_b32(), row, seed + r));
  }
  return wrong;
}

FUNCTION int c_inout_za(int from, int to) __arm_streaming __arm_inout("za") {
  int wrong = c_in_za(from);
  c_out_za(to);
  return wrong;
}

FUNCTION void c_out_zt0(int seed) __arm_streaming_compatible __arm_out("zt0") {
  volatile int table[16];
  for (int r = 0; r < 16; ++r)
    table[r] = seed + r;
  svldr_zt(0, (const void *)table);
}

FUNCTION int c_in_zt0(int seed) __arm_streaming_compatible __arm_in("zt0") {
  volatile int table[16];
  svstr_zt(0, (void *)table);
  int wrong = 0;
  for (int r = 0; r < 16; ++r)
    wrong += table[r] != seed + r;
  return wrong;
}

// Each of these takes the liberty of overwriting what it does not share.

FUNCTION int c_inout_zt0(int from, int to) __arm_inout("zt0") {
  __asm__ volatile("zero {za}");
  int wrong = c_in_zt0(from);
  c_out_zt0(to);
  return wrong;
}

FUNCTION void c_preserves_za(void) __arm_preserves("za") {
  __asm__ volatile("zero {zt0}");
}

FUNCTION void c_preserves_both(void) __arm_preserves("za", "zt0") {
  __asm__ volatile("");
}

static inline __attribute__((always_inline)) uint64_t
read_svcr(void) __arm_streaming_compatible __arm_agnostic("sme_za_state") {
  uint64_t value;
  __asm__ volatile("mrs %0, SVCR" : "=r"(value));
  return value;
}

// A private-ZA function is entered outside streaming mode, with ZA off or
// dormant.
FUNCTION int c_private(void) {
  uint64_t svcr, block;
  __asm__ volatile("mrs %0, SVCR\nmrs %1, TPIDR2_EL0"
                   : "=r"(svcr), "=r"(block));
  return (int)(svcr & 1) + (svcr & 2 && !block);
}

FUNCTION __arm_new("za", "zt0") __arm_locally_streaming void c_new(void) {
  c_out_za(-1000);
  __asm__ volatile("zero {zt0}");
}

FUNCTION int
c_is_streaming(void) __arm_streaming_compatible __arm_agnostic("sme_za_state") {
  return (int)(read_svcr() & 1);
}

FUNCTION int c_sum_lanes(svint32_t x) __arm_streaming {
  return (int)svaddv(svptrue_b32(), x) + !c_is_streaming();
}

// LLVM calls this for a remainder; a library may use ZA.
float fmodf(float x, float y) {
  c_new();
  return x - y * (float)(int)(x / y);
}

int c_personality(void) { return 0; }

void out_za(int) __arm_streaming __arm_out("za");
int in_za(int) __arm_streaming __arm_in("za");
int inout_za(int, int) __arm_streaming __arm_inout("za");
int preserves_za(void) __arm_streaming __arm_preserves("za");
void out_zt0(int) __arm_out("zt0");
int in_zt0(int) __arm_in("zt0");
int inout_zt0(int, int) __arm_inout("zt0");
int preserves_zt0(void) __arm_preserves("zt0");
int new_za_inout_zt0(int) __arm_inout("zt0");
int new_both(void);
int agnostic(void) __arm_agnostic("sme_za_state");
int compatible(int) __arm_streaming_compatible;
int locally_streaming(void) __arm_streaming_compatible;
svint32_t twice(svint32_t) __arm_streaming;

FUNCTION __arm_new("za",
                   "zt0") __arm_locally_streaming int c_calls_with_za(void) {
  out_za(1);
  int wrong = c_in_za(1);
  c_out_za(2);
  wrong += in_za(2);
  wrong += inout_za(2, 3);
  wrong += preserves_za();
  int table[16] = {[0] = 4, [15] = 5}, after[16];
  svldr_zt(0, table);
  wrong += new_both();
  wrong += agnostic();
  wrong += compatible(1);
  wrong += c_in_za(3);
  svstr_zt(0, after);
  return wrong + (after[0] != 4) + (after[15] != 5);
}

FUNCTION __arm_new("zt0") int c_calls_with_zt0(void) {
  out_zt0(1);
  int wrong = c_in_zt0(1);
  c_out_zt0(2);
  wrong += in_zt0(2);
  wrong += inout_zt0(2, 3);
  wrong += preserves_zt0();
  wrong += new_za_inout_zt0(4);
  return wrong + c_in_zt0(3);
}

FUNCTION static int call_streaming(void) __arm_streaming {
  int wrong = compatible(1) + (locally_streaming() != (int)svcntsw());
  return wrong +
         (svaddv(svptrue_b32(), twice(svdup_s32(1))) != 2 * (int)svcntw());
}

FUNCTION int c_calls_without_state(void) {
  int wrong = new_both() + agnostic() + compatible(0);
  return wrong + (locally_streaming() != (int)svcntsw()) + call_streaming();
}
