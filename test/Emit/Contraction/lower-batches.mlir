// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan --armature-bufferize --armature-select-plans \
// RUN:   --armature-lower-batches --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=B=0/3

// RUN: not armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan --armature-bufferize --armature-lower-batches 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNPLANNED
// UNPLANNED: error: 'armature.contraction' op needs a complete plan; run --armature-select-plans first

// CHECK-LABEL: @one_product
// CHECK: armature.planned {
// CHECK-NEXT: armature.contraction sizes [5, 5, 5]
// CHECK: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: armature.multiply %[[WHOLE]]
func.func @one_product(%a: memref<5x5xf32>, %c: memref<5x5xf32>) {
  linalg.matmul ins(%a, %a : memref<5x5xf32>, memref<5x5xf32>) outs(%c : memref<5x5xf32>)
  return
}

// CHECK-LABEL: @batches
// CHECK: %[[COUNT:.*]] = memref.dim
// CHECK: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: scf.for %[[I:.*]] = %c0 to %[[COUNT]]
// CHECK-NEXT: %[[BATCH:.*]] = armature.batch %[[WHOLE]][%[[I]]]
// CHECK-NEXT: armature.multiply %[[BATCH]]
func.func @batches(%a: memref<?x5x5xf32>, %c: memref<?x5x5xf32>) attributes {armature.shapes = "Bx5x5,Bx5x5"} {
  linalg.batch_matmul {armature.kernel = "portable"} ins(%a, %a : memref<?x5x5xf32>, memref<?x5x5xf32>) outs(%c : memref<?x5x5xf32>)
  return
}

// The image is too large for one band, so each batch pads some of its lines.
// CHECK-LABEL: bands(
// CHECK: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: scf.for %[[I:.*]] =
// CHECK-NEXT: %[[LINES:.*]] = armature.batch %[[WHOLE]][%[[I]]]
// CHECK-NEXT: %[[PADDED:.*]] = armature.pack "lhs" of %[[LINES]] as "band"
// CHECK-NEXT: armature.multiply %[[PADDED]]
func.func @bands(%x: tensor<1x64x64x8xf32>, %y: tensor<1x32x32x8xf32>) -> tensor<1x32x32x8xf32> {
  %low = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 0, 0, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %low : f32
  } : tensor<1x64x64x8xf32> to tensor<1x65x65x8xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %pooled = linalg.pooling_nhwc_max {armature.kernel = "portable", strides = dense<2> : tensor<2xi64>}
      ins(%padded, %window : tensor<1x65x65x8xf32>, tensor<3x3xf32>) outs(%y : tensor<1x32x32x8xf32>) -> tensor<1x32x32x8xf32>
  return %pooled : tensor<1x32x32x8xf32>
}
