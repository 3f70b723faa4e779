// What LLVM would abort on is an error at the function, and leaves the output alone.

// RUN: echo old > %t.o
// RUN: not armature compile %s --mcpu=neoverse-v2 -o %t.o 2>&1 | FileCheck %s
// RUN: grep old %t.o

llvm.func @fine() {
  llvm.return
}

// CHECK: llvm-errors.mlir:[[@LINE+1]]:1: error: LLVM cannot compile this function for the target
llvm.func @foreign(%x: i32) -> i32 {
  %y = llvm.call_intrinsic "llvm.x86.bmi.pext.32"(%x, %x) : (i32, i32) -> i32
  llvm.return %y : i32
}
