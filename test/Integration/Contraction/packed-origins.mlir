// Constants that are packed at compile time, and whose first element in the product is not their first in memory.
// RUN: armature run %s --check --remarks --mcpu=apple-m4 2>&1 | FileCheck %s
// RUN: armature run %s --check --remarks --mcpu=neoverse-v2 2>&1 | FileCheck %s
// RUN: armature run %s --check --remarks --mcpu=cortex-m55 2>&1 | FileCheck %s

// CHECK-COUNT-2: with packed weights
// CHECK: checks passed

#mk = affine_map<(m, n, k) -> (m, k)>
#mn = affine_map<(m, n, k) -> (m, n)>

func.func @reversed(%a: tensor<5x4xi8>, %c: tensor<5x3xi32>) -> tensor<5x3xi32> {
  %b = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi8>
  %r = linalg.generic {indexing_maps = [#mk, affine_map<(m, n, k) -> (2 - n, 3 - k)>, #mn],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<5x4xi8>, tensor<3x4xi8>) outs(%c : tensor<5x3xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %left = arith.extsi %x : i8 to i32
    %right = arith.extsi %y : i8 to i32
    %product = arith.muli %left, %right : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<5x3xi32>
  return %r : tensor<5x3xi32>
}

// The 3 x 4 steps of the window are as many as the constant's elements.
func.func @shifted_window(%a: tensor<5x4xi8>, %c: tensor<5x3xi32>) -> tensor<5x3xi32> {
  %b = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]> : tensor<12xi8>
  %r = linalg.generic {indexing_maps = [#mk, affine_map<(m, n, k) -> (2 * n + 2 * k + 1)>, #mn],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<5x4xi8>, tensor<12xi8>) outs(%c : tensor<5x3xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %left = arith.extsi %x : i8 to i32
    %right = arith.extsi %y : i8 to i32
    %product = arith.muli %left, %right : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<5x3xi32>
  return %r : tensor<5x3xi32>
}
