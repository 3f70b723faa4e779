// C += A * B, for any sizes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {llvm.emit_c_interface, armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
