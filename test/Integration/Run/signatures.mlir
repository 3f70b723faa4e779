// Arguments and results of every kind reach the code and come back.

// RUN: armature run %s --mcpu=apple-m4 --check --sizes=0/1/5 --vector-bits=all | FileCheck %s --check-prefixes=CHECK,SCALABLE
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=0/1/5 --vector-bits=all | FileCheck %s
// RUN: armature run %s --mcpu=c1-ultra --check --entry=main --vector-bits=all | FileCheck %s --check-prefix=BOTH
// RUN: armature run %s --mcpu=neoverse-v1 --entry=scalars --input=-3 --input=1.5 --input=0.1 --input=7 --input=1 | FileCheck %s --check-prefix=VALUES
// RUN: armature run %s --mcpu=cortex-m85 --entry=scalars --input=-3 --input=1.5 --input=0.1 --input=7 --input=1 | FileCheck %s --check-prefix=VALUES

// CHECK: PASS @main()
// SCALABLE-SAME: at 128, 256, 512, 1024, 2048 bits
// BOTH: PASS @main() at 128, 256, 512, 1024, 2048, 128:512, 512:128 bits
func.func @main() -> i32 {
  %answer = arith.constant 42 : i32
  return %answer : i32
}

// VALUES:      @scalars(-3, 1.5, 0.1, 7, 1)
// VALUES-NEXT:   result 0: f64 = 0.2
// VALUES-NEXT:   result 1: i8 = -9
// VALUES-NEXT:   result 2: index = 14
// VALUES-NEXT:   result 3: f16 = 2.25
// VALUES-NEXT:   result 4: i64 = -3
// VALUES-NEXT:   result 5: i1 = 1
// CHECK-COUNT-3: PASS @scalars(
func.func @scalars(%a: i8, %b: f16, %c: f64, %d: index, %e: i1) -> (f64, i8, index, f16, i64, i1) {
  %three = arith.constant 3 : i8
  %0 = arith.addf %c, %c : f64
  %1 = arith.muli %a, %three : i8
  %2 = arith.addi %d, %d : index
  %3 = arith.mulf %b, %b : f16
  %4 = arith.extsi %a : i8 to i64
  return %0, %1, %2, %3, %4, %e : f64, i8, index, f16, i64, i1
}

// The guest's own `write` is not this one.
// CHECK: PASS @write(0x3xf32, 3x1xf32, 0x1xf32)
// CHECK: PASS @write(5x3xf32, 3x11xf32, 5x11xf32)
func.func @write(%a: memref<?x3xf32>, %b: memref<3x?xf32, strided<[?, ?], offset: ?>>,
                 %c: memref<?x?xf32, strided<[?, 1], offset: 2>>)
    attributes {armature.shapes = "Mx3,3x2*M+1,Mx2*M+1"} {
  linalg.matmul ins(%a, %b : memref<?x3xf32>, memref<3x?xf32, strided<[?, ?], offset: ?>>)
                outs(%c : memref<?x?xf32, strided<[?, 1], offset: 2>>)
  return
}

// CHECK: PASS @returns_view(4x6xindex)
func.func @returns_view(%a: memref<4x6xindex>) -> memref<2x3xindex, strided<[12, 2], offset: 7>> {
  %view = memref.subview %a[1, 1] [2, 3] [2, 2]
      : memref<4x6xindex> to memref<2x3xindex, strided<[12, 2], offset: 7>>
  return %view : memref<2x3xindex, strided<[12, 2], offset: 7>>
}

// Each call starts from the global's initial value.
memref.global "private" @counter : memref<i32> = dense<5>
// CHECK: PASS @counts()
func.func @counts() -> i32 {
  %counter = memref.get_global @counter : memref<i32>
  %old = memref.load %counter[] : memref<i32>
  %new = arith.addi %old, %old : i32
  memref.store %new, %counter[] : memref<i32>
  return %new : i32
}

// CHECK: checks passed: 9 of 9
