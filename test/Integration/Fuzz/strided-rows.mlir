// Each row of this read lies inside a bounds check, and is not contiguous.
// RUN: armature run %s --mcpu=cortex-a76 --check

func.func @main(%from: memref<2x3xf32, strided<[9, 2]>>, %to: memref<3x3xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 5.0 : f32
  %rows = vector.transfer_read %from[%c0, %c0], %pad {in_bounds = [false, true]} : memref<2x3xf32, strided<[9, 2]>>, vector<3x3xf32>
  vector.transfer_write %rows, %to[%c0, %c0] : vector<3x3xf32>, memref<3x3xf32>
  return
}
