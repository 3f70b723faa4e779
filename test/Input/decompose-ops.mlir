// RUN: armature-opt %s --armature-decompose-ops | FileCheck %s --implicit-check-not=linalg.softmax --implicit-check-not=linalg.pack

// CHECK-LABEL: func.func @softmax
// CHECK: math.exp
// CHECK: bufferization.materialize_in_destination
func.func @softmax(%a: memref<2x4xf32>, %b: memref<2x4xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<2x4xf32>) outs(%b : memref<2x4xf32>)
  return
}

// CHECK-LABEL: func.func @pack
// CHECK: tensor.expand_shape
// CHECK: linalg.transpose
func.func @pack(%a: tensor<8x8xf32>, %b: tensor<2x4x4x2xf32>) -> tensor<2x4x4x2xf32> {
  %c = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %b : tensor<8x8xf32> -> tensor<2x4x4x2xf32>
  return %c : tensor<2x4x4x2xf32>
}

// CHECK-LABEL: @either
// CHECK: scf.if
// CHECK-NOT: linalg.generic
func.func @either(%first: i1, %a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %taken = arith.select %first, %a, %b : tensor<?xf32>
  return %taken : tensor<?xf32>
}
