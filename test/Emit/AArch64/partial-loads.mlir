// NEON loads part of a vector of narrow elements as a few integers, and not lane by lane.
// RUN: armature compile %s --mcpu=neoverse-n1 --emit=asm -o - | FileCheck %s --implicit-check-not=umov
// RUN: armature run %s --mcpu=neoverse-n1 --check

// CHECK-DAG: ldrb w
// CHECK-DAG: ld{{u?}}rh w
// CHECK: sdot
func.func @fifteen(%x: memref<4xi8>, %b: memref<4x15xi8>, %y: memref<15xi32>) {
  linalg.vecmat {armature.kernel = #armature.plan<kernel = "neon-unpacked", operands = i8>}
      ins(%x, %b : memref<4xi8>, memref<4x15xi8>) outs(%y : memref<15xi32>)
  return
}
