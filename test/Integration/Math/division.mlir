// MVE has no divide, yet a quotient by a scalar is correctly rounded.
// RUN: armature run %s --mcpu=cortex-m55 --check --tolerance=0 --data=coarse,fine,extreme --shapes=MxN,M --sizes=M=300,N=61

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @by_row(%x: memref<?x?xf32>, %y: memref<?xf32>) {
  linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%y : memref<?xf32>) outs(%x : memref<?x?xf32>) {
  ^bb0(%divisor: f32, %dividend: f32):
    %q = arith.divf %dividend, %divisor : f32
    linalg.yield %q : f32
  }
  return
}

func.func @by_row_f16(%x: memref<?x?xf16>, %y: memref<?xf16>) {
  linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%y : memref<?xf16>) outs(%x : memref<?x?xf16>) {
  ^bb0(%divisor: f16, %dividend: f16):
    %q = arith.divf %dividend, %divisor : f16
    linalg.yield %q : f16
  }
  return
}
