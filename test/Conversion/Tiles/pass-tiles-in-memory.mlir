// RUN: armature-opt %s --sme-pass-tiles-in-memory | FileCheck %s

!tile = vector<[4]x[4]xf32>

// CHECK-LABEL: func private @callee(
// CHECK-SAME: %[[IN:.*]]: memref<?x?xf32>, %{{.*}}: i32, %[[OUT:.*]]: memref<?x?xf32>) -> i32
// CHECK-SAME: arm_locally_streaming
// CHECK: %[[TILE:.*]] = vector.transfer_read %[[IN]]
// CHECK: vector.transfer_write %[[TILE]], %[[OUT]]
func.func private @callee(%t: !tile, %n: i32) -> (!tile, i32) {
  return %t, %n : !tile, i32
}

// CHECK-LABEL: func @caller
// CHECK-SAME: arm_locally_streaming
// CHECK: vector.transfer_write %cst, %[[IN:[a-z_0-9]+]][
// CHECK: call @callee(%[[IN]], %{{.*}}, %[[OUT:.*]]) :
// CHECK: vector.transfer_read %[[OUT]]
func.func @caller(%n: i32) -> f32 {
  %ones = arith.constant dense<1.0> : !tile
  %t, %m = func.call @callee(%ones, %n) : (!tile, i32) -> (!tile, i32)
  %corner = vector.extract %t[0, 0] : f32 from !tile
  return %corner : f32
}
