// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-bufferize | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=memref.alloc

// The result is computed in its output, through the reshape.
// CHECK-LABEL: func.func @armature_direct(
// CHECK-SAME: %[[IN:[^:]*]]: memref<2x3xf32> {armature.bare}, %[[OUT:[^:]*]]: memref<6xf32> {armature.bare}, %{{.*}}: memref<0xi8> {armature.bare})
// CHECK: %[[VIEW:.*]] = memref.expand_shape %[[OUT]]
// CHECK: linalg.exp ins(%[[IN]] : {{.*}}) outs(%[[VIEW]]
func.func @direct(%a: tensor<2x3xf32>) -> tensor<6xf32> {
  %b = linalg.exp ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %c = tensor.collapse_shape %b [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %c : tensor<6xf32>
}

// The capacity is checked before any work. The shared fill is made again, not
// copied, and the temporary is freed after its last use.
// CHECK-LABEL: func.func @armature_chain(
// CHECK: cf.assert {{.*}}armature.capacity_check
// CHECK: %[[TEMPORARY:.*]] = memref.alloc
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matvec
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matvec
// CHECK-NEXT: memref.dealloc %[[TEMPORARY]]
func.func @chain(%m: tensor<?x?xf32>, %v: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %v, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %a = linalg.matvec ins(%m, %v : tensor<?x?xf32>, tensor<?xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  %b = linalg.matvec ins(%m, %a : tensor<?x?xf32>, tensor<?xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %b : tensor<?xf32>
}
