// An unranked result outlives the call, and is the caller's to free.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: armature compile %s --mcpu=neoverse-v2 -o entries.o --header=entries.h
// RUN: aarch64-linux-gnu-gcc -static -O1 -Werror -include entries.h %S/Inputs/unranked.c entries.o -o main
// RUN: %{qemu} -cpu max ./main

func.func @magnitude(%x: tensor<2x3xi32>) -> tensor<*xi32> {
  %y = tosa.abs %x : (tensor<2x3xi32>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}

func.func @doubled(%x: tensor<*xi32>) -> tensor<*xi32> {
  %y = arith.addi %x, %x : tensor<*xi32>
  return %y : tensor<*xi32>
}
