// Calls, and is called by, the functions of c-convention.mlir.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: --target=thumbv8.1m.main-none-eabihf -ffreestanding

#include <stdint.h>

int32_t widen(int16_t half) { return half; }

// The test includes the header first.
#ifdef ARMATURE_SUCCESS
int32_t count_faults(void) {
  armature_three_results_outputs outputs;
  _mlir_ciface_three_results(&outputs, 300);
  volatile int32_t sum = add_bytes(100, 100);
  return (sum != -56) + (pass_low_half(0x1ffff) != -1) +
         (pass_through_pointer((void *)widen, 0x10002) != 2) +
         (outputs.output0 != 44) + (outputs.output1 != 300) +
         (outputs.output2 != 300);
}
#endif
