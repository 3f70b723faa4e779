// RUN: armature-opt %s --armature-decompose-ops --armature-fuse-elementwise --cse | FileCheck %s --check-prefixes=CHECK,FIRST
// RUN: armature-opt %s --armature-decompose-ops --armature-fuse-elementwise=reductions=true --cse | FileCheck %s --check-prefixes=CHECK,ALL

#ij = affine_map<(i, j) -> (i, j)>
#kept = affine_map<(i, j) -> (i, 0)>
#col = affine_map<(i, j) -> (j)>
!matrix = tensor<8x32xf32>

// Memrefs may overlap from one op to the next.
// CHECK-LABEL: @memrefs
// CHECK-COUNT-2: linalg.negf
func.func @memrefs(%x: memref<8xf32>, %t: memref<8xf32>, %y: memref<8xf32>) {
  linalg.negf ins(%x : memref<8xf32>) outs(%t : memref<8xf32>)
  linalg.negf ins(%t : memref<8xf32>) outs(%y : memref<8xf32>)
  return
}

// CHECK-LABEL: @chain_behind_product
// CHECK: %[[PRODUCT:.*]] = linalg.matmul
// CHECK: linalg.generic {{.*}} ins(%[[PRODUCT]], %arg2 : tensor<8x32xf32>, tensor<32xf32>)
// CHECK: arith.addf
// CHECK-NEXT: arith.maximumf
// CHECK-NOT: linalg.generic
func.func @chain_behind_product(%a: tensor<8x4xf32>, %b: tensor<4x32xf32>, %bias: tensor<32xf32>) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %product = linalg.matmul ins(%a, %b : tensor<8x4xf32>, tensor<4x32xf32>) outs(%zeros : !matrix) -> !matrix
  %biases = linalg.broadcast ins(%bias : tensor<32xf32>) outs(%empty : !matrix) dimensions = [0]
  %sum = linalg.add ins(%product, %biases : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  %relu = linalg.max ins(%sum, %zeros : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  return %relu : !matrix
}

// Each product keeps an epilogue, so that neither is stored in full width.
// CHECK-LABEL: @two_products_meet
// FIRST: linalg.matmul
// FIRST-NEXT: linalg.generic
// FIRST: linalg.matmul
// FIRST-NEXT: linalg.generic
// FIRST-NOT: linalg.generic
func.func @two_products_meet(%a: tensor<8x8xi8>, %b: tensor<8x8xi8>, %init: tensor<8x8xi32>) -> tensor<8x8xi8> {
  %empty = tensor.empty() : tensor<8x8xi8>
  %ab = linalg.matmul ins(%a, %b : tensor<8x8xi8>, tensor<8x8xi8>) outs(%init : tensor<8x8xi32>) -> tensor<8x8xi32>
  %left = linalg.copy ins(%ab : tensor<8x8xi32>) outs(%empty : tensor<8x8xi8>) -> tensor<8x8xi8>
  %ba = linalg.matmul ins(%b, %a : tensor<8x8xi8>, tensor<8x8xi8>) outs(%init : tensor<8x8xi32>) -> tensor<8x8xi32>
  %right = linalg.copy ins(%ba : tensor<8x8xi32>) outs(%empty : tensor<8x8xi8>) -> tensor<8x8xi8>
  %sum = linalg.add ins(%left, %right : tensor<8x8xi8>, tensor<8x8xi8>) outs(%empty : tensor<8x8xi8>) -> tensor<8x8xi8>
  return %sum : tensor<8x8xi8>
}

// CHECK-LABEL: @per_channel_work
// CHECK: %[[SCALE:.*]] = linalg.generic {{.*}} ins(%arg1 : tensor<32xf32>)
// CHECK: math.rsqrt
// CHECK: linalg.generic {{.*}} ins(%arg0, %[[SCALE]] :
// CHECK-NOT: math.rsqrt
func.func @per_channel_work(%x: !matrix, %variance: tensor<32xf32>) -> !matrix {
  %empty = tensor.empty() : !matrix
  %y = linalg.generic {indexing_maps = [#ij, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x, %variance : !matrix, tensor<32xf32>) outs(%empty : !matrix) {
  ^bb0(%v: f32, %s: f32, %old: f32):
    %scale = math.rsqrt %s : f32
    %r = arith.mulf %v, %scale : f32
    linalg.yield %r : f32
  } -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @stored_while_summed
// FIRST: math.exp
// FIRST: iterator_types = ["parallel", "reduction"]
// ALL: %[[BOTH:.*]]:2 = linalg.generic
// ALL: math.exp
// ALL-NEXT: arith.addf
// ALL: return %[[BOTH]]#0, %[[BOTH]]#1
func.func @stored_while_summed(%x: !matrix, %init: tensor<8xf32>) -> (!matrix, tensor<8xf32>) {
  %empty = tensor.empty() : !matrix
  %exp = linalg.exp ins(%x : !matrix) outs(%empty : !matrix) -> !matrix
  %sum = linalg.reduce { arith.addf } ins(%exp : !matrix) outs(%init : tensor<8xf32>) dimensions = [1]
  return %exp, %sum : !matrix, tensor<8xf32>
}

// CHECK-LABEL: @softmax
// ALL: math.exp %{{.*}} {armature.non_positive}
// ALL: %[[RECIPROCALS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<8xf32>)
// ALL-NEXT: ^bb0
// ALL-NEXT: arith.divf
// ALL: linalg.generic {{.*}}, %[[RECIPROCALS]] :
// ALL-NEXT: ^bb0
// ALL-NEXT: arith.mulf
func.func @softmax(%x: !matrix) -> !matrix {
  %empty = tensor.empty() : !matrix
  %y = linalg.softmax dimension(1) ins(%x : !matrix) outs(%empty : !matrix) -> !matrix
  return %y : !matrix
}

// A sum of anything else may be too small or too large to have a reciprocal.
// CHECK-LABEL: @shares_of_sum
// CHECK-NOT: tensor.expand_shape
// CHECK: arith.divf %in, %in_0 : f32
func.func @shares_of_sum(%x: !matrix, %init: tensor<8xf32>) -> !matrix {
  %empty = tensor.empty() : !matrix
  %sum = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%init : tensor<8xf32>) dimensions = [1]
  %kept = tensor.expand_shape %sum [[0, 1]] output_shape [8, 1] : tensor<8xf32> into tensor<8x1xf32>
  %y = linalg.generic {indexing_maps = [#ij, #kept, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x, %kept : !matrix, tensor<8x1xf32>) outs(%empty : !matrix) {
  ^bb0(%v: f32, %s: f32, %old: f32):
    %r = arith.divf %v, %s : f32
    linalg.yield %r : f32
  } -> !matrix
  return %y : !matrix
}
