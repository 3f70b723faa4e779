// y = x * transpose(w), as a front end emits a linear layer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

func.func @layer(%x: tensor<32x48xf32>, %w: tensor<64x48xf32>) -> tensor<32x64xf32> {
  %room = tensor.empty() : tensor<48x64xf32>
  %wt = linalg.transpose ins(%w : tensor<64x48xf32>) outs(%room : tensor<48x64xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<32x64xf32>
  %y = linalg.matmul ins(%x, %wt : tensor<32x48xf32>, tensor<48x64xf32>)
      outs(%zeros : tensor<32x64xf32>) -> tensor<32x64xf32>
  return %y : tensor<32x64xf32>
}
