// The same loop on each vector unit.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v1 --armature-vectorize-loops --canonicalize | FileCheck %s --check-prefix=SVE
// RUN: armature-opt %s --armature-set-target=cpu=apple-m2 --armature-vectorize-loops --canonicalize | FileCheck %s --check-prefix=NEON --implicit-check-not=sve.
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-vectorize-loops --canonicalize | FileCheck %s --check-prefix=MVE
// RUN: not armature-opt %s --armature-vectorize-loops 2>&1 | FileCheck %s --check-prefix=NO-TARGET

// NO-TARGET: error: {{.*}}target

// The two dimensions are one loop, and only its tail is predicated.
// SVE-LABEL: @add
// SVE: scf.for
// SVE-NOT: sve.while
// SVE-COUNT-8: vector.store {{.*}} vector<[4]xf32>
// SVE: scf.for
// SVE: %[[MASK:.*]] = sve.while lt
// SVE: vector.maskedstore {{.*}}, %[[MASK]],
// SVE-NOT: scf.for

// NEON-LABEL: @add
// NEON-COUNT-9: vector.store {{.*}} vector<4xf32>
// NEON: scf.if
// NEON: vector.store {{.*}} vector<2xf32>
// NEON: vector.store {{.*}} vector<1xf32>

// MVE-LABEL: @add
// MVE-NOT: scf.
// MVE: mve.loop (%{{.*}}, %[[MASK:.*]]) over %{{.*}} : vector<4xi1>
// MVE: vector.maskedstore {{.*}}, %[[MASK]],
// MVE-NOT: scf.
// MVE: return
func.func @add(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.add ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// SVE-LABEL: @dot
// SVE: sve.dot signed {{.*}} vector<[16]xi8> into vector<[4]xi32>
// NEON-LABEL: @dot
// NEON: llvm.vector.partial.reduce.add
// MVE-LABEL: @dot
// MVE: mve.vmlava {{.*}} vector<16xi8>
func.func @dot(%a: memref<?xi8>, %b: memref<?xi8>, %r: memref<i32>) {
  linalg.dot ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%r : memref<i32>)
  return
}
