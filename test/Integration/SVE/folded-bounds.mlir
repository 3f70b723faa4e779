// Upstream's folder marks these transfers as in bounds, which they are only at 128 bits.
// RUN: armature-opt %s --canonicalize | armature run - --mcpu=neoverse-v2 --check --vector-bits=all

func.func @copy(%from: memref<5xi32>, %to: memref<5xi32>) {
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %from[%c1], %pad : memref<5xi32>, vector<[4]xi32>
  vector.transfer_write %v, %to[%c1] : vector<[4]xi32>, memref<5xi32>
  return
}

func.func @copy_reference(%from: memref<5xi32>, %to: memref<5xi32>) {
  affine.for %i = 1 to 5 {
    %element = affine.load %from[%i] : memref<5xi32>
    affine.store %element, %to[%i] : memref<5xi32>
  }
  return
}
