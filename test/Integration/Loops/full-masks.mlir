// On NEON, a masked access whose lanes are all active is a plain one.

// RUN: armature run %s --mcpu=apple-m4 --vector-bits=512 --check --sizes=N=0/3/4/37
// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: double_positive:
// CHECK-DAG: ldr q
// CHECK-DAG: str q
func.func @double_positive(%a: memref<?xi32>, %b: memref<?xi32>) attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : vector<4xi32>
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c4 {
    %left = arith.subi %n, %i : index
    %inside = vector.create_mask %left : vector<4xi1>
    %x = vector.maskedload %a[%i], %inside, %zeros : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %positive = arith.cmpi sgt, %x, %zeros : vector<4xi32>
    %y = arith.addi %x, %x : vector<4xi32>
    vector.maskedstore %b[%i], %positive, %y : memref<?xi32>, vector<4xi1>, vector<4xi32>
  }
  return
}
