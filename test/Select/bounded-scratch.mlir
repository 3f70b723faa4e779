// Scratch follows the bound of a dynamic size, where it has one.
// RUN: armature compile %s --mcpu=apple-m4 -o %t.o --header=- | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512

// CHECK: MIX_WORKSPACE_BYTES {{[0-9]{5}$}}
func.func @mix(%weights: tensor<60x70xf32>, %values: tensor<70x40xf32>, %seed: tensor<i32>) -> tensor<60x40xf32> {
  %last = arith.constant 63 : i32
  %any = tensor.extract %seed[] : tensor<i32>
  %filled = arith.andi %any, %last : i32
  %n = arith.index_cast %filled : i32 to index
  %w = tensor.extract_slice %weights[0, 0] [60, %n] [1, 1] : tensor<60x70xf32> to tensor<60x?xf32>
  %v = tensor.extract_slice %values[0, 0] [%n, 40] [1, 1] : tensor<70x40xf32> to tensor<?x40xf32>
  %zeros = arith.constant dense<0.0> : tensor<60x40xf32>
  %mixed = linalg.matmul ins(%w, %v : tensor<60x?xf32>, tensor<?x40xf32>) outs(%zeros : tensor<60x40xf32>) -> tensor<60x40xf32>
  return %mixed : tensor<60x40xf32>
}
