// Without NEON, LLVM cannot select fixed vectors of bf16.

// RUN: armature run %s --mcpu=apple-m4 --check --tolerance=0 --data=fine --strict-fp
// RUN: armature run %s --mcpu=c1-ultra --check --tolerance=0 --data=fine --strict-fp
// RUN: armature compile %s --mcpu=c1-ultra --emit=llvm -o - | FileCheck %s --implicit-check-not='<8 x bfloat>'

// CHECK: define {{.*}} @round
func.func @round(%from: memref<8xf32>, %to: memref<8xbf16>) attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %wide = vector.load %from[%c0] : memref<8xf32>, vector<8xf32>
  %narrow = arith.truncf %wide : vector<8xf32> to vector<8xbf16>
  vector.store %narrow, %to[%c0] : memref<8xbf16>, vector<8xbf16>
  return
}

// CHECK: define {{.*}} @product
func.func @product(%a: memref<3x5xbf16>, %b: memref<5x7xbf16>, %c: memref<3x7xf32>) attributes {arm_streaming_compatible} {
  linalg.matmul {armature.kernel = "portable"} ins(%a, %b : memref<3x5xbf16>, memref<5x7xbf16>) outs(%c : memref<3x7xf32>)
  return
}
