// A size that comes from data is bounded by assertions and by what it slices,
// so its temporaries need no heap, which M-profile lacks.

// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o --header=- | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --range=0,9 --sizes=12
// RUN: armature run %s --mcpu=apple-m4 --check --range=0,9 --sizes=12

// The temporary is read twice, and so exists whole.
func.func private @spread(%x: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %squares = arith.muli %x, %x : tensor<?xi32>
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> i32 {
    %v = tensor.extract %squares[%i] : tensor<?xi32>
    %t = arith.addi %s, %v : i32
    scf.yield %t : i32
  }
  return %sum : i32
}

// CHECK: The function "asserted". */
// CHECK: ARMATURE_ASSERTED_WORKSPACE_BYTES 400
func.func @asserted(%position: tensor<i32>, %cache: tensor<4096xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last = arith.constant 99 : i32
  %p = tensor.extract %position[] : tensor<i32>
  %low = arith.cmpi sge, %p, %zero : i32
  cf.assert %low, "negative"
  %high = arith.cmpi sle, %p, %last : i32
  cf.assert %high, "past the context"
  %end = arith.addi %p, %one : i32
  %n = arith.index_cast %end : i32 to index
  %filled = tensor.extract_slice %cache[0] [%n] [1] : tensor<4096xi32> to tensor<?xi32>
  %sum = call @spread(%filled) : (tensor<?xi32>) -> i32
  return %sum : i32
}

// CHECK: The function "sliced". */
// CHECK: ARMATURE_SLICED_WORKSPACE_BYTES 256
func.func @sliced(%place: tensor<2xi32>, %cache: tensor<64xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = tensor.extract %place[%c0] : tensor<2xi32>
  %b = tensor.extract %place[%c1] : tensor<2xi32>
  %first = arith.index_cast %a : i32 to index
  %n = arith.index_cast %b : i32 to index
  %window = tensor.extract_slice %cache[%first] [%n] [1] : tensor<64xi32> to tensor<?xi32>
  %sum = call @spread(%window) : (tensor<?xi32>) -> i32
  return %sum : i32
}

// CHECK: The function "any_length". */
// CHECK: size_t armature_any_length_workspace_bytes(
func.func @any_length(%count: tensor<i32>, %cache: tensor<?xi32>) -> i32 {
  %b = tensor.extract %count[] : tensor<i32>
  %n = arith.index_cast %b : i32 to index
  %filled = tensor.extract_slice %cache[0] [%n] [1] : tensor<?xi32> to tensor<?xi32>
  %sum = call @spread(%filled) : (tensor<?xi32>) -> i32
  return %sum : i32
}
