// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s

// The left operand is transposed through ZA. Every access and move takes four vectors.
// CHECK-LABEL: {{^}}square.streaming:
// CHECK: mov { z{{.*}} }, za0v.s[w{{[0-9]+}}, 0:3]
// CHECK-NEXT: st1w { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
// CHECK: fmopa za0.s
// CHECK-NEXT: fmopa za1.s
// CHECK-NEXT: fmopa za2.s
// CHECK-NEXT: fmopa za3.s
// CHECK: mov { z{{.*}} }, za0h.b[w{{[0-9]+}}, 0:3]
func.func @square(%a: memref<64x64xf32>, %b: memref<64x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul ins(%a, %b : memref<64x64xf32>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  return
}

// The image's lines are transposed into a plane that all rows of the filter read.
// CHECK-LABEL: {{^}}lines.streaming:
// CHECK: ld1b {za0h.b
// CHECK: st1w {za0v.s
// CHECK: fmopa za3.s
func.func @lines(%x: memref<1x22x12x4xf32>, %k: memref<3x3x4x16xf32>, %y: memref<1x20x10x16xf32>) {
  linalg.conv_2d_nhwc_hwcf {armature.kernel = "sme-shared-lines"}
      ins(%x, %k : memref<1x22x12x4xf32>, memref<3x3x4x16xf32>)
      outs(%y : memref<1x20x10x16xf32>)
  return
}

// Sums round to f16 two vectors at a time.
// CHECK-LABEL: {{^}}halves.streaming:
// CHECK: fcvt z{{[0-9]+}}.h, { z{{[0-9]+}}.s, z{{[0-9]+}}.s }
func.func @halves(%a: memref<16x8xf16>, %b: memref<8x64xf16>, %c: memref<16x64xf16>) {
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sme-outer-products", epilogue = "fused">}
      ins(%a, %b : memref<16x8xf16>, memref<8x64xf16>) outs(%c : memref<16x64xf16>)
  return
}
