// RUN: armature-opt %s --armature-set-target="cpu=neoverse-v2 state=0:0" --armature-input | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --state=0:0

!cache = tensor<2x1x8x5xf32>
!layer = tensor<1x1x8x5xf32>

// `stack([f(cache[0]), g(cache[1])])`
// CHECK-LABEL: func.func @restacked
// CHECK: %[[FIRST:.*]] = tensor.insert_slice %{{.*}} into %arg0[0, 0, 0, 0]
// CHECK: tensor.extract_slice %[[FIRST]][1, 0, 0, 0]
// CHECK: %[[BOTH:.*]] = tensor.insert_slice %{{.*}} into %[[FIRST]][1, 0, 0, 0]
// CHECK: return %[[BOTH]]
func.func @restacked(%cache: !cache, %x: !layer) -> !cache {
  %old0 = tensor.extract_slice %cache[0, 0, 0, 0] [1, 1, 8, 5] [1, 1, 1, 1] : !cache to !layer
  %new0 = linalg.add ins(%old0, %x : !layer, !layer) outs(%x : !layer) -> !layer
  %old1 = tensor.extract_slice %cache[1, 0, 0, 0] [1, 1, 8, 5] [1, 1, 1, 1] : !cache to !layer
  %new1 = linalg.mul ins(%old1, %new0 : !layer, !layer) outs(%x : !layer) -> !layer
  %next = tensor.concat dim(0) %new0, %new1 : (!layer, !layer) -> !cache
  return %next : !cache
}

// CHECK-LABEL: func.func @swapped
// CHECK: tensor.concat
func.func @swapped(%cache: !cache) -> !cache {
  %old1 = tensor.extract_slice %cache[1, 0, 0, 0] [1, 1, 8, 5] [1, 1, 1, 1] : !cache to !layer
  %old0 = tensor.extract_slice %cache[0, 0, 0, 0] [1, 1, 8, 5] [1, 1, 1, 1] : !cache to !layer
  %next = tensor.concat dim(0) %old1, %old0 : (!layer, !layer) -> !cache
  return %next : !cache
}

// `cache[1] = part`, on a view with one more unit, and with a length that is dynamic.
// CHECK-LABEL: func.func @units
// CHECK: %[[NEXT:.*]] = tensor.insert_slice %arg1 into %arg0[1, 0, 0]
// CHECK: return %[[NEXT]]
#all = affine_map<(l, u, t, c) -> (l, u, t, c)>
func.func @units(%cache: tensor<3x?x5xf32>, %part: tensor<?x5xf32>) -> tensor<3x?x5xf32>
    attributes {armature.shapes = "3xTx5, Tx5"} {
  %c1 = arith.constant 1 : index
  %length = tensor.dim %cache, %c1 : tensor<3x?x5xf32>
  %mask = arith.constant dense<[false, true, false]> : tensor<3xi1>
  %wide = tensor.expand_shape %cache [[0, 1], [2], [3]] output_shape [3, 1, %length, 5] : tensor<3x?x5xf32> into tensor<3x1x?x5xf32>
  %new = linalg.generic {indexing_maps = [affine_map<(l, u, t, c) -> (l)>, affine_map<(l, u, t, c) -> (t, c)>, #all, #all],
                         iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%mask, %part, %wide : tensor<3xi1>, tensor<?x5xf32>, tensor<3x1x?x5xf32>) outs(%wide : tensor<3x1x?x5xf32>) {
  ^bb0(%chosen: i1, %x: f32, %old: f32, %out: f32):
    %y = arith.select %chosen, %x, %old : f32
    linalg.yield %y : f32
  } -> tensor<3x1x?x5xf32>
  %next = tensor.collapse_shape %new [[0, 1], [2], [3]] : tensor<3x1x?x5xf32> into tensor<3x?x5xf32>
  return %next : tensor<3x?x5xf32>
}
