// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-narrow-sums | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-plan | FileCheck %s --check-prefix=PLAN
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-narrow-sums | FileCheck %s --check-prefix=WIDE

// WIDE-NOT: armature.bound

// The greater column's magnitudes add up to 130.
// CHECK-LABEL: @constant
// CHECK: arith.extsi {{.*}} {armature.bound = 4259840 : i64} : i32 to i48
// PLAN-LABEL: @constant
// PLAN: armature.contraction
// PLAN-NEXT: ^bb0(%[[SUM:.*]]: i32):
// PLAN-NEXT: %[[BIASED:.*]] = arith.addi %[[SUM]], %c5_i32
// PLAN-NEXT: tosa.apply_scale %[[BIASED]], %c5120000_i32, %c32_i8
func.func @constant(%x: tensor<4x2xi16>) -> tensor<4x2xi32> {
  %w = arith.constant dense<[[1, -128], [3, 2]]> : tensor<2x2xi8>
  %bias = arith.constant dense<5> : tensor<4x2xi48>
  %multiplier = arith.constant 20000 : i32
  %shift = arith.constant 24 : i8
  %sums = linalg.matmul ins(%x, %w : tensor<4x2xi16>, tensor<2x2xi8>) outs(%bias : tensor<4x2xi48>) -> tensor<4x2xi48>
  %room = tensor.empty() : tensor<4x2xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%sums : tensor<4x2xi48>) outs(%room : tensor<4x2xi32>) {
  ^bb0(%sum: i48, %unused: i32):
    %scaled = tosa.apply_scale %sum, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i48, i32, i8) -> i32
    linalg.yield %scaled : i32
  } -> tensor<4x2xi32>
  return %y : tensor<4x2xi32>
}

// 512 products of the least numbers are one too many.
// CHECK-LABEL: @two_parts
// CHECK: tensor.extract_slice %arg0[0, 256] [4, 256]
// CHECK-COUNT-2: arith.extsi {{.*}} {armature.bound = 1073741824 : i64}
func.func @two_parts(%x: tensor<4x512xi16>, %w: tensor<512x2xi8>, %old: tensor<4x2xi48>) -> tensor<4x2xi48> {
  %sums = linalg.matmul ins(%x, %w : tensor<4x512xi16>, tensor<512x2xi8>) outs(%old : tensor<4x2xi48>) -> tensor<4x2xi48>
  return %sums : tensor<4x2xi48>
}

// CHECK-LABEL: @too_large
// CHECK-NEXT: linalg.matmul
func.func @too_large(%x: tensor<4x64xi16>, %w: tensor<64x2xi16>, %old: tensor<4x2xi48>) -> tensor<4x2xi48> {
  %sums = linalg.matmul ins(%x, %w : tensor<4x64xi16>, tensor<64x2xi16>) outs(%old : tensor<4x2xi48>) -> tensor<4x2xi48>
  return %sums : tensor<4x2xi48>
}
