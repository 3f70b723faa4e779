// RUN: armature-opt %s --armature-lower-tosa | FileCheck %s

// CHECK-LABEL: @maximum
// CHECK: arith.constant 0xFF800000 : f32
// CHECK: arith.maximumf
func.func @maximum(%a: tensor<?x5xf32>) -> tensor<?x1xf32> {
  %r = tosa.reduce_max %a {axis = 1 : i32} : (tensor<?x5xf32>) -> tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}

// CHECK-LABEL: @left_to_upstream
// CHECK-NEXT: tosa.reduce_max
func.func @left_to_upstream(%a: tensor<2x5xi8>) -> tensor<2x1xi8> {
  %r = tosa.reduce_max %a {axis = 1 : i32} : (tensor<2x5xi8>) -> tensor<2x1xi8>
  return %r : tensor<2x1xi8>
}

// CHECK-LABEL: @average
// CHECK: linalg.pooling_nhwc_sum
// CHECK: tosa.apply_scale
func.func @average(%a: tensor<1x?x?x3xi8>, %zero: tensor<1xi8>) -> tensor<1x?x?x3xi8> {
  %r = tosa.avg_pool2d %a, %zero, %zero
      {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x?x?x3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x?x?x3xi8>
  return %r : tensor<1x?x?x3xi8>
}
