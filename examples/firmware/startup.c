// The vector table and reset handler of the image.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: --target=thumbv8.1m.main-none-eabihf -ffreestanding

#include <stdint.h>

extern char __stack[];
extern char __itcm_start[], __itcm_end[], __itcm_image[];
extern char __dtcm_start[], __dtcm_end[], __dtcm_image[];
void _start(void);

static void load(volatile char *start, const char *end, const char *image) {
  while (start != end)
    *start++ = *image++;
}

static void reset(void) {
  // MVE and the FPU are off until coprocessors 10 and 11 are enabled.
  volatile uint32_t *const cpacr = (volatile uint32_t *)0xE000ED88;
  *cpacr |= 0xFU << 20;
  // CCR.LOB turns on the cache that makes the end of a hardware loop free.
  volatile uint32_t *const ccr = (volatile uint32_t *)0xE000ED14;
  *ccr |= 1U << 19;
  load(__itcm_start, __itcm_end, __itcm_image);
  load(__dtcm_start, __dtcm_end, __dtcm_image);
  __asm__ volatile("dsb; isb" ::: "memory");
  _start();
}

__attribute__((used, section(".vectors"))) static const struct {
  char *stack;
  void (*reset)(void);
} vectors = {__stack, reset};
