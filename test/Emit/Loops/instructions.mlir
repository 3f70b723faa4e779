// The instructions that the programs of Integration/Loops end as.

// DEFINE: %{asm} = armature compile --emit=asm -o -
// DEFINE: %{programs} = %S/../../Integration/Loops
// RUN: %{asm} %{programs}/saturating.mlir --mcpu=cortex-m55 | FileCheck %s --check-prefix=SATURATING
// RUN: %{asm} %{programs}/reductions.mlir --mcpu=cortex-m55 | FileCheck %s --check-prefix=MVE
// RUN: %{asm} %{programs}/reductions.mlir --mcpu=apple-m4 | FileCheck %s --check-prefix=NEON

// SATURATING-LABEL: add_i8:
// SATURATING: dlstp.8
// SATURATING-NOT: vpst
// SATURATING: vqadd.s8
// SATURATING: letp
// SATURATING-LABEL: subtract_i16:
// SATURATING: vqsub.s16
// SATURATING-LABEL: add_u8:
// SATURATING: vqadd.u8
// SATURATING-LABEL: subtract_u8:
// SATURATING: vqsub.u8
// SATURATING-LABEL: add_i32:
// SATURATING: vqadd.s32
// SATURATING-LABEL: multiply_q7:
// SATURATING: vqdmulh.s8
// SATURATING-LABEL: multiply_q15:
// SATURATING: vqdmulh.s16
// SATURATING-LABEL: multiply_q31:
// SATURATING: vqdmulh.s32
// SATURATING: letp
// SATURATING-LABEL: average:
// SATURATING: vrhadd.u8
// SATURATING-LABEL: average_down:
// SATURATING: vhadd.s16
// SATURATING-LABEL: distance:
// SATURATING: vabd.s8
// SATURATING-LABEL: multiply_q15_rounded:
// SATURATING: vqrdmulh.s16
// SATURATING-LABEL: clamp_by_select:
// SATURATING: vqmovnb.s16

// MVE-LABEL: dot_f32_f32:
// MVE: vfma.f32
// MVE: letp
// MVE-LABEL: dot_i8_i32:
// MVE: vmlava.s8
// MVE: letp
// MVE-LABEL: dot_i16_i64:
// MVE: vmlalva.s16
// MVE: letp
// MVE-LABEL: dot_i32_i64:
// MVE: vmlalva.s32
// MVE-LABEL: sum_bytes:
// MVE: {{vmlava|vaddva}}.{{[su]}}8
// MVE-LABEL: maximum:
// MVE: vmaxnm.f32
// MVE: letp

// NEON-LABEL: dot_f16_f32:
// NEON: fmlal2
// NEON-LABEL: dot_bf16_f32:
// NEON: bfmlalt
// NEON-LABEL: dot_i8_i32:
// NEON: sdot
// NEON-LABEL: dot_mixed_signs:
// NEON: usdot
