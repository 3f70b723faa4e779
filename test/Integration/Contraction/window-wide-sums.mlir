// SME2.1 can sum in f16, but not where the program sums in f32 and then rounds.
// Each sum here passes 80,000, which f16 cannot hold, on its way to zero.

// RUN: armature run %s --mcpu=apple-m5 --check --remarks 2>&1 | FileCheck %s
// CHECK: uses sme-pooling
// CHECK: PASS

!sums = tensor<1x1x8x64xf32>
!result = tensor<1x1x8x64xf16>
func.func @cancelling() -> !result {
  %up = arith.constant 20000.0 : f16
  %down = arith.constant -20000.0 : f16
  %c1 = arith.constant 1 : index
  %x = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %isFirst = arith.cmpi ult, %h, %c1 : index
    %value = arith.select %isFirst, %up, %down : f16
    tensor.yield %value : f16
  } : tensor<1x2x11x64xf16>
  %window = tensor.empty() : tensor<2x4xf16>
  %zeros = arith.constant dense<0.0> : !sums
  %sums = linalg.pooling_nhwc_sum {armature.kernel = "sme-pooling"}
      ins(%x, %window : tensor<1x2x11x64xf16>, tensor<2x4xf16>) outs(%zeros : !sums) -> !sums
  %y = arith.truncf %sums : !sums to !result
  return %y : !result
}
