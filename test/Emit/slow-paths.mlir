// RUN: %python %S/../Fuse/Inputs/fill_constants.py %s > %t.mlir
// RUN: armature-opt %t.mlir --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan --armature-bufferize \
// RUN:   --armature-warn-of-slow-paths --verify-diagnostics -o /dev/null
// RUN: armature compile %t.mlir --mcpu=neoverse-v2 --state=cache:0:0,read_late:0:0 -o %t.o 2>&1 | FileCheck %s

// CHECK-COUNT-9: warning:
// CHECK-NOT: warning:

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
!square = tensor<128x128xf32>

func.func @fast(%a: !square, %b: !square, %c: !square) -> !square {
  %y = linalg.matmul ins(%a, %b : !square, !square) outs(%c : !square) -> !square
  return %y : !square
}

func.func @complex(%a: tensor<128x128xcomplex<f64>>, %c: tensor<128x128xcomplex<f64>>) -> tensor<128x128xcomplex<f64>> {
  %zeros = arith.constant dense<(0.0, 0.0)> : tensor<128x128xcomplex<f64>>
  // expected-warning@+1 {{this product runs in plain loops, because the vectors of neoverse-v2 cannot hold 'complex<f64>'}}
  %y = linalg.matmul ins(%a, %c : tensor<128x128xcomplex<f64>>, tensor<128x128xcomplex<f64>>)
      outs(%zeros : tensor<128x128xcomplex<f64>>) -> tensor<128x128xcomplex<f64>>
  return %y : tensor<128x128xcomplex<f64>>
}

func.func @largest_product(%a: !square, %b: !square, %c: !square) -> !square {
  // expected-warning@+1 {{because its body is not one sum of products of two operands}}
  %y = linalg.generic {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : !square, !square) outs(%c : !square) {
  ^bb0(%x: f32, %w: f32, %most: f32):
    %product = arith.mulf %x, %w : f32
    %next = arith.maximumf %product, %most : f32
    linalg.yield %next : f32
  } -> !square
  return %y : !square
}

func.func @in_place(%a: memref<128x128xf32>, %b: memref<128x128xf32>) {
  // expected-warning@+1 {{because its output may overlap an input}}
  linalg.matmul ins(%a, %b : memref<128x128xf32>, memref<128x128xf32>) outs(%a : memref<128x128xf32>)
  return
}

// Four codes to a byte.
func.func @two_bits(%x: tensor<1x512xf32>) -> tensor<1x256xf32> {
  %bytes = arith.constant dense<0..255> : tensor<512x64xi8>
  %shifts = arith.constant dense<[0, 2, 4, 6]> : tensor<4xi8>
  %room = tensor.empty() : tensor<512x64x4xf32>
  // expected-note@+1 {{a kernel takes codes of 4 or 8 bits from one elementwise op}}
  %codes = linalg.generic {indexing_maps = [affine_map<(k, n, i) -> (k, n)>, affine_map<(k, n, i) -> (i)>, affine_map<(k, n, i) -> (k, n, i)>],
                           iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%bytes, %shifts : tensor<512x64xi8>, tensor<4xi8>) outs(%room : tensor<512x64x4xf32>) {
  ^bb0(%byte: i8, %shift: i8, %unused: f32):
    %three = arith.constant 3 : i8
    %moved = arith.shrui %byte, %shift : i8
    %code = arith.andi %moved, %three : i8
    %real = arith.uitofp %code : i8 to f32
    linalg.yield %real : f32
  } -> tensor<512x64x4xf32>
  %w = tensor.collapse_shape %codes [[0], [1, 2]] : tensor<512x64x4xf32> into tensor<512x256xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x256xf32>
  // expected-warning@+1 {{the weights of this product are decoded whole on each call}}
  %y = linalg.matmul ins(%x, %w : tensor<1x512xf32>, tensor<512x256xf32>) outs(%zeros : tensor<1x256xf32>) -> tensor<1x256xf32>
  return %y : tensor<1x256xf32>
}

func.func @cache(%cache: tensor<2048x64xf32>, %row: tensor<64xf32>, %at: index) -> tensor<2048x64xf32> {
  // expected-warning@+1 {{524288 bytes are copied here, because an argument may not be written; if a result is its update, name the two in --state}}
  %next = tensor.insert_slice %row into %cache[%at, 0] [1, 64] [1, 1] : tensor<64xf32> into tensor<2048x64xf32>
  return %next : tensor<2048x64xf32>
}

func.func @old_value(%x: tensor<2048x64xf32>, %row: tensor<64xf32>, %at: index) -> tensor<2048x64xf32> {
  %old = math.exp %x : tensor<2048x64xf32>
  // expected-warning@+1 {{bytes are copied here, because}}
  %new = tensor.insert_slice %row into %old[%at, 0] [1, 64] [1, 1] : tensor<64xf32> into tensor<2048x64xf32>
  %y = arith.mulf %new, %old : tensor<2048x64xf32>
  return %y : tensor<2048x64xf32>
}

// With `--state`, the warning does not ask for it.
// CHECK-NOT: --state
func.func @read_late(%cache: tensor<2048x64xf32>, %row: tensor<64xf32>, %at: index) -> (tensor<2048x64xf32>, tensor<2048x64xf32>) {
  // expected-warning@+1 {{bytes are copied here, because}}
  %next = tensor.insert_slice %row into %cache[%at, 0] [1, 64] [1, 1] : tensor<64xf32> into tensor<2048x64xf32>
  %y = arith.mulf %next, %cache : tensor<2048x64xf32>
  return %next, %y : tensor<2048x64xf32>, tensor<2048x64xf32>
}

#all = affine_map<(k, n) -> (k, n)>
!weights = tensor<256x256xf32>
!row = tensor<1x256xf32>

func.func private @decode(%codes: tensor<256x256xi8>, %scales: tensor<16x256xf32>) -> !weights {
  %room = tensor.empty() : !weights
  %w = linalg.generic {indexing_maps = [#all, affine_map<(k, n) -> (k floordiv 16, n)>, #all], iterator_types = ["parallel", "parallel"]}
      ins(%codes, %scales : tensor<256x256xi8>, tensor<16x256xf32>) outs(%room : !weights) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> !weights
  return %w : !weights
}

func.func @short_groups(%bytes: tensor<1x256xi8>, %codes: tensor<256x256xi8>, %scales: tensor<16x256xf32>, %start: !row) -> !row {
  %x = arith.sitofp %bytes : tensor<1x256xi8> to !row
  %w = call @decode(%codes, %scales) : (tensor<256x256xi8>, tensor<16x256xf32>) -> !weights
  // expected-warning@+1 {{this product of bytes runs in floats, because its groups have 16 weights, and not a multiple of 32}}
  %y = linalg.matmul ins(%x, %w : !row, !weights) outs(%start : !row) -> !row
  return %y : !row
}

func.func @halves(%bytes: tensor<1x256xi8>, %codes: tensor<256x256xi8>, %scales: tensor<16x256xf32>, %start: !row) -> !row {
  %scale = arith.constant dense<0.1> : tensor<1x256xf16>
  %real = arith.sitofp %bytes : tensor<1x256xi8> to tensor<1x256xf16>
  %narrow = arith.mulf %real, %scale : tensor<1x256xf16>
  %x = arith.extf %narrow : tensor<1x256xf16> to !row
  %w = call @decode(%codes, %scales) : (tensor<256x256xi8>, tensor<16x256xf32>) -> !weights
  // expected-warning@+1 {{because its activations are rounded to 16 bits; dequantise them in f32}}
  %y = linalg.matmul ins(%x, %w : !row, !weights) outs(%start : !row) -> !row
  return %y : !row
}
