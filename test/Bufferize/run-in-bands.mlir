// RUN: armature-opt %s --armature-set-target='cpu=cortex-m55 optimize-memory' --armature-input --armature-plan \
// RUN:   --armature-bufferize --armature-work-in-place --armature-run-in-bands --canonicalize | FileCheck %s
// RUN: armature compile %s --mcpu=cortex-m55 --optimize=memory --remarks -o %t.o --header=%t.h 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --check-prefix=MEMORY < %t.h
// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o --header=- | FileCheck %s --check-prefix=SPEED
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-input --armature-plan | FileCheck %s --check-prefix=FUSED
// RUN: armature run %s --check --mcpu=cortex-m55
// RUN: armature run %s --check --mcpu=cortex-m55 --optimize=memory
// RUN: armature run %s --check --mcpu=cortex-m55 --mattr=-mve
// RUN: armature run %s --check --mcpu=apple-m4 --optimize=memory
// RUN: armature run %s --check --mcpu=neoverse-v2 --optimize=memory

// A residual block of three tensors of 16 KiB. The middle one rolls, with its padding, and the result takes the input's place.
// CHECK-LABEL: func.func @armature_block(
// CHECK-NOT: memref.alloc() {{.*}}1x32x32x16
// CHECK: scf.for
// CHECK: armature.contraction sizes [1, [[HEIGHT:[1-4]]], 32, 16, 3, 3, 16] factors(%{{.*}} : memref<1x{{[3-6]}}x34x16xi8>
// CHECK-NOT: padding
// CHECK: armature.contraction sizes [1, [[HEIGHT]], 32, 16, 3, 3, 16]
// CHECK-SAME: armature.scratch_room
// REMARK: remark: runs in bands of {{[1-4]}} of its 32 lines, as layer 1 of a chain of 2
// REMARK: run-in-bands.mlir:{{[0-9:]+}} remark: this layer sets the peak of memory: {{[0-9]+}} bytes are in use
// MEMORY: BLOCK_WORKSPACE_BYTES {{2[0-9]{4}$}}
func.func @block(%x: tensor<1x32x32x16xi8>, %w: tensor<16x3x3x16xi8>) -> tensor<1x32x32x16xi8> {
  %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %none = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_point = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %multiplier = "tosa.const"() <{values = dense<1500000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %t_sums = tosa.conv2d %x, %w, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x32x32x16xi8>, tensor<16x3x3x16xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x32x32x16xi32>
  %t = tosa.rescale %t_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x32x32x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x32x32x16xi8>
  %u_sums = tosa.conv2d %t, %w, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x32x32x16xi8>, tensor<16x3x3x16xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x32x32x16xi32>
  %u = tosa.rescale %u_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x32x32x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x32x32x16xi8>
  %y = arith.addi %u, %x : tensor<1x32x32x16xi8>
  return %y : tensor<1x32x32x16xi8>
}

// Tensors of 18, 36 and 9 KiB. By default they overlap; for the least memory the largest rolls.
// CHECK-LABEL: func.func @armature_expand(
// CHECK-NOT: memref.alloc() {{.*}}1x47x48x16
// CHECK: return
// MEMORY: EXPAND_WORKSPACE_BYTES {{1[0-9]{4}$}}
// SPEED: EXPAND_WORKSPACE_BYTES {{4[0-5][0-9]{3}$}}
// A depth multiplier takes in its rescale, so its sums never exist.
// FUSED-NOT: tensor<1x47x48x1x8xi32>
// FUSED: armature.contraction sizes [1, 47, 48, 1, 8, 3, 3] {{.*}} -> tensor<1x47x48x8xi8>
func.func @expand(%x: tensor<1x47x48x1xi8>, %first: tensor<3x3x1x8xi8>, %widen: tensor<16x1x1x8xi8>, %w: tensor<3x3x16x1xi8>,
                  %last: tensor<16x3x3x16xi8>) -> tensor<1x24x24x16xi8> {
  %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %none = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero_point = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %multiplier = "tosa.const"() <{values = dense<1500000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<39> : tensor<1xi8>}> : () -> tensor<1xi8>
  %a_sums = tosa.depthwise_conv2d %x, %first, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x47x48x1xi8>, tensor<3x3x1x8xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x47x48x8xi32>
  %a = tosa.rescale %a_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x47x48x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x47x48x8xi8>
  %b_sums = tosa.conv2d %a, %widen, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x47x48x8xi8>, tensor<16x1x1x8xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x47x48x16xi32>
  %b = tosa.rescale %b_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x47x48x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x47x48x16xi8>
  %c_sums = tosa.depthwise_conv2d %b, %w, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 2, 2>}
      : (tensor<1x47x48x16xi8>, tensor<3x3x16x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x24x24x16xi32>
  %c = tosa.rescale %c_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x24x24x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x24x24x16xi8>
  %d_sums = tosa.conv2d %c, %last, %bias, %zero_point, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x24x24x16xi8>, tensor<16x3x3x16xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x24x24x16xi32>
  %d = tosa.rescale %d_sums, %multiplier, %shift, %bias, %zero_point {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x24x24x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x24x24x16xi8>
  return %d : tensor<1x24x24x16xi8>
}

// Sums that no kernel keeps to itself would take 128 KiB.
// SPEED: WIDE_SUMS_WORKSPACE_BYTES {{[0-9]{1,4}$}}
func.func @wide_sums(%x: tensor<256x8xi16>, %w: tensor<8x64xi32>) -> tensor<256x64xi16> {
  %zeros = arith.constant dense<0> : tensor<256x64xi48>
  %sums = linalg.matmul ins(%x, %w : tensor<256x8xi16>, tensor<8x64xi32>) outs(%zeros : tensor<256x64xi48>) -> tensor<256x64xi48>
  %y = arith.trunci %sums : tensor<256x64xi48> to tensor<256x64xi16>
  return %y : tensor<256x64xi16>
}
