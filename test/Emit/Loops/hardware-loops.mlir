// Remarks say which loops end as `letp`, and nothing of the masks in our own kernels.

// RUN: armature compile %s --mcpu=cortex-m55 --remarks --emit=asm -o %t.s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="not tail-predicated" --implicit-check-not=declined
// RUN: FileCheck %s --check-prefix=ASM < %t.s

// ASM-LABEL: exponential:
// ASM: letp
func.func @exponential(%a: memref<?xf32>, %b: memref<?xf32>) {
  linalg.exp ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}

// The scalar FPU divides each lane in its place, so no stale lane reaches another.
// ASM-LABEL: quotient:
// ASM: vdiv.f32
// ASM: letp
func.func @quotient(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  linalg.div ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<?xf32>)
  return
}

// ASM-LABEL: logarithm:
// ASM: vctp.32
// ASM-NOT: letp
// CHECK: :[[@LINE+1]]:1: remark: LLVM declined letp for 1 of this function's 1 tail-predicated loops
func.func @logarithm(%a: memref<?xf32>, %b: memref<?xf32>) {
  linalg.log ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}

// ASM-LABEL: product:
func.func @product(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>) {
  linalg.matmul ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}
