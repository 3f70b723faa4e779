// RUN: not armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-bufferize 2>&1 | FileCheck %s

// The result's aliases lead to an argument of a region that cannot be bufferized.
// CHECK: foreign-region.mlir:{{.*}} error: op was not bufferized
func.func @f(%a: tensor<4xi32>, %flag: tensor<i1>) -> tensor<4xi32> {
  %r = tosa.while_loop (%x = %a) : (tensor<4xi32>) -> tensor<4xi32> {
    tosa.yield %flag : tensor<i1>
  } do {
  ^bb0(%x: tensor<4xi32>):
    tosa.yield %x : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
