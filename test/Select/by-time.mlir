// The cost model chooses the unit, the place of the epilogue, and the tests of dynamic sizes.

// RUN: armature-opt %s --armature-set-target="cpu=apple-m4 remarks=true" --armature-plan --armature-bufferize --armature-select-plans \
// RUN:   --canonicalize 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// CHECK-LABEL: @tiny
// CHECK: unit = "NEON"
// REMARK: contraction of 8 x 8 x 8 uses neon-{{.*}}; about {{[0-9]+}} cycles, against {{[0-9]+}} for {{[a-z-]+$}}
func.func @tiny(%a: memref<8x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %a : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// One visit to the SME unit serves all batches.
// CHECK-LABEL: @batches
// CHECK: unit = "SME"
func.func @batches(%a: memref<64x16x16xf32>, %c: memref<64x16x16xf32>) {
  linalg.batch_matmul ins(%a, %a : memref<64x16x16xf32>, memref<64x16x16xf32>) outs(%c : memref<64x16x16xf32>)
  return
}

// It is tiles that take time, however few of their lanes are filled.
// CHECK-LABEL: @mostly_empty_tile
// CHECK: unit = "NEON"
func.func @mostly_empty_tile(%a: memref<4x256xf32>, %b: memref<256x4xf32>, %c: memref<4x4xf32>) {
  linalg.matmul ins(%a, %b : memref<4x256xf32>, memref<256x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// CHECK-LABEL: @math_function
// CHECK: unit = "SME", {{.*}} epilogue = "separate"
// REMARK: contraction of 128 x 128 x 128 uses sme-outer-products, with a separate epilogue
func.func @math_function(%a: memref<128x128xf32>, %c: memref<128x128xf32>) {
  linalg.matmul ins(%a, %a : memref<128x128xf32>, memref<128x128xf32>) outs(%c : memref<128x128xf32>)
  linalg.tanh ins(%c : memref<128x128xf32>) outs(%c : memref<128x128xf32>)
  return
}

// CHECK-LABEL: @dynamic
// CHECK: arith.cmpi sle
// CHECK: scf.if
// CHECK-DAG: unit = "NEON"
// CHECK-DAG: kernel = "sme-outer-products"
// REMARK: contraction of ? x ? x ? uses sme-outer-products or, by size, {{.*}} cycles where each dynamic size is 256
func.func @dynamic(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// Other strides than 1 are rare, and get little code.
// CHECK-LABEL: @dynamic_strides
// CHECK: scf.if
// CHECK: kernel = "sme-outer-products"
// CHECK: else
// CHECK: kernel = "portable"
func.func @dynamic_strides(%a: memref<64x64xf32, strided<[?, ?]>>, %b: memref<64x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul ins(%a, %b : memref<64x64xf32, strided<[?, ?]>>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  return
}
