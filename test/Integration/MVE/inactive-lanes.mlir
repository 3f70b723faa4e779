// Loops whose inactive lanes matter, or whose mask is no tail mask, keep their
// meaning and never become `letp`.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm --remarks -o - 2> %t.remarks \
// RUN:   | FileCheck %s --implicit-check-not=letp
// RUN: FileCheck %s --check-prefix=REMARK --input-file=%t.remarks
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0..40
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --mve-tail-predication -o %t.once
// RUN: armature-opt %t.once --mve-tail-predication | diff - %t.once

!words = memref<?xi32>
!v = vector<4xi32>
!m = vector<4xi1>

// An inactive lane reaches an active one.
// CHECK-LABEL: reverses:
// REMARK: loop is not tail-predicated: 'vector.shuffle' lets inactive lanes reach other values
func.func @reverses(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : !words
  %nines = arith.constant dense<9> : !v
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %nines : !words, !m, !v into !v
    %y = vector.shuffle %x, %x [3, 2, 1, 0] : !v, !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// Inactive lanes change, and are read after the loop.
// CHECK-LABEL: lives_out:
// REMARK: loop is not tail-predicated: 'scf.yield' carries inactive lanes out of the loop
func.func @lives_out(%a: !words, %b: !words) -> i32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %nines = arith.constant dense<9> : !v
  %end = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %iota) -> !v {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %nines : !words, !m, !v into !v
    %next = arith.addi %acc, %x : !v
    scf.yield %next : !v
  }
  %total = vector.reduction <add>, %end : !v into i32
  return %total : i32
}

// Inactive lanes reach a reduction.
// CHECK-LABEL: sums_padding:
// REMARK: loop is not tail-predicated: 'vector.reduction' lets inactive lanes
func.func @sums_padding(%a: !words, %b: !words) -> i32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w0 = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : !words
  %nines = arith.constant dense<9> : !v
  %end = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %w0) -> i32 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %nines : !words, !m, !v into !v
    %next = vector.reduction <add>, %x, %acc : !v into i32
    scf.yield %next : i32
  }
  return %end : i32
}

// The store writes inactive lanes.
// CHECK-LABEL: stores_padding:
// REMARK: loop is not tail-predicated: 'vector.store' consumes lanes
func.func @stores_padding(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N+3"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %iota : !words, !m, !v into !v
    vector.store %x, %b[%i] : !words, !v
  }
  return
}

// The form of a tail mask, with one lane more.
// CHECK-LABEL: one_too_many:
// REMARK: loop is not tail-predicated: none of its masks is proven
func.func @one_too_many(%a: !words, %b: !words)
    attributes {armature.shapes = "N+1,N+1"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %size = memref.dim %a, %c0 : !words
  %n = arith.subi %size, %c1 : index
  %n32 = arith.index_cast %n : index to i32
  %limit = vector.broadcast %n32 : i32 to !v
  scf.for %i = %c0 to %n step %c4 {
    %i32 = arith.index_cast %i : index to i32
    %base = vector.broadcast %i32 : i32 to !v
    %lanes = arith.addi %base, %iota : !v
    %m = arith.cmpi sle, %lanes, %limit : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The mask ends before the loop does.
// CHECK-LABEL: other_count:
// REMARK: loop is not tail-predicated: none of its masks is proven
func.func @other_count(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  %end = arith.addi %n, %c9 : index
  %n32 = arith.index_cast %n : index to i32
  scf.for %i = %c0 to %end step %c4 {
    %i32 = arith.index_cast %i : index to i32
    %m = llvm.intr.get.active.lane.mask %i32, %n32 : i32, i32 to !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The mask counts what remains after the trip.
// CHECK-LABEL: after_decrement:
// REMARK: loop is not tail-predicated: none of its masks is proven
func.func @after_decrement(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %next = arith.addi %i, %c4 : index
    %left = arith.subi %n, %next : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// From an odd start, an `or` of the lane numbers is no sum.
// CHECK-LABEL: ored_unaligned:
// REMARK: loop is not tail-predicated: none of its masks is proven
func.func @ored_unaligned(%a: !words, %b: !words, %n: i32)
    attributes {armature.shapes = "N+4,N+4,N"} {
  %w1 = arith.constant 1 : i32
  %w4 = arith.constant 4 : i32
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %limit = vector.broadcast %n : i32 to !v
  scf.for %at = %w1 to %n step %w4 : i32 {
    %base = vector.broadcast %at : i32 to !v
    %lanes = arith.ori %base, %iota : !v
    %m = arith.cmpi ult, %lanes, %limit : !v
    %i = arith.index_cast %at : i32 to index
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    vector.maskedstore %b[%i], %m, %x : !words, !m, !v
  }
  return
}

// A hardware loop is one block.
// CHECK-LABEL: branches:
// REMARK: loop is not tail-predicated: its body branches
func.func @branches(%a: !words, %b: !words) attributes {armature.shapes = "N,N+1"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  cf.br ^body(%c0 : index)
^body(%i: index):
  %left = arith.subi %n, %i : index
  %m = vector.create_mask %left : !m
  %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
  %sum = vector.reduction <add>, %x : !v into i32
  %positive = arith.cmpi sgt, %sum, %w0 : i32
  cf.cond_br %positive, ^store, ^latch
^store:
  memref.store %sum, %b[%i] : !words
  cf.br ^latch
^latch:
  %next = arith.addi %i, %c4 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^body(%next : index), ^exit
^exit:
  return
}
