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

// Each trip of the loop would pay for the way to the unit, but the crossing comes only once.
// CHECK-LABEL: @in_a_loop
// CHECK: scf.for
// CHECK: #armature.schedule<kernel = "neon"
func.func @in_a_loop(%a: memref<3136x40xf32>, %w: memref<40x40xf32>, %t: memref<3136x40xf32>, %sums: memref<56xf32>) {
  %c0 = arith.constant 0 : index
  %c56 = arith.constant 56 : index
  %c3136 = arith.constant 3136 : index
  linalg.matmul ins(%a, %w : memref<3136x40xf32>, memref<40x40xf32>) outs(%t : memref<3136x40xf32>)
  scf.for %i = %c0 to %c3136 step %c56 {
    %rows = memref.subview %t[%i, 0] [56, 40] [1, 1] : memref<3136x40xf32> to memref<56x40xf32, strided<[40, 1], offset: ?>>
    linalg.reduce { arith.addf } ins(%rows : memref<56x40xf32, strided<[40, 1], offset: ?>>) outs(%sums : memref<56xf32>) dimensions = [1]
  }
  return
}
