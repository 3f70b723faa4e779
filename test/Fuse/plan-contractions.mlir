// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-plan-contractions --canonicalize \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>

// CHECK-LABEL: @bias_starts_and_relu_finishes(
// CHECK-SAME: %[[BIAS:[^:]*]]: tensor<16xf32>
// CHECK-NOT: linalg.
// CHECK: armature.contraction sizes [8, 16, 4] {{.*}} start(%[[BIAS]] :
// CHECK-NEXT: ^bb0(%[[SUM:.*]]: f32):
// CHECK-NEXT: arith.maximumf %[[SUM]]
// CHECK-NEXT: armature.yield
// CHECK-NOT: linalg.
func.func @bias_starts_and_relu_finishes(%x: tensor<8x4xf32>, %w: tensor<4x16xf32>, %bias: tensor<16xf32>)
    -> tensor<8x16xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<8x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<8x16xf32>) -> tensor<8x16xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<8x4xf32>, tensor<4x16xf32>)
      outs(%zeros : tensor<8x16xf32>) -> tensor<8x16xf32>
  %y = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %bias : tensor<8x16xf32>, tensor<16xf32>) outs(%room : tensor<8x16xf32>) {
  ^bb0(%sum: f32, %b: f32, %unused: f32):
    %biased = arith.addf %sum, %b : f32
    %relu = arith.maximumf %biased, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<8x16xf32>
  return %y : tensor<8x16xf32>
}

// CHECK-LABEL: @result_used_twice(
// CHECK: armature.contraction
// CHECK: linalg.abs
func.func @result_used_twice(%x: tensor<8x4xf32>, %w: tensor<4x16xf32>, %c: tensor<8x16xf32>)
    -> (tensor<8x16xf32>, tensor<8x16xf32>) {
  %sums = linalg.matmul ins(%x, %w : tensor<8x4xf32>, tensor<4x16xf32>)
      outs(%c : tensor<8x16xf32>) -> tensor<8x16xf32>
  %y = linalg.abs ins(%sums : tensor<8x16xf32>) outs(%c : tensor<8x16xf32>) -> tensor<8x16xf32>
  return %sums, %y : tensor<8x16xf32>, tensor<8x16xf32>
}

// The residual may be the output under another name.
// CHECK-LABEL: @residual_may_overlap(
// CHECK-NOT: linalg.fill
// CHECK: armature.contraction {{.*}} start(%{{.*}} : f32)
// CHECK: linalg.add
func.func @residual_may_overlap(%a: memref<8x8xf32>, %residual: memref<8x8xf32>, %c: memref<8x8xf32>) {
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%c : memref<8x8xf32>)
  linalg.matmul ins(%a, %a : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  linalg.add ins(%c, %residual : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// The start is 100 - 10 * (the sum of each column).
// CHECK-LABEL: @zero_point_folds(
// CHECK: %[[START:.*]] = arith.constant dense<[60, 40]> : tensor<2xi32>
// CHECK: armature.contraction {{.*}} start(%[[START]] :
// CHECK-NEXT: ^bb0
// CHECK-NEXT: armature.yield
func.func @zero_point_folds(%x: tensor<3x2xi8>) -> tensor<3x2xi32> {
  %w = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %start = arith.constant dense<100> : tensor<3x2xi32>
  %ten = arith.constant 10 : i32
  %zero = arith.constant 0 : i32
  %y = linalg.quantized_matmul ins(%x, %w, %ten, %zero : tensor<3x2xi8>, tensor<2x2xi8>, i32, i32)
      outs(%start : tensor<3x2xi32>) -> tensor<3x2xi32>
  return %y : tensor<3x2xi32>
}

// CHECK-LABEL: @padding(
// CHECK-NOT: tensor.pad
// CHECK: armature.contraction sizes [8, 3] factors(%{{.*}} : tensor<7xf32>, {{.*}}) padding({{.*}}low_padding = array<i64: 2>
func.func @padding(%x: tensor<7xf32>, %taps: tensor<3xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<7xf32> to tensor<10xf32>
  %sums = linalg.conv_1d ins(%padded, %taps : tensor<10xf32>, tensor<3xf32>)
      outs(%y : tensor<8xf32>) -> tensor<8xf32>
  return %sums : tensor<8xf32>
}

// CHECK-LABEL: @left_to_the_loop_driver(
// CHECK-NOT: armature.contraction
// CHECK: return
func.func @left_to_the_loop_driver(%a: memref<8x8xi8>, %c: memref<8x8xi32>, %v: memref<8xi8>, %r: memref<i32>) {
  linalg.dot ins(%v, %v : memref<8xi8>, memref<8xi8>) outs(%r : memref<i32>)
  // These products wrap around before they are widened.
  linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                                   affine_map<(m, n, k) -> (m, n)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %a : memref<8x8xi8>, memref<8x8xi8>) outs(%c : memref<8x8xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %product = arith.muli %x, %y : i8
    %wide = arith.extsi %product : i8 to i32
    %next = arith.addi %sum, %wide : i32
    linalg.yield %next : i32
  }
  return
}

// -----

func.func @kernel_for_a_dot(%v: memref<8xf32>, %r: memref<f32>) {
  // expected-error @below {{this is no contraction that kernel "portable" can compute}}
  linalg.dot {armature.kernel = "portable"} ins(%v, %v : memref<8xf32>, memref<8xf32>) outs(%r : memref<f32>)
  return
}
