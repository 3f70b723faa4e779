// The copies of Integration/Loops/permutations.mlir, on a CPU with SME.

// DEFINE: %{program} = %S/../../Integration/Loops/permutations.mlir
// RUN: armature compile %{program} --mcpu=apple-m4 --remarks --emit=asm -o %t.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=ASM < %t.s

// CHECK: remark: vectorised with SME: 4-byte elements, transposed through ZA
// CHECK: remark: vectorised with SME: 1-byte elements, transposed through ZA
// CHECK: remark: vectorised with SME: 2-byte elements, transposed through ZA
// CHECK: remark: vectorised with SME: 8-byte elements, transposed through ZA
// CHECK-COUNT-6: remark: vectorised with SME: {{.}}-byte elements, transposed through ZA
// CHECK-COUNT-3: remark: vectorised with SME: {{.}}-byte elements, whole rows
// CHECK: remark: vectorised with NEON
// CHECK: remark: vectorised with SME: 2-byte elements, transposed through ZA
// CHECK: remark: vectorised with NEON: 4 lanes {{.*}} with short runs as single elements

// ASM-LABEL: {{^}}words.streaming:
// ASM: ld1b {za0h.b[w{{[0-9]+}}
// ASM: st1w {za0v.s[w{{[0-9]+}}
// ASM-LABEL: {{^}}heads.streaming:
// ASM: ld1b { [[ROW:z.*]] }, pn
// ASM: st1b { [[ROW]] }, pn
