// RUN: armature-opt %s --armature-insert-selected-slices --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --state=0:0

#all = affine_map<(i, j, k) -> (i, j, k)>
#layer = affine_map<(i, j, k) -> (i)>
#part = affine_map<(i, j, k) -> (j, k)>
#select = {indexing_maps = [#layer, #part, #all, #all], iterator_types = ["parallel", "parallel", "parallel"]}

// `cache[1, at] = row`, and then `cache[1, :4]`.
// CHECK-LABEL: func.func @stacked
// CHECK-SAME: %[[CACHE:.*]]: tensor<3x8x5xf32>, %[[ROW:.*]]: tensor<1x5xf32>, %[[AT:.*]]: index
// CHECK-NEXT: %[[NEXT:.*]] = tensor.insert_slice %[[ROW]] into %[[CACHE]][1, %[[AT]], 0] [1, 1, 5]
// CHECK-NEXT: tensor.extract_slice %[[NEXT]][1, 0, 0] [1, 4, 5]
// CHECK-NEXT: return %[[NEXT]]
func.func @stacked(%cache: tensor<3x8x5xf32>, %row: tensor<1x5xf32>, %at: index) -> (tensor<3x8x5xf32>, tensor<4x5xf32>)
    attributes {armature.shapes = "_, _, 2"} {
  %c1 = arith.constant 1 : index
  %slice = tensor.extract_slice %cache[1, 0, 0] [1, 8, 5] [1, 1, 1] : tensor<3x8x5xf32> to tensor<1x8x5xf32>
  %layer = tensor.collapse_shape %slice [[0, 1], [2]] : tensor<1x8x5xf32> into tensor<8x5xf32>
  %part = tensor.insert_slice %row into %layer[%at, 0] [1, 5] [1, 1] : tensor<1x5xf32> into tensor<8x5xf32>
  %bits = tensor.empty() : tensor<3xi1>
  %mask = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%bits : tensor<3xi1>) {
  ^bb0(%out: i1):
    %i = linalg.index 0 : index
    %chosen = arith.cmpi eq, %i, %c1 : index
    linalg.yield %chosen : i1
  } -> tensor<3xi1>
  %room = tensor.empty() : tensor<3x8x5xf32>
  %next = linalg.generic #select ins(%mask, %part, %cache : tensor<3xi1>, tensor<8x5xf32>, tensor<3x8x5xf32>) outs(%room : tensor<3x8x5xf32>) {
  ^bb0(%chosen: i1, %new: f32, %old: f32, %out: f32):
    %value = arith.select %chosen, %new, %old : f32
    linalg.yield %value : f32
  } -> tensor<3x8x5xf32>
  %filled = tensor.extract_slice %part[0, 0] [4, 5] [1, 1] : tensor<8x5xf32> to tensor<4x5xf32>
  return %next, %filled : tensor<3x8x5xf32>, tensor<4x5xf32>
}

// CHECK-LABEL: func.func @two_layers
// CHECK: arith.select
func.func @two_layers(%cache: tensor<3x8x5xf32>, %part: tensor<8x5xf32>) -> tensor<3x8x5xf32> {
  %mask = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %next = linalg.generic #select ins(%mask, %part, %cache : tensor<3xi1>, tensor<8x5xf32>, tensor<3x8x5xf32>) outs(%cache : tensor<3x8x5xf32>) {
  ^bb0(%chosen: i1, %new: f32, %old: f32, %out: f32):
    %value = arith.select %chosen, %new, %old : f32
    linalg.yield %value : f32
  } -> tensor<3x8x5xf32>
  return %next : tensor<3x8x5xf32>
}
