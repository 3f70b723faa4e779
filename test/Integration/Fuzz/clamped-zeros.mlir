// The last columns sum only padding, so Winograd's algorithm leaves them near zero. The clamp hides half of the
// check's noise there, which must therefore take both signs for every element.
// RUN: armature run %s --mcpu=neoverse-v2 --fast-fp --check --data=fine

!sums = tensor<2x40x12x4xf32>
func.func @main(%image: tensor<2x3x14x3xf32>) -> !sums {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 0, 0, 0] high[0, 0, 0, 3] {
  ^bb0(%b: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<2x3x14x3xf32> to tensor<2x3x14x6xf32>
  %weights = arith.constant dense<0.7> : tensor<40x3x3x3xf32>
  %room = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%room : !sums) -> !sums
  %sums = linalg.conv_2d_nchw_fchw {armature.kernel = "winograd-4x4"}
      ins(%padded, %weights : tensor<2x3x14x6xf32>, tensor<40x3x3x3xf32>) outs(%zeros : !sums) -> !sums
  %clamped = linalg.min ins(%sums, %zeros : !sums, !sums) outs(%room : !sums) -> !sums
  return %clamped : !sums
}
