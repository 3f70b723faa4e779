// Weights that are all alike are still constant once their channels have moved last.
// RUN: armature run %s --mcpu=neoverse-v2 --fast-fp --check

func.func @main(%image: tensor<1x2x4x4xf32>, %start: tensor<1x9x2x2xf32>) -> tensor<1x9x2x2xf32> {
  %weights = arith.constant dense<0.75> : tensor<9x2x3x3xf32>
  %sums = linalg.generic {armature.kernel = "winograd-4x4",
      indexing_maps = [affine_map<(h, w, c, f, b, r, s) -> (b, c, h + r, w + s)>,
                       affine_map<(h, w, c, f, b, r, s) -> (f, c, r, s)>,
                       affine_map<(h, w, c, f, b, r, s) -> (b, f, h, w)>],
      iterator_types = ["parallel", "parallel", "reduction", "parallel", "parallel", "reduction", "reduction"]}
      ins(%image, %weights : tensor<1x2x4x4xf32>, tensor<9x2x3x3xf32>) outs(%start : tensor<1x9x2x2xf32>) {
  ^bb0(%pixel: f32, %weight: f32, %sum: f32):
    %next = math.fma %weight, %pixel, %sum : f32
    linalg.yield %next : f32
  } -> tensor<1x9x2x2xf32>
  return %sums : tensor<1x9x2x2xf32>
}
