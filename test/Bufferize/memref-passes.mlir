// RUN: armature-opt %s --armature-expand-dma --armature-expose-copies --armature-hoist-allocas | FileCheck %s

// CHECK-LABEL: func.func @copies
// CHECK-NEXT: memref.copy
// CHECK-NEXT: linalg.generic
func.func @copies(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32, strided<[2]>>) {
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.copy %a, %c : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// CHECK-LABEL: func.func @allocas
// CHECK-NEXT: memref.alloca() : memref<1xi32>
// CHECK: scf.for
// CHECK-NEXT: llvm.intr.stacksave
// CHECK-NOT: memref.dma
// CHECK: llvm.intr.stackrestore
func.func @allocas(%a: memref<?xf32>, %zero: index, %one: index, %n: index) {
  scf.for %i = %zero to %n step %one {
    %tag = memref.alloca() : memref<1xi32>
    %b = memref.alloca(%i) : memref<?xf32>
    memref.dma_start %a[%zero], %b[%zero], %i, %tag[%zero] : memref<?xf32>, memref<?xf32>, memref<1xi32>
    memref.dma_wait %tag[%zero], %i : memref<1xi32>
  }
  return
}
