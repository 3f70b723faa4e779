// Depthwise convolutions and pooling, with lines and channels that do not fill their last block.

// RUN: armature run %s --mcpu=apple-m4 --check --data=coarse,extreme --sizes=H=2,W=1/11,C=3/20
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512 --sizes=H=3,W=8,C=9
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=H=2,W=1/11,C=3/9
// RUN: armature compile %s --mcpu=neoverse-v2 --remarks --emit=mlir -o /dev/null 2>&1 | FileCheck %s

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @floats(%x: memref<2x5x15x10xf32>, %k: memref<3x3x10xf32>, %y: memref<2x3x13x10xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<2x5x15x10xf32>, memref<3x3x10xf32>) outs(%y : memref<2x3x13x10xf32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @strided(%x: memref<1x4x9x4xf32>, %k: memref<2x3x4xf32>, %y: memref<1x2x4x4xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x4x9x4xf32>, memref<2x3x4xf32>) outs(%y : memref<1x2x4x4xf32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @dilated(%x: memref<1x4x9x8xi16>, %k: memref<2x3x8xi16>, %y: memref<1x2x5x8xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<1> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}
      ins(%x, %k : memref<1x4x9x8xi16>, memref<2x3x8xi16>) outs(%y : memref<1x2x5x8xi32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise-dot{{[,;]}}
func.func @bytes(%x: memref<1x5x9x19xi8>, %k: memref<3x3x19xi8>, %y: memref<1x3x7x19xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x5x9x19xi8>, memref<3x3x19xi8>) outs(%y : memref<1x3x7x19xi32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise-dot{{[,;]}}
func.func @five_rows(%x: memref<1x7x6x8xi8>, %k: memref<5x2x8xi8>, %y: memref<1x2x3x8xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x7x6x8xi8>, memref<5x2x8xi8>) outs(%y : memref<1x2x3x8xi32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise-dot{{[,;]}}
func.func @one_row(%x: memref<1x1x15x8xi8>, %k: memref<1x7x8xi8>, %y: memref<1x1x9x8xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x1x15x8xi8>, memref<1x7x8xi8>) outs(%y : memref<1x1x9x8xi32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @several_bands(%x: memref<1x11x13x260xf32>, %k: memref<1x2x260xf32>, %y: memref<1x11x12x260xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x11x13x260xf32>, memref<1x2x260xf32>) outs(%y : memref<1x11x12x260xf32>)
  return
}

// CHECK: remark: {{.*}} uses pooling{{[,;]}}
func.func @max_bytes(%x: memref<1x5x11x17xi8>, %k: memref<3x3xi8>, %y: memref<1x2x5x17xi8>) {
  linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x5x11x17xi8>, memref<3x3xi8>) outs(%y : memref<1x2x5x17xi8>)
  return
}

// CHECK: remark: {{.*}} uses pooling{{[,;]}}
func.func @min_unsigned(%x: memref<1x3x4x16xi8>, %k: memref<2x2xi8>, %y: memref<1x2x3x16xi8>) {
  linalg.pooling_nhwc_min_unsigned {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x3x4x16xi8>, memref<2x2xi8>) outs(%y : memref<1x2x3x16xi8>)
  return
}

// CHECK: remark: {{.*}} uses pooling{{[,;]}}
func.func @sum_bytes(%x: memref<1x4x4x9xi8>, %k: memref<3x2xi8>, %y: memref<1x2x3x9xi32>) {
  linalg.pooling_nhwc_sum {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x4x4x9xi8>, memref<3x2xi8>) outs(%y : memref<1x2x3x9xi32>)
  return
}

// CHECK: remark: {{.*}} uses pooling{{[,;]}}
func.func @channels_first(%x: memref<1x2x7x19xf32>, %k: memref<3x3xf32>, %y: memref<1x2x3x9xf32>) {
  linalg.pooling_nchw_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %k : memref<1x2x7x19xf32>, memref<3x3xf32>) outs(%y : memref<1x2x3x9xf32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @planes(%x: memref<2x3x6x9xf32>, %k: memref<3x3x3xf32>, %y: memref<2x3x4x7xf32>) {
  linalg.depthwise_conv_2d_nchw_chw ins(%x, %k : memref<2x3x6x9xf32>, memref<3x3x3xf32>) outs(%y : memref<2x3x4x7xf32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @multiplier(%x: memref<1x3x4x6xf32>, %k: memref<2x2x6x2xf32>, %y: memref<1x2x3x6x2xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm ins(%x, %k : memref<1x3x4x6xf32>, memref<2x2x6x2xf32>) outs(%y : memref<1x2x3x6x2xf32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise{{[,;]}}
func.func @halves(%x: memref<1x3x4x4xf16>, %k: memref<2x2x4xf16>, %y: memref<1x2x3x4xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %k : memref<1x3x4x4xf16>, memref<2x2x4xf16>) outs(%y : memref<1x2x3x4xf32>)
  return
}

// CHECK: remark: {{.*}} uses {{depthwise|portable}}
func.func @three_channels(%x: memref<1x3x5x3xi8>, %k: memref<2x2x3xi8>, %y: memref<1x2x4x3xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %k : memref<1x3x5x3xi8>, memref<2x2x3xi8>) outs(%y : memref<1x2x4x3xi32>)
  return
}

// CHECK: remark: {{.*}} uses depthwise or, by size, portable
func.func @dynamic(%x: memref<1x?x?x?xf32>, %k: memref<2x3x?xf32>, %y: memref<1x?x?x?xf32>)
    attributes {armature.shapes = "1xH+1xW+2xC,2x3xC,1xHxWxC"} {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %k : memref<1x?x?x?xf32>, memref<2x3x?xf32>) outs(%y : memref<1x?x?x?xf32>)
  return
}

// Padding, zero points, constant weights, and a fused epilogue.
// CHECK: remark: {{.*}} uses depthwise-dot, {{.*}}with a fused epilogue
func.func @quantised(%x: tensor<1x4x6x9xi8>) -> tensor<1x4x6x9xi8> {
  %weights = "tosa.const"() {values = dense<"0x80C9125BA4ED367FC8115AA3EC357EC71059A2EB347DC60F58A1EA337CC50E57A0E9327BC40D569FE8317AC30C559EE73079C20B549D"> : tensor<2x3x9x1xi8>} : () -> tensor<2x3x9x1xi8>
  %bias = "tosa.const"() {values = dense<[900, -800, 70, 6000, -5, 4, 3000, -2000, 1]> : tensor<9xi32>} : () -> tensor<9xi32>
  %multiplier = "tosa.const"() {values = dense<1500000000> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<37> : tensor<1xi8>} : () -> tensor<1xi8>
  %offset = "tosa.const"() {values = dense<11> : tensor<1xi8>} : () -> tensor<1xi8>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %sums = tosa.depthwise_conv2d %x, %weights, %bias, %offset, %none
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x4x6x9xi8>, tensor<2x3x9x1xi8>, tensor<9xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x6x9xi32>
  %y = tosa.rescale %sums, %multiplier, %shift, %zero, %offset
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x6x9xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x6x9xi8>
  return %y : tensor<1x4x6x9xi8>
}

// CHECK: remark: {{.*}} uses pooling
func.func @average(%x: tensor<1x5x6x16xi8>) -> tensor<1x3x3x16xi8> {
  %offset = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.avg_pool2d %x, %offset, %offset
      {acc_type = i32, kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 2, 2>}
      : (tensor<1x5x6x16xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x16xi8>
  return %y : tensor<1x3x3x16xi8>
}
