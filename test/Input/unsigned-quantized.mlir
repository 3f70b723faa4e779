// RUN: armature-opt %s --armature-use-storage-types --verify-diagnostics

!q = !quant.uniform<u8:f32, 1.0>
func.func @pool() -> tensor<1x1x1x1xf32> {
  %x = arith.constant dense<[[[[200.0],[3.0]]]]> : tensor<1x1x2x1xf32>
  %q = quant.qcast %x : tensor<1x1x2x1xf32> to tensor<1x1x2x1x!q>
  // expected-error @below {{computes on signed integers, but an operand is of the unsigned}}
  %m = tosa.max_pool2d %q {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x1x2x1x!q>) -> tensor<1x1x1x1x!q>
  %r = quant.dcast %m : tensor<1x1x1x1x!q> to tensor<1x1x1x1xf32>
  return %r : tensor<1x1x1x1xf32>
}
