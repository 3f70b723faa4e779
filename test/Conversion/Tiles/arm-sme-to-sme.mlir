// RUN: armature-opt %s --armature-convert-arm-sme-to-sme | FileCheck %s

!row = vector<[4]xf32>
!tile = vector<[4]x[4]xf32>

// CHECK-LABEL: func @accumulate
// CHECK-NEXT: %[[TILE:.*]] = sme.alloc_tile
// CHECK-NEXT: sme.zero %[[TILE]]
// CHECK-NEXT: scf.for
// CHECK-NEXT:   sme.mopa %[[TILE]]
// CHECK-NEXT: }
// CHECK-NEXT: sme.read_slices vertical %[[TILE]]
func.func @accumulate(%x: !row, %i: index, %n: index) -> !row {
  %zero = arm_sme.zero : !tile
  %sum = scf.for %k = %i to %n step %n iter_args(%old = %zero) -> !tile {
    %new = arm_sme.outerproduct %x, %x acc(%old) : !row, !row
    scf.yield %new : !tile
  }
  %column = arm_sme.extract_tile_slice %sum[%i] layout<vertical> : !row from !tile
  return %column : !row
}

// The first of two updates works on a copy.
// CHECK-LABEL: func @two_updates
// CHECK:      sme.mopa %[[SEED:[0-9]+]]
// CHECK-NEXT: %[[COPY:.*]] = sme.alloc_tile
// CHECK-NEXT: sme.copy %[[SEED]], %[[COPY]]
// CHECK-NEXT: sme.mops %[[COPY]]
// CHECK-NEXT: sme.write_slices %[[SEED]]
func.func @two_updates(%x: !row, %i: index) -> (!row, !row) {
  %seed = arm_sme.outerproduct %x, %x : !row, !row
  %a = arm_sme.outerproduct %x, %x kind<sub> acc(%seed) : !row, !row
  %b = arm_sme.insert_tile_slice %x, %seed[%i] : !row into !tile
  %from_a = arm_sme.extract_tile_slice %a[%i] : !row from !tile
  %from_b = arm_sme.extract_tile_slice %b[%i] : !row from !tile
  return %from_a, %from_b : !row, !row
}

// A zero that CSE has shared is made again for each user, never copied.
// CHECK-LABEL: func @shared_zero
// CHECK-NOT: sme.copy
// CHECK: sme.zero
// CHECK-NOT: sme.copy
// CHECK: sme.zero
func.func @shared_zero(%x: !row, %i: index) -> (!row, !row) {
  %zero = arm_sme.zero : !tile
  %a = arm_sme.outerproduct %x, %x acc(%zero) : !row, !row
  %b = arm_sme.insert_tile_slice %x, %zero[%i] : !row into !tile
  %from_a = arm_sme.extract_tile_slice %a[%i] : !row from !tile
  %from_b = arm_sme.extract_tile_slice %b[%i] : !row from !tile
  return %from_a, %from_b : !row, !row
}
