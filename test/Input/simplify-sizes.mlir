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

// PyTorch wraps and clamps the end of a slice. Each clamp goes once assertions show that it cannot act.
// CHECK-LABEL: func.func @asserted_end
// CHECK: %[[END:.*]] = arith.index_cast
// CHECK: %[[CAPPED:.*]] = arith.minsi
// CHECK: %[[CLAMPED:.*]] = arith.maxsi %[[CAPPED]]
// CHECK: tensor.extract_slice %{{.*}}[0] [%[[CLAMPED]]]
// CHECK: cf.assert
// CHECK: cf.assert
// CHECK: tensor.extract_slice %{{.*}}[0] [%[[END]]]
// CHECK: %[[FEW:.*]] = arith.minsi %[[END]]
// CHECK: tensor.extract_slice %{{.*}}[0] [%[[FEW]]]
func.func @asserted_end(%a: tensor<8xf32>, %seed: tensor<i64>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %low = arith.constant 0 : i64
  %high = arith.constant 8 : i64
  %nine = arith.constant 9 : i64
  %spread = linalg.map ins(%seed : tensor<i64>) outs(%seed : tensor<i64>) (%x: i64, %y: i64) {
    %valid = arith.remui %x, %nine : i64
    linalg.yield %valid : i64
  }
  %position = tensor.extract %spread[] : tensor<i64>
  %end = arith.index_cast %position : i64 to index
  %negative = arith.cmpi slt, %end, %c0 : index
  %fromEnd = arith.addi %end, %c8 : index
  %wrapped = arith.select %negative, %fromEnd, %end : index
  %capped = arith.minsi %wrapped, %c8 : index
  %clamped = arith.maxsi %capped, %c0 : index
  %before = tensor.extract_slice %a[0] [%clamped] [1] : tensor<8xf32> to tensor<?xf32>
  %above = arith.cmpi sge, %position, %low : i64
  cf.assert %above, "negative"
  %below = arith.cmpi sle, %position, %high : i64
  cf.assert %below, "too large"
  %after = tensor.extract_slice %a[0] [%clamped] [1] : tensor<8xf32> to tensor<?xf32>
  %few = arith.minsi %end, %c7 : index
  %short = tensor.extract_slice %a[0] [%few] [1] : tensor<8xf32> to tensor<?xf32>
  return %before, %after, %short : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}
