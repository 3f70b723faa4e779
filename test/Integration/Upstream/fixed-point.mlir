// Conversions next to a multiply by 2^16, in a loop whose pointers step by 16.

// RUN: armature run %s --mcpu=cortex-m55 --check --tolerance=0

func.func @q16(%a: memref<256xi32>, %b: memref<256xf32>) {
  %up = arith.constant dense<65536.0> : vector<4xf32>
  %down = arith.constant dense<0x37800000> : vector<4xf32>
  %sixteen = arith.constant 16 : i32
  affine.for %i = 0 to 256 step 4 {
    %x = vector.load %a[%i] : memref<256xi32>, vector<4xi32>
    %y = vector.load %b[%i] : memref<256xf32>, vector<4xf32>
    %float = arith.sitofp %x : vector<4xi32> to vector<4xf32>
    %real = arith.mulf %float, %down : vector<4xf32>
    %scaled = arith.mulf %y, %up : vector<4xf32>
    %fixed = arith.fptosi %scaled : vector<4xf32> to vector<4xi32>
    %marked = vector.insert %sixteen, %fixed[0] : i32 into vector<4xi32>
    vector.store %marked, %a[%i] : memref<256xi32>, vector<4xi32>
    vector.store %real, %b[%i] : memref<256xf32>, vector<4xf32>
  }
  return
}
