// RUN: armature-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @casts(
// CHECK: %[[SUMS:.*]] = armature.contraction sizes [%arg2, 2] factors(%arg0 : tensor<20xi32>) into(%arg1 : tensor<19xi32>)
// CHECK: tensor.cast %[[SUMS]] : tensor<19xi32> to tensor<?xi32>
func.func @casts(%x: tensor<20xi32>, %y: tensor<19xi32>, %n: index) -> tensor<?xi32> {
  %any_x = tensor.cast %x : tensor<20xi32> to tensor<?xi32>
  %any_y = tensor.cast %y : tensor<19xi32> to tensor<?xi32>
  %sums = armature.contraction sizes [%n, 2] factors(%any_x : tensor<?xi32>) into(%any_y : tensor<?xi32>)
      -> tensor<?xi32> attributes {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (i)>]} {
  ^bb0(%sum: i32):
    armature.yield %sum : i32
  }
  return %sums : tensor<?xi32>
}
