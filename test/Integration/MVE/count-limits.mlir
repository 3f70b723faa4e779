// Tail predication at the limits of a counter's type.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0/1/16/111..129/239..258/300

!bytes = memref<?xi8>
!v = vector<16xi8>
!m = vector<16xi1>

// Past 255 the lane numbers wrap, and the mask is no tail mask any more.
// CHECK-LABEL: byte_lanes:
// CHECK: letp
func.func @byte_lanes(%a: !bytes, %b: !bytes) attributes {armature.shapes = "N+16,N+16"} {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %zeros = arith.constant dense<0> : !v
  %iota = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]> : !v
  %size = memref.dim %a, %c0 : !bytes
  %n = arith.subi %size, %c16 : index
  %n8 = arith.index_cast %n : index to i8
  %limit = vector.broadcast %n8 : i8 to !v
  scf.for %i = %c0 to %n step %c16 {
    %i8 = arith.index_cast %i : index to i8
    %base = vector.broadcast %i8 : i8 to !v
    %lanes = arith.addi %base, %iota : !v
    %m = arith.cmpi ult, %lanes, %limit : !v
    %x = vector.maskedload %a[%i], %m, %zeros : !bytes, !m, !v into !v
    vector.maskedstore %b[%i], %m, %x : !bytes, !m, !v
  }
  return
}

// The last lane number is 2^31 - 5, the most at which the counter itself does
// not wrap. Negative counts make no trip.
// CHECK-LABEL: near_the_top:
// CHECK: letp
func.func @near_the_top(%a: memref<64xi32>, %b: memref<64xi32>, %seed: index)
    attributes {armature.shapes = "_,_,N"} {
  %c0 = arith.constant 0 : index
  %four = arith.constant 4 : i32
  %low = arith.constant 31 : i32
  %from = arith.constant 2147483616 : i32
  %back = arith.constant 2147483614 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %iota = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %word = arith.index_cast %seed : index to i32
  %length = arith.andi %word, %low : i32
  %end = arith.addi %back, %length : i32
  %fits = arith.constant 2147483644 : i32
  %to = arith.minsi %end, %fits : i32
  %limit = vector.broadcast %to : i32 to vector<4xi32>
  scf.for %at = %from to %to step %four : i32 {
    %base = vector.broadcast %at : i32 to vector<4xi32>
    %lanes = arith.addi %base, %iota : vector<4xi32>
    %m = arith.cmpi slt, %lanes, %limit : vector<4xi32>
    %offset = arith.subi %at, %from : i32
    %i = arith.index_cast %offset : i32 to index
    %x = vector.maskedload %a[%i], %m, %zeros : memref<64xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.maskedstore %b[%i], %m, %x : memref<64xi32>, vector<4xi1>, vector<4xi32>
  }
  return
}
