// Under --strict-fp a convolution keeps the order of its sum, channels first.
// RUN: armature run %s --mcpu=neoverse-v2 --strict-fp --check --data=fine --tolerance=0

func.func @nchw(%x: tensor<1x9x4x6xf32>, %filters: tensor<5x9x2x3xf32>, %start: tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32> {
  %y = linalg.conv_2d_nchw_fchw {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %filters : tensor<1x9x4x6xf32>, tensor<5x9x2x3xf32>) outs(%start : tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32>
  return %y : tensor<1x5x3x4xf32>
}
