// A chain of `arith` and `math` ops on tensors is one loop.

// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=N=0/37
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan | FileCheck %s

// CHECK: linalg.generic
// CHECK: arith.mulf
// CHECK-NEXT: math.tanh
// CHECK-NEXT: arith.addf
// CHECK-NOT: linalg.generic
func.func @chain(%x: tensor<?xf32>) -> tensor<?xf32> attributes {armature.shapes = "N"} {
  %square = arith.mulf %x, %x : tensor<?xf32>
  %bent = math.tanh %square : tensor<?xf32>
  %sum = arith.addf %bent, %x : tensor<?xf32>
  return %sum : tensor<?xf32>
}
