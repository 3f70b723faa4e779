// Two layers in the net dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

func.func @infer(%x: tensor<24x40xf32>, %w1: tensor<40x33xf32>, %w2: tensor<33x10xf32>)
    -> tensor<24x10xf32> {
  %0 = net.dense %x, %w1 : (tensor<24x40xf32>, tensor<40x33xf32>) -> tensor<24x33xf32>
  %1 = net.relu %0 : tensor<24x33xf32>
  %2 = net.dense %1, %w2 : (tensor<24x33xf32>, tensor<33x10xf32>) -> tensor<24x10xf32>
  return %2 : tensor<24x10xf32>
}
