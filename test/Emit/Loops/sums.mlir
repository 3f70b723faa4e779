// The sums of Integration/Loops/sums.mlir, on a CPU with SME2.

// DEFINE: %{compile} = armature compile %S/../../Integration/Loops/sums.mlir --mcpu=apple-m4 --remarks --emit=asm -o %t.s
// RUN: %{compile} 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=ASM < %t.s
// RUN: armature-opt %S/../../Integration/Loops/sums.mlir --armature-set-target="cpu=apple-m4 strict-fp=true" \
// RUN:   --armature-vectorize-loops | FileCheck %s --check-prefix=STRICT --implicit-check-not=sme.fmla

// CHECK: remark: vectorised with SME: sums of many rows in ZA{{$}}
// CHECK: remark: vectorised with SME: sums of many rows in ZA; at small sizes, vectorised with NEON
// CHECK-COUNT-4: remark: vectorised with SME: sums of many rows in ZA{{$}}
// CHECK-COUNT-7: remark: vectorised with SME: sums of long rows in ZA
// CHECK-COUNT-3: remark: vectorised with SME: sums of columns in ZA
// CHECK: remark: vectorised with SME: sums of many rows in ZA{{$}}
// CHECK: remark: vectorised with NEON

// ASM-LABEL: {{^}}norms.streaming:
// ASM: ld1w { [[X:z[0-9]+.s - z[0-9]+.s]] }
// ASM: fmla za.s[{{.*}}, vgx4], { [[X]] }, { [[X]] }
// ASM-LABEL: {{^}}row_sums.streaming:
// ASM: fadd za.s[{{.*}}, vgx4]
// ASM-LABEL: {{^}}dot_bf16.streaming:
// ASM: bfdot za.s
// ASM-LABEL: {{^}}dot_mixed_signs.streaming:
// ASM: usdot za.s
// ASM-LABEL: {{^}}distance.streaming:
// ASM: fsub za.s

// Integers may be summed in any order.
// STRICT-LABEL: @channel_sums
// STRICT: sme.add_group
