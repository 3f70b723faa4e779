// RUN: armature-opt %s --armature-simplify-sizes --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=1/5

#id = affine_map<(i, j) -> (i, j)>

// PyTorch's dynamic broadcast, to the size that the tensor already has.
// CHECK-LABEL: func.func @same_size
// CHECK-NEXT: return %arg0
func.func @same_size(%a: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %n = tensor.dim %a, %c0 : tensor<?x3xf32>
  %wide = arith.index_cast %n : index to i64
  %valid = arith.cmpi sge, %wide, %zero : i64
  cf.assert %valid, "negative size"
  %empty = tensor.empty(%n) : tensor<?x3xf32>
  %b = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<?x3xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %unit = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %unit, %c0, %i : index
    %x = tensor.extract %a[%row, %j] : tensor<?x3xf32>
    linalg.yield %x : f32
  } -> tensor<?x3xf32>
  return %b : tensor<?x3xf32>
}

// Here it may really stretch.
// CHECK-LABEL: func.func @other_size
// CHECK: arith.select
func.func @other_size(%a: tensor<?x3xf32>, %like: tensor<?x3xf32>) -> tensor<?x3xf32>
    attributes {armature.shapes = "1x3,Nx3"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?x3xf32>
  %b = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%like : tensor<?x3xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %unit = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %unit, %c0, %i : index
    %x = tensor.extract %a[%row, %j] : tensor<?x3xf32>
    linalg.yield %x : f32
  } -> tensor<?x3xf32>
  return %b : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @split_heads
// CHECK-NOT: tensor.reshape
// CHECK: tensor.expand_shape
func.func @split_heads(%a: tensor<?x6xf32>) -> tensor<?x2x3xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %a, %c0 : tensor<?x6xf32>
  %shape = tensor.from_elements %n, %c2, %c3 : tensor<3xindex>
  %b = tensor.reshape %a(%shape) : (tensor<?x6xf32>, tensor<3xindex>) -> tensor<?x2x3xf32>
  return %b : tensor<?x2x3xf32>
}

// Two dynamic sizes change places, which no collapse or expansion can say.
// CHECK-LABEL: func.func @swap_sizes
// CHECK: tensor.reshape
func.func @swap_sizes(%a: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {armature.shapes = "NxN+2"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %a, %c1 : tensor<?x?xf32>
  %shape = tensor.from_elements %n, %m : tensor<2xindex>
  %b = tensor.reshape %a(%shape) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %b : tensor<?x?xf32>
}
