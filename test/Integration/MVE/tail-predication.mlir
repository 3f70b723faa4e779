// Each form of vectorised loop becomes a hardware loop, and is right for every
// count. A second run of the pass changes nothing.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0..40
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --mve-tail-predication -o %t.once
// RUN: armature-opt %t.once --mve-tail-predication | diff - %t.once

!words = memref<?xi32>
!v = vector<4xi32>
!m = vector<4xi1>
!part = memref<?xi32, strided<[1], offset: ?>>

// A mask of the elements that remain.
// CHECK-LABEL: create_mask:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @create_mask(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// Lane numbers against the count, signed.
// CHECK-LABEL: below_count:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @below_count(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  %limit = vector.broadcast %n32 : i32 to !v
  scf.for %i = %c0 to %n step %c4 {
    %i32 = arith.index_cast %i : index to i32
    %base = vector.broadcast %i32 : i32 to !v
    %lanes = arith.addi %base, %iota : !v
    %m = arith.cmpi slt, %lanes, %limit : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The count less one against lane numbers, unsigned.
// CHECK-LABEL: up_to_last:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @up_to_last(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  %last = arith.subi %n32, %w1 : i32
  %limit = vector.broadcast %last : i32 to !v
  scf.for %i = %c0 to %n step %c4 {
    %i32 = arith.index_cast %i : index to i32
    %base = vector.broadcast %i32 : i32 to !v
    %lanes = arith.addi %base, %iota : !v
    %m = arith.cmpi uge, %limit, %lanes : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// Bare lane numbers against what remains, in index lanes.
// CHECK-LABEL: below_remaining:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @below_remaining(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %lanes = vector.step : vector<4xindex>
    %limit = vector.broadcast %left : index to vector<4xindex>
    %m = arith.cmpi slt, %lanes, %limit : vector<4xindex>
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The compare is in 64 bits.
// CHECK-LABEL: wide_compare:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @wide_compare(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  %iota = arith.constant dense<[0, 1, 2, 3]> : vector<4xi64>
  %n64 = arith.index_cast %n : index to i64
  %limit = vector.broadcast %n64 : i64 to vector<4xi64>
  scf.for %i = %c0 to %n step %c4 {
    %i64 = arith.index_cast %i : index to i64
    %base = vector.broadcast %i64 : i64 to vector<4xi64>
    %lanes = arith.addi %base, %iota : vector<4xi64>
    %m = arith.cmpi slt, %lanes, %limit : vector<4xi64>
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// LLVM's active-lane mask.
// CHECK-LABEL: lane_mask:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @lane_mask(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  scf.for %i = %c0 to %n step %c4 {
    %i32 = arith.index_cast %i : index to i32
    %m = llvm.intr.get.active.lane.mask %i32, %n32 : i32, i32 to !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The lane numbers are carried.
// CHECK-LABEL: vector_induction:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @vector_induction(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  %limit = vector.broadcast %n32 : i32 to !v
  %fours = arith.constant dense<4> : !v
  %end = scf.for %i = %c0 to %n step %c4 iter_args(%lanes = %iota) -> !v {
    %m = arith.cmpi ult, %lanes, %limit : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
    %next = arith.addi %lanes, %fours : !v
    scf.yield %next : !v
  }
  return
}

// The loop counts vectors.
// CHECK-LABEL: counts_trips:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @counts_trips(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  %trips = arith.ceildivui %n, %c4 : index
  scf.for %t = %c0 to %trips step %c1 {
    %i = arith.muli %t, %c4 : index
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// The start is unknown, so the range is tested at run time.
// CHECK-LABEL: from_offset:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @from_offset(%a: !words, %b: !words, %from: index)
    attributes {armature.shapes = "N,N,3"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %from to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}

// As upstream's masked vectoriser leaves a tiled loop.
// CHECK-LABEL: subviews:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @subviews(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w0 = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %size = affine.min affine_map<(i)[n] -> (n - i, 4)>(%i)[%n]
    %from = memref.subview %a[%i] [%size] [1] : !words to !part
    %to = memref.subview %b[%i] [%size] [1] : !words to !part
    %m = vector.create_mask %size : !m
    %x = vector.mask %m { vector.transfer_read %from[%c0], %w0 {in_bounds = [true]} : !part, !v } : !m -> !v
    %y = arith.muli %x, %x : !v
    vector.mask %m { vector.transfer_write %y, %to[%c0] {in_bounds = [true]} : !v, !part } : !m
  }
  return
}

// The target may be too short, which is tested at run time.
// CHECK-LABEL: masked_transfers:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @masked_transfers(%a: !words, %b: !words)
    attributes {armature.shapes = "N,17"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w7 = arith.constant 7 : i32
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.transfer_read %a[%i], %w7, %m : !words, !v
    %y = arith.muli %x, %x : !v
    vector.transfer_write %y, %b[%i], %m : !v, !words
  }
  return
}

// Only the bounds mask the transfers.
// CHECK-LABEL: bounded_transfers:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @bounded_transfers(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %w7 = arith.constant 7 : i32
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %x = vector.transfer_read %a[%i], %w7 : !words, !v
    %y = arith.muli %x, %x : !v
    vector.transfer_write %y, %b[%i] : !v, !words
  }
  return
}

// A top-tested loop on the elements that remain.
// CHECK-LABEL: while_counting_down:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @while_counting_down(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  %end:2 = scf.while (%at = %c0, %todo = %n) : (index, index) -> (index, index) {
    %more = arith.cmpi sgt, %todo, %c0 : index
    scf.condition(%more) %at, %todo : index, index
  } do {
^body(%i: index, %left: index):
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.muli %x, %x : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
    %next = arith.addi %i, %c4 : index
    %rest = arith.subi %left, %c4 : index
    scf.yield %next, %rest : index, index
  }
  return
}

// A header block and a body.
// CHECK-LABEL: branches_top_tested:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @branches_top_tested(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %left = arith.subi %n, %i : index
  %m = vector.create_mask %left : !m
  %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
  %y = arith.muli %x, %x : !v
  vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  %next = arith.addi %i, %c4 : index
  cf.br ^head(%next : index)
^exit:
  return
}

// A bottom-tested block that runs once even with no elements.
// CHECK-LABEL: branches_unguarded:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @branches_unguarded(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  cf.br ^body(%c0 : index)
^body(%i: index):
  %left = arith.subi %n, %i : index
  %m = vector.create_mask %left : !m
  %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
  %y = arith.muli %x, %x : !v
  vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  %next = arith.addi %i, %c4 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^body(%next : index), ^exit
^exit:
  return
}

// As LLVM's vectoriser leaves a dot product, with a select after the loop.
// CHECK-LABEL: branches_rounded_up:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vmlava.{{[su]}}32
// CHECK: letp
func.func @branches_rounded_up(%a: !words, %b: !words) -> i32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %w0 = arith.constant 0 : i32
  %w1 = arith.constant 1 : i32
  %w3 = arith.constant 3 : i32
  %w4 = arith.constant 4 : i32
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  %none = arith.cmpi eq, %n32, %w0 : i32
  cf.cond_br %none, ^exit(%w0 : i32), ^setup
^setup:
  %whole = arith.constant -4 : i32
  %over = arith.addi %n32, %w3 : i32
  %end = arith.andi %over, %whole : i32
  %last = arith.subi %n32, %w1 : i32
  %limit = vector.broadcast %last : i32 to !v
  cf.br ^body(%w0, %zeros : i32, !v)
^body(%at: i32, %sum: !v):
  %i = arith.index_cast %at : i32 to index
  %base = vector.broadcast %at : i32 to !v
  %lanes = arith.addi %base, %iota : !v
  %m = arith.cmpi ule, %lanes, %limit : !v
  %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
  %y = vector.maskedload %b[%i], %m, %zeros : !words, !m, !v into !v
  %product = arith.muli %x, %y : !v
  %more = arith.addi %product, %sum : !v
  %next = arith.addi %at, %w4 : i32
  %done = arith.cmpi eq, %next, %end : i32
  cf.cond_br %done, ^middle, ^body(%next, %more : i32, !v)
^middle:
  %kept = arith.select %m, %more, %sum : !m, !v
  %total = vector.reduction <add>, %kept : !v into i32
  cf.br ^exit(%total : i32)
^exit(%result: i32):
  return %result : i32
}

// The last two accumulators start apart, which shows when there is no trip.
// CHECK-LABEL: last_two_differ:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @last_two_differ(%a: !words, %b: !words) -> i32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %n32 = arith.index_cast %n : index to i32
  %limit = vector.broadcast %n32 : i32 to !v
  %nines = arith.constant dense<9> : !v
  %end:3 = scf.for %i = %c0 to %n step %c4
      iter_args(%sum = %iota, %earlier = %nines, %seen = %iota) -> (!v, !v, !v) {
    %i32 = arith.index_cast %i : index to i32
    %base = vector.broadcast %i32 : i32 to !v
    %lanes = arith.addi %base, %iota : !v
    %m = arith.cmpi ult, %lanes, %limit : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = vector.maskedload %b[%i], %m, %zeros : !words, !m, !v into !v
    %product = arith.muli %x, %y : !v
    %raised = arith.addi %product, %nines : !v
    %next = arith.xori %raised, %sum : !v
    scf.yield %next, %sum, %lanes : !v, !v, !v
  }
  %m = arith.cmpi ult, %end#2, %limit : !v
  %kept = arith.select %m, %end#0, %end#1 : !m, !v
  %total = vector.reduction <mul>, %kept : !v into i32
  return %total : i32
}

// The select cannot fold, so it gets a mask of its own.
// CHECK-LABEL: own_last_mask:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
// CHECK: {{vctp|vmsr}}
func.func @own_last_mask(%a: !words, %b: !words, %out: memref<4xi32>)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %n = memref.dim %a, %c0 : !words
  %all = arith.constant dense<true> : !m
  %end:2 = scf.for %i = %c0 to %n step %c4 iter_args(%sum = %iota, %seen = %all) -> (!v, !m) {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = vector.maskedload %b[%i], %m, %zeros : !words, !m, !v into !v
    %product = arith.muli %x, %y : !v
    %next = arith.subi %product, %sum : !v
    scf.yield %next, %m : !v, !m
  }
  %kept = arith.select %end#1, %end#0, %zeros : !m, !v
  vector.store %kept, %out[%c0] : memref<4xi32>, !v
  return
}

// Wide accumulators become one scalar.
// CHECK-LABEL: dot_bytes:
// CHECK: lstp.8
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vmlava.s8
// CHECK: letp
func.func @dot_bytes(%a: memref<?xi8>, %b: memref<?xi8>) -> i32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %n = memref.dim %a, %c0 : memref<?xi8>
  %zeros = arith.constant dense<0> : vector<16xi8>
  %init = arith.constant dense<1> : vector<16xi32>
  %end = scf.for %i = %c0 to %n step %c16 iter_args(%acc = %init) -> vector<16xi32> {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : vector<16xi1>
    %x = vector.maskedload %a[%i], %m, %zeros : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %y = vector.maskedload %b[%i], %m, %zeros : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %wx = arith.extsi %x : vector<16xi8> to vector<16xi32>
    %wy = arith.extsi %y : vector<16xi8> to vector<16xi32>
    %product = arith.muli %wx, %wy : vector<16xi32>
    %next = arith.addi %acc, %product : vector<16xi32>
    scf.yield %next : vector<16xi32>
  }
  %total = vector.reduction <add>, %end : vector<16xi32> into i32
  return %total : i32
}

// A reduction on each trip, into 64 bits.
// CHECK-LABEL: dot_long:
// CHECK: lstp.16
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vmlalva.u16
// CHECK: letp
func.func @dot_long(%a: memref<?xi16>, %b: memref<?xi16>) -> i64
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?xi16>
  %zeros = arith.constant dense<0> : vector<8xi16>
  %init = arith.constant 5 : i64
  %end = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %init) -> i64 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : vector<8xi1>
    %x = vector.maskedload %a[%i], %m, %zeros : memref<?xi16>, vector<8xi1>, vector<8xi16> into vector<8xi16>
    %y = vector.maskedload %b[%i], %m, %zeros : memref<?xi16>, vector<8xi1>, vector<8xi16> into vector<8xi16>
    %wx = arith.extui %x : vector<8xi16> to vector<8xi64>
    %wy = arith.extui %y : vector<8xi16> to vector<8xi64>
    %product = arith.muli %wx, %wy : vector<8xi64>
    %next = vector.reduction <add>, %product, %acc : vector<8xi64> into i64
    scf.yield %next : i64
  }
  return %end : i64
}

// A select keeps the inactive lanes out.
// CHECK-LABEL: sum_selected:
// CHECK: lstp.16
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vaddva
// CHECK: letp
func.func @sum_selected(%a: memref<?xi16>, %b: memref<?xi16>) -> i16
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?xi16>
  %zeros = arith.constant dense<0> : vector<8xi16>
  %init = arith.constant dense<0> : vector<8xi16>
  %end = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %init) -> vector<8xi16> {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : vector<8xi1>
    %x = vector.maskedload %a[%i], %m, %zeros : memref<?xi16>, vector<8xi1>, vector<8xi16> into vector<8xi16>
    %threes = arith.constant dense<3> : vector<8xi16>
    %term = arith.addi %x, %threes : vector<8xi16>
    %sum = arith.addi %acc, %term : vector<8xi16>
    %next = arith.select %m, %sum, %acc : vector<8xi1>, vector<8xi16>
    scf.yield %next : vector<8xi16>
  }
  %total = vector.reduction <add>, %end : vector<8xi16> into i16
  return %total : i16
}

// A masked reduction.
// CHECK-LABEL: greatest:
// CHECK: lstp.8
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vmaxv.s8
// CHECK: letp
func.func @greatest(%a: memref<?xi8>, %b: memref<?xi8>) -> i8
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %n = memref.dim %a, %c0 : memref<?xi8>
  %zeros = arith.constant dense<0> : vector<16xi8>
  %init = arith.constant -100 : i8
  %end = scf.for %i = %c0 to %n step %c16 iter_args(%acc = %init) -> i8 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : vector<16xi1>
    %x = vector.maskedload %a[%i], %m, %zeros : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %next = vector.mask %m { vector.reduction <maxsi>, %x, %acc : vector<16xi8> into i8 } : vector<16xi1> -> i8
    scf.yield %next : i8
  }
  return %end : i8
}

// Inactive lanes add zero.
// CHECK-LABEL: dot_floats:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vfma.f32
// CHECK: letp
func.func @dot_floats(%a: memref<?xf32>, %b: memref<?xf32>) -> f32
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %init = arith.constant dense<-0.0> : vector<4xf32>
  %end = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %init) -> vector<4xf32> {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : vector<4xi1>
    %x = vector.maskedload %a[%i], %m, %zeros : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %y = vector.maskedload %b[%i], %m, %zeros : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %next = vector.fma %x, %y, %acc : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %total = vector.reduction <add>, %end : vector<4xf32> into f32
  return %total : f32
}

// The inner loop of a nest.
// CHECK-LABEL: rows:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @rows(%a: memref<?x?xi32>, %b: memref<?x?xi32>)
    attributes {armature.shapes = "3xN,3xN"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %rows = memref.dim %a, %c0 : memref<?x?xi32>
  %n = memref.dim %a, %c1 : memref<?x?xi32>
  scf.for %row = %c0 to %rows step %c1 {
    scf.for %i = %c0 to %n step %c4 {
      %left = arith.subi %n, %i : index
      %m = vector.create_mask %left : !m
      %x = vector.maskedload %a[%row, %i], %m, %zeros : memref<?x?xi32>, !m, !v into !v
      %y = arith.muli %x, %x : !v
      vector.maskedstore %b[%row, %i], %m, %y : memref<?x?xi32>, !m, !v
    }
  }
  return
}

// A second mask joins the tail mask.
// CHECK-LABEL: conditional_store:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst}}
// CHECK: letp
func.func @conditional_store(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = vector.create_mask %left : !m
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %small = arith.cmpi sle, %x, %zeros : !v
    %both = arith.andi %m, %small : !m
    vector.maskedstore %b[%i], %both, %x : !words, !m, !v
  }
  return
}

// LLVM's spelling: an insert and a shuffle broadcast, and an `or` adds the lanes.
// CHECK-LABEL: shuffled_and_ored:
// CHECK: lstp.32
// CHECK-NOT: {{vctp|vpst|vcmp|vpt}}
// CHECK: letp
func.func @shuffled_and_ored(%a: !words, %b: !words, %n: i32)
    attributes {armature.shapes = "N,N,N"} {
  %w0 = arith.constant 0 : i32
  %w4 = arith.constant 4 : i32
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3]> : !v
  %limit = vector.broadcast %n : i32 to !v
  scf.for %at = %w0 to %n step %w4 : i32 {
    %first = vector.insert %at, %zeros[0] : i32 into !v
    %base = vector.shuffle %first, %zeros [0, 0, 0, 0] : !v, !v
    %lanes = arith.ori %base, %iota : !v
    %m = arith.cmpi ult, %lanes, %limit : !v
    %i = arith.index_cast %at : i32 to index
    %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
    %y = arith.addi %x, %lanes : !v
    vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  }
  return
}
