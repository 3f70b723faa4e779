// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan \
// RUN:   | FileCheck %s --check-prefix=VECTORS

!image = tensor<1x8x10x12xf32>
!filters = tensor<16x8x3x3xf32>
!result = tensor<1x16x8x10xf32>

// Outer products write channels first themselves. Other kernels need a transpose.
// CHECK: %[[RESULT:.*]] = armature.contraction {{.*}} -> tensor<1x16x8x10xf32>
// CHECK: return %[[RESULT]]
// VECTORS: armature.contraction {{.*}} -> tensor<1x8x10x16xf32>
func.func @convolve(%x: !image, %k: !filters) -> !result {
  %zeros = arith.constant dense<0.0> : !result
  %y = linalg.conv_2d_nchw_fchw ins(%x, %k : !image, !filters) outs(%zeros : !result) -> !result
  return %y : !result
}
