// A zero point of the input needs only the weights' sums, so the number of rows
// may be dynamic on a core with no heap.
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=M=0/1/9 --remarks 2>&1 | FileCheck %s

// CHECK: remark: contraction of {{.*}} uses {{.*}}mve-dot
func.func @dense(%a: memref<?x35xi8>, %b: memref<35x10xi8>, %c: memref<?x10xi32>)
    attributes {armature.shapes = "Mx35,Mx10"} {
  %a_zero = arith.constant -7 : i32
  %b_zero = arith.constant 0 : i32
  linalg.quantized_matmul ins(%a, %b, %a_zero, %b_zero : memref<?x35xi8>, memref<35x10xi8>, i32, i32)
      outs(%c : memref<?x10xi32>)
  return
}

// The sums of its rows would have no bound, and it still compiles.
func.func @both(%a: memref<?x35xi8>, %b: memref<35x10xi8>, %c: memref<?x10xi32>)
    attributes {armature.shapes = "Mx35,Mx10"} {
  %zero = arith.constant 3 : i32
  linalg.quantized_matmul ins(%a, %b, %zero, %zero : memref<?x35xi8>, memref<35x10xi8>, i32, i32)
      outs(%c : memref<?x10xi32>)
  return
}
