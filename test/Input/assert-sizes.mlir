// RUN: armature-opt %s --pass-pipeline='builtin.module(func.func(armature-assert-sizes))' | FileCheck %s

// CHECK-LABEL: @dynamic
// CHECK-DAG: %[[A:.*]] = tensor.dim %arg0
// CHECK-DAG: %[[B:.*]] = tensor.dim %arg1
// CHECK: %[[EQUAL:.*]] = arith.cmpi eq, %[[A]], %[[B]]
// CHECK: cf.assert %[[EQUAL]]
// CHECK: arith.addf
func.func @dynamic(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %sum = arith.addf %a, %b : tensor<?xf32>
  return %sum : tensor<?xf32>
}

// CHECK-LABEL: @static
// CHECK-NOT: cf.assert
func.func @static(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %a, %b : tensor<4xf32>
  return %sum : tensor<4xf32>
}
