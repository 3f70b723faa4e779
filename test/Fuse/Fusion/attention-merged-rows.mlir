// Attention as JAX spells it: a group's heads are merged with their queries for each product, a
// dimension of size 1 moves by way of a flat tensor, and the weights are transposed.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-fuse-elementwise --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --data=fine --remarks 2>&1 | FileCheck %s --check-prefix=FUSED
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --remarks 2>&1 | FileCheck %s --check-prefix=FUSED

// The second product reads the exponentials, and the division follows it.
// CHECK-NOT: tensor.collapse_shape
// CHECK: math.exp {{.*}} {armature.non_positive}
// CHECK: "reduction"]} ins(%arg2, %{{.*}} : tensor<21x4xf32>, tensor<1x2x19x21xf32>)
// CHECK: arith.mulf {{.*}} fastmath<arcp>

// FUSED: remark: fused attention

#product = {indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
            iterator_types = ["parallel", "parallel", "reduction"]}
#scores = {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
           iterator_types = ["parallel", "parallel", "reduction"]}
!scores = tensor<1x2x19x21xf32>

func.func @attention(%q: tensor<2x19x4xf32>, %k: tensor<21x4xf32>, %v: tensor<21x4xf32>) -> tensor<4x2x19xf32> {
  %rows = tensor.collapse_shape %q [[0, 1], [2]] : tensor<2x19x4xf32> into tensor<38x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<38x21xf32>
  %dots = linalg.generic #scores ins(%rows, %k : tensor<38x4xf32>, tensor<21x4xf32>) outs(%zeros : tensor<38x21xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<38x21xf32>
  %heads = tensor.expand_shape %dots [[0, 1], [2]] output_shape [2, 19, 21] : tensor<38x21xf32> into tensor<2x19x21xf32>
  %place = tensor.empty() : tensor<2x19x21xf32>
  %negated = linalg.negf ins(%heads : tensor<2x19x21xf32>) outs(%place : tensor<2x19x21xf32>) -> tensor<2x19x21xf32>
  %spaced = tensor.expand_shape %negated [[0], [1, 2], [3]] output_shape [2, 19, 1, 21] : tensor<2x19x21xf32> into tensor<2x19x1x21xf32>
  %flat = tensor.collapse_shape %spaced [[0, 1, 2, 3]] : tensor<2x19x1x21xf32> into tensor<798xf32>
  %moved = tensor.expand_shape %flat [[0, 1, 2, 3]] output_shape [1, 2, 19, 21] : tensor<798xf32> into !scores
  %room = tensor.empty() : !scores
  %weights = linalg.softmax dimension(3) ins(%moved : !scores) outs(%room : !scores) -> !scores
  %columns = tensor.empty() : tensor<21x1x2x19xf32>
  %turned = linalg.transpose ins(%weights : !scores) outs(%columns : tensor<21x1x2x19xf32>) permutation = [3, 0, 1, 2]
  %merged = tensor.collapse_shape %turned [[0], [1, 2, 3]] : tensor<21x1x2x19xf32> into tensor<21x38xf32>
  %start = arith.constant dense<0.0> : tensor<4x38xf32>
  %mixed = linalg.generic #product ins(%v, %merged : tensor<21x4xf32>, tensor<21x38xf32>) outs(%start : tensor<4x38xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<4x38xf32>
  %y = tensor.expand_shape %mixed [[0], [1, 2]] output_shape [4, 2, 19] : tensor<4x38xf32> into tensor<4x2x19xf32>
  return %y : tensor<4x2x19xf32>
}
