// A caller has as many instances of a model's variables as it likes, and the
// plain entries keep one of their own.

// RUN: armature compile %s --mcpu=apple-m4 -o %t.o --header=%t.h
// RUN: FileCheck %s < %t.h
// RUN: aarch64-linux-gnu-gcc -static -Wall -Werror -include %t.h %S/Inputs/instances.c %t.o -o %t
// RUN: %{qemu} -cpu max %t
// RUN: armature run %s --mcpu=cortex-m55 --check --profile --sizes=3
// RUN: armature compile %s --mcpu=apple-m4 --mtriple=arm64-apple-macos -o %t.o

// The table is never written, so it is no part of the state.
// CHECK: ARMATURE_ADD_STATE_BYTES 48
// CHECK: ARMATURE_TOTAL_STATE_BYTES 48
// CHECK: armature_total_sized_with_state(
// CHECK: The function "stateless"
// CHECK-NOT: {{_state\(|_reset}}

// A pointer to a function cannot carry an instance along.
// RUN: sed 's|^// POINTER ||' %s | armature compile - --mcpu=apple-m4 -o %t.o --header=- | not grep STATE_BYTES

tosa.variable @sums = dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
ml_program.global public mutable @calls(0 : i32) : i32
memref.global "private" @table : memref<2xi32> = dense<[1, 0]>

func.func @count() -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %table = memref.get_global @table : memref<2xi32>
  %one = memref.load %table[%c0] : memref<2xi32>
  %old = ml_program.global_load @calls : i32
  %new = arith.addi %old, %one : i32
  ml_program.global_store @calls = %new : i32
  return %new : i32
}

func.func @add(%x: tensor<8xi32>) -> (tensor<8xi32>, i32) {
  %old = tosa.variable_read @sums : tensor<8xi32>
  %new = tosa.add %x, %old : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>
  tosa.variable_write @sums, %new : tensor<8xi32>
  %calls = call @count() : () -> i32
  return %new, %calls : tensor<8xi32>, i32
}

func.func @total(%x: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %sums = tosa.variable_read @sums : tensor<8xi32>
  %first = tensor.extract %sums[%c0] : tensor<8xi32>
  %squares = arith.muli %x, %x : tensor<?xi32>
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first) -> i32 {
    %v = tensor.extract %squares[%i] : tensor<?xi32>
    %t = arith.addi %s, %v : i32
    scf.yield %t : i32
  }
  return %total : i32
}

func.func @stateless(%x: tensor<8xi32>) -> tensor<8xi32> {
  return %x : tensor<8xi32>
}

// POINTER func.func @pointer() -> (() -> i32) { %f = func.constant @count : () -> i32 return %f : () -> i32 }
