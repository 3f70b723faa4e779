// Data that the core wrote is slow to reach the SME unit, so an op is priced with its neighbours.

// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-plan-contractions --armature-select-plans | FileCheck %s

!image = memref<64x64xf32>

// CHECK-LABEL: @after_the_core
// CHECK: kernel = "portable"
// CHECK: unit = "NEON"
func.func @after_the_core(%a: !image, %t: !image, %x: memref<1x64xf32>, %y: memref<1x64xf32>) {
  linalg.matmul {armature.kernel = "portable"} ins(%a, %a : !image, !image) outs(%t : !image)
  linalg.matmul ins(%x, %t : memref<1x64xf32>, !image) outs(%y : memref<1x64xf32>)
  return
}

// CHECK-LABEL: @after_the_unit
// CHECK: kernel = "sme-outer-products"
// CHECK: unit = "SME"
func.func @after_the_unit(%a: !image, %t: !image, %x: memref<1x64xf32>, %y: memref<1x64xf32>) {
  linalg.matmul {armature.kernel = "sme-outer-products"} ins(%a, %a : !image, !image) outs(%t : !image)
  linalg.matmul ins(%x, %t : memref<1x64xf32>, !image) outs(%y : memref<1x64xf32>)
  return
}
