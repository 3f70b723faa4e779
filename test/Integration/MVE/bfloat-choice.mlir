// A bf16 that is chosen in one block and read in another needs no rounding routine.
// RUN: armature run %s --mcpu=cortex-m55 --check --data=extreme --tolerance=0
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | FileCheck %s --implicit-check-not='phi bfloat' --implicit-check-not=', bfloat %'

// CHECK: define {{.*}} @last_larger
func.func @last_larger(%x: memref<?xbf16>, %y: memref<?xbf16>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : bf16
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%kept = %zero) -> bf16 {
    %a = memref.load %x[%i] : memref<?xbf16>
    %b = memref.load %y[%i] : memref<?xbf16>
    %larger = arith.cmpf ogt, %a, %b : bf16
    %next = arith.select %larger, %a, %kept : bf16
    scf.yield %next : bf16
  }
  %wide = arith.extf %last : bf16 to f32
  return %wide : f32
}

// CHECK: define {{.*}} @delayed
func.func @delayed(%x: memref<64xbf16>, %y: memref<64xbf16>, %n: index) attributes {armature.shapes = "_,_,56"} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zeros = arith.constant dense<0.0> : vector<8xbf16>
  %last = scf.for %i = %c0 to %n step %c8 iter_args(%before = %zeros) -> vector<8xbf16> {
    vector.store %before, %y[%i] : memref<64xbf16>, vector<8xbf16>
    %now = vector.load %x[%i] : memref<64xbf16>, vector<8xbf16>
    scf.yield %now : vector<8xbf16>
  }
  return
}
