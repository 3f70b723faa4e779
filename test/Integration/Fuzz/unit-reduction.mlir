// Upstream would take a reduction over [1] for a change of shape.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all

func.func @column_sums(%x: memref<1x4xi32>, %y: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = vector.transfer_read %x[%c0, %c0], %zero : memref<1x4xi32>, vector<[1]x[4]xi32>
  %old = vector.transfer_read %y[%c0], %zero : memref<4xi32>, vector<[4]xi32>
  %sums = vector.multi_reduction <add>, %rows, %old [0] : vector<[1]x[4]xi32> to vector<[4]xi32>
  vector.transfer_write %sums, %y[%c0] : vector<[4]xi32>, memref<4xi32>
  return
}

func.func @column_sums_reference(%x: memref<1x4xi32>, %y: memref<4xi32>) {
  linalg.reduce { arith.addi } ins(%x : memref<1x4xi32>) outs(%y : memref<4xi32>) dimensions = [0]
  return
}
