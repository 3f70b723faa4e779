// MVE flushes denormals, so --strict-fp keeps even explicit vectors off it.
// RUN: armature run %s --mcpu=cortex-m55 --strict-fp --self-check

func.func private @halve(%x: vector<4xf32>, %out: memref<4xf32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %half = arith.constant dense<0.5> : vector<4xf32>
  %y = arith.mulf %x, %half : vector<4xf32>
  vector.store %y, %out[%c0] : memref<4xf32>, vector<4xf32>
  return
}

memref.global @least_normal : memref<4xf32> = dense<0x00800000>

func.func @keeps_denormals() -> i32 {
  %c0 = arith.constant 0 : index
  %half_of_it = arith.constant 0x00400000 : i32
  %in = memref.get_global @least_normal : memref<4xf32>
  %out = memref.alloca() : memref<4xf32>
  %x = vector.load %in[%c0] : memref<4xf32>, vector<4xf32>
  call @halve(%x, %out) : (vector<4xf32>, memref<4xf32>) -> ()
  %y = memref.load %out[%c0] : memref<4xf32>
  %bits = arith.bitcast %y : f32 to i32
  %error = arith.subi %bits, %half_of_it : i32
  return %error : i32
}
