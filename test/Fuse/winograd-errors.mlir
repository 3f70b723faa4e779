// RUN: armature-opt %s --split-input-file --verify-diagnostics --armature-set-target='cpu=apple-m4 fast-fp' \
// RUN:   --armature-plan-contractions --armature-apply-winograd
// RUN: not armature-opt %s --split-input-file --armature-set-target=cpu=apple-m4 \
// RUN:   --armature-plan-contractions --armature-apply-winograd 2>&1 | FileCheck %s
// CHECK: error: winograd-4x4 cannot compute this op: it needs --fast-fp

func.func @given(%x: memref<1x6x6x4xf32>, %w: memref<3x3x4x4xf32>, %y: memref<1x4x4x4xf32>) {
  // expected-error @below {{winograd-4x4 cannot compute this op: its weights are not constant}}
  linalg.conv_2d_nhwc_hwcf {armature.kernel = "winograd-4x4"}
      ins(%x, %w : memref<1x6x6x4xf32>, memref<3x3x4x4xf32>) outs(%y : memref<1x4x4x4xf32>)
  return
}

// -----

func.func @product(%a: memref<8x8xf32>, %b: memref<8x8xf32>, %c: memref<8x8xf32>) {
  // expected-error @below {{winograd-2x2 cannot compute this op: it is no 3 x 3 convolution}}
  linalg.matmul {armature.kernel = "winograd-2x2"} ins(%a, %b : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// -----

memref.global "private" constant @w : memref<3x3x4x4xf32> = dense<0.5>
func.func @streaming(%x: memref<1x6x6x4xf32>, %y: memref<1x4x4x4xf32>) attributes {arm_locally_streaming} {
  %w = memref.get_global @w : memref<3x3x4x4xf32>
  // expected-error @below {{it may run in streaming mode}}
  linalg.conv_2d_nhwc_hwcf {armature.kernel = "winograd-4x4"}
      ins(%x, %w : memref<1x6x6x4xf32>, memref<3x3x4x4xf32>) outs(%y : memref<1x4x4x4xf32>)
  return
}
