// A convolution on memrefs moves its channels last only where that repays the copies.
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan-contractions | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check

// The lines fill a register tile.
// CHECK-LABEL: @whole_vectors
// CHECK-NOT: linalg.transpose
// CHECK: armature.contraction
func.func @whole_vectors(%x: memref<1x16x6x18xf32>, %w: memref<16x16x3x3xf32>, %y: memref<1x16x4x16xf32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x16x6x18xf32>, memref<16x16x3x3xf32>) outs(%y : memref<1x16x4x16xf32>)
  return
}

// The copies would take longer than the product.
// CHECK-LABEL: @few_products
// CHECK-NOT: linalg.transpose
// CHECK: armature.contraction
func.func @few_products(%x: memref<1x4x6x10xf32>, %w: memref<4x4x3x3xf32>, %y: memref<1x4x4x8xf32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x4x6x10xf32>, memref<4x4x3x3xf32>) outs(%y : memref<1x4x4x8xf32>)
  return
}

// Each line ends in half a vector.
// CHECK-LABEL: @ragged_lines
// CHECK: linalg.transpose
// CHECK: armature.contraction
func.func @ragged_lines(%x: memref<1x32x6x16xf32>, %w: memref<32x32x3x3xf32>, %y: memref<1x32x4x14xf32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x32x6x16xf32>, memref<32x32x3x3xf32>) outs(%y : memref<1x32x4x14xf32>)
  return
}

// A dot product takes four neighbours along K, and a line has three taps.
// CHECK-LABEL: @bytes
// CHECK: linalg.transpose
// CHECK: armature.contraction
func.func @bytes(%x: memref<1x32x6x34xi8>, %w: memref<32x32x3x3xi8>, %y: memref<1x32x4x32xi32>) {
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x32x6x34xi8>, memref<32x32x3x3xi8>) outs(%y : memref<1x32x4x32xi32>)
  return
}
