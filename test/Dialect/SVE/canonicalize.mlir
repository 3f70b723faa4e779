// RUN: armature-opt %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @multiples
// CHECK-NEXT: %[[N:.*]] = sve.vscale * 12
// CHECK-NEXT: return %[[N]]
func.func @multiples() -> index {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %v = sve.vscale
  %0 = arith.muli %c8, %v : index
  %1 = arith.shli %0, %c2 : index
  %2 = arith.subi %1, %0 : index
  %3 = arith.divui %2, %c2 : index
  %4 = arith.maxsi %3, %0 : index
  return %4 : index
}

// CHECK-LABEL: @inexact
// CHECK: arith.divui
// CHECK: arith.minui
func.func @inexact() -> (index, index) {
  %c8 = arith.constant 8 : index
  %v = sve.vscale * 4
  %negative = sve.vscale * -4
  %0 = arith.divui %v, %c8 : index
  %1 = arith.minui %v, %negative : index
  return %0, %1 : index, index
}

// CHECK-LABEL: @offsets
// CHECK-NEXT: %[[N:.*]] = sve.vscale * 16
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %[[N]]
// CHECK-NEXT: return %[[SUM]]
func.func @offsets(%i: index) -> index {
  %small = sve.vscale * 4
  %large = sve.vscale * 20
  %0 = arith.addi %large, %i : index
  %1 = arith.subi %0, %small : index
  return %1 : index
}

// CHECK-LABEL: @masks
// CHECK-DAG: %[[ALL:.*]] = arith.constant dense<true> : vector<[4]xi1>
// CHECK-DAG: %[[HALF:.*]] = vector.create_mask
// CHECK-DAG: %[[LESS:.*]] = arith.constant true
// CHECK: return %[[ALL]], %[[HALF]], %[[LESS]]
func.func @masks() -> (vector<[4]xi1>, vector<[8]xi1>, i1) {
  %n = sve.vscale * 4
  %m = sve.vscale * 5
  %0 = vector.create_mask %n : vector<[4]xi1>
  %1 = vector.create_mask %n : vector<[8]xi1>
  %2 = arith.cmpi ult, %n, %m : index
  return %0, %1, %2 : vector<[4]xi1>, vector<[8]xi1>, i1
}

// CHECK-LABEL: @hoists_and_merges
// CHECK: sve.vscale * 4
// CHECK-NEXT: scf.for
// CHECK-NOT: sve.vscale
func.func @hoists_and_merges(%a: memref<?xindex>, %n: index, %step: index) {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %step {
    %0 = sve.vscale * 4
    %1 = sve.vscale * 4
    memref.store %0, %a[%1] : memref<?xindex>
  }
  return
}

// Narrowing a predicate loses bits, so only the other round trip folds.
// CHECK-LABEL: @casts
// CHECK-NEXT: sve.cast_predicate %arg1
// CHECK-NEXT: %[[CLEARED:.*]] = sve.cast_predicate
// CHECK-NEXT: return %arg0, %[[CLEARED]]
func.func @casts(%p: vector<[4]xi1>, %q: vector<[16]xi1>) -> (vector<[4]xi1>, vector<[16]xi1>) {
  %0 = sve.cast_predicate %p : vector<[4]xi1> to vector<[16]xi1>
  %1 = sve.cast_predicate %0 : vector<[16]xi1> to vector<[4]xi1>
  %2 = sve.cast_predicate %q : vector<[16]xi1> to vector<[4]xi1>
  %3 = sve.cast_predicate %2 : vector<[4]xi1> to vector<[16]xi1>
  return %1, %3 : vector<[4]xi1>, vector<[16]xi1>
}

// CHECK-LABEL: @shuffles
// CHECK-NEXT: return %arg0
func.func @shuffles(%a: vector<[4]xf32>, %b: vector<[4]xf32>) -> vector<[4]xf32> {
  %0 = sve.shuffle reverse %a : vector<[4]xf32>
  %1 = sve.shuffle splice %0, %b offset 0 : vector<[4]xf32>
  %2 = sve.shuffle reverse %1 : vector<[4]xf32>
  return %2 : vector<[4]xf32>
}
