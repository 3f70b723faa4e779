// The selector merges a conversion and a multiply by 2^-n into one `vcvt`, and
// encodes a register for n if the block has another use for that number. Here
// the optimiser leaves the last lane of the factor undefined.

// RUN: armature run %s --mcpu=cortex-m55 --check
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | FileCheck %s

// CHECK: %[[FENCED:.*]] = call <4 x float> @llvm.arithmetic.fence
// CHECK: fmul {{.*}}%[[FENCED]], {{.*}}poison>
func.func @quarters(%x: memref<4xi32>, %y: memref<4xf32>, %flag: memref<i32>) {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2 : i32
  %quarter = arith.constant dense<0.25> : vector<4xf32>
  %three = vector.constant_mask [3] : vector<4xi1>
  %integers = vector.load %x[%c0] : memref<4xi32>, vector<4xi32>
  %floats = arith.sitofp %integers : vector<4xi32> to vector<4xf32>
  %scaled = arith.mulf %floats, %quarter : vector<4xf32>
  vector.maskedstore %y[%c0], %three, %scaled : memref<4xf32>, vector<4xi1>, vector<4xf32>
  memref.store %two, %flag[] : memref<i32>
  return
}
