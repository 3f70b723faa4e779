// Upstream's verifier refuses this op without a message.
// RUN: not armature compile %s --mcpu=cortex-m55 -o %t.o 2>&1 | FileCheck %s

func.func @pad(%a: tensor<?xi32>, %zero: tensor<1xi32>) -> tensor<?xi32> {
  %size = tosa.dim %a {axis = 0 : i32} : (tensor<?xi32>) -> !tosa.shape<1>
  %amounts = tosa.concat_shape %size, %size : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  // CHECK: silent-verifier.mlir:[[@LINE+1]]:8: error: 'tosa.pad' op is not valid {{.*}} 'tosa.const_shape'
  %r = tosa.pad %a, %amounts, %zero : (tensor<?xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
