// A streaming model: it keeps the scores of the last three frames, and gives
// the class whose sum is the largest.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

tosa.variable @history = dense<0> : tensor<3x4xi8>

func.func @main(%scores: tensor<1x4xi8>) -> tensor<1xi32> {
  %start = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %old = tosa.variable_read @history : tensor<3x4xi8>
  %kept = tosa.slice %old, %start, %size
      : (tensor<3x4xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x4xi8>
  %new = tosa.concat %kept, %scores {axis = 0 : i32}
      : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<3x4xi8>
  tosa.variable_write @history, %new : tensor<3x4xi8>
  %wide = tosa.cast %new : (tensor<3x4xi8>) -> tensor<3x4xi32>
  %sums = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<3x4xi32>) -> tensor<1x4xi32>
  %best = tosa.argmax %sums {axis = 1 : i32} : (tensor<1x4xi32>) -> tensor<1xi32>
  return %best : tensor<1xi32>
}
