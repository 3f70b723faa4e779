// A quantised product keeps its rescale, and so stores no wide result, whatever follows it.

// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-input --armature-plan \
// RUN:   | FileCheck %s --implicit-check-not=6x6x4xi32 --implicit-check-not=xi48
// RUN: armature run %s --mcpu=cortex-m55 --check

// CHECK-LABEL: @mean
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi8>
func.func @mean(%x: tensor<1x6x6x8xi8>, %w: tensor<4x1x1x8xi8>) -> tensor<1x1x6x4xi32> {
  %zero_i8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_i32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %down = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %same = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.conv2d %x, %w, %bias, %zero_i8, %zero_i8 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x8xi8>, tensor<4x1x1x8xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x6x6x4xi32>
  %y = tosa.rescale %sums, %one, %down, %zero_i32, %zero_i8 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x6x6x4xi8>
  %words = tosa.rescale %y, %one, %same, %zero_i8, %zero_i32 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x6x6x4xi32>
  %total = tosa.reduce_sum %words {axis = 1 : i32} : (tensor<1x6x6x4xi32>) -> tensor<1x1x6x4xi32>
  return %total : tensor<1x1x6x4xi32>
}

// CHECK-LABEL: @table
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi8>
func.func @table(%x: tensor<1x6x6x8xi8>, %w: tensor<4x1x1x8xi8>, %table: tensor<256xi8>) -> tensor<1x6x6x4xi8> {
  %zero_i8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_i32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %down = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.conv2d %x, %w, %bias, %zero_i8, %zero_i8 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x8xi8>, tensor<4x1x1x8xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x6x6x4xi32>
  %y = tosa.rescale %sums, %one, %down, %zero_i32, %zero_i8 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x6x6x4xi8>
  %z = tosa.table %y, %table : (tensor<1x6x6x4xi8>, tensor<256xi8>) -> tensor<1x6x6x4xi8>
  return %z : tensor<1x6x6x4xi8>
}

// CHECK-LABEL: @two_branches
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi16>
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi16>
func.func @two_branches(%x: tensor<1x6x6x8xi16>, %w: tensor<4x1x1x8xi8>, %v: tensor<4x1x1x8xi8>) -> tensor<1x6x6x4xi16> {
  %zero_i8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_i16 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %zero_i32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero_i48 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %bias = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi48>}> : () -> tensor<4xi48>
  %short = "tosa.const"() <{values = dense<20000> : tensor<1xi16>}> : () -> tensor<1xi16>
  %down = "tosa.const"() <{values = dense<23> : tensor<1xi8>}> : () -> tensor<1xi8>
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %half = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %a = tosa.conv2d %x, %w, %bias, %zero_i16, %zero_i8 {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x8xi16>, tensor<4x1x1x8xi8>, tensor<4xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x6x6x4xi48>
  %b = tosa.rescale %a, %short, %down, %zero_i48, %zero_i16 {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<1x6x6x4xi16>
  %c = tosa.conv2d %x, %v, %bias, %zero_i16, %zero_i8 {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x8xi16>, tensor<4x1x1x8xi8>, tensor<4xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x6x6x4xi48>
  %d = tosa.rescale %c, %short, %down, %zero_i48, %zero_i16 {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<1x6x6x4xi16>
  %e = tosa.rescale %b, %one, %half, %zero_i16, %zero_i32 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi32>) -> tensor<1x6x6x4xi32>
  %f = tosa.rescale %d, %one, %half, %zero_i16, %zero_i32 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi32>) -> tensor<1x6x6x4xi32>
  %sum = tosa.add %e, %f : (tensor<1x6x6x4xi32>, tensor<1x6x6x4xi32>) -> tensor<1x6x6x4xi32>
  %y = tosa.rescale %sum, %one, %half, %zero_i32, %zero_i16 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi16>) -> tensor<1x6x6x4xi16>
  return %y : tensor<1x6x6x4xi16>
}

// CHECK-LABEL: @depth_multiplier
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x2x2xi8>
func.func @depth_multiplier(%x: tensor<1x8x8x2xi8>, %w: tensor<3x3x2x2xi8>, %table: tensor<256xi8>) -> tensor<1x6x6x4xi8> {
  %zero_i8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_i32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %down = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %zero_i8, %zero_i8 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x8x8x2xi8>, tensor<3x3x2x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x6x6x4xi32>
  %y = tosa.rescale %sums, %one, %down, %zero_i32, %zero_i8 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x6x6x4xi8>
  %z = tosa.table %y, %table : (tensor<1x6x6x4xi8>, tensor<256xi8>) -> tensor<1x6x6x4xi8>
  return %z : tensor<1x6x6x4xi8>
}

// CHECK-LABEL: @pooled_residual
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi8>
// CHECK: armature.contraction {{.*}} -> tensor<1x6x6x4xi8>
func.func @pooled_residual(%image: tensor<1x7x7x4xi8>, %w: tensor<4x1x1x4xi8>) -> tensor<1x6x6x4xi8> {
  %zero_i8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_i32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %down = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %same = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %x = tosa.max_pool2d %image {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x7x7x4xi8>) -> tensor<1x6x6x4xi8>
  %sums = tosa.conv2d %x, %w, %bias, %zero_i8, %zero_i8 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x4xi8>, tensor<4x1x1x4xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x6x6x4xi32>
  %y = tosa.rescale %sums, %one, %down, %zero_i32, %zero_i8 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x6x6x4xi8>
  %words = tosa.rescale %y, %one, %same, %zero_i8, %zero_i32 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x6x6x4xi32>
  %skip = tosa.rescale %x, %one, %same, %zero_i8, %zero_i32 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x6x6x4xi32>
  %sum = tosa.add %skip, %words : (tensor<1x6x6x4xi32>, tensor<1x6x6x4xi32>) -> tensor<1x6x6x4xi32>
  %z = tosa.rescale %sum, %one, %same, %zero_i32, %zero_i8 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x6x6x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x6x6x4xi8>
  return %z : tensor<1x6x6x4xi8>
}
