// Loops whose time follows by hand from the rates in lib/Target/CpuModels.cpp. Most have 1,000
// trips. A visit to the SME unit adds up to 150 cycles.

// RUN: armature run %s --mcpu=apple-m4 --profile --print-elements=0 | FileCheck %s

// Four tiles hide the latency of an outer product: one a cycle.
// CHECK-LABEL: @four_tiles(
// CHECK: total {{.*}} 4,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za 9
func.func @four_tiles() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: fmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za1.s, p0/m, p0/m, z0.s, z0.s\nfmopa za2.s, p0/m, p0/m, z0.s, z0.s\nfmopa za3.s, p0/m, p0/m, z0.s, z0.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// With one tile, each waits four cycles for the last.
// CHECK-LABEL: @one_tile(
// CHECK: total {{.*}} 16,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za 25%
func.func @one_tile() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: fmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za0.s, p0/m, p0/m, z0.s, z0.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// Products of f16 take two cycles, with a latency of eight.
// CHECK-LABEL: @halves(
// CHECK: total {{.*}} 8,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za {{49|50}}%
func.func @halves() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: fmopa za0.s, p0/m, p0/m, z0.h, z0.h\nfmopa za1.s, p0/m, p0/m, z0.h, z0.h\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// Those of bytes take two as well, with a latency of four.
// CHECK-LABEL: @bytes(
// CHECK: total {{.*}} 4,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za 9
func.func @bytes() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: smopa za0.s, p0/m, p0/m, z0.b, z0.b\nsmopa za1.s, p0/m, p0/m, z0.b, z0.b\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// Multiply-adds of four vectors take two cycles if they use different rows of ZA.
// CHECK-LABEL: @two_groups(
// CHECK: total {{.*}} 4,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za 9
func.func @two_groups() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov w8, #0\nmov w11, #1\nmov x9, #1000\n1: fmla za.s[w8, 0, vgx4], {z0.s-z3.s}, z4.s\nfmla za.s[w11, 0, vgx4], {z0.s-z3.s}, z4.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// Here both registers select the same rows, so each waits four cycles.
// CHECK-LABEL: @one_group(
// CHECK: total {{.*}} 8,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: za {{49|50}}%
func.func @one_group() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov w8, #1\nmov w11, #17\nmov x9, #1000\n1: fmla za.s[w8, 0, vgx4], {z0.s-z3.s}, z4.s\nfmla za.s[w11, 0, vgx4], {z0.s-z3.s}, z4.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// A value passes two instructions of 4 cycles, and takes 60 to come back to the core.
// CHECK-LABEL: @round_trip(
// CHECK: total {{.*}} 68,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: z 3%
func.func @round_trip() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: dup z0.s, w10\nfmov w10, s0\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}

// A load takes half a cycle for each line of 128 bytes: here two lines.
// CHECK-LABEL: @aligned_loads(
// CHECK: total {{.*}} 4,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: unit load 9
func.func @aligned_loads(%buffer: memref<1024xi8>) {
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<1024xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nsmstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: .rept 4\nld1b {z0.b-z3.b}, pn8/z, [x10]\n.endr\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "r,~{x9},~{x10},~{x12}" %address : (i64) -> ()
  return
}

// And here three.
// CHECK-LABEL: @misaligned_loads(
// CHECK: total {{.*}} 6,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: unit load 9
func.func @misaligned_loads(%buffer: memref<1024xi8>) {
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<1024xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nsmstart\nptrue p0.b\nptrue pn8.b\nadd x10, x10, #4\nmov x9, #1000\n1: .rept 4\nld1b {z0.b-z3.b}, pn8/z, [x10]\n.endr\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "r,~{x9},~{x10},~{x12}" %address : (i64) -> ()
  return
}

// A store takes a cycle for each aligned 64 bytes that it touches.
// CHECK-LABEL: @misaligned_slices(
// CHECK: total {{.*}} 2,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: unit store 9
func.func @misaligned_slices(%buffer: memref<1024xi8>) {
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<1024xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nsmstart\nptrue p0.b\nptrue pn8.b\nmov x12, #1\nmov x9, #1000\n1: st1w {za0h.s[w12, 0]}, p0, [x10, x12, lsl #2]\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "r,~{x9},~{x10},~{x12}" %address : (i64) -> ()
  return
}

// The unit takes 20 cycles over each line that the core has written.
// CHECK-LABEL: @handover(
// CHECK: total {{.*}} 20,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: L2 9
func.func @handover(%buffer: memref<128000xi8>) {
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<128000xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nsmstart\nptrue p0.b\nptrue pn8.b\nmov x9, #1000\n1: str xzr, [x10]\nld1b z0.b, p0/z, [x10]\nadd x10, x10, #128\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "r,~{x9},~{x10},~{x12}" %address : (i64) -> ()
  return
}

// Into streaming mode and out again takes 35 cycles, after 2 for the count and the branch.
// CHECK-LABEL: @mode_switches(
// CHECK: total {{.*}} 37,{{[0-9]+$}}
func.func @mode_switches() {
  llvm.inline_asm has_side_effects "mov x9, #1000\n1: smstart\nsmstop\nsubs x9, x9, #1\nb.ne 1b", "" : () -> ()
  return
}

// The core has four vector pipes.
// CHECK-LABEL: @neon(
// CHECK: total {{.*}} 2,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: vector 100%
func.func @neon() {
  llvm.inline_asm has_side_effects "mov x9, #1000\n1: .rept 8\nfadd v0.4s, v1.4s, v1.4s\n.endr\nsubs x9, x9, #1\nb.ne 1b", "" : () -> ()
  return
}

// Data that does not fit L1 comes at 32 bytes a cycle: 2,000 lines of 4 cycles.
// CHECK-LABEL: @from_l2(
// CHECK: total {{.*}} 8,{{[0-2][0-9][0-9]$}}
// CHECK-NEXT: busiest pipes: L2 100%
func.func @from_l2(%buffer: memref<256000xi8>) {
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<256000xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nmov x9, #2000\n1: ldr q0, [x10], #128\nsubs x9, x9, #1\nb.ne 1b", "r,~{x9},~{x10},~{x12}" %address : (i64) -> ()
  return
}

// Only the first 4 million instructions are traced in full.
// Here 2^21 trips take 12 cycles each.
// CHECK-LABEL: @long_call(
// CHECK: total {{.*}} 25,1{{[0-9][0-9],[0-9]+$}}
// CHECK-NEXT: busiest pipes: integer 18%
func.func @long_call() {
  llvm.inline_asm has_side_effects "mov x9, #0x200000\n1: .rept 12\nadd x10, x10, #1\n.endr\nsubs x9, x9, #1\nb.ne 1b", "" : () -> ()
  return
}

// Past the last cache a line takes 7 cycles. This reads 2^17 lines, which is 16 MiB.
// RUN: armature run %s --mcpu=apple-m4 --profile --entry=from_memory | FileCheck %s --check-prefix=MEMORY
// MEMORY:      total {{.*}} 917,{{[0-9]+$}}
// MEMORY-NEXT: busiest pipes: memory 100%
memref.global "private" @large : memref<16777216xi8> = uninitialized {alignment = 128}
func.func private @from_memory() {
  %buffer = memref.get_global @large : memref<16777216xi8>
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<16777216xi8> -> index
  %address = arith.index_cast %index : index to i64
  llvm.inline_asm has_side_effects "mov x10, $0\nmov x9, #0x20000\n1: ldr q0, [x10], #128\nsubs x9, x9, #1\nb.ne 1b", "r,~{x9},~{x10}" %address : (i64) -> ()
  return
}
