// With --optimize=memory the inputs and outputs lie in the workspace, which a
// call must therefore have.

// RUN: armature compile %s --mcpu=neoverse-v2 --optimize=memory -o %t.o --header=%t.h
// RUN: aarch64-linux-gnu-gcc -static -Wall -Werror -include %t.h %S/Inputs/placed-tensors.c %t.o -o %t
// RUN: %{qemu} -cpu max %t
// RUN: armature compile %s --mcpu=neoverse-v2 --optimize=memory --emit=mlir -o - | not grep noalias
// RUN: armature run %s --mcpu=cortex-m55 --optimize=memory --check

func.func @square(%x: tensor<40xi32>) -> tensor<40xi32> {
  %y = arith.muli %x, %x : tensor<40xi32>
  return %y : tensor<40xi32>
}

// The temporary makes the workspace grow.
func.func @scale(%x: tensor<i32>, %many: tensor<?xi32>) -> tensor<i32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %many, %c0 : tensor<?xi32>
  %squares = arith.muli %many, %many : tensor<?xi32>
  %first = tensor.extract %x[] : tensor<i32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first) -> i32 {
    %v = tensor.extract %squares[%i] : tensor<?xi32>
    %t = arith.addi %s, %v : i32
    scf.yield %t : i32
  }
  %y = tensor.from_elements %sum : tensor<i32>
  return %y : tensor<i32>
}
