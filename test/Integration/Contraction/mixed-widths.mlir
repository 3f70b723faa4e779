// Bytes beside halfwords are widened to halfwords, which SME can multiply.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512 --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512

// CHECK: uses sme-outer-products
func.func @matmul(%a: memref<19x47xi16>, %b: memref<47x21xi8>, %c: memref<19x21xi32>) {
  linalg.matmul ins(%a, %b : memref<19x47xi16>, memref<47x21xi8>) outs(%c : memref<19x21xi32>)
  return
}

// CHECK: uses sme-dots
func.func @matvec(%a: memref<41x147xi8>, %x: memref<147xi16>, %y: memref<41xi32>) {
  linalg.matvec ins(%a, %x : memref<41x147xi8>, memref<147xi16>) outs(%y : memref<41xi32>)
  return
}
