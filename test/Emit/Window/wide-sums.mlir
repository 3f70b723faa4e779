// RUN: armature compile %s --mcpu=apple-m4 --mattr=+sme-f16f16 --emit=asm -o - | FileCheck %s

// A sum of f32 stays one, though it is rounded at its end and ZA could sum in f16.
// CHECK: fmlal za.s
// CHECK-NOT: za.h
func.func @rounded(%x: tensor<1x8x8x64xf16>, %k: tensor<3x3x64xf16>) -> tensor<1x6x6x64xf16> {
  %zeros = arith.constant dense<0.0> : tensor<1x6x6x64xf32>
  %sums = linalg.depthwise_conv_2d_nhwc_hwc {armature.kernel = "sme-depthwise"}
      ins(%x, %k : tensor<1x8x8x64xf16>, tensor<3x3x64xf16>) outs(%zeros : tensor<1x6x6x64xf32>) -> tensor<1x6x6x64xf32>
  %y = arith.truncf %sums : tensor<1x6x6x64xf32> to tensor<1x6x6x64xf16>
  return %y : tensor<1x6x6x64xf16>
}
