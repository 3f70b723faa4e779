// The sums of Integration/Loops/sums.mlir, on a CPU with SME2.

// DEFINE: %{compile} = armature compile %S/../../Integration/Loops/sums.mlir --mcpu=apple-m4 --remarks --emit=asm -o %t.s
// RUN: %{compile} 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=ASM < %t.s
// RUN: not armature-opt %S/../../Integration/Loops/sums.mlir --armature-set-target="cpu=apple-m4 strict-fp=true" \
// RUN:   --armature-vectorize-loops 2>&1 | FileCheck %s --check-prefix=STRICT

// CHECK-COUNT-5: remark: vectorised with SME: sums of rows in ZA, 4 x 1 groups a trip
// CHECK: remark: vectorised with SME: sums of rows in ZA
// CHECK: remark: vectorised with SME: sums of rows in ZA, 1 x 4 groups a trip
// CHECK-COUNT-5: remark: vectorised with SME: sums of rows in ZA, 1 x
// CHECK-COUNT-2: remark: vectorised with SME: sums of columns in ZA
// CHECK: remark: vectorised with NEON

// ASM-LABEL: {{^}}norms.streaming:
// ASM: fmla za.s[{{.*}}, vgx4], { [[X:z[0-9]+.s - z[0-9]+.s]] }, { [[X]] }
// ASM-LABEL: {{^}}row_sums.streaming:
// ASM: fadd za.s[{{.*}}, vgx4]
// ASM-LABEL: {{^}}dot_bf16.streaming:
// ASM: bfdot za.s
// ASM-LABEL: {{^}}dot_mixed_signs.streaming:
// ASM: usdot za.s

// ZA would reorder a sum of floats. Integers may be summed in any order.
// STRICT: error: {{.*}} does not fit this op
// STRICT-NEXT: memref<24x333xf32>
// STRICT-NOT: xi{{8|32}}>
// STRICT: memref<9x1300xf16>
