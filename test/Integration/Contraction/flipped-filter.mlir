// RUN: armature run %s --check --fast-fp --mcpu=neoverse-v2

// A flipped filter is still the filter, so that Winograd's algorithm can be forced.
func.func @flipped(%x: tensor<2x7x9x3xf32>, %out: tensor<2x5x7x4xf32>, %z: tensor<3x3x3xf32>) -> tensor<2x5x7x4xf32> {
  %w = arith.constant dense<[[[[0.0, -5.0, 0.0, 1.0], [-7.0, -3.0, 1.0, -6.0], [4.0, 2.0, -1.0, -6.0]], [[-2.0, -6.0, 3.0, 0.0], [-7.0, -5.0, 1.0, 4.0], [-5.0, 4.0, -6.0, -1.0]], [[3.0, 4.0, -3.0, 2.0], [-3.0, -4.0, 1.0, -4.0], [-4.0, 7.0, -2.0, -3.0]]], [[[-6.0, -6.0, 4.0, 6.0], [7.0, 1.0, 3.0, -2.0], [0.0, 1.0, 1.0, 4.0]], [[-7.0, -5.0, -3.0, 3.0], [4.0, 4.0, 6.0, 1.0], [-3.0, -2.0, 2.0, 4.0]], [[-4.0, -1.0, 1.0, -1.0], [-5.0, 0.0, 5.0, -3.0], [6.0, 2.0, -2.0, 4.0]]], [[[-4.0, -3.0, 2.0, 4.0], [-4.0, 6.0, 3.0, -7.0], [6.0, 7.0, 6.0, 2.0]], [[-1.0, -2.0, 7.0, -1.0], [7.0, 5.0, -4.0, 5.0], [-3.0, -4.0, -6.0, 3.0]], [[4.0, -5.0, 6.0, 2.0], [0.0, 2.0, 7.0, 7.0], [4.0, -5.0, 2.0, -3.0]]]]> : tensor<3x3x3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(n, h, w, f, r, s, c) -> (n, h + r, w + s, c)>, affine_map<(n, h, w, f, r, s, c) -> (2 - r, 2 - s, c, f)>, affine_map<(n, h, w, f, r, s, c) -> (r, s, c)>, affine_map<(n, h, w, f, r, s, c) -> (n, h, w, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"], armature.kernel = "winograd-4x4"}
      ins(%x, %w, %z : tensor<2x7x9x3xf32>, tensor<3x3x3x4xf32>, tensor<3x3x3xf32>) outs(%out : tensor<2x5x7x4xf32>) {
  ^bb0(%i0: f32, %i1: f32, %i2: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<2x5x7x4xf32>
  return %r : tensor<2x5x7x4xf32>
}
