// Counts of compares, which LLVM vectorises as partial sums and then negates.

// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512
// RUN: armature run %s --mcpu=cortex-a76 --check
// RUN: armature run %s --mcpu=apple-m4 --check

func.func @count_in_i8(%x: memref<256xi8>, %limit: i8, %first: i8) -> i8 {
  %count = affine.for %i = 0 to 256 iter_args(%sum = %first) -> i8 {
    %value = affine.load %x[%i] : memref<256xi8>
    %above = arith.cmpi sgt, %value, %limit : i8
    %term = arith.extsi %above : i1 to i8
    %next = arith.addi %sum, %term : i8
    affine.yield %next : i8
  }
  return %count : i8
}

func.func @count_in_i32(%x: memref<256xi8>, %limit: i8, %first: i32) -> i32 {
  %count = affine.for %i = 0 to 256 iter_args(%sum = %first) -> i32 {
    %value = affine.load %x[%i] : memref<256xi8>
    %above = arith.cmpi sgt, %value, %limit : i8
    %term = arith.extsi %above : i1 to i32
    %next = arith.addi %sum, %term : i32
    affine.yield %next : i32
  }
  return %count : i32
}

func.func @count_in_i64(%x: memref<256xi8>, %limit: i8, %first: i64) -> i64 {
  %count = affine.for %i = 0 to 256 iter_args(%sum = %first) -> i64 {
    %value = affine.load %x[%i] : memref<256xi8>
    %above = arith.cmpi sgt, %value, %limit : i8
    %term = arith.extsi %above : i1 to i64
    %next = arith.addi %sum, %term : i64
    affine.yield %next : i64
  }
  return %count : i64
}

// With a tail, the terms pass through a select.
func.func @selected(%x: memref<16xi8>, %y: memref<16xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<16xi8>
  %none = arith.constant dense<0> : vector<16xi32>
  %first = arith.constant dense<0> : vector<4xi32>
  %a = vector.load %x[%c0] : memref<16xi8>, vector<16xi8>
  %b = vector.load %y[%c0] : memref<16xi8>, vector<16xi8>
  %counts = arith.cmpi sgt, %a, %zeros : vector<16xi8>
  %active = arith.cmpi sgt, %b, %zeros : vector<16xi8>
  %wide = arith.extsi %counts : vector<16xi1> to vector<16xi32>
  %terms = arith.select %active, %wide, %none : vector<16xi1>, vector<16xi32>
  %sums = llvm.call_intrinsic "llvm.vector.partial.reduce.add"(%first, %terms) : (vector<4xi32>, vector<16xi32>) -> vector<4xi32>
  %total = vector.reduction <add>, %sums : vector<4xi32> into i32
  return %total : i32
}
