// Scalar forms that upstream's canonicalizer or lowering gets wrong.

// RUN: armature-opt %s --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --sizes=4294967681 | FileCheck %s --check-prefix=VALUES

// CHECK-LABEL:   @round_trips
// CHECK-COUNT-3: arith.trunci
// VALUES:      result 0: index = -127
// VALUES-NEXT: result 1: index = 129
// VALUES-NEXT: result 2: index = 385
func.func @round_trips(%i: index) -> (index, index, index) {
  %byte = arith.index_cast %i : index to i8
  %a = arith.index_cast %byte : i8 to index
  %unsigned = arith.index_castui %i : index to i8
  %b = arith.index_castui %unsigned : i8 to index
  %word = arith.index_cast %i : index to i32
  %c = arith.index_cast %word : i32 to index
  return %a, %b, %c : index, index, index
}

// VALUES: result 0: i32 = 2
func.func @switch(%i: index) -> i32 {
  %r = scf.index_switch %i -> i32
  case 385 {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  default {
    %two = arith.constant 2 : i32
    scf.yield %two : i32
  }
  return %r : i32
}

// CHECK-LABEL: @no_lane
// CHECK:       vector.mask {{.*}} vector.reduction
// VALUES:      result 0: i32 = 0
func.func @no_lane(%i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %negative = arith.subi %c0, %i : index
  %mask = vector.create_mask %negative : vector<1xi1>
  %lane = arith.constant dense<7> : vector<1xi32>
  %sum = vector.mask %mask { vector.reduction <add>, %lane : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %sum : i32
}
