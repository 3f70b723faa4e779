// Loops in the spellings of upstream's vectoriser become hardware loops too.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=0..40

!v = vector<4xi32>
!m = vector<4xi1>

// CHECK-LABEL: multi_reduction:
// CHECK: lstp
// CHECK: vaddva
// CHECK: letp
func.func @multi_reduction(%a: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%s = %z) -> i32 {
    %k = arith.subi %n, %i : index
    %m = vector.create_mask %k : !m
    %p = vector.transfer_read %a[%i], %z, %m : memref<?xi32>, !v
    %t = vector.mask %m { vector.multi_reduction <add>, %p, %s [0] : !v to i32 } : !m -> i32
    scf.yield %t : i32
  }
  return %r : i32
}

// CHECK-LABEL: contraction:
// CHECK: lstp
// CHECK: vmlava.s8
// CHECK: letp
func.func @contraction(%a: memref<?xi8>, %b: memref<?xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %zs = arith.constant dense<0> : vector<16xi8>
  %n = memref.dim %a, %c0 : memref<?xi8>
  %r = scf.for %i = %c0 to %n step %c16 iter_args(%s = %z) -> i32 {
    %k = arith.subi %n, %i : index
    %m = vector.create_mask %k : vector<16xi1>
    %p = vector.maskedload %a[%i], %m, %zs : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %q = vector.maskedload %b[%i], %m, %zs : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %pe = arith.extsi %p : vector<16xi8> to vector<16xi32>
    %qe = arith.extsi %q : vector<16xi8> to vector<16xi32>
    %t = vector.contract {indexing_maps=[affine_map<(k)->(k)>,affine_map<(k)->(k)>,affine_map<(k)->()>], iterator_types=["reduction"]} %pe, %qe, %s : vector<16xi32>, vector<16xi32> into i32
    scf.yield %t : i32
  }
  return %r : i32
}

// CHECK-LABEL: negated_compare:
// CHECK: lstp
// CHECK: letp
func.func @negated_compare(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zs = arith.constant dense<0> : !v
  %t = arith.constant dense<true> : !m
  %io = vector.step : vector<4xindex>
  %n = memref.dim %a, %c0 : memref<?xi32>
  %l = vector.broadcast %n : index to vector<4xindex>
  scf.for %i = %c1 to %n step %c4 {
    %bb = vector.broadcast %i : index to vector<4xindex>
    %x = arith.addi %io, %bb : vector<4xindex>
    %off = arith.cmpi uge, %x, %l : vector<4xindex>
    %m = arith.xori %off, %t : !m
    %j = arith.subi %i, %c1 : index
    %p = vector.maskedload %a[%i], %m, %zs : memref<?xi32>, !m, !v into !v
    %q = vector.maskedload %a[%j], %m, %zs : memref<?xi32>, !m, !v into !v
    %d = arith.subi %p, %q : !v
    %pos = arith.cmpi sgt, %d, %zs : !v
    %mm = arith.andi %m, %pos : !m
    vector.maskedstore %b[%i], %mm, %d : memref<?xi32>, !m, !v
  }
  return
}

// CHECK-LABEL: one_row:
// CHECK: lstp
// CHECK: letp
func.func @one_row(%a: memref<2x?xi32>, %b: memref<2x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c1 : memref<2x?xi32>
  scf.for %i = %c0 to %n step %c4 {
    %k = arith.subi %n, %i : index
    %m = vector.create_mask %c1, %k : vector<1x4xi1>
    %p = vector.transfer_read %a[%c1, %i], %z, %m {in_bounds=[true,true]} : memref<2x?xi32>, vector<1x4xi32>
    %q = arith.muli %p, %p : vector<1x4xi32>
    vector.transfer_write %q, %b[%c0, %i], %m {in_bounds=[true,true]} : vector<1x4xi32>, memref<2x?xi32>
  }
  return
}

// CHECK-LABEL: parallel:
// CHECK: lstp
// CHECK: letp
func.func @parallel(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.parallel (%i) = (%c0) to (%n) step (%c4) {
    %p = vector.transfer_read %a[%i], %z : memref<?xi32>, !v
    vector.transfer_write %p, %b[%i] : !v, memref<?xi32>
  }
  return
}
