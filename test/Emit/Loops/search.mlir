// RUN: armature-opt %s --armature-set-target=cpu=neoverse-n1 --armature-vectorize-loops --canonicalize | FileCheck %s

#row = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>

// Ties go to the first, so the second pass carries whether any later strip matters.
// CHECK-LABEL: @first
// CHECK: vector.reduction <maxsi>
// CHECK: scf.for {{.*}} -> (i32, i64, i1)
// CHECK: scf.if %arg
func.func @first(%keys: memref<4096xi32>, %best: memref<i32>, %place: memref<i64>) {
  linalg.generic {indexing_maps = [#row, #one, #one], iterator_types = ["reduction"]}
      ins(%keys : memref<4096xi32>) outs(%best, %place : memref<i32>, memref<i64>) {
  ^bb0(%key: i32, %old: i32, %at: i64):
    %i = linalg.index 0 : index
    %here = arith.index_cast %i : index to i64
    %wins = arith.cmpi sgt, %key, %old : i32
    %top = arith.select %wins, %key, %old : i32
    %where = arith.select %wins, %here, %at : i64
    linalg.yield %top, %where : i32, i64
  }
  return
}
