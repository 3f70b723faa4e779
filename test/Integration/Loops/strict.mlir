// Under --strict-fp every rounding happens as written, so results match to the bit.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --strict-fp --data=fine --tolerance=0 --sizes=M=1/6/19,N=3/77/530
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --strict-fp --data=fine --tolerance=0 --sizes=M=1/6/19,N=3/77/530
// RUN: armature run %s --mcpu=cortex-m55 --check --strict-fp --data=fine --tolerance=0 --sizes=M=1/6/19,N=3/77/530

#i = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>
#ji = affine_map<(i, j) -> (j, i)>
#all = affine_map<(i, j) -> ()>

func.func @dot_f32_f32(%a: memref<?xf32>, %b: memref<?xf32>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%r : memref<f32>)
  return
}

func.func @dot_f16_f32(%a: memref<?xf16>, %b: memref<?xf16>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xf16>, memref<?xf16>) outs(%r : memref<f32>)
  return
}

func.func @product(%A: memref<?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.mulf %a, %acc : f32
    linalg.yield %r : f32
  }
  return
}

func.func @axpy(%A: memref<?xf32>, %B: memref<?xf32>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xf32>, memref<?xf32>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %p, %out : f32
    linalg.yield %s : f32
  }
  return
}

func.func @fused_squares(%A: memref<?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.fma %a, %a, %acc : f32
    linalg.yield %r : f32
  }
  return
}

func.func @row_sums(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {armature.shapes = "MxN,M"} {
  linalg.reduce { arith.addf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [1]
  return
}

func.func @column_sums(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {armature.shapes = "MxN,N"} {
  linalg.reduce { arith.addf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [0]
  return
}

func.func @sum_down_columns_first(%A: memref<?x?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "NxM"} {
  linalg.generic {indexing_maps = [#ji, #all], iterator_types = ["reduction", "reduction"]}
      ins(%A : memref<?x?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  }
  return
}
