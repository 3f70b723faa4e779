// Elementwise ops on tensors whose rank is known only at run time.
// RUN: armature-opt %s --armature-flatten-unranked | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=1/5

// CHECK-LABEL: @swish
// CHECK: tosa.sigmoid {{.*}} -> tensor<?xf32>
// CHECK: arith.addf {{.*}} : tensor<?xf32>
func.func private @swish(%x: tensor<*xf32>) -> tensor<*xf32> attributes {no_inline} {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %gate = tosa.sigmoid %x : (tensor<*xf32>) -> tensor<*xf32>
  %y = tosa.mul %x, %gate, %shift : (tensor<*xf32>, tensor<*xf32>, tensor<1xi8>) -> tensor<*xf32>
  %r = arith.addf %y, %x : tensor<*xf32>
  return %r : tensor<*xf32>
}

!t = tensor<?x3x?xf32>
func.func @cube(%a: !t) -> !t {
  %x = tensor.cast %a : !t to tensor<*xf32>
  %y = call @swish(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %r = tensor.cast %y : tensor<*xf32> to !t
  return %r : !t
}
func.func @cube_reference(%a: !t) -> !t {
  %gate = tosa.sigmoid %a : (!t) -> !t
  %y = arith.mulf %a, %gate : !t
  %r = arith.addf %y, %a : !t
  return %r : !t
}

func.func @scalar(%a: tensor<f32>) -> tensor<f32> {
  %x = tensor.cast %a : tensor<f32> to tensor<*xf32>
  %y = math.exp %x : tensor<*xf32>
  %r = tensor.cast %y : tensor<*xf32> to tensor<f32>
  return %r : tensor<f32>
}

// Once this is inlined, its operands have ranks, and may broadcast.
func.func private @sum(%x: tensor<*xf32>, %y: tensor<*xf32>) -> tensor<*xf32> {
  %r = tosa.add %x, %y : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}
func.func @inlined(%a: tensor<1x3xf32>, %b: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %x = tensor.cast %a : tensor<1x3xf32> to tensor<*xf32>
  %y = tensor.cast %b : tensor<2x1xf32> to tensor<*xf32>
  %z = call @sum(%x, %y) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %r = tensor.cast %z : tensor<*xf32> to tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
func.func @inlined_reference(%a: tensor<1x3xf32>, %b: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %r = tosa.add %a, %b : (tensor<1x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
