// The kernel for large sizes has a function of its own, so that small sizes do not probe its pages of stack.
// RUN: armature compile %s --mcpu=neoverse-v2 --emit=asm -o - | FileCheck %s
// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s --check-prefix=SME
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=M=4/150,N=140,K=130
// RUN: armature run %s --mcpu=apple-m4 --check --sizes=M=4/150,N=140,K=130

// CHECK-LABEL: {{^}}product:
// CHECK-NOT: lsl #12
// CHECK-LABEL: {{^}}product.layer0:
// CHECK: sub sp, sp, #1, lsl #12
// SME-LABEL: {{^}}product:
// SME-NOT: lsl #12
// SME: .size product,
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
