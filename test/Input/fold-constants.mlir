// RUN: armature-opt %s --armature-fold-constants --armature-fold-views --canonicalize --mlir-print-local-scope | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check

// CHECK-LABEL: func.func @constants
// CHECK-NEXT: arith.constant dense<{{\[}}[1.000000e+00, 2.500000e-01], [5.000000e-01, 2.000000e+00]]>
// CHECK-NEXT: return
func.func @constants() -> tensor<2x2xf32> {
  %a = arith.constant dense_resource<squares> : tensor<4xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %c = linalg.transpose ins(%b : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) permutation = [1, 0]
  %d = linalg.rsqrt ins(%c : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %d : tensor<2x2xf32>
}

// A broadcast would make a constant larger, so it goes into the maps.
// CHECK-LABEL: func.func @views
// CHECK: dense<{{.*}}> : tensor<2x2xf32>
// CHECK-NEXT: linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3, d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d3, d2)>,
func.func @views(%a: tensor<2x3x4xf32>, %c: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<3x2x2xf32>
  %repeated = linalg.broadcast ins(%weights : tensor<2x2xf32>) outs(%empty : tensor<3x2x2xf32>) dimensions = [0]
  %turned = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%c : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %d = linalg.batch_matmul ins(%turned, %repeated : tensor<3x4x2xf32>, tensor<3x2x2xf32>) outs(%c : tensor<3x4x2xf32>) -> tensor<3x4x2xf32>
  return %d : tensor<3x4x2xf32>
}

{-#
  dialect_resources: {
    builtin: {
      squares: "0x040000000000803F00008040000080410000803E"
    }
  }
#-}
