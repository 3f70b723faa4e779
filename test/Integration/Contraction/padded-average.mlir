// The divisors of a padded average become a table, so the pool keeps no wide
// temporary and divides nothing at run time.
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-input \
// RUN:   | FileCheck %s --implicit-check-not=linalg.index --implicit-check-not=arith.divui
// RUN: armature run %s --mcpu=cortex-m55 --check
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512

// CHECK-LABEL: @bytes(
// CHECK: arith.constant dense<{{\[\[}}4, 6, 6, 4], [6, 9, 9, 6], [4, 6, 6, 4]]> : tensor<3x4xi32>
func.func @bytes(%x: tensor<1x3x4x9xi8>) -> tensor<1x3x4x9xi8> {
  %in_zero = "tosa.const"() {values = dense<1> : tensor<1xi8>} : () -> tensor<1xi8>
  %out_zero = "tosa.const"() {values = dense<-5> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.avg_pool2d %x, %in_zero, %out_zero
      {acc_type = i32, kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x3x4x9xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x4x9xi8>
  return %y : tensor<1x3x4x9xi8>
}

func.func @floats(%x: tensor<2x7x6x11xf32>) -> tensor<2x4x3x11xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %y = tosa.avg_pool2d %x, %zero, %zero
      {acc_type = f32, kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 2, 2>}
      : (tensor<2x7x6x11xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x4x3x11xf32>
  return %y : tensor<2x4x3x11xf32>
}
