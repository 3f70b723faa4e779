// Without MVE's floats, LLVM cannot select 64-bit lanes by a float compare.
// RUN: armature run %s --mcpu=cortex-m55 --strict-fp --check --data=extreme

func.func @select(%x: memref<4xf32>, %a: memref<4xi64>, %b: memref<4xi64>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %keys = vector.load %x[%c0] : memref<4xf32>, vector<4xf32>
  %first = vector.load %a[%c0] : memref<4xi64>, vector<4xi64>
  %second = vector.load %b[%c0] : memref<4xi64>, vector<4xi64>
  %negative = arith.cmpf olt, %keys, %zeros : vector<4xf32>
  %chosen = arith.select %negative, %first, %second : vector<4xi1>, vector<4xi64>
  vector.store %chosen, %a[%c0] : memref<4xi64>, vector<4xi64>
  return
}
