// Bytes are transposed four to a lane, and short runs are joined by one gather.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: {{^}}transposed:
// CHECK: vst40.8
// CHECK: vldrw.u32 q{{[0-7]}}, [{{[a-z0-9]+}}, q{{[0-7]}}, uxtw #2]
// CHECK: vmlava.s8
func.func @transposed(%a: memref<8x32xi8>, %b: memref<32x32xi8>, %c: memref<8x32xi32>) {
  linalg.matmul ins(%a, %b : memref<8x32xi8>, memref<32x32xi8>) outs(%c : memref<8x32xi32>)
  return
}

// CHECK-LABEL: {{^}}joined:
// CHECK: vldrbt.u8 q{{[0-7]}}, [{{[a-z0-9]+}}, q{{[0-7]}}]
// CHECK: vmlava.s8
func.func @joined(%a: memref<1x16x9x7xi8>, %b: memref<24x16x3x3xi8>, %c: memref<1x24x4x3xi32>) {
  linalg.conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>}
      ins(%a, %b : memref<1x16x9x7xi8>, memref<24x16x3x3xi8>) outs(%c : memref<1x24x4x3xi32>)
  return
}
