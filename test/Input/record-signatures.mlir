// RUN: armature-opt %s --armature-record-signatures --armature-use-storage-types | FileCheck %s

!q = !quant.uniform<i8:f32, 0.5:-3>

// The record keeps the quantisation that the function loses.
// CHECK-LABEL: func.func @main(%{{.*}}: tensor<4xi8>) -> tensor<4xi8>
// CHECK-SAME: armature.signature = {name = "main", parameters = ["image", "output0"], type = (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4xi8>}
// CHECK-NOT: quant.scast
func.func @main(%a: tensor<4x!q>) -> tensor<4xi8> attributes {tf.entry_function = {inputs = "image"}} {
  %b = quant.scast %a : tensor<4x!q> to tensor<4xi8>
  return %b : tensor<4xi8>
}

// CHECK: func.func private @helper() {
func.func private @helper() {
  return
}
