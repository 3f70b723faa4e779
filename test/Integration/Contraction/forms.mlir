// Tiled, grouped, quantised and channels-first products, and ends on memrefs.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512,2048 --remarks 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=fallback
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512
// RUN: armature run %s --mcpu=cortex-m55 --check
// RUN: armature run %s --mcpu=apple-m4 --check --strict-fp --data=fine --tolerance=0 --entry=channels_first

// CHECK: PASS

func.func @packed_tiles(%a: tensor<24x21xf32>, %b: tensor<21x40xf32>) -> tensor<24x40xf32> {
  %lhs_room = tensor.empty() : tensor<3x21x8x1xf32>
  %lhs = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %lhs_room
      : tensor<24x21xf32> -> tensor<3x21x8x1xf32>
  %rhs_room = tensor.empty() : tensor<5x21x8x1xf32>
  %rhs = linalg.pack %b outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [8, 1]
      into %rhs_room : tensor<21x40xf32> -> tensor<5x21x8x1xf32>
  %zeros = arith.constant dense<0.0> : tensor<3x5x8x8xf32>
  %tiles = linalg.mmt4d ins(%lhs, %rhs : tensor<3x21x8x1xf32>, tensor<5x21x8x1xf32>)
      outs(%zeros : tensor<3x5x8x8xf32>) -> tensor<3x5x8x8xf32>
  %room = tensor.empty() : tensor<24x40xf32>
  %c = linalg.unpack %tiles inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %room
      : tensor<3x5x8x8xf32> -> tensor<24x40xf32>
  return %c : tensor<24x40xf32>
}

func.func @tiles(%a: memref<3x5x8x8xi8>, %b: memref<4x5x8x8xi8>, %c: memref<3x4x8x8xi32>) {
  linalg.mmt4d ins(%a, %b : memref<3x5x8x8xi8>, memref<4x5x8x8xi8>) outs(%c : memref<3x4x8x8xi32>)
  return
}

func.func @zero_points(%a: memref<13x37xi8>, %b: memref<37x21xi8>, %a_zero: i32, %b_zero: i32,
                       %c: memref<13x21xi32>) {
  linalg.quantized_matmul ins(%a, %b, %a_zero, %b_zero : memref<13x37xi8>, memref<37x21xi8>, i32, i32)
      outs(%c : memref<13x21xi32>)
  return
}

func.func @channels_first(%x: memref<1x5x9x20xf32>, %w: memref<6x5x3x3xf32>, %y: memref<1x6x7x18xf32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x5x9x20xf32>, memref<6x5x3x3xf32>)
      outs(%y : memref<1x6x7x18xf32>)
  return
}

func.func @grouped(%x: memref<1x8x8x2x6xf32>, %w: memref<2x9x3x3x6xf32>, %y: memref<1x3x3x2x9xf32>) {
  linalg.conv_2d_nhwgc_gfhwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %w : memref<1x8x8x2x6xf32>, memref<2x9x3x3x6xf32>) outs(%y : memref<1x3x3x2x9xf32>)
  return
}

func.func @one_dimension(%x: memref<?x?x7xf32>, %w: memref<3x7x18xf32>, %y: memref<?x?x18xf32>)
    attributes {armature.shapes = "2x23x7,2x21x18"} {
  linalg.conv_1d_nwc_wcf ins(%x, %w : memref<?x?x7xf32>, memref<3x7x18xf32>) outs(%y : memref<?x?x18xf32>)
  return
}

func.func @converted_filter(%x: memref<140xi8>, %taps: memref<21xf32>, %y: memref<120xf32>) {
  linalg.conv_1d ins(%x, %taps : memref<140xi8>, memref<21xf32>) outs(%y : memref<120xf32>)
  return
}

func.func @ends_in_place(%a: memref<17x23xf32>, %b: memref<23x19xf32>, %bias: memref<19xf32>,
                         %c: memref<17x19xf32>) {
  linalg.broadcast ins(%bias : memref<19xf32>) outs(%c : memref<17x19xf32>) dimensions = [0]
  linalg.matmul ins(%a, %b : memref<17x23xf32>, memref<23x19xf32>) outs(%c : memref<17x19xf32>)
  linalg.abs ins(%c : memref<17x19xf32>) outs(%c : memref<17x19xf32>)
  return
}

// Sums this short are exact in f16 too.
func.func @half_sums(%a: memref<33x3xf16>, %b: memref<3x35xf16>, %c: memref<33x35xf16>) {
  linalg.matmul ins(%a, %b : memref<33x3xf16>, memref<3x35xf16>) outs(%c : memref<33x35xf16>)
  return
}

func.func @constant_lhs(%x: tensor<3x301xi8>, %sums: tensor<5x301xi32>) -> tensor<5x301xi32> {
  %w = arith.constant dense<[[1, -2, 3], [127, 5, -6], [7, -128, 9], [0, 11, 12], [-13, 14, 15]]>
      : tensor<5x3xi8>
  %y = linalg.matmul ins(%w, %x : tensor<5x3xi8>, tensor<3x301xi8>)
      outs(%sums : tensor<5x301xi32>) -> tensor<5x301xi32>
  return %y : tensor<5x301xi32>
}

func.func @unsigned_pixels(%a: memref<18x13xi8>, %b: memref<13x19xf32>, %c: memref<18x19xf32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<18x13xi8>, memref<13x19xf32>) outs(%c : memref<18x19xf32>)
  return
}
