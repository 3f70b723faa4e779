// Entries on tensors: results of dynamic shape, mixed signatures, and failures.

// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=0/1/19 --data=fine,extreme | FileCheck %s
// CHECK: checks passed: 18 of 18

// RUN: armature run %s --mcpu=neoverse-v2 --entry=doubled --shapes=2 --range=3,3 | FileCheck %s --check-prefix=VALUES
// VALUES:      result 0: 4xi16 = [3, 3, 3, 3]
// VALUES-NEXT: result 1: index = 4
func.func @doubled(%a: tensor<?xi16>) -> (tensor<?xi16>, index) {
  %c0 = arith.constant 0 : index
  %twice = tensor.concat dim(0) %a, %a : (tensor<?xi16>, tensor<?xi16>) -> tensor<?xi16>
  %size = tensor.dim %twice, %c0 : tensor<?xi16>
  return %twice, %size : tensor<?xi16>, index
}

func.func @mixed(%a: tensor<2x?xf32>, %scale: f32, %out: memref<2x?xf32>) -> tensor<2x?xf32> {
  linalg.fill ins(%scale : f32) outs(%out : memref<2x?xf32>)
  %negated = arith.negf %a : tensor<2x?xf32>
  return %negated : tensor<2x?xf32>
}

// Data that the program indexes with is 0 or 1.
func.func @look_up(%table: tensor<2xf32>, %ids: tensor<?xi64>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %found = linalg.map ins(%ids : tensor<?xi64>) outs(%out : tensor<?xf32>) (%id: i64, %old: f32) {
    %i = arith.index_cast %id : i64 to index
    %value = tensor.extract %table[%i] : tensor<2xf32>
    linalg.yield %value : f32
  }
  return %found : tensor<?xf32>
}

// RUN: not armature run %s --mcpu=neoverse-v2 --entry=mixed --shapes=3x4,2x4 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: error: argument 0 of @mixed: shape 3x4 does not fit tensor<2x?xf32>
// RUN: not armature run %s --mcpu=neoverse-v2 --entry=mixed --sizes=99999999999 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: error: an array of 2x99999999999xf32 is larger than the limit
// RUN: not armature run %s --mcpu=neoverse-v2 --vector-bits=384 2>&1 | FileCheck %s --check-prefix=BITS
// BITS: error: '384' is not a vector length
// RUN: not armature run %s --mcpu=apple-m4 --mtriple=arm64-apple-macos 2>&1 | FileCheck %s --check-prefix=MACHO
// MACHO: error: code for arm64-apple-macos{{.*}} cannot be run
