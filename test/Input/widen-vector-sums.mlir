// RUN: armature-opt %s --armature-widen-vector-sums | FileCheck %s
// RUN: armature-opt %s --armature-set-target='cpu=neoverse-v2 strict-fp=true' --armature-widen-vector-sums \
// RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=arith.extf
// RUN: armature run %s --mcpu=neoverse-v2 --range=1,1 | FileCheck %s --check-prefix=SUMS
// RUN: armature run %s --mcpu=cortex-m55 --range=1,1 | FileCheck %s --check-prefix=SUMS

// In bf16, a sum of ones stops at 256.
// STRICT: @line
// CHECK-LABEL: @line
// CHECK: vector.reduction <add>, {{.*}} into f32
// CHECK: arith.truncf
// SUMS-LABEL: @line
// SUMS: 320
func.func @line(%x: memref<320xbf16>) -> bf16 {
  %c0 = arith.constant 0 : index
  %terms = vector.load %x[%c0] : memref<320xbf16>, vector<320xbf16>
  %sum = vector.reduction <add>, %terms : vector<320xbf16> into bf16
  return %sum : bf16
}

// CHECK-LABEL: @masked
// CHECK: vector.mask {{.*}} vector.multi_reduction <add>, {{.*}} to vector<2xf32>
// SUMS-LABEL: @masked
// SUMS: 268
func.func @masked(%x: memref<2x16xbf16>) -> bf16 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : bf16
  %start = arith.constant dense<256.0> : vector<2xbf16>
  %terms = vector.transfer_read %x[%c0, %c0], %pad : memref<2x16xbf16>, vector<2x16xbf16>
  %mask = vector.constant_mask [2, 12] : vector<2x16xi1>
  %sums = vector.mask %mask { vector.multi_reduction <add>, %terms, %start [1] : vector<2x16xbf16> to vector<2xbf16> } : vector<2x16xi1> -> vector<2xbf16>
  %sum = vector.extract %sums[1] : bf16 from vector<2xbf16>
  return %sum : bf16
}

// In f16 it stops at 2,048.
// CHECK-LABEL: @dot
// CHECK: vector.contract {{.*}} into f32
// SUMS-LABEL: @dot
// SUMS: 2128
#k = affine_map<(k) -> (k)>
func.func @dot(%x: memref<80xf16>) -> f16 {
  %c0 = arith.constant 0 : index
  %start = arith.constant 2048.0 : f16
  %terms = vector.load %x[%c0] : memref<80xf16>, vector<80xf16>
  %sum = vector.contract {indexing_maps = [#k, #k, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      %terms, %terms, %start : vector<80xf16>, vector<80xf16> into f16
  return %sum : f16
}

// CHECK-LABEL: @short
// CHECK: vector.reduction <add>, {{.*}} into f16
func.func @short(%x: memref<64xf16>) -> f16 {
  %c0 = arith.constant 0 : index
  %terms = vector.load %x[%c0] : memref<64xf16>, vector<64xf16>
  %sum = vector.reduction <add>, %terms : vector<64xf16> into f16
  return %sum : f16
}
