// A private tile goes round a loop in a function that preserves ZA. The program
// is valid before tile allocation, and again after it.
// RUN: armature run %s --mcpu=apple-m4 --self-check --vector-bits=all
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-legalize --sme-allocate-tiles \
// RUN:   | armature run - --mcpu=apple-m4 --self-check

!words = vector<[4]xi32>

func.func private @sum(%trips: index) -> i32 attributes {no_inline, arm_streaming, arm_preserves_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %twos = arith.constant dense<2> : !words
  %first = sme.alloc_tile : !sme.tile<i32>
  sme.zero %first : !sme.tile<i32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%tile = %first) -> !sme.tile<i32> {
    sme.addha %tile, %twos : !sme.tile<i32>, !words
    scf.yield %tile : !sme.tile<i32>
  }
  %row = sme.read_slices %last[%c0] : !sme.tile<i32>, !words
  %sum = vector.extract %row[0] : i32 from !words
  return %sum : i32
}

func.func @main() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %c5 = arith.constant 5 : index
  %ten = arith.constant 10 : i32
  %sum = func.call @sum(%c5) : (index) -> i32
  %error = arith.subi %sum, %ten : i32
  return %error : i32
}
