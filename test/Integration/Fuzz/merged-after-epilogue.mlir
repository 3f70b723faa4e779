// Without its epilogue, whose bias runs along a line, this convolution has other axes than those that it was planned with.
// RUN: armature run %s --mcpu=apple-m5 --check --tolerance=1e-4,1e-4 --remarks 2>&1 | FileCheck %s
// CHECK: with a separate epilogue
func.func @main(%v0: tensor<2x2x19x51xf32>, %v2: tensor<25xf32>, %v17: tensor<2x87x7x25xf32>) -> (tensor<2x87x7x25xf32>) {
  %v1 = arith.constant dense<0.25> : tensor<87x2x7x3xf32>
  %v3 = tensor.empty() : tensor<2x87x7x25xf32>
  %v4 = linalg.broadcast ins(%v2 : tensor<25xf32>) outs(%v3 : tensor<2x87x7x25xf32>) dimensions = [0, 1, 2]
  %v11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, 2*d1+1*d4, 2*d2+1*d5)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d6, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d3, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%v0, %v1 : tensor<2x2x19x51xf32>, tensor<87x2x7x3xf32>) outs(%v4 : tensor<2x87x7x25xf32>) {
  ^bb0(%v5: f32, %v6: f32, %v7: f32):
    %v8 = arith.mulf %v5, %v6 : f32
    %v9 = arith.negf %v8 : f32
    %v10 = arith.addf %v7, %v9 : f32
    linalg.yield %v10 : f32
  } -> tensor<2x87x7x25xf32>
  %v12 = tensor.empty() : tensor<2x87x7x25xf32>
  %v16 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v11 : tensor<2x87x7x25xf32>) outs(%v12 : tensor<2x87x7x25xf32>) {
  ^bb0(%v13: f32, %v14: f32):
    %v15 = math.tanh %v13 : f32
    linalg.yield %v15 : f32
  } -> tensor<2x87x7x25xf32>
  %v18 = tensor.empty() : tensor<2x87x7x25xf32>
  %v23 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v16, %v17 : tensor<2x87x7x25xf32>, tensor<2x87x7x25xf32>) outs(%v18 : tensor<2x87x7x25xf32>) {
  ^bb0(%v19: f32, %v20: f32, %v21: f32):
    %v22 = arith.mulf %v19, %v20 : f32
    linalg.yield %v22 : f32
  } -> tensor<2x87x7x25xf32>
  return %v23 : tensor<2x87x7x25xf32>
}
