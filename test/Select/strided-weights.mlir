// The SME unit would have to take these weights from the core, lane by lane.

// RUN: armature run %s --mcpu=apple-m4 --check --remarks 2>&1 | FileCheck %s
// CHECK: contraction of {{.*}} uses depthwise
func.func @channels_first(%x: tensor<1x32x16x16xf32>, %weights: tensor<32x3x3xf32>) -> tensor<1x32x14x14xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x32x14x14xf32>
  %y = linalg.depthwise_conv_2d_nchw_chw ins(%x, %weights : tensor<1x32x16x16xf32>, tensor<32x3x3xf32>)
      outs(%zeros : tensor<1x32x14x14xf32>) -> tensor<1x32x14x14xf32>
  return %y : tensor<1x32x14x14xf32>
}
