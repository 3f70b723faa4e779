// Products whose maps, sizes or buffers are not what they seem.
// RUN: armature run %s --check --mcpu=apple-m4
// RUN: armature run %s --check --mcpu=neoverse-v2
// RUN: armature run %s --check --mcpu=cortex-m55

// The window of the one pixel leaves a row and a column of the image unread.
func.func @one_pixel(%x: tensor<1x4x4x8xi8>, %w: tensor<3x3x8x8xi8>, %o: tensor<1x1x1x8xi32>) -> tensor<1x1x1x8xi32> {
  %zx = arith.constant 3 : i32
  %zw = arith.constant 5 : i32
  %r = linalg.conv_2d_nhwc_hwcf_q {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %w, %zx, %zw : tensor<1x4x4x8xi8>, tensor<3x3x8x8xi8>, i32, i32) outs(%o : tensor<1x1x1x8xi32>) -> tensor<1x1x1x8xi32>
  return %r : tensor<1x1x1x8xi32>
}

// Only plane 0 of the output is written.
func.func @one_plane_fill(%a: tensor<8x16xf32>, %b: tensor<16x8xf32>) -> tensor<3x8x8xf32> {
  %f_c = arith.constant 2.0 : f32
  %f_e = tensor.empty() : tensor<3x8x8xf32>
  %f = linalg.fill ins(%f_c : f32) outs(%f_e : tensor<3x8x8xf32>) -> tensor<3x8x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (0, m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<8x16xf32>, tensor<16x8xf32>) outs(%f : tensor<3x8x8xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<3x8x8xf32>
  return %r : tensor<3x8x8xf32>
}

func.func @one_plane_splat(%a: tensor<8x16xf32>, %b: tensor<16x8xf32>) -> tensor<3x8x8xf32> {
  %f = arith.constant dense<2.0> : tensor<3x8x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (0, m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<8x16xf32>, tensor<16x8xf32>) outs(%f : tensor<3x8x8xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<3x8x8xf32>
  return %r : tensor<3x8x8xf32>
}

func.func @one_plane_relu(%a: tensor<8x16xf32>, %b: tensor<16x8xf32>, %f: tensor<3x8x8xf32>) -> tensor<3x8x8xf32> {
  %q = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (0, m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<8x16xf32>, tensor<16x8xf32>) outs(%f : tensor<3x8x8xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<3x8x8xf32>
  %e = tensor.empty() : tensor<3x8x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (a, b, c)>, affine_map<(a, b, c) -> (a, b, c)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%q : tensor<3x8x8xf32>) outs(%e : tensor<3x8x8xf32>) {
  ^bb0(%i0: f32, %o: f32):
    %z = arith.constant 0.0 : f32
    %s = arith.maximumf %i0, %z : f32
    linalg.yield %s : f32
  } -> tensor<3x8x8xf32>
  return %r : tensor<3x8x8xf32>
}

func.func @one_plane_mem(%a: memref<8x16xf32>, %b: memref<16x8xf32>, %f: memref<3x8x8xf32>) {
  %c = arith.constant 2.0 : f32
  linalg.fill ins(%c : f32) outs(%f : memref<3x8x8xf32>)
  linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (0, m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<8x16xf32>, memref<16x8xf32>) outs(%f : memref<3x8x8xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  }
  return
}

// The init and the bias have one map and as many elements, but not one shape.
func.func @unlike_constants(%a: tensor<8x16xi8>, %b: tensor<16x8xi8>) -> tensor<8x8xi32> {
  %u = arith.constant dense<[[5, -4, -3, -6, -3, 7, 4, 1, -4, 2], [-1, 6, -7, -4, -7, -1, -5, -7, 4, -5], [0, 4, 1, 3, -1, 1, 6, -4, 3, 5], [4, 1, 0, -4, 1, 3, -7, -1, 3, 2], [5, -2, 3, 3, -1, -7, 4, -3, -5, -4], [7, -7, -3, -6, 6, -6, -3, 7, -3, 4], [-5, -1, 2, -3, -5, -7, 1, 7, 6, -7], [2, 6, -4, 7, 2, 0, -5, 6, 6, 6], [5, 4, 2, 1, -7, -1, -4, -2, -6, -4]]> : tensor<9x10xi32>
  %v = arith.constant dense<[[2, 3, 7, -1, 2, -4, 0, -6, 3], [-1, -3, 1, 0, -7, -2, 2, 6, -1], [7, -3, -7, -5, -4, 6, -2, 5, 2], [5, -5, -2, -1, -4, -3, 3, -6, 6], [-1, 7, 1, -2, 7, 7, 6, 3, 1], [0, 5, 1, -4, -6, 4, -7, -6, -5], [-5, -5, 7, 1, -4, -3, 5, -2, 2], [1, 6, -3, -2, -2, -2, -6, -3, -4], [6, 2, 5, 4, 7, 0, -5, 2, 1], [5, -6, -2, -7, -1, -6, -1, 6, 5]]> : tensor<10x9xi32>
  %e = tensor.empty() : tensor<8x8xi32>
  %f = linalg.generic {indexing_maps = [affine_map<(m, n) -> (m + 1, 1)>, affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%u : tensor<9x10xi32>) outs(%e : tensor<8x8xi32>) {
  ^bb0(%i0: i32, %o: i32):
    linalg.yield %i0 : i32
  } -> tensor<8x8xi32>
  %q = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<8x16xi8>, tensor<16x8xi8>) outs(%f : tensor<8x8xi32>) {
  ^bb0(%i0: i8, %i1: i8, %o: i32):
    %x = arith.extsi %i0 : i8 to i32
    %y = arith.extsi %i1 : i8 to i32
    %p = arith.muli %x, %y : i32
    %s = arith.addi %o, %p : i32
    linalg.yield %s : i32
  } -> tensor<8x8xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m + 1, 1)>, affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%q, %v : tensor<8x8xi32>, tensor<10x9xi32>) outs(%e : tensor<8x8xi32>) {
  ^bb0(%i0: i32, %i1: i32, %o: i32):
    %s = arith.addi %i0, %i1 : i32
    linalg.yield %s : i32
  } -> tensor<8x8xi32>
  return %r : tensor<8x8xi32>
}

// Nor need they have as many elements.
func.func @taller_bias(%a: tensor<8x16xi8>, %b: tensor<16x8xi8>) -> tensor<8x8xi32> {
  %u = arith.constant dense<[[-5, 6, -5, -2, -6, 2, 2, 5]]> : tensor<1x8xi32>
  %v = arith.constant dense<[[7, -1, -6, 2, 1, -4, 2, -6], [-3, -2, 7, -3, 2, 1, 7, -6], [0, 7, -3, -6, 5, -7, 6, -3]]> : tensor<3x8xi32>
  %e = tensor.empty() : tensor<8x8xi32>
  %f = linalg.generic {indexing_maps = [affine_map<(m, n) -> (0, n)>, affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%u : tensor<1x8xi32>) outs(%e : tensor<8x8xi32>) {
  ^bb0(%i0: i32, %o: i32):
    linalg.yield %i0 : i32
  } -> tensor<8x8xi32>
  %q = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<8x16xi8>, tensor<16x8xi8>) outs(%f : tensor<8x8xi32>) {
  ^bb0(%i0: i8, %i1: i8, %o: i32):
    %x = arith.extsi %i0 : i8 to i32
    %y = arith.extsi %i1 : i8 to i32
    %p = arith.muli %x, %y : i32
    %s = arith.addi %o, %p : i32
    linalg.yield %s : i32
  } -> tensor<8x8xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (0, n)>, affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%q, %v : tensor<8x8xi32>, tensor<3x8xi32>) outs(%e : tensor<8x8xi32>) {
  ^bb0(%i0: i32, %i1: i32, %o: i32):
    %s = arith.addi %i0, %i1 : i32
    linalg.yield %s : i32
  } -> tensor<8x8xi32>
  return %r : tensor<8x8xi32>
}

// The output is also an operand.
func.func @overlap_inplace(%a: memref<8x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %c : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

func.func @overlap_scan(%x: memref<40xf32>, %w: memref<3xf32>) {
  %y = memref.subview %x[3] [37] [1] : memref<40xf32> to memref<37xf32, strided<[1], offset: 3>>
  %u = memref.subview %x[0] [39] [1] : memref<40xf32> to memref<39xf32, strided<[1]>>
  linalg.conv_1d ins(%u, %w : memref<39xf32, strided<[1]>>, memref<3xf32>) outs(%y : memref<37xf32, strided<[1], offset: 3>>)
  return
}

// Without its loop of one trip, `n + u` would seem to span a row.
func.func @wider_extra(%a: tensor<?x16xf32>, %b: tensor<16x?xf32>, %out: tensor<?x?xf32>, %x: tensor<?x?xf32>, %d: tensor<1x?x?xf32>) -> tensor<1x?x?xf32>
    attributes {armature.shapes = "5x16,16x8,5x8,5x11,1x5x8"} {
  %q = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<?x16xf32>, tensor<16x?xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<?x?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(u, m, n) -> (m, n)>, affine_map<(u, m, n) -> (m, n + u)>, affine_map<(u, m, n) -> (u, m, n)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%q, %x : tensor<?x?xf32>, tensor<?x?xf32>) outs(%d : tensor<1x?x?xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %s = arith.addf %i0, %i1 : f32
    linalg.yield %s : f32
  } -> tensor<1x?x?xf32>
  return %r : tensor<1x?x?xf32>
}

// All columns share their codes, but not their scales.
func.func @shared_codes(%a: memref<4x16xf32>, %c: memref<16xi8>, %sc: memref<8xf32>, %out: memref<4x8xf32>) {
  %v0 = memref.reinterpret_cast %c to offset: [0], sizes: [16, 8], strides: [1, 0] : memref<16xi8> to memref<16x8xi8, strided<[1, 0]>>
  linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %v0, %sc : memref<4x16xf32>, memref<16x8xi8, strided<[1, 0]>>, memref<8xf32>) outs(%out : memref<4x8xf32>) {
  ^bb0(%i0: f32, %i1: i8, %i2: f32, %o: f32):
    %w = arith.sitofp %i1 : i8 to f32
    %v = arith.mulf %w, %i2 : f32
    %p = arith.mulf %i0, %v : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  }
  return
}

// There are no codes.
func.func @no_k(%a: tensor<4x0xf32>, %out: tensor<4x8xf32>, %sc: tensor<8xf32>) -> tensor<4x8xf32> {
  %c = arith.constant dense<> : tensor<0x8xi8>
  %e = tensor.empty() : tensor<0x8xf32>
  %wt = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k, n)>, affine_map<(k, n) -> (n)>, affine_map<(k, n) -> (k, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%c, %sc : tensor<0x8xi8>, tensor<8xf32>) outs(%e : tensor<0x8xf32>) {
  ^bb0(%i0: i8, %i1: f32, %o: f32):
    %w = arith.sitofp %i0 : i8 to f32
    %v = arith.mulf %w, %i1 : f32
    linalg.yield %v : f32
  } -> tensor<0x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %wt : tensor<4x0xf32>, tensor<0x8xf32>) outs(%out : tensor<4x8xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}

// Nor any to pair.
func.func @no_n(%a: tensor<4x16xf32>, %out: tensor<4x0xf32>, %sc: tensor<0xf32>) -> tensor<4x0xf32> {
  %c = arith.constant dense<> : tensor<16x0xi4>
  %e = tensor.empty() : tensor<16x0xf32>
  %wt = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k, n)>, affine_map<(k, n) -> (n)>, affine_map<(k, n) -> (k, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%c, %sc : tensor<16x0xi4>, tensor<0xf32>) outs(%e : tensor<16x0xf32>) {
  ^bb0(%i0: i4, %i1: f32, %o: f32):
    %w = arith.sitofp %i0 : i4 to f32
    %v = arith.mulf %w, %i1 : f32
    linalg.yield %v : f32
  } -> tensor<16x0xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %wt : tensor<4x16xf32>, tensor<16x0xf32>) outs(%out : tensor<4x0xf32>) {
  ^bb0(%i0: f32, %i1: f32, %o: f32):
    %p = arith.mulf %i0, %i1 : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<4x0xf32>
  return %r : tensor<4x0xf32>
}

// The output spells its one row as 0, and the zero point names it.
func.func @zero_point_of_row(%a: tensor<1x16xi8>, %b: tensor<16x8xi8>, %z: tensor<1xi32>, %f: tensor<1x8xi32>) -> tensor<1x8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (0, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %z : tensor<1x16xi8>, tensor<16x8xi8>, tensor<1xi32>) outs(%f : tensor<1x8xi32>) {
  ^bb0(%i0: i8, %i1: i8, %i2: i32, %o: i32):
    %w = arith.extsi %i0 : i8 to i32
    %x = arith.subi %w, %i2 : i32
    %y = arith.extsi %i1 : i8 to i32
    %p = arith.muli %x, %y : i32
    %s = arith.addi %o, %p : i32
    linalg.yield %s : i32
  } -> tensor<1x8xi32>
  return %r : tensor<1x8xi32>
}

// That row comes after the dimension of the groups.
func.func @groups_first(%a: tensor<1x64xf32>, %c: tensor<64x8xi8>, %sc: tensor<2x8xf32>, %out: tensor<1x8xf32>) -> tensor<1x8xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(k, m, n) -> (m, k)>, affine_map<(k, m, n) -> (k, n)>, affine_map<(k, m, n) -> (k floordiv 32, n)>, affine_map<(k, m, n) -> (0, n)>],
      iterator_types = ["reduction", "parallel", "parallel"]}
      ins(%a, %c, %sc : tensor<1x64xf32>, tensor<64x8xi8>, tensor<2x8xf32>) outs(%out : tensor<1x8xf32>) {
  ^bb0(%i0: f32, %i1: i8, %i2: f32, %o: f32):
    %w = arith.sitofp %i1 : i8 to f32
    %v = arith.mulf %w, %i2 : f32
    %p = arith.mulf %i0, %v : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> tensor<1x8xf32>
  return %r : tensor<1x8xf32>
}
