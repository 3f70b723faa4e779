// --check and --self-check fail when they should, and show the differences.

// RUN: not armature run %s --mcpu=neoverse-v2 --check --sizes=3/9 --range=1,1 --vector-bits=all | FileCheck %s

// CHECK:      PASS @double(3xi32) at 128, 256, 512, 1024, 2048 bits
// CHECK-NEXT: FAIL @double(9xi32) at 128 bits
// CHECK-NEXT:   argument 0 (9xi32) differs in 6 of 9 elements
// CHECK-NEXT:     [3] is 1, expected 2
// CHECK-COUNT-4:  is 1, expected 2
func.func @double(%a: memref<?xi32>) {
  affine.for %i = 0 to 3 {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}
func.func @double_reference(%a: memref<?xi32>) {
  linalg.add ins(%a, %a : memref<?xi32>, memref<?xi32>) outs(%a : memref<?xi32>)
  return
}

// The reference has the same vector length as the run.
// CHECK-NEXT: PASS @lanes() at 128, 256, 512, 1024, 2048 bits
func.func @lanes() -> i32 {
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %sum = vector.reduction <add>, %ones : vector<[4]xi32> into i32
  return %sum : i32
}

// CHECK-NEXT: PASS @nearly(1)
// CHECK-NEXT: PASS @exactly(1)
// RUN: not armature run %s --mcpu=cortex-m55 --entry=nearly --reference=exactly --input=1 --tolerance=1e-7 | FileCheck %s --check-prefix=TIGHT
// RUN: armature run %s --mcpu=cortex-m55 --entry=nearly --reference=exactly --input=1
// TIGHT:      FAIL @nearly(1)
// TIGHT-NEXT:   result 0 (f32) differs in 1 of 1 elements
// TIGHT-NEXT:     [] is 1.000001, expected 1
func.func @nearly(%x: f32) -> f32 {
  %factor = arith.constant 1.000001 : f32
  %y = arith.mulf %x, %factor : f32
  return %y : f32
}
func.func @exactly(%x: f32) -> f32 {
  return %x : f32
}

// CHECK-NEXT: PASS @zero()
// CHECK-NEXT: checks passed: 5 of 6
// RUN: not armature run %s --mcpu=neoverse-v2 --self-check --vector-bits=256,512 | FileCheck %s --check-prefix=SELF
// SELF:      FAIL @lanes() at 256 bits
// SELF-NEXT:   result 0 is 8, expected 0
// SELF-NEXT: PASS @zero() at 256, 512 bits
func.func @zero() -> i32 {
  %zero = arith.constant 0 : i32
  return %zero : i32
}

// RUN: echo 'func.func @zero() -> i32 { %%one = arith.constant 1 : i32 return %%one : i32 }' > %t.mlir
// RUN: not armature run %s --mcpu=apple-m4 --entry=zero --reference-file=%t.mlir | FileCheck %s --check-prefix=OTHER
// OTHER: [] is 0, expected 1

// RUN: not armature run %s --mcpu=apple-m4 --entry=zero --reference=exactly 2>&1 | FileCheck %s --check-prefix=SIGNATURE
// SIGNATURE: @exactly cannot be the reference for @zero, because their signatures differ

// RUN: not armature run %s --mcpu=apple-m4 --entry=assembly --check 2>&1 | FileCheck %s --check-prefix=NONE
func.func private @assembly() {
  // NONE: check.mlir:[[@LINE+1]]:3: 'llvm.inline_asm' has no scalar reference
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  return
}
