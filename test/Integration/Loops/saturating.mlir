// Widened integer arithmetic that runs in narrow lanes.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --sizes=N=1/7/16/35/1003 --data=fine,extreme
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=N=1/7/16/35/1003 --data=fine,extreme
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=1/7/16/35/1003 --data=fine,extreme

#i = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>

func.func @add_i8(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant -128 : i32
  %high = arith.constant 127 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %r = arith.addi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @subtract_i16(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant -32768 : i32
  %high = arith.constant 32767 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %b: i16, %out: i16):
    %x = arith.extsi %a : i16 to i32
    %y = arith.extsi %b : i16 to i32
    %r = arith.subi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i16
    linalg.yield %narrow : i16
  }
  return
}

func.func @add_u8(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant 0 : i32
  %high = arith.constant 255 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extui %a : i8 to i32
    %y = arith.extui %b : i8 to i32
    %r = arith.addi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @subtract_u8(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant 0 : i16
  %high = arith.constant 255 : i16
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extui %a : i8 to i16
    %y = arith.extui %b : i8 to i16
    %r = arith.subi %x, %y : i16
    %floored = arith.maxsi %r, %low : i16
    %clamped = arith.minsi %floored, %high : i16
    %narrow = arith.trunci %clamped : i16 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @add_i32(%A: memref<?xi32>, %B: memref<?xi32>, %OUT: memref<?xi32>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant -2147483648 : i64
  %high = arith.constant 2147483647 : i64
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi32>, memref<?xi32>)
      outs(%OUT : memref<?xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %x = arith.extsi %a : i32 to i64
    %y = arith.extsi %b : i32 to i64
    %r = arith.addi %x, %y : i64
    %floored = arith.maxsi %r, %low : i64
    %clamped = arith.minsi %floored, %high : i64
    %narrow = arith.trunci %clamped : i64 to i32
    linalg.yield %narrow : i32
  }
  return
}

// The clamp is tighter than the type.
func.func @add_relu(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant 0 : i32
  %high = arith.constant 100 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %r = arith.addi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

// No saturating instruction has this range.
func.func @add_to_unsigned(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant 0 : i32
  %high = arith.constant 255 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %r = arith.addi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

// The truncation wraps what the clamp lets through.
func.func @add_then_wrap(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant -200 : i32
  %high = arith.constant 200 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %r = arith.addi %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @multiply_i8(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %low = arith.constant -128 : i32
  %high = arith.constant 127 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %r = arith.muli %x, %y : i32
    %floored = arith.maxsi %r, %low : i32
    %clamped = arith.minsi %floored, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @multiply_q7(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %shift = arith.constant 7 : i32
  %high = arith.constant 127 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %p = arith.muli %x, %y : i32
    %r = arith.shrsi %p, %shift : i32
    %clamped = arith.minsi %r, %high : i32
    %narrow = arith.trunci %clamped : i32 to i8
    linalg.yield %narrow : i8
  }
  return
}

func.func @multiply_q15(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,N,N"} {
  %shift = arith.constant 15 : i32
  %high = arith.constant 32767 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %b: i16, %out: i16):
    %x = arith.extsi %a : i16 to i32
    %y = arith.extsi %b : i16 to i32
    %p = arith.muli %x, %y : i32
    %r = arith.shrsi %p, %shift : i32
    %clamped = arith.minsi %r, %high : i32
    %narrow = arith.trunci %clamped : i32 to i16
    linalg.yield %narrow : i16
  }
  return
}

func.func @multiply_q31(%A: memref<?xi32>, %B: memref<?xi32>, %OUT: memref<?xi32>)
    attributes {armature.shapes = "N,N,N"} {
  %shift = arith.constant 31 : i64
  %high = arith.constant 2147483647 : i64
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi32>, memref<?xi32>)
      outs(%OUT : memref<?xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %x = arith.extsi %a : i32 to i64
    %y = arith.extsi %b : i32 to i64
    %p = arith.muli %x, %y : i64
    %r = arith.shrsi %p, %shift : i64
    %clamped = arith.minsi %r, %high : i64
    %narrow = arith.trunci %clamped : i64 to i32
    linalg.yield %narrow : i32
  }
  return
}

func.func @average(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  %one = arith.constant 1 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extui %a : i8 to i32
    %y = arith.extui %b : i8 to i32
    %s = arith.addi %x, %y : i32
    %t = arith.addi %s, %one : i32
    %h = arith.shrsi %t, %one : i32
    %r = arith.trunci %h : i32 to i8
    linalg.yield %r : i8
  }
  return
}

func.func @average_down(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,N,N"} {
  %one = arith.constant 1 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %b: i16, %out: i16):
    %x = arith.extsi %a : i16 to i32
    %y = arith.extsi %b : i16 to i32
    %s = arith.addi %x, %y : i32
    %h = arith.shrsi %s, %one : i32
    %r = arith.trunci %h : i32 to i16
    linalg.yield %r : i16
  }
  return
}

func.func @distance(%A: memref<?xi8>, %B: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %b: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %d = arith.subi %x, %y : i32
    %m = math.absi %d : i32
    %r = arith.trunci %m : i32 to i8
    linalg.yield %r : i8
  }
  return
}

func.func @magnitude(%A: memref<?xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N"} {
  %high = arith.constant 127 : i32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %out: i8):
    %x = arith.extsi %a : i8 to i32
    %m = math.absi %x : i32
    %clamped = arith.minsi %m, %high : i32
    %r = arith.trunci %clamped : i32 to i8
    linalg.yield %r : i8
  }
  return
}

func.func @multiply_q15_rounded(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,N,N"} {
  %half = arith.constant 16384 : i64
  %shift = arith.constant 15 : i64
  %high = arith.constant 32767 : i64
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %b: i16, %out: i16):
    %x = arith.extsi %a : i16 to i64
    %y = arith.extsi %b : i16 to i64
    %p = arith.muli %x, %y : i64
    %q = arith.addi %p, %half : i64
    %s = arith.shrsi %q, %shift : i64
    %clamped = arith.minsi %s, %high : i64
    %r = arith.trunci %clamped : i64 to i16
    linalg.yield %r : i16
  }
  return
}

// The floats leave the fractions half a register.
func.func @multiply_q15_then_convert(%A: memref<?xi16>, %B: memref<?xi16>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N,N"} {
  %half = arith.constant 16384 : i64
  %shift = arith.constant 15 : i64
  %high = arith.constant 32767 : i64
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: i16, %b: i16, %out: f32):
    %x = arith.extsi %a : i16 to i64
    %y = arith.extsi %b : i16 to i64
    %p = arith.muli %x, %y : i64
    %q = arith.addi %p, %half : i64
    %s = arith.shrsi %q, %shift : i64
    %clamped = arith.minsi %s, %high : i64
    %r = arith.trunci %clamped : i64 to i16
    %f = arith.sitofp %r : i16 to f32
    linalg.yield %f : f32
  }
  return
}

func.func @sum_of_distances(%A: memref<?xi8>, %B: memref<?xi8>, %ACC: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #one], iterator_types = ["reduction"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i8, %b: i8, %acc: i32):
    %x = arith.extui %a : i8 to i32
    %y = arith.extui %b : i8 to i32
    %d = arith.subi %x, %y : i32
    %m = math.absi %d : i32
    %r = arith.addi %acc, %m : i32
    linalg.yield %r : i32
  }
  return
}

func.func @clamp_by_select(%A: memref<?xi16>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N"} {
  %low = arith.constant -128 : i32
  %high = arith.constant 127 : i32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi16>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i16, %out: i8):
    %x = arith.extsi %a : i16 to i32
    %under = arith.cmpi slt, %x, %low : i32
    %floored = arith.select %under, %low, %x : i32
    %over = arith.cmpi sgt, %floored, %high : i32
    %clamped = arith.select %over, %high, %floored : i32
    %r = arith.trunci %clamped : i32 to i8
    linalg.yield %r : i8
  }
  return
}
