// A strict sum of floats that the CPU computes in f32 rounds after each lane.
// RUN: armature-opt %s --armature-set-target='cpu=a64fx strict-fp' --armature-expand-arith | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=a64fx --armature-expand-arith | not grep scf.for
// RUN: armature run %s --mcpu=a64fx --strict-fp --check --range=0.5,1.5 --data=fine --tolerance=0 --vector-bits=128,2048

// CHECK-LABEL: @sum
// CHECK: vector.vscale
// CHECK: scf.for {{.*}} -> (bf16)
// CHECK: arith.addf {{.*}} : f32
func.func @sum(%terms: memref<128xbf16>) -> f32 {
  %first = arith.constant 0 : index
  %start = arith.constant 200.0 : bf16
  %lanes = vector.load %terms[%first] : memref<128xbf16>, vector<[8]xbf16>
  %sum = vector.reduction <add>, %lanes, %start : vector<[8]xbf16> into bf16
  %wide = arith.extf %sum : bf16 to f32
  return %wide : f32
}

// CHECK-LABEL: @product
// CHECK: scf.for {{.*}} -> (bf16)
// CHECK: arith.mulf {{.*}} : f32
func.func @product(%factors: memref<16xbf16>) -> f32 {
  %first = arith.constant 0 : index
  %lanes = vector.load %factors[%first] : memref<16xbf16>, vector<16xbf16>
  %product = vector.reduction <mul>, %lanes : vector<16xbf16> into bf16
  %wide = arith.extf %product : bf16 to f32
  return %wide : f32
}
