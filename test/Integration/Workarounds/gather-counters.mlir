// Loops whose counter MVE's lowering of gathers would turn into addresses,
// although it has another purpose.

// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=1/7

// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | FileCheck %s
// CHECK: %[[OFFSETS:.*]] = xor <4 x i32>
// CHECK-NEXT: getelementptr {{.*}} %[[OFFSETS]]

!words = vector<4xi32>

// The next offsets are also data.
func.func @increment_has_user(%x: memref<999xi32>, %out: memref<40x4xi32>, %n: index) attributes {armature.shapes = "999,40x4,N"} {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %first = arith.constant dense<[0, 2, 4, 6]> : !words
  %step = arith.constant dense<8> : !words
  affine.for %i = 0 to %n iter_args(%counter = %first) -> !words {
    %next = arith.addi %counter, %step : !words
    %found = vector.gather %x[%c0] [%counter], %all, %first : memref<999xi32>, !words, vector<4xi1>, !words into !words
    %sum = arith.addi %found, %next : !words
    vector.store %sum, %out[%i, %c0] : memref<40x4xi32>, !words
    affine.yield %next : !words
  }
  return
}

// Not every trip gathers.
func.func @conditional(%x: memref<999xi32>, %out: memref<40x4xi32>, %n: index) attributes {armature.shapes = "999,40x4,N"} {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %first = arith.constant dense<[0, 2, 4, 6]> : !words
  %step = arith.constant dense<8> : !words
  affine.for %i = 0 to %n iter_args(%counter = %first) -> !words {
    %next = arith.addi %counter, %step : !words
    affine.if affine_set<(i) : (i mod 3 == 0)>(%i) {
      %found = vector.gather %x[%c0] [%counter], %all, %first : memref<999xi32>, !words, vector<4xi1>, !words into !words
      vector.store %found, %out[%i, %c0] : memref<40x4xi32>, !words
    }
    affine.yield %next : !words
  }
  return
}

// Each trip has a base of its own.
func.func @moving_base(%x: memref<999xi32>, %out: memref<40x4xi32>, %n: index) attributes {armature.shapes = "999,40x4,N"} {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %first = arith.constant dense<[0, 2, 4, 6]> : !words
  %step = arith.constant dense<8> : !words
  affine.for %i = 0 to %n iter_args(%counter = %first) -> !words {
    %next = arith.addi %counter, %step : !words
    %base = affine.apply affine_map<(i) -> (i mod 3)>(%i)
    %found = vector.gather %x[%base] [%counter], %all, %first : memref<999xi32>, !words, vector<4xi1>, !words into !words
    vector.store %found, %out[%i, %c0] : memref<40x4xi32>, !words
    affine.yield %next : !words
  }
  return
}

// A shift does not commute.
func.func @shifts_by_counter(%x: memref<999xi32>, %out: memref<40x4xi32>, %n: index) attributes {armature.shapes = "999,40x4,N"} {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %first = arith.constant dense<[0, 1, 2, 1]> : !words
  %step = arith.constant dense<1> : !words
  affine.for %i = 0 to %n iter_args(%counter = %first) -> !words {
    %next = arith.addi %counter, %step : !words
    %three = arith.constant dense<3> : !words
    %offsets = arith.shli %three, %counter : !words
    %found = vector.gather %x[%c0] [%offsets], %all, %first : memref<999xi32>, !words, vector<4xi1>, !words into !words
    vector.store %found, %out[%i, %c0] : memref<40x4xi32>, !words
    affine.yield %next : !words
  }
  return
}

// The inner loops become gathers, and the outer counter feeds the exit test.
func.func @scalar_counter(%x: memref<11x4x5xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to 11 iter_args(%outer = %zero) -> i32 {
    %plane = affine.for %j = 0 to 4 iter_args(%middle = %outer) -> i32 {
      %row = affine.for %k = 0 to 5 iter_args(%inner = %middle) -> i32 {
        %value = affine.load %x[%i, %j, %k] : memref<11x4x5xi32>
        %zeros = math.ctlz %value : i32
        %size = math.absi %value : i32
        %mixed = arith.xori %zeros, %size : i32
        %square = arith.muli %mixed, %mixed : i32
        %least = arith.minsi %square, %value : i32
        %next = arith.addi %inner, %least : i32
        affine.yield %next : i32
      }
      affine.yield %row : i32
    }
    affine.yield %plane : i32
  }
  return %total : i32
}
