// In streaming mode there is no NEON and no gather, and the vectors have another length.

// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all --sizes=M=5,N=0/7/2100
// RUN: armature run %s --mcpu=apple-m4 --check --strict-fp --entry=row_sums --data=fine --tolerance=0 --sizes=M=5,N=70

#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @dot_f16_f32(%a: memref<?xf16>, %b: memref<?xf16>, %r: memref<f32>)
    attributes {arm_locally_streaming, armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xf16>, memref<?xf16>) outs(%r : memref<f32>)
  return
}

func.func @dot_i8_i32(%a: memref<?xi8>, %b: memref<?xi8>, %r: memref<i32>)
    attributes {arm_locally_streaming, armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%r : memref<i32>)
  return
}

func.func @multiply_q15(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {arm_locally_streaming, armature.shapes = "N,N,N"} {
  %shift = arith.constant 15 : i32
  %high = arith.constant 32767 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %b: i16, %out: i16):
    %x = arith.extsi %a : i16 to i32
    %y = arith.extsi %b : i16 to i32
    %p = arith.muli %x, %y : i32
    %r = arith.shrsi %p, %shift : i32
    %clamped = arith.minsi %r, %high : i32
    %narrow = arith.trunci %clamped : i32 to i16
    linalg.yield %narrow : i16
  }
  return
}

func.func @row_sums(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {arm_locally_streaming, armature.shapes = "MxN,M"} {
  linalg.reduce { arith.addf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [1]
  return
}

func.func @transpose(%a: memref<?x?xf32>, %b: memref<?x?xf32>)
    attributes {arm_locally_streaming, armature.shapes = "MxN,NxM"} {
  linalg.transpose ins(%a : memref<?x?xf32>) outs(%b : memref<?x?xf32>) permutation = [1, 0]
  return
}

func.func @argmax(%X: memref<?x?xf32>, %BEST: memref<?xf32>, %AT: memref<?xi32>)
    attributes {arm_locally_streaming, armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xf32>)
      outs(%BEST, %AT : memref<?xf32>, memref<?xi32>) {
  ^bb0(%x: f32, %best: f32, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %take = arith.cmpf ogt, %x, %best : f32
    %value = arith.select %take, %x, %best : f32
    %index = arith.select %take, %i, %at : i32
    linalg.yield %value, %index : f32, i32
  }
  return
}

func.func @look_up_bytes(%A: memref<?xi8>, %TABLE: memref<256xi8>, %OUT: memref<?xi8>)
    attributes {arm_locally_streaming, armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %out: i8):
    %i = arith.index_castui %a : i8 to index
    %r = memref.load %TABLE[%i] : memref<256xi8>
    linalg.yield %r : i8
  }
  return
}

func.func @dot_bf16_f32(%a: memref<?xbf16>, %b: memref<?xbf16>, %r: memref<f32>)
    attributes {arm_streaming_compatible, armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xbf16>, memref<?xbf16>) outs(%r : memref<f32>)
  return
}
