// The reference shares the lowering of these, so their values are written out.
// RUN: armature run %s --mcpu=apple-m4 | FileCheck %s

// CHECK-LABEL: @widening_mul
// CHECK: = [10000, 10000]
func.func @widening_mul() -> tensor<2xi32> {
  %m = "tosa.const"() {values = dense<-100> : tensor<2xi8>} : () -> tensor<2xi8>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %m, %m, %s : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @fraction_to_bool
// CHECK-COUNT-2: = [1, 1]
func.func @fraction_to_bool() -> (tensor<2xi1>, tensor<2xi1>) {
  %a = "tosa.const"() {values = dense<0.25> : tensor<2xf32>} : () -> tensor<2xf32>
  %b = "tosa.const"() {values = dense<[0.25, 0.125]> : tensor<2xf32>} : () -> tensor<2xf32>
  %r = tosa.cast %a : (tensor<2xf32>) -> tensor<2xi1>
  %s = tosa.cast %b : (tensor<2xf32>) -> tensor<2xi1>
  return %r, %s : tensor<2xi1>, tensor<2xi1>
}

// CHECK-LABEL: @reshaped_zero
// CHECK: = [nan, 0]
func.func @reshaped_zero() -> tensor<1x2xf32> {
  %x = "tosa.const"() {values = dense<[[0x7F800000, 1.0]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %z = "tosa.const"() {values = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %h = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.reshape %z, %h : (tensor<f32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %y, %s : (tensor<1x2xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}

// CHECK-LABEL: @negates_apart
// CHECK: = [-127, 1]
func.func @negates_apart() -> tensor<2xi8> {
  %x = "tosa.const"() {values = dense<[-128, 1]> : tensor<2xi8>} : () -> tensor<2xi8>
  %z = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %a = tosa.negate %x, %z, %z : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %b = tosa.cast %a : (tensor<2xi8>) -> tensor<2xi8>
  %r = tosa.negate %b, %z, %z : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// CHECK-LABEL: @sparse_unsigned
// CHECK: = [0, 200, 0, 0]
func.func @sparse_unsigned() -> tensor<4xf32> {
  %u = "tosa.const"() {values = sparse<[[1]], [200]> : tensor<4xui8>} : () -> tensor<4xui8>
  %r = tosa.cast %u : (tensor<4xui8>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @unpack_with_untiled_dimension
// CHECK: = [1, 2]
func.func @unpack_with_untiled_dimension() -> tensor<1x2x1xf32> {
  %a = arith.constant dense<[[[[[1.0, 2.0], [3.0, 4.0]]]]]> : tensor<1x1x1x2x2xf32>
  %e = tensor.empty() : tensor<1x2x1xf32>
  %r = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %e : tensor<1x1x1x2x2xf32> -> tensor<1x2x1xf32>
  return %r : tensor<1x2x1xf32>
}
