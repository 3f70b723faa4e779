// Each kind of vector schedule, forced at sizes that leave a tail in every loop.
// sums.mlir and permutations.mlir force those of the SME unit.

// DEFINE: %{run} = armature run --check --remarks --sizes=M=0/7,N=3/150
// RUN: %{run} %s --mcpu=apple-m4 2>&1 | FileCheck %s -DUNIT=NEON --check-prefixes=CHECK,NEON
// RUN: sed '/^\/\/ Only NEON/,$d' %s > %t.mlir
// RUN: sed 's/"neon"/"sve"/' %t.mlir | %{run} - --mcpu=neoverse-v2 --vector-bits=128,512 2>&1 | FileCheck %s -DUNIT=SVE
// RUN: sed 's/"neon"/"mve"/' %t.mlir | %{run} - --mcpu=cortex-m55 2>&1 | FileCheck %s -DUNIT=MVE

// A kernel that is asked for runs, however little it is given to do.
// RUN: armature run %s --mcpu=apple-m4 --check --profile --entry=on_sme | FileCheck %s --check-prefix=RAN
// RAN: on_sme.streaming

// CHECK: remark: vectorised with [[UNIT]]: {{.*}} parallel loop, 1 x 16 vectors a trip
func.func @unrolled(%a: memref<?xi32>, %b: memref<?xi32>) attributes {armature.shapes = "N,N"} {
  linalg.add {armature.schedule = #armature.schedule<kernel = "neon", unroll = 16>}
      ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%b : memref<?xi32>)
  return
}

// CHECK: remark: vectorised with [[UNIT]]: {{.*}} reduction loop, 2 x 2 vectors a trip
func.func @along_rows(%a: memref<?x?xi32>, %r: memref<?xi32>) attributes {armature.shapes = "MxN,M"} {
  linalg.reduce { arith.maxsi } ins(%a : memref<?x?xi32>) outs(%r : memref<?xi32>) dimensions = [1]
      {armature.schedule = #armature.schedule<kernel = "neon", along = 1, unroll = 2, across = 0, rows = 2>}
  return
}

// CHECK: remark: vectorised with [[UNIT]]: {{.*}} parallel loop, {{.*}} with strided accesses
func.func @across_rows(%a: memref<?x?xi32>, %r: memref<?xi32>) attributes {armature.shapes = "MxN,M"} {
  linalg.reduce { arith.maxsi } ins(%a : memref<?x?xi32>) outs(%r : memref<?xi32>) dimensions = [1]
      {armature.schedule = #armature.schedule<kernel = "neon", along = 0, rows = 1>}
  return
}

// CHECK: remark: vectorised with [[UNIT]]: {{.*}} with short rows joined
func.func @joined(%a: memref<3xi32>, %b: memref<23x3xi32>) {
  linalg.broadcast ins(%a : memref<3xi32>) outs(%b : memref<23x3xi32>) dimensions = [0]
      {armature.schedule = #armature.schedule<kernel = "neon", along = 1, join = 4>}
  return
}

// Only NEON has the rest.

// NEON: remark: vectorised with NEON: 8 lanes {{.*}} 8 x 1 vectors a trip, with transposed accesses
func.func @transposed(%a: memref<?x?xi8>, %b: memref<?x?xi8>) attributes {armature.shapes = "MxN,NxM"} {
  linalg.transpose ins(%a : memref<?x?xi8>) outs(%b : memref<?x?xi8>) permutation = [1, 0]
      {armature.schedule = #armature.schedule<kernel = "neon", along = 1, lanes = 8, unroll = 1, rows = 8>}
  return
}

// NEON: remark: vectorised with NEON: {{.*}} with interleaved accesses
func.func @interleaved(%a: memref<?x3xi16>, %b: memref<3x?xi16>) attributes {armature.shapes = "Nx3,3xN"} {
  linalg.transpose ins(%a : memref<?x3xi16>) outs(%b : memref<3x?xi16>) permutation = [1, 0]
      {armature.schedule = #armature.schedule<kernel = "neon", rows = 3>}
  return
}

// NEON: remark: vectorised with NEON: {{.*}} with short runs as single elements
func.func @runs(%a: memref<5x7x2xi8>, %b: memref<7x5x2xi8>) {
  linalg.transpose ins(%a : memref<5x7x2xi8>) outs(%b : memref<7x5x2xi8>) permutation = [1, 0, 2]
      {armature.schedule = #armature.schedule<kernel = "neon", run = 2>}
  return
}

// NEON: remark: vectorised with SME: 4-byte elements, transposed through ZA
func.func @on_sme(%a: memref<3x2xf32>, %b: memref<2x3xf32>) {
  linalg.transpose ins(%a : memref<3x2xf32>) outs(%b : memref<2x3xf32>) permutation = [1, 0]
      {armature.schedule = #armature.schedule<kernel = "sme-transpose">}
  return
}
