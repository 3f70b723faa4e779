// C receives narrow integers extended to a word, and several results in a struct.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: armature compile %s --mcpu=cortex-m55 -o kernels.o --header=kernels.h
// RUN: clang --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -ffreestanding -O2 -Werror -include kernels.h \
// RUN:   -c %S/Inputs/convention.c
// RUN: echo 'func.func private @count_faults() -> i32' > main.mlir
// RUN: echo 'func.func @from_c() -> i32 { %%n = call @count_faults() : () -> i32 return %%n : i32 }' >> main.mlir
// RUN: armature run main.mlir --mcpu=cortex-m55 --link=convention.o --link=kernels.o --self-check

// RUN: armature compile %s --mcpu=apple-m4 --mtriple=arm64-apple-macos --emit=llvm -o - | FileCheck %s
// CHECK: define {{.*}}signext i8 @add_bytes(i8 %

func.func @add_bytes(%a: i8, %b: i8) -> i8 {
  %sum = arith.addi %a, %b : i8
  return %sum : i8
}

func.func private @widen(i16) -> i32
func.func @pass_low_half(%x: i32) -> i32 {
  %half = arith.trunci %x : i32 to i16
  %r = call @widen(%half) : (i16) -> i32
  return %r : i32
}

func.func @pass_through_pointer(%callee: !llvm.ptr, %x: i32) -> i32 {
  %half = arith.trunci %x : i32 to i16
  %r = llvm.call %callee(%half) : !llvm.ptr, (i16) -> i32
  return %r : i32
}

func.func @three_results(%x: i32) -> (i8, f64, index) {
  %byte = arith.trunci %x : i32 to i8
  %real = arith.sitofp %x : i32 to f64
  %size = arith.index_cast %x : i32 to index
  return %byte, %real, %size : i8, f64, index
}
