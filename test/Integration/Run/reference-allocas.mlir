// The reference's stack does not grow with the trips of a loop.
// RUN: armature run %s --mcpu=neoverse-v2 --check

func.func @fixed_and_dynamic(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %trips = arith.constant 100000 : index
  %large = arith.constant 8192 : index
  scf.for %i = %c0 to %trips step %c1 {
    %k = arith.remui %i, %c4 : index
    %size = arith.addi %large, %k : index
    %fixed = memref.alloca() : memref<8192xi32>
    %dynamic = memref.alloca(%size) : memref<?xi32>
    %x = memref.load %a[%k] : memref<4xi32>
    memref.store %x, %fixed[%k] : memref<8192xi32>
    %y = memref.load %fixed[%k] : memref<8192xi32>
    memref.store %y, %dynamic[%k] : memref<?xi32>
    %z = memref.load %dynamic[%k] : memref<?xi32>
    %n = arith.index_cast %i : index to i32
    %sum = arith.addi %z, %n : i32
    memref.store %sum, %a[%k] : memref<4xi32>
  }
  return
}
