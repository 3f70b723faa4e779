// The SME unit interleaves two or four rows with zips.

// DEFINE: %{run} = armature run %s --mcpu=apple-m4 --check --remarks --vector-bits=all --data=extreme --sizes=N=0/1/33/150
// RUN: %{run} 2>&1 | FileCheck %s
// RUN: %{run} --mattr=-sme2 2>&1 | FileCheck %s

#sme = #armature.schedule<kernel = "sme-transpose">

// CHECK: remark: vectorised with SME: 4-byte elements, zipped
func.func @shuffle(%a: memref<3x2x29xf32>, %b: memref<3x29x2xf32>) {
  linalg.transpose ins(%a : memref<3x2x29xf32>) outs(%b : memref<3x29x2xf32>) permutation = [0, 2, 1] {armature.schedule = #sme}
  return
}

// CHECK: remark: vectorised with SME: 1-byte elements, zipped
func.func @planes(%a: memref<4x?xi8>, %b: memref<?x4xi8>) attributes {armature.shapes = "4xN,Nx4"} {
  linalg.transpose ins(%a : memref<4x?xi8>) outs(%b : memref<?x4xi8>) permutation = [1, 0] {armature.schedule = #sme}
  return
}

// CHECK: remark: vectorised with SME: 8-byte elements, zipped
func.func @doubles(%a: memref<2x11xf64>, %b: memref<11x2xf64>) {
  linalg.transpose ins(%a : memref<2x11xf64>) outs(%b : memref<11x2xf64>) permutation = [1, 0] {armature.schedule = #sme}
  return
}

// The shortest vector holds only two of these.
// CHECK: remark: vectorised with SME: 8-byte elements, transposed through ZA
func.func @four_doubles(%a: memref<4x11xf64>, %b: memref<11x4xf64>) {
  linalg.transpose ins(%a : memref<4x11xf64>) outs(%b : memref<11x4xf64>) permutation = [1, 0] {armature.schedule = #sme}
  return
}
