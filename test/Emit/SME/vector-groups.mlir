// Strided loads feed the groups of the kernels for few rows, with no moves in between.
// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: {{^}}along_k.streaming:
// CHECK: ld1w { z16.s, z20.s, z24.s, z28.s }
// CHECK-NOT: mov z
// CHECK: ld1w { z19.s, z23.s, z27.s, z31.s }
// CHECK-NOT: mov z
// CHECK: fmla za.s[{{.*}}], { z16.s - z19.s }, z{{[0-9]+}}.s
// CHECK: mov {{.*}}, za0v.s
// CHECK-NOT: faddv
func.func @along_k(%a: memref<64x128xf32>, %x: memref<128xf32>, %y: memref<64xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%y : memref<64xf32>)
  linalg.matvec {armature.kernel = "sme-dots"} ins(%a, %x : memref<64x128xf32>, memref<128xf32>) outs(%y : memref<64xf32>)
  return
}

// CHECK-LABEL: {{^}}row_by_row.streaming:
// CHECK: ld1b { z16.b, z20.b, z24.b, z28.b }
// CHECK-NOT: zip
// CHECK-NOT: mov z
// CHECK: svdot za.s[{{.*}}], { z16.b - z19.b }, z{{[0-9]+}}.b[0]
func.func @row_by_row(%x: memref<64xi8>, %b: memref<64x256xi8>, %y: memref<256xi32>) {
  linalg.vecmat {armature.kernel = "sme-row"} ins(%x, %b : memref<64xi8>, memref<64x256xi8>) outs(%y : memref<256xi32>)
  return
}
