// RUN: armature-opt %s --split-input-file --armature-prepare-tosa --armature-lower-variables --verify-diagnostics | FileCheck %s

// CHECK: memref.global "private" @count : memref<i32> = dense<3>
ml_program.global private mutable @count(3 : i32) : i32

// CHECK-LABEL: func.func @static
// CHECK: tosa.const_shape {values = dense<8> : tensor<1xindex>}
// CHECK: memref.load
func.func @static(%a: tensor<4x2xf32>) -> (tensor<8xf32>, i32) {
  %rows = tosa.dim %a {axis = 0 : i32} : (tensor<4x2xf32>) -> !tosa.shape<1>
  %size = tosa.add_shape %rows, %rows : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %b = tosa.reshape %a, %size : (tensor<4x2xf32>, !tosa.shape<1>) -> tensor<8xf32>
  %count = ml_program.global_load @count : i32
  return %b, %count : tensor<8xf32>, i32
}

// -----

// CHECK-LABEL: func.func @dynamic
// CHECK: %[[SIZE:.*]] = tensor.dim
// CHECK: tensor.from_elements %[[SIZE]]
// CHECK: tensor.reshape
func.func @dynamic(%a: tensor<?x1xf32>) -> tensor<?xf32> {
  %size = tosa.dim %a {axis = 0 : i32} : (tensor<?x1xf32>) -> !tosa.shape<1>
  %b = tosa.reshape %a, %size : (tensor<?x1xf32>, !tosa.shape<1>) -> tensor<?xf32>
  return %b : tensor<?xf32>
}

// -----

func.func @division_by_zero() {
  %zero = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{does not compute a valid shape}}
  %size = tosa.mod_shape %zero, %zero : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}
