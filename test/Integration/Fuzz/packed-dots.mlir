// A few columns of constant weights, each packed along the depth.
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --mattr=-sve --check

// CHECK: uses sve-dots, with packed weights
// CHECK: checks passed: 1 of 1
func.func @main(%x: tensor<64xbf16>, %start: tensor<2xf32>) -> tensor<2xf32> {
  %weights = arith.constant dense<[
    [-3.0, 0.5], [-2.0, 1.5], [-1.0, 2.5], [0.0, 3.5], [1.0, 4.5], [2.0, 0.5], [3.0, 1.5], [-3.0, 2.5],
    [-2.0, 3.5], [-1.0, 4.5], [0.0, 0.5], [1.0, 1.5], [2.0, 2.5], [3.0, 3.5], [-3.0, 4.5], [-2.0, 0.5],
    [-1.0, 1.5], [0.0, 2.5], [1.0, 3.5], [2.0, 4.5], [3.0, 0.5], [-3.0, 1.5], [-2.0, 2.5], [-1.0, 3.5],
    [0.0, 4.5], [1.0, 0.5], [2.0, 1.5], [3.0, 2.5], [-3.0, 3.5], [-2.0, 4.5], [-1.0, 0.5], [0.0, 1.5],
    [1.0, 2.5], [2.0, 3.5], [3.0, 4.5], [-3.0, 0.5], [-2.0, 1.5], [-1.0, 2.5], [0.0, 3.5], [1.0, 4.5],
    [2.0, 0.5], [3.0, 1.5], [-3.0, 2.5], [-2.0, 3.5], [-1.0, 4.5], [0.0, 0.5], [1.0, 1.5], [2.0, 2.5],
    [3.0, 3.5], [-3.0, 4.5], [-2.0, 0.5], [-1.0, 1.5], [0.0, 2.5], [1.0, 3.5], [2.0, 4.5], [3.0, 0.5],
    [-3.0, 1.5], [-2.0, 2.5], [-1.0, 3.5], [0.0, 4.5], [1.0, 0.5], [2.0, 1.5], [3.0, 2.5], [-3.0, 3.5]]> : tensor<64x2xbf16>
  %y = linalg.vecmat ins(%x, %weights : tensor<64xbf16>, tensor<64x2xbf16>) outs(%start : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
