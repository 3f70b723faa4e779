// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input | FileCheck %s --implicit-check-not=cf.assert

!row = tensor<?xf32>
!rows = tensor<?x4xf32>

// The second op's check is of the arguments' sizes, and comes before the first op.
// CHECK-LABEL: @chain
// CHECK-DAG:   %[[A:.*]] = tensor.dim %arg0
// CHECK-DAG:   %[[B:.*]] = tensor.dim %arg1
// CHECK:       %[[SAME:.*]] = arith.cmpi eq, %[[A]], %[[B]]
// CHECK:       cf.assert %[[SAME]], "arith.addf: sizes disagree"
// CHECK:       linalg.generic
func.func @chain(%a: !row, %b: !row) -> !row {
  %c = math.absf %a : !row
  %d = arith.addf %c, %b : !row
  %e = arith.mulf %d, %a : !row
  return %e : !row
}

// CHECK-LABEL: @linear_in_loop
// CHECK:       cf.assert {{.*}} "tensor.insert_slice: out of bounds"
// CHECK:       scf.for
func.func @linear_in_loop(%a: tensor<4xf32>, %b: !rows, %n: index) -> !rows {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = scf.for %i = %c0 to %n step %c1 iter_args(%old = %b) -> !rows {
    %at = affine.apply affine_map<(i) -> (2 * i + 1)>(%i)
    %new = tensor.insert_slice %a into %old[%at, 0] [1, 4] [1, 1] : tensor<4xf32> into !rows
    scf.yield %new : !rows
  }
  return %c : !rows
}

// CHECK-LABEL: @not_linear
// CHECK:       scf.for
// CHECK:       cf.assert {{.*}} "tensor.insert_slice: out of bounds"
func.func @not_linear(%a: tensor<4xf32>, %b: !rows, %n: index) -> !rows {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = scf.for %i = %c0 to %n step %c1 iter_args(%old = %b) -> !rows {
    %at = affine.apply affine_map<(i) -> (i mod 3)>(%i)
    %new = tensor.insert_slice %a into %old[%at, 0] [1, 4] [1, 1] : tensor<4xf32> into !rows
    scf.yield %new : !rows
  }
  return %c : !rows
}

// CHECK-LABEL: @on_memrefs
func.func @on_memrefs(%a: memref<?xf32>, %b: memref<?xf32>) {
  linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}
