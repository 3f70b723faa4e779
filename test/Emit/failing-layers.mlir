// Layers with assertions share a function too, and the entry passes on its failure.
// RUN: armature compile %s --mcpu=neoverse-v2 --emit=mlir -o - | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --entry=holds --check
// RUN: not armature run %s --mcpu=neoverse-v2 --entry=fails 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not armature run %s --mcpu=apple-m4 --entry=fails 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not armature run %s --mcpu=cortex-m55 --entry=fails 2>&1 | FileCheck %s --check-prefix=FAILS

// CHECK-LABEL: llvm.func @armature_holds(
// CHECK-COUNT-3: = llvm.call @armature_holds.layer0
// CHECK-LABEL: llvm.func @armature_fails(
// CHECK-COUNT-3: = llvm.call @armature_holds.layer0
// FAILS: assertion
!t = tensor<40xi32>
func.func private @checked(%x: !t, %limit: i32) -> !t {
  %room = tensor.empty() : !t
  %y = linalg.map ins(%x : !t) outs(%room : !t) (%element: i32, %out: i32) {
    %low = arith.trunci %element : i32 to i8
    %byte = arith.extui %low : i8 to i32
    %fits = arith.cmpi slt, %byte, %limit : i32
    cf.assert %fits, "too large"
    linalg.yield %byte : i32
  }
  return %y : !t
}

func.func @holds(%a: !t, %b: !t, %c: !t, %wide: i32) -> (!t, !t, !t) attributes {armature.shapes = "_, _, _, 256"} {
  %x = call @checked(%a, %wide) : (!t, i32) -> !t
  %y = call @checked(%b, %wide) : (!t, i32) -> !t
  %z = call @checked(%c, %wide) : (!t, i32) -> !t
  return %x, %y, %z : !t, !t, !t
}

func.func @fails(%a: !t, %b: !t, %c: !t, %wide: i32, %narrow: i32) -> (!t, !t, !t) attributes {armature.shapes = "_, _, _, 256, 0"} {
  %x = call @checked(%a, %wide) : (!t, i32) -> !t
  %y = call @checked(%b, %narrow) : (!t, i32) -> !t
  %z = call @checked(%c, %wide) : (!t, i32) -> !t
  return %x, %y, %z : !t, !t, !t
}
