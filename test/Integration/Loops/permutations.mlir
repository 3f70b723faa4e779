// Permuting copies through ZA: each element size, short sides, batches and tiles.

// RUN: armature run %s --mcpu=apple-m4 --vector-bits=all --check --sizes=M=3/70,N=0/67
// RUN: sed '/^#rows/s/<.*>/<>/' %s > %t.mlir
// RUN: armature run %t.mlir --mcpu=apple-m4 --mattr=-sme2 --vector-bits=256,512 --check --sizes=M=33,N=70
// RUN: sed '/^#/s/<.*>/<>/' %s > %t.mlir
// RUN: armature run %t.mlir --mcpu=neoverse-v2 --check --entry=tiles_of_words --entry=small_pairs --sizes=M=33

#tiles = #armature.schedule<kernel = "sme-transpose">
#rows = #armature.schedule<kernel = "sme-copy">

func.func @words(%a: memref<75x90xf32>, %b: memref<90x75xf32>) {
  linalg.transpose ins(%a : memref<75x90xf32>) outs(%b : memref<90x75xf32>)
      permutation = [1, 0] {armature.schedule = #tiles}
  return
}

func.func @bytes(%a: memref<70x131xi8>, %b: memref<131x70xi8>) {
  linalg.transpose ins(%a : memref<70x131xi8>) outs(%b : memref<131x70xi8>)
      permutation = [1, 0] {armature.schedule = #tiles}
  return
}

func.func @halves(%a: memref<3x37x70xbf16>, %b: memref<3x70x37xbf16>) {
  linalg.transpose ins(%a : memref<3x37x70xbf16>) outs(%b : memref<3x70x37xbf16>)
      permutation = [0, 2, 1] {armature.schedule = #tiles}
  return
}

func.func @doubles(%a: memref<19x43xf64>, %b: memref<43x19xf64>) {
  linalg.transpose ins(%a : memref<19x43xf64>) outs(%b : memref<43x19xf64>)
      permutation = [1, 0] {armature.schedule = #tiles}
  return
}

func.func @any_words(%a: memref<?x?xf32>, %b: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,NxM"} {
  linalg.transpose ins(%a : memref<?x?xf32>) outs(%b : memref<?x?xf32>)
      permutation = [1, 0] {armature.schedule = #tiles}
  return
}

func.func @any_bytes(%a: memref<?x?xi8>, %b: memref<?x?xi8>)
    attributes {armature.shapes = "MxN,NxM"} {
  linalg.transpose ins(%a : memref<?x?xi8>) outs(%b : memref<?x?xi8>)
      permutation = [1, 0] {armature.schedule = #tiles}
  return
}

func.func @reversed(%a: memref<9x5x7x21xi32>, %b: memref<21x7x5x9xi32>) {
  linalg.transpose ins(%a : memref<9x5x7x21xi32>) outs(%b : memref<21x7x5x9xi32>)
      permutation = [3, 2, 1, 0] {armature.schedule = #tiles}
  return
}

func.func @split_channels(%a: memref<2x31x17x3xf32>, %b: memref<2x3x31x17xf32>) {
  linalg.transpose ins(%a : memref<2x31x17x3xf32>) outs(%b : memref<2x3x31x17xf32>)
      permutation = [0, 3, 1, 2] {armature.schedule = #tiles}
  return
}

func.func @join_channels(%a: memref<3x?x?xi8>, %b: memref<?x?x3xi8>)
    attributes {armature.shapes = "3xMxN,MxNx3"} {
  linalg.transpose ins(%a : memref<3x?x?xi8>) outs(%b : memref<?x?x3xi8>)
      permutation = [1, 2, 0] {armature.schedule = #tiles}
  return
}

func.func @tiles_of_words(%a: memref<3x40x8x4xi8>, %b: memref<3x8x40x4xi8>) {
  linalg.transpose ins(%a : memref<3x40x8x4xi8>) outs(%b : memref<3x8x40x4xi8>)
      permutation = [0, 2, 1, 3] {armature.schedule = #tiles}
  return
}

func.func @tiles_of_quads(%a: memref<?x9x?x4xf32>, %b: memref<?x?x9x4xf32>)
    attributes {armature.shapes = "Mx9xNx4,MxNx9x4"} {
  linalg.transpose ins(%a : memref<?x9x?x4xf32>) outs(%b : memref<?x?x9x4xf32>)
      permutation = [0, 2, 1, 3] {armature.schedule = #rows}
  return
}

func.func @heads(%a: memref<21x3x80xf32>, %b: memref<3x21x80xf32>) {
  linalg.transpose ins(%a : memref<21x3x80xf32>) outs(%b : memref<3x21x80xf32>)
      permutation = [1, 0, 2] {armature.schedule = #rows}
  return
}

func.func @any_heads(%a: memref<5x?x?xf16>, %b: memref<?x5x?xf16>)
    attributes {armature.shapes = "5xMxN,Mx5xN"} {
  linalg.transpose ins(%a : memref<5x?x?xf16>) outs(%b : memref<?x5x?xf16>)
      permutation = [1, 0, 2] {armature.schedule = #rows}
  return
}

func.func @small(%a: memref<12x16xf32>, %b: memref<16x12xf32>) {
  linalg.transpose ins(%a : memref<12x16xf32>) outs(%b : memref<16x12xf32>) permutation = [1, 0]
  return
}

func.func @flipped(%a: memref<40x50xi16>, %b: memref<50x40xi16>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (39 - j, i)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<40x50xi16>) outs(%b : memref<50x40xi16>)
      attrs = {armature.schedule = #tiles} {
  ^bb0(%x: i16, %old: i16):
    linalg.yield %x : i16
  }
  return
}

func.func @packed(%a: tensor<61x90xi8>) -> tensor<8x23x8x4xi8> {
  %zero = arith.constant 0 : i8
  %empty = tensor.empty() : tensor<8x23x8x4xi8>
  %b = linalg.pack %a padding_value(%zero : i8) inner_dims_pos = [0, 1] inner_tiles = [8, 4] into %empty
      : tensor<61x90xi8> -> tensor<8x23x8x4xi8>
  return %b : tensor<8x23x8x4xi8>
}

func.func @unpacked(%a: tensor<4x5x16x16xf32>) -> tensor<64x80xf32> {
  %empty = tensor.empty() : tensor<64x80xf32>
  %b = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %empty
      : tensor<4x5x16x16xf32> -> tensor<64x80xf32>
  return %b : tensor<64x80xf32>
}

func.func @any_half_vectors(%a: memref<?x2x?x16xf16>, %b: memref<?x?x2x16xf16>)
    attributes {armature.shapes = "Mx2xNx16,MxNx2x16"} {
  linalg.transpose ins(%a : memref<?x2x?x16xf16>) outs(%b : memref<?x?x2x16xf16>)
      permutation = [0, 2, 1, 3] {armature.schedule = #rows}
  return
}

func.func @small_tiles(%a: memref<9x8x4xi8>, %b: memref<8x9x4xi8>) {
  linalg.transpose ins(%a : memref<9x8x4xi8>) outs(%b : memref<8x9x4xi8>) permutation = [1, 0, 2]
  return
}

func.func @small_pairs(%a: memref<?x6x2xf32>, %b: memref<6x?x2xf32>)
    attributes {armature.shapes = "Mx6x2,6xMx2"} {
  linalg.transpose ins(%a : memref<?x6x2xf32>) outs(%b : memref<6x?x2xf32>) permutation = [1, 0, 2]
  return
}
