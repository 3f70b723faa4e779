// LLVM would make the loop's first value, with an SVE instruction, before the function enters streaming mode.

// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all

func.func @running_maximum(%x: memref<91xi16>, %y: memref<8xi16>) attributes {arm_locally_streaming} {
  %ones = arith.constant dense<1> : vector<8xi16>
  %largest = affine.for %i = 0 to 84 iter_args(%before = %ones) -> vector<8xi16> {
    %window = vector.load %x[%i] : memref<91xi16>, vector<8xi16>
    %after = arith.maxui %window, %before : vector<8xi16>
    affine.yield %after : vector<8xi16>
  }
  affine.vector_store %largest, %y[0] : memref<8xi16>, vector<8xi16>
  return
}
