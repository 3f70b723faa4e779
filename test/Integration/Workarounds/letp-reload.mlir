// The inner loop holds more vectors than there are registers, so LLVM reloads one
// in it. With `letp`, the last trip would leave some of its lanes stale for the
// next column.

// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=11 --remarks 2>&1 | FileCheck %s
// CHECK: LLVM declined letp for 1 of
// CHECK: checks passed: 1 of 1

// Without hardware loops LLVM would drop copies of vectors.
// RUN: not armature compile %s --mcpu=cortex-m55 --mattr=-lob -o %t.o 2>&1 | FileCheck %s --check-prefix=NO-LOOPS
// NO-LOOPS: error: feature 'mve' needs 'lob'

#place = affine_map<(i, column) -> (i * 3 + column)>

func.func @columns(%x: memref<192xi16>, %sums: memref<64xf16>, %keys: memref<64xi16>, %n: index)
    attributes {armature.shapes = "192,64,64,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %zeros = arith.constant dense<0.0> : vector<8xf16>
  %offsets = arith.constant dense<[0, 3, 6, 9, 12, 15, 18, 21]> : vector<8xi16>
  %k0 = affine.vector_load %keys[0] : memref<64xi16>, vector<8xi16>
  %k1 = affine.vector_load %keys[8] : memref<64xi16>, vector<8xi16>
  %k2 = affine.vector_load %keys[16] : memref<64xi16>, vector<8xi16>
  %k3 = affine.vector_load %keys[24] : memref<64xi16>, vector<8xi16>
  %k4 = affine.vector_load %keys[32] : memref<64xi16>, vector<8xi16>
  scf.for %column = %c0 to %c3 step %c1 {
    scf.for %i = %c0 to %n step %c8 {
      %left = arith.subi %n, %i : index
      %mask = mve.vctp %left : index -> vector<8xi1>
      %first = affine.apply #place(%i, %column)
      %sum = vector.maskedload %sums[%i], %mask, %zeros : memref<64xf16>, vector<8xi1>, vector<8xf16> into vector<8xf16>
      %number = mve.gather unsigned %x[%first][%offsets] mask %mask : memref<192xi16>, vector<8xi16>
      %score = arith.sitofp %number : vector<8xi16> to vector<8xf16>
      %share = arith.divf %score, %sum : vector<8xf16>
      %r0 = arith.bitcast %share : vector<8xf16> to vector<8xi16>
      %r1 = arith.muli %r0, %k0 : vector<8xi16>
      %r2 = arith.xori %r1, %k1 : vector<8xi16>
      %r3 = arith.muli %r2, %k2 : vector<8xi16>
      %r4 = arith.xori %r3, %k3 : vector<8xi16>
      %r5 = arith.muli %r4, %k4 : vector<8xi16>
      mve.scatter %r5, %x[%first][%offsets] mask %mask : memref<192xi16>, vector<8xi16>
    }
  } {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
  return
}

func.func @columns_reference(%x: memref<192xi16>, %sums: memref<64xf16>, %keys: memref<64xi16>, %n: index) {
  affine.for %column = 0 to 3 {
    affine.for %i = 0 to %n {
      %k0 = affine.load %keys[%i mod 8] : memref<64xi16>
      %k1 = affine.load %keys[8 + %i mod 8] : memref<64xi16>
      %k2 = affine.load %keys[16 + %i mod 8] : memref<64xi16>
      %k3 = affine.load %keys[24 + %i mod 8] : memref<64xi16>
      %k4 = affine.load %keys[32 + %i mod 8] : memref<64xi16>
      %sum = affine.load %sums[%i] : memref<64xf16>
      %number = affine.load %x[%i * 3 + %column] : memref<192xi16>
      %score = arith.sitofp %number : i16 to f16
      %share = arith.divf %score, %sum : f16
      %r0 = arith.bitcast %share : f16 to i16
      %r1 = arith.muli %r0, %k0 : i16
      %r2 = arith.xori %r1, %k1 : i16
      %r3 = arith.muli %r2, %k2 : i16
      %r4 = arith.xori %r3, %k3 : i16
      %r5 = arith.muli %r4, %k4 : i16
      affine.store %r5, %x[%i * 3 + %column] : memref<192xi16>
    }
  }
  return
}
