// RUN: split-file %s %t
// RUN: armature-opt %t/fits.mlir --armature-set-target=cpu=cortex-m55 --armature-narrow-index-constants | FileCheck %t/fits.mlir
// RUN: armature run %t/fits.mlir --mcpu=cortex-m55 --check --data=extreme --seed=1
// RUN: armature run %t/fits.mlir --mcpu=cortex-m55 --check --range=2147483647,2147483647 --entry=compare
// RUN: armature-opt %t/refused.mlir --split-input-file --armature-set-target=cpu=cortex-m55 --armature-input --armature-plan --verify-diagnostics -o /dev/null
// RUN: armature-opt %t/refused.mlir --split-input-file --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan -o /dev/null

//--- fits.mlir
// CHECK-LABEL: @compare
// CHECK:       arith.cmpi slt, {{.*}} : i64
// CHECK:       arith.cmpi ne, {{.*}} : i64
// CHECK:       arith.cmpi sgt, {{.*}} : vector<2xi64>
func.func @compare(%n: i32) -> (i1, i1, i1) {
  %i = arith.index_cast %n : i32 to index
  %large = arith.constant 3000000000 : index
  %a = arith.cmpi slt, %i, %large : index
  %larger = index.constant 6442450943
  %b = index.cmp ne(%i, %larger)
  %bounds = arith.constant dense<[-4294967296, 4294967296]> : vector<2xindex>
  %both = vector.broadcast %i : index to vector<2xindex>
  %tests = arith.cmpi sgt, %both, %bounds : vector<2xindex>
  %c = vector.reduction <xor>, %tests : vector<2xi1> into i1
  return %a, %b, %c : i1, i1, i1
}

// CHECK-LABEL: @clamp
// CHECK:       arith.constant 2147483647 : index
func.func @clamp(%n: i32) -> (i32, i32) {
  %i = arith.index_cast %n : i32 to index
  %largest = arith.constant 9223372036854775807 : i64
  %end = arith.index_cast %largest : i64 to index
  %past = arith.cmpi sgt, %end, %i : index
  %a = arith.select %past, %i, %end : index
  %b = affine.min affine_map<(i) -> (i, 8589934592)>(%i)
  %x = arith.index_cast %a : index to i32
  %y = arith.index_cast %b : index to i32
  return %x, %y : i32, i32
}

// CHECK-LABEL: @no_limit
// CHECK-NOT:   9223372036854775807
// CHECK:       return
func.func @no_limit(%n: i32, %limited: i1) -> (i1, i1) {
  %i = arith.index_cast %n : i32 to index
  %none = arith.constant 9223372036854775807 : index
  %ten = arith.constant 10 : index
  %limit = arith.select %limited, %ten, %none : index
  %a = arith.cmpi sle, %i, %limit : index
  %b = arith.cmpi eq, %limit, %none : index
  return %a, %b : i1, i1
}

// CHECK-LABEL: @hash
// CHECK:       arith.constant 2654435761 : index
func.func @hash(%n: i32) -> i32 {
  %i = arith.index_cast %n : i32 to index
  %prime = arith.constant 2654435761 : index
  %product = arith.muli %i, %prime : index
  %low = arith.index_cast %product : index to i32
  return %low : i32
}

//--- refused.mlir
func.func @divisor(%i: index) -> index {
  // expected-error @+1 {{4294967299 does not fit this target's 32-bit index}}
  %large = arith.constant 4294967299 : index
  %r = arith.remsi %i, %large : index
  return %r : index
}

// -----

func.func @bound(%m: memref<i32>, %x: i32) {
  // expected-error @+1 {{4294967297 does not fit}}
  affine.for %i = 0 to 4294967297 {
    affine.store %x, %m[] : memref<i32>
  }
  return
}

// -----

func.func @map(%i: index) -> index {
  // expected-error @+1 {{4294967298 does not fit}}
  %r = affine.apply affine_map<(i) -> (i floordiv 4294967298)>(%i)
  return %r : index
}

// -----

func.func @shift(%i: index) -> index {
  %c40 = arith.constant 40 : index
  // expected-error @+1 {{a shift by 40 does not fit}}
  %r = arith.shrui %i, %c40 : index
  return %r : index
}

// -----

func.func @case(%i: index, %a: i32, %b: i32) -> i32 {
  // expected-error @+1 {{4294967296 does not fit}}
  %r = scf.index_switch %i -> i32
  case 4294967296 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  return %r : i32
}

// -----

// expected-error @+1 {{4294967296 does not fit}}
memref.global constant @table : memref<2xindex> = dense<[1, 4294967296]>
