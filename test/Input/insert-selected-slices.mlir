// RUN: armature-opt %s --armature-insert-selected-slices --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check
// RUN: armature run %s --mcpu=cortex-m55 --check --state=0:0

#mask = affine_map<(a, b, u, c) -> (b)>
#part = affine_map<(a, b, u, c) -> (a, c)>
#all = affine_map<(a, b, u, c) -> (a, b, u, c)>
#where = {indexing_maps = [#mask, #part, #all, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
!wide = tensor<2x3x1x5xi32>

// CHECK-LABEL: @one_place(
// CHECK: %[[NEW:.*]] = tensor.insert_slice %arg1 into %arg0[0, 2, 0] [2, 1, 5]
// CHECK: return %[[NEW]]
func.func @one_place(%old: tensor<2x3x5xi32>, %part: tensor<2x5xi32>) -> tensor<2x3x5xi32> {
  %two = arith.constant 2 : index
  %room = tensor.empty() : tensor<3xi1>
  %mask = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%room : tensor<3xi1>) {
  ^bb0(%out: i1):
    %i = linalg.index 0 : index
    %here = arith.cmpi eq, %i, %two : index
    linalg.yield %here : i1
  } -> tensor<3xi1>
  %wide = tensor.expand_shape %old [[0], [1, 2], [3]] output_shape [2, 3, 1, 5] : tensor<2x3x5xi32> into !wide
  %empty = tensor.empty() : !wide
  %new = linalg.generic #where ins(%mask, %part, %wide : tensor<3xi1>, tensor<2x5xi32>, !wide) outs(%empty : !wide) {
  ^bb0(%m: i1, %x: i32, %kept: i32, %out: i32):
    %y = arith.select %m, %x, %kept : i32
    linalg.yield %y : i32
  } -> !wide
  %narrow = tensor.collapse_shape %new [[0], [1, 2], [3]] : !wide into tensor<2x3x5xi32>
  return %narrow : tensor<2x3x5xi32>
}

// CHECK-LABEL: @two_places(
// CHECK-NOT: insert_slice
func.func @two_places(%old: !wide, %part: tensor<2x5xi32>) -> !wide {
  %mask = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %new = linalg.generic #where ins(%mask, %part, %old : tensor<3xi1>, tensor<2x5xi32>, !wide) outs(%old : !wide) {
  ^bb0(%m: i1, %x: i32, %kept: i32, %out: i32):
    %y = arith.select %m, %x, %kept : i32
    linalg.yield %y : i32
  } -> !wide
  return %new : !wide
}

// CHECK-LABEL: @unknown_place(
// CHECK-NOT: insert_slice
func.func @unknown_place(%old: !wide, %part: tensor<2x5xi32>, %mask: tensor<3xi1>) -> !wide {
  %new = linalg.generic #where ins(%mask, %part, %old : tensor<3xi1>, tensor<2x5xi32>, !wide) outs(%old : !wide) {
  ^bb0(%m: i1, %x: i32, %kept: i32, %out: i32):
    %y = arith.select %m, %x, %kept : i32
    linalg.yield %y : i32
  } -> !wide
  return %new : !wide
}
