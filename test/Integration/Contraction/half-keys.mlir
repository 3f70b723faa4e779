// A few queries in f32 by keys in f16, which the dot kernels read where they lie.
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=1/7/66 --vector-bits=128,512 --remarks 2>&1 | FileCheck %s -DUNIT=sve
// RUN: armature run %s --mcpu=neoverse-n1 --check --sizes=1/7/66 --remarks 2>&1 | FileCheck %s -DUNIT=neon

#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]}

// A copy of the keys would be cut into blocks.
// CHECK: 3 x ? x 67 uses [[UNIT]]-dots, in tiles of 4 x 4;
func.func @scores(%queries: memref<3x67xf32>, %keys: memref<?x67xf16>, %scores: memref<3x?xf32>) {
  linalg.generic #product ins(%queries, %keys : memref<3x67xf32>, memref<?x67xf16>) outs(%scores : memref<3x?xf32>) {
  ^bb0(%query: f32, %key: f16, %sum: f32):
    %wide = arith.extf %key : f16 to f32
    %term = arith.mulf %query, %wide : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  }
  return
}
