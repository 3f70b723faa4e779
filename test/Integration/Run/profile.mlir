// --profile counts exactly what the entry executes, its landing pad included.

// RUN: armature run %s --mcpu=apple-m4 --entry=streaming --profile | FileCheck %s --check-prefix=SME
// The FADD holds its pipe for four cycles, and each tile takes a product in four.
// SME:      function  instructions  outer products  vector  memory  scalar  modelled cycles
// SME-NEXT: streaming        5,006           2,000   1,001       0   2,005  4,{{[01][0-9][0-9]$}}
// SME-NEXT: total            5,006           2,000   1,001       0   2,005  4,{{[01][0-9][0-9]$}}
// SME-NEXT: modelled time: 0.0010{{[0-9]}} ms at 3.9 GHz; busiest pipes: z 9{{[0-9]}}%, za 49%
func.func @streaming() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.s\nmov x9, #1000\n1:\nfmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za1.s, p0/m, p0/m, z0.s, z0.s\nfadd z1.s, z0.s, z0.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// Each multiply-add waits two cycles for the last. Only part of so long a trace is modelled.
// RUN: armature run %s --mcpu=neoverse-v2 --entry=chain --profile | FileCheck %s --check-prefix=V2
// V2:  function  instructions  outer products   vector   memory   scalar  modelled cycles
// V2:  total        1,048,579               0  262,144  262,144  524,291  524,{{[0-9]+$}}
func.func @chain() {
  llvm.inline_asm has_side_effects "mov x9, #0x40000\n1:\nldr q1, [sp]\nfmla v0.4s, v1.4s, v1.4s\nsubs x9, x9, #1\nb.ne 1b", "" : () -> ()
  return
}

// The core dispatches eight instructions a cycle, where LLVM's model has six.
// RUN: armature run %s --mcpu=neoverse-v2 --entry=wide --profile | FileCheck %s --check-prefix=WIDE
// WIDE:      total {{.*}} 2,0{{[0-9][0-9]$}}
// WIDE-NEXT: at 2.8 GHz; busiest pipes: dispatch {{99|100}}%
func.func @wide() {
  llvm.inline_asm has_side_effects "mov x9, #1000\n1:\n.rept 6\nfadd v0.4s, v1.4s, v1.4s\n.endr\n.rept 4\nldr q2, [sp]\nadd x10, x11, x11\n.endr\nsub x9, x9, #1\ncbnz x9, 1b", "" : () -> ()
  return
}

// A load and a multiply-add overlap, and the end of the loop is free.
// RUN: armature run %s --mcpu=cortex-m55 --entry=overlap --profile | FileCheck %s --check-prefix=M55
// M55: total 3,00{{[0-9]}} 0 1,000 1,00{{[0-9]}} 1,00{{[0-9]}} 2,0{{[0-9][0-9]$}}
func.func @overlap() {
  llvm.inline_asm has_side_effects "mov r0, sp\nsub r0, #64\nmov lr, #1000\n1:\nvldrw.u32 q1, [r0]\nvfma.f32 q0, q2, q2\nle lr, 1b", "~{lr},~{r0}" : () -> ()
  return
}
