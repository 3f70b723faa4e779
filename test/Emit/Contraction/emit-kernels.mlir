// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-plan-contractions \
// RUN:   --armature-emit-contractions --canonicalize --symbol-dce --split-input-file \
// RUN:   | FileCheck %s

// Scratch has a fixed size, whatever the depth.
// CHECK-LABEL: @matrix(
// CHECK: sme.streaming
// CHECK-DAG: sme.alloc_array
// CHECK-DAG: memref.alloca() {{.*}} : memref<{{[0-9]+}}xf32>
// CHECK: sme.read_slices vertical
// CHECK: sve.load_multi
// CHECK-COUNT-16: sme.mopa
// CHECK: sve.store_multi
func.func @matrix(%a: memref<64x?xf32>, %b: memref<?x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul {armature.kernel = "sme-outer-products"}
      ins(%a, %b : memref<64x?xf32>, memref<?x64xf32>) outs(%c : memref<64x64xf32>)
  return
}

// CHECK-LABEL: @one_row(
// CHECK-NOT: sme.mopa
// CHECK: sve.load_quad
// CHECK: sme.fmla {{.*}} lane 3
// CHECK-NOT: sme.mopa
// CHECK: return
func.func @one_row(%a: memref<1x64xf32>, %b: memref<64x64xf32>, %c: memref<1x64xf32>) {
  linalg.matmul {armature.kernel = "sme-row"} ins(%a, %b : memref<1x64xf32>, memref<64x64xf32>) outs(%c : memref<1x64xf32>)
  return
}

// -----

// Each column's four depths share a word, and the original is gone.
// CHECK-NOT: @weights
// CHECK: memref.global "private" constant @packed_weights{{.*}} = dense<[1, 3, 5, 0, 2, 4, 6, 0]>
// CHECK-NOT: @weights
memref.global "private" constant @weights : memref<3x2xi8> = dense<[[1, 2], [3, 4], [5, 6]]>

func.func @packs_constants(%x: memref<1000x3xi8>, %y: memref<1000x2xi32>) {
  %w = memref.get_global @weights : memref<3x2xi8>
  linalg.matmul {armature.kernel = "sme-outer-products"} ins(%x, %w : memref<1000x3xi8>, memref<3x2xi8>) outs(%y : memref<1000x2xi32>)
  return
}
