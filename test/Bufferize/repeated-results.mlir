// One tensor that is two results of a call or a loop. A write to one must leave the other.

// RUN: armature-opt %s --armature-prepare-tensors | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --sizes=2 --range=-3,-3 | FileCheck %s --check-prefix=VALUES

!row = tensor<?xi32>

// CHECK-LABEL: @twice
// CHECK:       bufferization.alloc_tensor() copy
func.func private @twice(%x: i32, %n: index) -> (!row, !row) attributes {no_inline} {
  %room = tensor.empty(%n) : !row
  %b = linalg.fill ins(%x : i32) outs(%room : !row) -> !row
  return %b, %b : !row, !row
}

// VALUES: result 0: 2xi32 = [1, -3]
// VALUES: result 1: 2xi32 = [-3, -3]
func.func @call(%x: i32, %n: index) -> (!row, !row) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %b:2 = call @twice(%x, %n) : (i32, index) -> (!row, !row)
  %c = tensor.insert %one into %b#0[%c0] : !row
  return %c, %b#1 : !row, !row
}

// CHECK-LABEL: @loop
// CHECK:       bufferization.alloc_tensor() copy
// VALUES:      result 0: 2xi32 = [0, 0]
// VALUES:      result 1: 2xi32 = [-9, -9]
func.func @loop(%a: !row, %n: index) -> (!row, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = tensor.cast %a : !row to tensor<2xi32>
  %b:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %pair) -> (!row, tensor<2xi32>) {
    %room = tensor.empty(%n) : !row
    %sum = linalg.add ins(%x, %a : !row, !row) outs(%room : !row) -> !row
    %same = tensor.cast %sum : !row to tensor<2xi32>
    scf.yield %sum, %same : !row, tensor<2xi32>
  }
  %c = linalg.sub ins(%b#0, %b#1 : !row, tensor<2xi32>) outs(%b#0 : !row) -> !row
  return %c, %b#1 : !row, tensor<2xi32>
}
