// The AAPCS64's SME support routines, for linked objects that other compilers
// made. GCC 12's libgcc has none. They assume that the CPU has SME, and change
// no register but their results and x14 to x17.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

  .arch armv8-a+sve+sme2
  .text

.macro routine name
  .weak \name
  .type \name, %function
  .variant_pcs \name
\name:
.endm

.macro end name
  .size \name, . - \name
.endm

// Moves the first x14 rows of ZA to or from the buffer at x16.
.macro move_rows instruction
  mov x15, #0
  b 2f
1:
  \instruction za[w15, 0], [x16]
  addsvl x16, x16, #1
  add x15, x15, #1
2:
  cmp x15, x14
  b.lo 1b
.endm

routine __arm_tpidr2_save
  mrs x17, tpidr2_el0
  cbz x17, 3f
  ldr x16, [x17]
  ldrh w14, [x17, #8]
  cbz x16, 3f
  move_rows str
3:
  ret
end __arm_tpidr2_save

routine __arm_tpidr2_restore
  ldr x16, [x0]
  ldrh w14, [x0, #8]
  cbz x16, 3f
  move_rows ldr
3:
  ret
end __arm_tpidr2_restore

routine __arm_za_disable
  str x30, [sp, #-16]!
  bl __arm_tpidr2_save
  msr tpidr2_el0, xzr
  smstop za
  ldr x30, [sp], #16
  ret
end __arm_za_disable

// The top two bits say that SME and TPIDR2_EL0 are there.
routine __arm_sme_state
  mrs x0, svcr
  orr x0, x0, #3 << 62
  mrs x1, tpidr2_el0
  ret
end __arm_sme_state

// Only unwinding reads the result, so the streaming length serves every core.
routine __arm_get_current_vg
  rdsvl x0, #1
  lsr x0, x0, #3
  ret
end __arm_get_current_vg

routine __arm_sc_memcpy
  mov x14, #0
  b 2f
1:
  ldrb w15, [x1, x14]
  strb w15, [x0, x14]
  add x14, x14, #1
2:
  cmp x14, x2
  b.lo 1b
  ret
end __arm_sc_memcpy

routine __arm_sc_memset
  mov x14, #0
  b 2f
1:
  strb w1, [x0, x14]
  add x14, x14, #1
2:
  cmp x14, x2
  b.lo 1b
  ret
end __arm_sc_memset

  .section .note.GNU-stack, "", %progbits
