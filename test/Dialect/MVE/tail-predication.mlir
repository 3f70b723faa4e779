// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --mve-tail-predication \
// RUN:   | FileCheck %s --implicit-check-not=vector.broadcast

!words = memref<?xi32>
!v = vector<4xi32>
!m = vector<4xi1>

// Nothing is left of the compares, or of the values carried for them.
// CHECK-LABEL: @sum_of_squares
// CHECK:      %[[SUM:.*]] = mve.loop (%[[I:.*]], %[[MASK:.*]]) over %{{.*}} iter_args(%[[ACC:.*]] = %c0_i32) -> (i32)
// CHECK-COUNT-2: arith.index_cast
// CHECK-NEXT:   %[[X:.*]] = vector.maskedload %arg0[%{{.*}}], %[[MASK]]
// CHECK-NEXT:   %[[NEXT:.*]] = mve.vmlava %[[ACC]], %[[X]], %[[X]] mask %[[MASK]]
// CHECK-NEXT:   mve.yield %[[NEXT]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[SUM]]
func.func @sum_of_squares(%a: !words, %n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %limit = vector.broadcast %n : i32 to !v
  %end:3 = scf.for %at = %zero to %n step %four
      iter_args(%lanes = %zeros, %old = %zeros, %sum = %zeros) -> (!v, !v, !v) : i32 {
    %base = vector.broadcast %at : i32 to !v
    %numbers = arith.addi %iota, %base : !v
    %m = arith.cmpi slt, %numbers, %limit : !v
    %i = arith.index_cast %at : i32 to index
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %square = arith.muli %x, %x : !v
    %next = arith.addi %sum, %square : !v
    scf.yield %numbers, %sum, %next : !v, !v, !v
  }
  %m = arith.cmpi slt, %end#0, %limit : !v
  %kept = arith.select %m, %end#2, %end#1 : !m, !v
  %total = vector.reduction <add>, %kept : !v into i32
  return %total : i32
}

// The mask after the loop is a `vctp` of its own, and the loop carries none.
// CHECK-LABEL: @last_mask
// CHECK: %[[LAST:.*]] = mve.loop {{.*}} -> (vector<4xi32>)
// CHECK: %[[MASK:.*]] = mve.vctp
// CHECK: arith.select %[[MASK]], %[[LAST]], %arg2
func.func @last_mask(%a: !words, %n: index, %other: !v, %init: !m) -> !v {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %end:2 = scf.for %i = %c0 to %n step %c4 iter_args(%v = %other, %p = %init) -> (!v, !m) {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %v : !words, !m, !v into !v
    %next = arith.muli %x, %v : !v
    scf.yield %next, %m : !v, !m
  }
  %kept = arith.select %end#1, %end#0, %other : !m, !v
  return %kept : !v
}

// A mask after the loop that merely has the same form stays.
// CHECK-LABEL: @other_mask
// CHECK: scf.for
// CHECK:   mve.vctp
// CHECK: }
// CHECK-NOT: mve.vctp
// CHECK: vector.create_mask
func.func @other_mask(%a: !words, %n: index, %k: index, %other: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %end:2 = scf.for %i = %c0 to %n step %c4 iter_args(%v = %other, %at = %c0) -> (!v, index) {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %other : !words, !m, !v into !v
    scf.yield %x, %i : !v, index
  }
  %left = arith.subi %k, %end#1 : index
  %m = vector.create_mask %left : !m
  %kept = arith.select %m, %end#0, %other : !m, !v
  return %kept : !v
}
