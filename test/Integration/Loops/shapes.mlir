// Broadcasts, transposes, strided views and reductions along each axis.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --sizes=M=0/1/5/19,N=0/3/16/77
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=M=0/1/5/19,N=0/3/16/77
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=M=0/1/5/19,N=0/3/16/77

#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>
#ijk = affine_map<(i, j, k) -> (i, j, k)>
#doubled = affine_map<(i, j, k) -> (i floordiv 2, j floordiv 2, k)>

func.func @scale_and_shift(%A: memref<?x?xf32>, %SCALE: memref<?xf32>, %SHIFT: memref<?xf32>, %OUT: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,M,N,MxN"} {
  linalg.generic {indexing_maps = [#ij, #row, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A, %SCALE, %SHIFT : memref<?x?xf32>, memref<?xf32>, memref<?xf32>)
      outs(%OUT : memref<?x?xf32>) {
  ^bb0(%a: f32, %scale: f32, %shift: f32, %out: f32):
    %p = arith.mulf %a, %scale : f32
    %r = arith.addf %p, %shift : f32
    linalg.yield %r : f32
  }
  return
}

func.func @contiguous(%A: memref<?x?x3xi16>, %OUT: memref<?x?x3xi16>)
    attributes {armature.shapes = "MxNx3,MxNx3"} {
  linalg.generic {indexing_maps = [#ijk, #ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%A : memref<?x?x3xi16>)
      outs(%OUT : memref<?x?x3xi16>) {
  ^bb0(%a: i16, %out: i16):
    %r = arith.subi %out, %a : i16
    linalg.yield %r : i16
  }
  return
}

func.func @three_channels(%A: memref<?x3xf32>, %B: memref<3xf32>, %OUT: memref<?x3xf32>)
    attributes {armature.shapes = "Nx3,Nx3"} {
  linalg.generic {indexing_maps = [#ij, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A, %B : memref<?x3xf32>, memref<3xf32>)
      outs(%OUT : memref<?x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  }
  return
}

func.func @five_channels(%A: memref<?x5xi8>, %B: memref<5xi8>, %OUT: memref<?x5xi8>)
    attributes {armature.shapes = "40*N+3x5,40*N+3x5"} {
  linalg.generic {indexing_maps = [#ij, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A, %B : memref<?x5xi8>, memref<5xi8>)
      outs(%OUT : memref<?x5xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %r = arith.subi %a, %b : i8
    linalg.yield %r : i8
  }
  return
}

func.func @upsample(%A: memref<3x4x19xf32>, %OUT: memref<6x8x19xf32>) {
  linalg.generic {indexing_maps = [#doubled, #ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%A : memref<3x4x19xf32>)
      outs(%OUT : memref<6x8x19xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  return
}

// Whether whole vectors fit depends on the low bit of vscale alone.
func.func @short_strided_rows(%A: memref<16x7xi8>, %OUT: memref<16x7xi8, strided<[?, ?], offset: ?>>) {
  linalg.generic {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A : memref<16x7xi8>)
      outs(%OUT : memref<16x7xi8, strided<[?, ?], offset: ?>>) {
  ^bb0(%a: i8, %out: i8):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i8
    %r = arith.addi %a, %n : i8
    linalg.yield %r : i8
  }
  return
}

func.func @add_transposed(%A: memref<?x?xf32>, %B: memref<?x?xf32>, %OUT: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,NxM,MxN"} {
  linalg.generic {indexing_maps = [#ij, #ji, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A, %B : memref<?x?xf32>, memref<?x?xf32>)
      outs(%OUT : memref<?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  }
  return
}

// No element may be updated twice.
func.func @subtract_transposed(%A: memref<7x6xf32>, %OUT: memref<6x7xf32>) {
  linalg.generic {indexing_maps = [#ji, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A : memref<7x6xf32>)
      outs(%OUT : memref<6x7xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.subf %out, %a : f32
    linalg.yield %r : f32
  }
  return
}

func.func @any_strides(%A: memref<?x?xf32, strided<[?, ?], offset: ?>>, %B: memref<?x?xf32, strided<[?, 1], offset: ?>>, %OUT: memref<?x?xf32, strided<[?, ?], offset: ?>>)
    attributes {armature.shapes = "MxN,MxN,MxN"} {
  linalg.generic {indexing_maps = [#ij, #ij, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%A, %B : memref<?x?xf32, strided<[?, ?], offset: ?>>, memref<?x?xf32, strided<[?, 1], offset: ?>>)
      outs(%OUT : memref<?x?xf32, strided<[?, ?], offset: ?>>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  }
  return
}

func.func @causal_mask(%OUT: memref<?x?xf32>)
    attributes {armature.shapes = "MxN"} {
  %low = arith.constant -100.0 : f32
  linalg.generic {indexing_maps = [#ij], iterator_types = ["parallel", "parallel"]}
      outs(%OUT : memref<?x?xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %later = arith.cmpi sgt, %j, %i : index
    %r = arith.select %later, %low, %out : f32
    linalg.yield %r : f32
  }
  return
}

func.func @embedding(%ID: memref<?xi32>, %TABLE: memref<8x77xf32>, %OUT: memref<?x?xf32>)
    attributes {armature.shapes = "M,MxN"} {
  %mask = arith.constant 7 : i32
  linalg.generic {indexing_maps = [#row, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%ID : memref<?xi32>)
      outs(%OUT : memref<?x?xf32>) {
  ^bb0(%id: i32, %out: f32):
    %low = arith.andi %id, %mask : i32
    %i = arith.index_cast %low : i32 to index
    %j = linalg.index 1 : index
    %r = memref.load %TABLE[%i, %j] : memref<8x77xf32>
    linalg.yield %r : f32
  }
  return
}

func.func @transpose_f32(%a: memref<?x?xf32>, %b: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,NxM"} {
  linalg.transpose ins(%a : memref<?x?xf32>) outs(%b : memref<?x?xf32>) permutation = [1, 0]
  return
}

func.func @transpose_in_bands(%a: memref<1100x5xf32>, %b: memref<5x1100xf32>) {
  linalg.transpose ins(%a : memref<1100x5xf32>) outs(%b : memref<5x1100xf32>) permutation = [1, 0]
  return
}

func.func @transpose_nothing(%a: memref<0x5xf32>, %b: memref<5x0xf32>) {
  linalg.transpose ins(%a : memref<0x5xf32>) outs(%b : memref<5x0xf32>) permutation = [1, 0]
  return
}

func.func @transpose_i8(%a: memref<35x18xi8>, %b: memref<18x35xi8>) {
  linalg.transpose ins(%a : memref<35x18xi8>) outs(%b : memref<18x35xi8>) permutation = [1, 0]
  return
}

func.func @transpose_f16(%a: memref<9x17xf16>, %b: memref<17x9xf16>) {
  linalg.transpose ins(%a : memref<9x17xf16>) outs(%b : memref<17x9xf16>) permutation = [1, 0]
  return
}

func.func @to_planes(%a: memref<5x7x3xi8>, %b: memref<3x5x7xi8>) {
  linalg.transpose ins(%a : memref<5x7x3xi8>) outs(%b : memref<3x5x7xi8>) permutation = [2, 0, 1]
  return
}

func.func @from_planes(%a: memref<4x5x7xf32>, %b: memref<5x7x4xf32>) {
  linalg.transpose ins(%a : memref<4x5x7xf32>) outs(%b : memref<5x7x4xf32>) permutation = [1, 2, 0]
  return
}

func.func @swap_heads(%a: memref<5x3x6xf32>, %b: memref<3x5x6xf32>) {
  linalg.transpose ins(%a : memref<5x3x6xf32>) outs(%b : memref<3x5x6xf32>) permutation = [1, 0, 2]
  return
}

func.func @row_sums(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {armature.shapes = "MxN,M"} {
  linalg.reduce { arith.addf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [1]
  return
}

func.func @column_maxima(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {armature.shapes = "MxN,N"} {
  linalg.reduce { arith.maximumf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [0]
  return
}

func.func @short_row_sums(%a: memref<37x4xf32>, %b: memref<37xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<37x4xf32>) outs(%b : memref<37xf32>) dimensions = [1]
  return
}

func.func @short_row_maxima(%a: memref<37x10xi16>, %b: memref<37xi16>) {
  linalg.reduce { arith.maxsi } ins(%a : memref<37x10xi16>) outs(%b : memref<37xi16>) dimensions = [1]
  return
}

func.func @channel_sums(%a: memref<3x5x21xi32>, %b: memref<5xi32>) {
  linalg.reduce { arith.addi } ins(%a : memref<3x5x21xi32>) outs(%b : memref<5xi32>) dimensions = [0, 2]
  return
}

func.func @middle_sums(%a: memref<3x5x21xf32>, %b: memref<3x21xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<3x5x21xf32>) outs(%b : memref<3x21xf32>) dimensions = [1]
  return
}

func.func @few_column_sums(%a: memref<70x2xf32>, %b: memref<2xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<70x2xf32>) outs(%b : memref<2xf32>) dimensions = [0]
  return
}

func.func @pad(%x: tensor<9x11x6xf32>, %v: f32) -> tensor<12x12x8xf32> {
  %y = tensor.pad %x low[1, 0, 2] high[2, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : f32
  } : tensor<9x11x6xf32> to tensor<12x12x8xf32>
  return %y : tensor<12x12x8xf32>
}
