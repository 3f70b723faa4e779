// Integration/Contraction/tiled.test runs these.
// DEFINE: %{plan} = armature-opt %s --armature-set-target='cpu=neoverse-v2 remarks' --armature-input --armature-plan
// RUN: %{plan} -o %t.mlir
// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=4,4 --canonicalize --cse | FileCheck %s

#mk = affine_map<(m, n, k) -> (m, k)>
#mn = affine_map<(m, n, k) -> (m, n)>

// The bias is the init, and the residual an extra.
// CHECK-LABEL: @layer
// CHECK: scf.for %[[M:.*]] = %c0 to %{{.*}} step %c4
// CHECK: scf.for %[[N:.*]] = %c0 to %c10 step %c4 iter_args(%[[OUT:.*]] = %{{.*}})
// CHECK: %[[ROWS:.*]] = affine.min {{.*}}(%[[M]])
// CHECK: %[[COLUMNS:.*]] = affine.min {{.*}}(%[[N]])
// CHECK: %[[A:.*]] = tensor.extract_slice %arg0[%[[M]], 0] [%[[ROWS]], 7]
// CHECK: %[[B:.*]] = tensor.extract_slice %arg1[0, %[[N]]] [7, %[[COLUMNS]]]
// CHECK: %[[BIAS:.*]] = tensor.extract_slice %arg2[%[[N]]] [%[[COLUMNS]]]
// CHECK: %[[RESIDUAL:.*]] = tensor.extract_slice %arg3[%[[M]], %[[N]]]
// CHECK: %[[TILE:.*]] = armature.contraction sizes [%[[ROWS]], %[[COLUMNS]], 7] factors(%[[A]] : {{.*}}, %[[B]] : {{.*}}) start(%[[BIAS]] : {{.*}}) extras(%[[RESIDUAL]] :
// CHECK: tensor.insert_slice %[[TILE]] into %[[OUT]][%[[M]], %[[N]]] [%[[ROWS]], %[[COLUMNS]]]
func.func @layer(%a: tensor<?x7xi8>, %b: tensor<7x10xi8>, %bias: tensor<10xi32>, %residual: tensor<?x10xi32>) -> tensor<?x10xi32>
    attributes {armature.shapes = "Mx7,7x10,10,Mx10"} {
  %c0 = arith.constant 0 : index
  %m = tensor.dim %a, %c0 : tensor<?x7xi8>
  %room = tensor.empty(%m) : tensor<?x10xi32>
  %init = linalg.broadcast ins(%bias : tensor<10xi32>) outs(%room : tensor<?x10xi32>) dimensions = [0]
  %sums = linalg.matmul ins(%a, %b : tensor<?x7xi8>, tensor<7x10xi8>) outs(%init : tensor<?x10xi32>) -> tensor<?x10xi32>
  %y = linalg.max ins(%sums, %residual : tensor<?x10xi32>, tensor<?x10xi32>) outs(%room : tensor<?x10xi32>) -> tensor<?x10xi32>
  return %y : tensor<?x10xi32>
}

// CHECK-LABEL: @batches
// CHECK: scf.for %[[B:[^ ]*]] =
// CHECK: scf.for %[[M:[^ ]*]] =
// CHECK: memref.subview %arg0[%[[B]], %[[M]], 0]
// CHECK: memref.subview %arg1[%[[B]], 0, 0]
// CHECK: memref.subview %arg2[%[[B]], %[[M]], 0]
// CHECK: armature.contraction
func.func @batches(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?x?xf32>)
    attributes {armature.shapes = "BxMxK,BxKxN,BxMxN"} {
  linalg.batch_matmul ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>)
  return
}

// Four lines at a stride of 2, under three taps that are 3 apart, read 13 lines.
// The filter is not sliced.
// CHECK-LABEL: @strided_and_dilated
// CHECK: %[[BAND:.*]] = tensor.extract_slice %arg0[%{{.*}}, %{{.*}}, 0, 0] [4, 13, 9, 5]
// CHECK: armature.contraction sizes [4, 4, 8, 6, 3, 2, 5] factors(%[[BAND]] : {{.*}}, %arg1 :
func.func @strided_and_dilated(%x: tensor<8x21x9x5xf32>, %w: tensor<3x2x5x6xf32>, %y: tensor<8x8x8x6xf32>) -> tensor<8x8x8x6xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<8x21x9x5xf32>, tensor<3x2x5x6xf32>) outs(%y : tensor<8x8x8x6xf32>) -> tensor<8x8x8x6xf32>
  return %r : tensor<8x8x8x6xf32>
}

// Each band has a padding of its own, and all have the same size.
// CHECK-LABEL: @padded_pooling
// CHECK: %[[LINES:.*]] = tensor.extract_slice %arg0{{.*}} to tensor<4x?x6x5xi8>
// CHECK: %[[BAND:.*]] = tensor.pad %[[LINES]] low[0, %{{.*}}, 1, 0] high[0, %{{.*}}, 1, 0]
// CHECK: to tensor<4x6x8x5xi8>
// CHECK: armature.contraction sizes [4, 4, 6, 5, 3, 3] factors(%[[BAND]] : tensor<4x6x8x5xi8>) start
func.func @padded_pooling(%x: tensor<4x12x6x5xi8>) -> tensor<4x12x6x5xi8> {
  %least = arith.constant -100 : i8
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%b: index, %h: index, %w: index, %c: index):
    tensor.yield %least : i8
  } : tensor<4x12x6x5xi8> to tensor<4x14x8x5xi8>
  %window = tensor.empty() : tensor<3x3xi8>
  %init = arith.constant dense<-128> : tensor<4x12x6x5xi8>
  %y = linalg.pooling_nhwc_max ins(%padded, %window : tensor<4x14x8x5xi8>, tensor<3x3xi8>) outs(%init : tensor<4x12x6x5xi8>) -> tensor<4x12x6x5xi8>
  return %y : tensor<4x12x6x5xi8>
}

// A filter that is applied backwards.
// CHECK-LABEL: @backwards
// CHECK: %[[PART:.*]] = tensor.extract_slice %arg0{{.*}} to tensor<6x5xi32>
// CHECK: armature.contraction sizes [4, 4, 3, 5] factors(%[[PART]]
func.func @backwards(%x: tensor<15x5xi32>, %w: tensor<3x5x8xi32>, %y: tensor<12x8xi32>) -> tensor<12x8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, f, r, c) -> (i - r + 3, c)>, affine_map<(i, f, r, c) -> (r, c, f)>, affine_map<(i, f, r, c) -> (i, f)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %w : tensor<15x5xi32>, tensor<3x5x8xi32>) outs(%y : tensor<12x8xi32>) {
  ^bb0(%a: i32, %b: i32, %sum: i32):
    %product = arith.muli %a, %b : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<12x8xi32>
  return %r : tensor<12x8xi32>
}

// Two codes to a byte along N, and a scale for each group of 8 along K.
// CHECK-LABEL: @quantised
// CHECK: %[[CODES:.*]] = tensor.extract_slice %arg1[0, %{{.*}}] [32, 2]
// CHECK: %[[SCALES:.*]] = tensor.extract_slice %arg2[0, %{{.*}}] [4, 4]
// CHECK: armature.contraction sizes [4, 4, 32] factors({{.*}}, %[[CODES]] : {{.*}}) parameters(%[[SCALES]]
func.func @quantised(%x: tensor<8x32xf32>, %codes: tensor<32x6xi8>, %scales: tensor<4x12xf32>, %y: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.generic {indexing_maps = [#mk, affine_map<(m, n, k) -> (k, n floordiv 2)>, affine_map<(m, n, k) -> (k floordiv 8, n)>, #mn],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %codes, %scales : tensor<8x32xf32>, tensor<32x6xi8>, tensor<4x12xf32>) outs(%y : tensor<8x12xf32>) {
  ^bb0(%a: f32, %byte: i8, %scale: f32, %sum: f32):
    %n = linalg.index 1 : index
    %bits = affine.apply affine_map<(n) -> ((n mod 2) * 4)>(%n)
    %shift = arith.index_cast %bits : index to i8
    %shifted = arith.shrui %byte, %shift : i8
    %code = arith.trunci %shifted : i8 to i4
    %real = arith.sitofp %code : i4 to f32
    %weight = arith.mulf %real, %scale : f32
    %product = arith.mulf %a, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}

// Tiles that leave the lines whole keep the op's own padding.
// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=2 | FileCheck %s --check-prefix=BATCH
// BATCH-LABEL: @padded_pooling
// BATCH-NOT: tensor.pad
// BATCH: armature.contraction sizes [2, 12, 6, 5, 3, 3] {{.*}} padding({{.*}} low_padding = array<i64: 0, 1, 1, 0>

// On memrefs, the padded band is a temporary.
// RUN: armature-opt %t.mlir --armature-bufferize --armature-tile-contractions=sizes=0,4 | FileCheck %s --check-prefix=BUFFERS
// BUFFERS-LABEL: @armature_padded_pooling
// BUFFERS: %[[BAND:.*]] = memref.alloc() : memref<4x6x8x5xi8>
// BUFFERS-NEXT: linalg.fill {{.*}} outs(%[[BAND]]
// BUFFERS: linalg.copy
// BUFFERS: armature.contraction {{.*}} factors(%[[BAND]]
// BUFFERS: memref.dealloc %[[BAND]]

// A sum that only accumulates may be cut, between its groups.
// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=0,0,16 2> %t.remarks | FileCheck %s --check-prefix=SUM
// RUN: FileCheck %s --check-prefix=ENDS < %t.remarks
// SUM-LABEL: @layer
// SUM-NOT: scf.for
// SUM-LABEL: @batches
// SUM-LABEL: @quantised
// SUM: tensor.extract_slice %arg2[%{{.*}}, 0] [2, 12]
// SUM: armature.contraction sizes [8, 12, 16]
// ENDS: remark: not tiled: each tile of a reduced dimension would repeat the init or the epilogue

// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=0,0,4 2>&1 >/dev/null | FileCheck %s --check-prefix=GROUP
// GROUP: remark: not tiled: a tile could begin inside a group of weights
// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=0,3 2>&1 >/dev/null | FileCheck %s --check-prefix=BYTE
// BYTE: remark: not tiled: a tile could begin between two codes of a byte
// RUN: armature-opt %t.mlir --armature-tile-contractions=sizes=0,0,2 2>&1 >/dev/null | FileCheck %s --check-prefix=BACKWARDS
// BACKWARDS: remark: not tiled: an index runs backwards along a tile of dynamic size
// RUN: not armature-opt %t.mlir --armature-tile-contractions=sizes=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: error: a tile size cannot be negative
