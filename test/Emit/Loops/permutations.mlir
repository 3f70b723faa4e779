// The copies of Integration/Loops/permutations.mlir, on a CPU with SME.

// DEFINE: %{program} = %S/../../Integration/Loops/permutations.mlir
// RUN: armature compile %{program} --mcpu=apple-m4 --remarks --emit=asm -o %t.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=ASM < %t.s

// CHECK: remark: vectorised with SME: 4-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 1-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 2-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 8-byte elements, transposed through ZA{{$}}
// CHECK: remark: {{.*}} transposed through ZA; at small sizes, vectorised with NEON
// CHECK: remark: vectorised with SME: 4-byte elements, interleaved accesses{{$}}
// CHECK: remark: vectorised with SME: 1-byte elements, interleaved accesses
// CHECK: remark: vectorised with SME: 4-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 16-byte elements, transposed through ZA
// CHECK: remark: vectorised with SME: 4-byte elements, whole rows{{$}}
// CHECK: remark: vectorised with SME: 2-byte elements, whole rows
// CHECK: remark: vectorised with NEON
// CHECK: remark: vectorised with SME: 2-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 4-byte elements, transposed through ZA{{$}}
// CHECK: remark: vectorised with SME: 4-byte elements, whole rows{{$}}
// CHECK-COUNT-4: remark: vectorised with SME: {{.}}-byte elements, whole rows
// CHECK: remark: vectorised with NEON: 4 lanes {{.*}} with short runs as single elements

// ASM-LABEL: {{^}}words.streaming:
// ASM: ld1b { z0.b - z3.b }
// ASM: mov za0h.b[w{{[0-9]+}}, 0:3], { z0.b - z3.b }
// ASM: st1w {za3v.s[w{{[0-9]+}}, 3]}, p{{[0-9]}}, [x{{[0-9]+}}, x{{[0-9]+}}, lsl #2]
// ASM-LABEL: {{^}}split_channels.streaming:
// ASM: ld3w
// ASM-LABEL: {{^}}join_channels.streaming:
// ASM: st3b
// ASM-LABEL: {{^}}tiles_of_quads.streaming:
// ASM: st1q {za3v.q
