// A long sum of 16-bit floats is carried in f32, in vectors and in scalar loops.
// RUN: armature-opt %s --armature-set-target=cpu=cortex-a53 --armature-vectorize-loops | FileCheck %s --check-prefixes=CHECK,VECTOR
// RUN: armature-opt %s --armature-set-target=cpu=cortex-a53 --armature-emit-fallback | FileCheck %s --check-prefixes=CHECK,SCALAR
// RUN: armature-opt %s --armature-set-target='cpu=cortex-a53 strict-fp' --armature-vectorize-loops | not grep f32
// RUN: armature-opt %s --armature-set-target='cpu=cortex-a53 strict-fp' --armature-emit-fallback | not grep f32

// CHECK-LABEL: @long
// VECTOR: scf.for {{.*}} -> (vector<8xf32>
// SCALAR: scf.for {{.*}} -> (f32)
// CHECK: arith.truncf
// CHECK: store
func.func @long(%x: memref<?x8xf16>, %sums: memref<8xf16>) {
  linalg.reduce { arith.addf } ins(%x : memref<?x8xf16>) outs(%sums : memref<8xf16>) dimensions = [0]
  return
}

// CHECK-LABEL: @maximum
// CHECK-NOT: f32
func.func @maximum(%x: memref<?x8xf16>, %largest: memref<8xf16>) {
  linalg.reduce { arith.maximumf } ins(%x : memref<?x8xf16>) outs(%largest : memref<8xf16>) dimensions = [0]
  return
}

// CHECK-LABEL: @short
// CHECK-NOT: f32
func.func @short(%x: memref<64x8xf16>, %sums: memref<8xf16>) {
  linalg.reduce { arith.addf } ins(%x : memref<64x8xf16>) outs(%sums : memref<8xf16>) dimensions = [0]
  return
}
