// Blocks whose length depends on a dynamic K still leave the kernel its hardware loops.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - \
// RUN:   | llc -pass-remarks-analysis=hardware-loops -o /dev/null 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=M=9,N=300,K=20/70

// CHECK-NOT: could not safely create
// CHECK: nested hardware-loops
// CHECK-NOT: could not safely create
func.func @product(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}
