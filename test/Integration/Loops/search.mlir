// Argmax and its kin, with ties, NaN and both zeros.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --sizes=M=1/5,N=0/1/9/40/331 --data=coarse,extreme --tolerance=0
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=M=1/5,N=0/1/9/40/331 --data=coarse,extreme --tolerance=0
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=M=1/5,N=0/1/9/40/331 --data=coarse,extreme --tolerance=0

#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>

// As PyTorch spells it: the index stops moving at the first NaN.
func.func @first_greatest(%X: memref<?x?xf32>, %BEST: memref<?xf32>, %AT: memref<?xi64>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xf32>)
      outs(%BEST, %AT : memref<?xf32>, memref<?xi64>) {
  ^bb0(%x: f32, %best: f32, %at: i64):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i64
    %value = arith.maximumf %x, %best : f32
    %take = arith.cmpf ogt, %x, %best : f32
    %index = arith.select %take, %i, %at : i64
    linalg.yield %value, %index : f32, i64
  }
  return
}

// As TOSA spells it.
func.func @first_nan_wins(%X: memref<?x?xf32>, %BEST: memref<?xf32>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xf32>)
      outs(%BEST, %AT : memref<?xf32>, memref<?xi32>) {
  ^bb0(%x: f32, %best: f32, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %greater = arith.cmpf ugt, %x, %best : f32
    %number = arith.cmpf ord, %best, %best : f32
    %take = arith.andi %greater, %number : i1
    %value = arith.select %take, %x, %best : f32
    %index = arith.select %take, %i, %at : i32
    linalg.yield %value, %index : f32, i32
  }
  return
}

// As JAX spells argmin.
func.func @least_index_wins(%X: memref<?x?xf32>, %BEST: memref<?xf32>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xf32>)
      outs(%BEST, %AT : memref<?xf32>, memref<?xi32>) {
  ^bb0(%x: f32, %best: f32, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %less = arith.cmpf olt, %best, %x : f32
    %nan = arith.cmpf une, %best, %best : f32
    %keep = arith.ori %less, %nan : i1
    %tie = arith.cmpf oeq, %best, %x : f32
    %earlier = arith.cmpi slt, %at, %i : i32
    %first = arith.andi %tie, %earlier : i1
    %stay = arith.ori %keep, %first : i1
    %value = arith.select %keep, %best, %x : f32
    %index = arith.select %stay, %at, %i : i32
    linalg.yield %value, %index : f32, i32
  }
  return
}

func.func @last_least_byte(%X: memref<?x?xi8>, %BEST: memref<?xi8>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xi8>)
      outs(%BEST, %AT : memref<?xi8>, memref<?xi32>) {
  ^bb0(%x: i8, %best: i8, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %take = arith.cmpi sle, %x, %best : i8
    %value = arith.select %take, %x, %best : i8
    %index = arith.select %take, %i, %at : i32
    linalg.yield %value, %index : i8, i32
  }
  return
}

func.func @greatest_unsigned(%X: memref<?x?xi16>, %BEST: memref<?xi16>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xi16>)
      outs(%BEST, %AT : memref<?xi16>, memref<?xi32>) {
  ^bb0(%x: i16, %best: i16, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %take = arith.cmpi ugt, %x, %best : i16
    %value = arith.select %take, %x, %best : i16
    %index = arith.select %take, %i, %at : i32
    linalg.yield %value, %index : i16, i32
  }
  return
}

func.func @down_columns(%X: memref<?x?xf32>, %BEST: memref<?xf32>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,N,N"} {
  linalg.generic {indexing_maps = [#ij, #col, #col], iterator_types = ["reduction", "parallel"]}
      ins(%X : memref<?x?xf32>)
      outs(%BEST, %AT : memref<?xf32>, memref<?xi32>) {
  ^bb0(%x: f32, %best: f32, %at: i32):
    %k = linalg.index 0 : index
    %i = arith.index_cast %k : index to i32
    %take = arith.cmpf ogt, %x, %best : f32
    %value = arith.select %take, %x, %best : f32
    %index = arith.select %take, %i, %at : i32
    linalg.yield %value, %index : f32, i32
  }
  return
}

// No search: a key that is later beaten leaves a trace.
func.func @count_records(%X: memref<?x?xi32>, %BEST: memref<?xi32>, %AT: memref<?xi32>)
    attributes {armature.shapes = "MxN,M,M"} {
  linalg.generic {indexing_maps = [#ij, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<?x?xi32>)
      outs(%BEST, %AT : memref<?xi32>, memref<?xi32>) {
  ^bb0(%x: i32, %best: i32, %at: i32):
    %k = linalg.index 1 : index
    %i = arith.index_cast %k : index to i32
    %take = arith.cmpi sgt, %x, %best : i32
    %value = arith.select %take, %x, %best : i32
    %sum = arith.addi %at, %i : i32
    %index = arith.select %take, %sum, %at : i32
    linalg.yield %value, %index : i32, i32
  }
  return
}
