// Per-channel rescales from TOSA, through planning and the loop driver.
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512 --data=coarse,extreme
// RUN: armature run %s --mcpu=apple-m4 --check --data=coarse,extreme
// RUN: armature run %s --mcpu=cortex-m55 --check --data=coarse,extreme

func.func @long_shifts_and_relu(%x: tensor<40x5xi32>) -> tensor<40x5xi8> {
  %m = "tosa.const"() {values = dense<[1073741824, 2147483647, 1500000001, 0, 1234567891]> : tensor<5xi32>} : () -> tensor<5xi32>
  %s = "tosa.const"() {values = dense<[32, 55, 54, 62, 56]> : tensor<5xi8>} : () -> tensor<5xi8>
  %in = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %out = "tosa.const"() {values = dense<-128> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.rescale %x, %m, %s, %in, %out
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<40x5xi32>, tensor<5xi32>, tensor<5xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<40x5xi8>
  return %r : tensor<40x5xi8>
}

func.func @mixed_shifts(%x: tensor<40x5xi8>) -> tensor<40x5xi32> {
  %m = "tosa.const"() {values = dense<[1073741824, 2147483647, 1500000001, 1073741824, 1234567891]> : tensor<5xi32>} : () -> tensor<5xi32>
  %s = "tosa.const"() {values = dense<[10, 31, 32, 33, 20]> : tensor<5xi8>} : () -> tensor<5xi8>
  %in = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %out = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %r = tosa.rescale %x, %m, %s, %in, %out
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<40x5xi8>, tensor<5xi32>, tensor<5xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<40x5xi32>
  return %r : tensor<40x5xi32>
}

func.func @short_multipliers(%x: tensor<40x5xi16>) -> tensor<40x5xi16> {
  %m = "tosa.const"() {values = dense<[16384, 32767, 20001, 1, 23456]> : tensor<5xi16>} : () -> tensor<5xi16>
  %s = "tosa.const"() {values = dense<[16, 17, 20, 16, 31]> : tensor<5xi8>} : () -> tensor<5xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %r = tosa.rescale %x, %m, %s, %zero, %zero
      {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<40x5xi16>, tensor<5xi16>, tensor<5xi8>, tensor<1xi16>, tensor<1xi16>) -> tensor<40x5xi16>
  return %r : tensor<40x5xi16>
}
