// The input is static and the result is dynamic.
// RUN: armature run %s --check --mcpu=apple-m4 --shapes=2x3,2x3

func.func @softmax(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x3xf32>) outs(%b : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
