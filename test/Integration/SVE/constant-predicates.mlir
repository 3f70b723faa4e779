// LLVM folds an interleave of constant predicates to a form that it cannot select.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512

func.func @odd_lanes(%a: memref<256xi8>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant dense<false> : vector<[4]xi1>
  %all = arith.constant dense<true> : vector<[4]xi1>
  %ones = arith.constant dense<1> : vector<[8]xi8>
  %odd = vector.interleave %none, %all : vector<[4]xi1> -> vector<[8]xi1>
  vector.maskedstore %a[%c0], %odd, %ones : memref<256xi8>, vector<[8]xi1>, vector<[8]xi8>
  return
}
func.func @odd_lanes_reference(%a: memref<256xi8>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i8
  %vscale = vector.vscale
  %lanes = arith.muli %vscale, %c8 : index
  scf.for %i = %c1 to %lanes step %c2 {
    memref.store %one, %a[%i] : memref<256xi8>
  }
  return
}
