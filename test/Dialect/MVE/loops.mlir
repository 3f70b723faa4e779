// RUN: armature-opt %s --mve-open-loops | FileCheck %s --check-prefix=OPEN
// RUN: armature-opt %s --mve-lower-loops | FileCheck %s --check-prefix=LOWER
// RUN: armature-opt %s --mve-guard-predicates | FileCheck %s --check-prefix=GUARD
// RUN: armature-opt %s --mve-widen-predicate-arguments | FileCheck %s --check-prefix=WIDEN
// RUN: armature-opt %s --canonicalize | FileCheck %s --check-prefix=FOLD

!v = vector<4xf32>

// OPEN-LABEL: @sums_exponentials
// OPEN: scf.for unsigned %[[I:.*]] = %c0 to %[[N:.*]] step %c4
// OPEN:   %[[LEFT:.*]] = arith.subi %[[N]], %[[I]]
// OPEN:   %[[MASK:.*]] = mve.vctp %[[LEFT]]
// OPEN:   arith.select %[[MASK]]
// LOWER-LABEL: @sums_exponentials
// LOWER: scf.if
// LOWER:   scf.while (%{{.*}} = %c0, %[[LEFT:[^ ]*]] = %arg1, %[[OLD:[^ ]*]] = %arg2)
// LOWER:     %[[MASK:.*]] = mve.vctp %[[LEFT]]
// LOWER:     arith.select %[[MASK]], %{{.*}}, %[[OLD]]
// LOWER:     arith.cmpi ugt, %[[LEFT]], %c4
// GUARD-LABEL: @sums_exponentials
// GUARD: mve.loop
func.func @sums_exponentials(%x: memref<?xf32>, %n: index, %init: !v) -> !v {
  %r = mve.loop (%i, %m) over %n : vector<4xi1> iter_args(%acc = %init) -> (!v) {
    %v = mve.vldr %x[%i] mask %m : memref<?xf32>, !v
    %e = math.exp %v : !v
    %next = arith.addf %acc, %e : !v
    mve.yield %next : !v
  }
  return %r : !v
}

// GUARD-LABEL: @unverified
// GUARD: llvm.arm.mve.pred.i2v
// GUARD: scf.for
// GUARD:   %[[CLAMPED:.*]] = arith.minui
// GUARD:   mve.vctp %[[CLAMPED]]
func.func @unverified(%x: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %fixed = mve.vctp %n : index -> vector<4xi1>
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %m = mve.vctp %left : index -> vector<4xi1>
    %v = mve.vldr %x[%c0] mask %fixed : memref<?xf32>, !v
    mve.vstr %v, %x[%i] mask %m : memref<?xf32>, !v
  }
  return
}

// GUARD-LABEL: @no_loop
// GUARD-NOT: arith.minui
// GUARD: mve.vctp
// WIDEN-LABEL: @no_loop() -> (vector<4xi8>, vector<4xi8>)
// WIDEN: arith.extui
// FOLD-LABEL: @no_loop
// FOLD-DAG: dense<[true, true, true, false]>
// FOLD-DAG: dense<true>
func.func @no_loop() -> (vector<4xi1>, vector<4xi1>) {
  %three = arith.constant 3 : i32
  %huge = arith.constant -1 : index
  %some = mve.vctp %three : i32 -> vector<4xi1>
  %all = mve.vctp %huge : index -> vector<4xi1>
  return %some, %all : vector<4xi1>, vector<4xi1>
}
