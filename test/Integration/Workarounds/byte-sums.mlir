// LLVM vectorises these loops into partial sums of bytes in a fixed vector of
// i64, of which SVE without SVE2 would drop half.

// RUN: armature run %s --mcpu=neoverse-v1 --check --vector-bits=all --sizes=N=19/700
// RUN: armature compile %s --mcpu=neoverse-v1 --emit=llvm -o - | FileCheck %s

// CHECK-LABEL: @signed_total
// CHECK-NOT: partial.reduce.add.v2i64.v16i64
// CHECK: partial.reduce.add.v4i32.v16i32
func.func @signed_total(%x: memref<?xi8>, %n: index) -> i64 attributes {armature.shapes = "N,N"} {
  %start = arith.constant 5 : i64
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> i64 {
    %byte = affine.load %x[%i] : memref<?xi8>
    %term = arith.extsi %byte : i8 to i64
    %next = arith.addi %sum, %term : i64
    affine.yield %next : i64
  }
  return %total : i64
}

func.func @mixed_dot(%x: memref<80xi8>, %y: memref<80xi8>) -> i64 {
  %start = arith.constant 0 : i64
  %total = affine.for %i = 0 to 80 iter_args(%sum = %start) -> i64 {
    %a = affine.load %x[%i] : memref<80xi8>
    %b = affine.load %y[%i] : memref<80xi8>
    %signed = arith.extsi %a : i8 to i64
    %unsigned = arith.extui %b : i8 to i64
    %term = arith.muli %signed, %unsigned : i64
    %next = arith.addi %sum, %term : i64
    affine.yield %next : i64
  }
  return %total : i64
}
