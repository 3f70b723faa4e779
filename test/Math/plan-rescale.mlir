// RUN: armature-opt %s --armature-plan-rescale | FileCheck %s

#all = affine_map<(i, c) -> (i, c)>
#channel = affine_map<(i, c) -> (c)>

// CHECK-LABEL: @per_channel
// CHECK: %[[AMOUNTS:.*]] = arith.constant dense<[-9, -4, -11]> : tensor<3xi32>
// CHECK: ins({{.*}}, %[[AMOUNTS]] :
// CHECK: tosa.apply_scale
// CHECK-SAME: armature.precomputed = unit, armature.rectified = unit, armature.shifts = array<i32: 35, 42>
func.func @per_channel(%x: tensor<5x3xi32>, %m: tensor<3xi32>) -> tensor<5x3xi32> {
  %shifts = arith.constant dense<[40, 35, 42]> : tensor<3xi8>
  %zero_point = arith.constant -128 : i32
  %r = linalg.generic {indexing_maps = [#channel, #channel, #all], iterator_types = ["parallel", "parallel"]}
      ins(%m, %shifts : tensor<3xi32>, tensor<3xi8>) outs(%x : tensor<5x3xi32>) {
  ^bb0(%multiplier: i32, %shift: i8, %value: i32):
    %scaled = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
    %moved = arith.addi %scaled, %zero_point : i32
    %clamped = arith.maxsi %moved, %zero_point : i32
    linalg.yield %clamped : i32
  } -> tensor<5x3xi32>
  return %r : tensor<5x3xi32>
}

// Results of -1 survive this clamp.
// CHECK-LABEL: @not_rectified
// CHECK: tosa.apply_scale {{.*}} {armature.shifts = array<i32: 40, 40>, rounding_mode
func.func @not_rectified(%x: tensor<5x3xi32>, %multiplier: i32) -> tensor<5x3xi32> {
  %shift = arith.constant 40 : i8
  %zero_point = arith.constant -127 : i32
  %lowest = arith.constant -128 : i32
  %r = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%x : tensor<5x3xi32>) {
  ^bb0(%value: i32):
    %scaled = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
    %moved = arith.addi %scaled, %zero_point : i32
    %clamped = arith.maxsi %moved, %lowest : i32
    linalg.yield %clamped : i32
  } -> tensor<5x3xi32>
  return %r : tensor<5x3xi32>
}
