// The op after this product has more dimensions than the product has loops.
// RUN: armature run %s --mcpu=cortex-m55 --check

func.func @main(%a: tensor<5x3xf32>, %b: tensor<3x4xf32>, %c: tensor<5x4xf32>, %d: tensor<5x1x1x4xf32>) -> tensor<5x1x1x4xf32> {
  %product = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x4xf32>) outs(%c : tensor<5x4xf32>) -> tensor<5x4xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(m, i, j, n) -> (m, n)>, affine_map<(m, i, j, n) -> (m, i, j, n)>],
                         iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%product : tensor<5x4xf32>) outs(%d : tensor<5x1x1x4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  } -> tensor<5x1x1x4xf32>
  return %sum : tensor<5x1x1x4xf32>
}
