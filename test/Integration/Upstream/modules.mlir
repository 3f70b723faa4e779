// Nested modules are joined as a linker would join them.
// RUN: armature run %s --mcpu=cortex-m55 --self-check | FileCheck %s
// CHECK: PASS @uses_both

module @user {
  func.func private @helper() -> i32 {
    %four = arith.constant 4 : i32
    return %four : i32
  }
  func.func private @library(i32) -> i32
  func.func @uses_both() -> i32 {
    %four = call @helper() : () -> i32
    %wrong = call @library(%four) : (i32) -> i32
    %three = arith.constant 3 : i32
    %zero = arith.subi %wrong, %three : i32
    return %zero : i32
  }
}

module @library {
  func.func private @helper() -> i32 {
    %seven = arith.constant 7 : i32
    return %seven : i32
  }
  func.func @library(%x: i32) -> i32 {
    %seven = call @helper() : () -> i32
    %r = arith.subi %seven, %x : i32
    return %r : i32
  }
}
