// One-dimensional elementwise loops, at lengths on either side of each vector and trip.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200

#i = affine_map<(i) -> (i)>
#even = affine_map<(i) -> (2 * i + 1)>
#halves = affine_map<(i) -> (i floordiv 2)>

func.func @axpy(%A: memref<?xf32>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  %alpha = arith.constant 2.5 : f32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xf32>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: f32, %out: f32):
    %p = arith.mulf %a, %alpha : f32
    %s = arith.addf %p, %out : f32
    linalg.yield %s : f32
  }
  return
}

func.func @half_relu(%A: memref<?xf16>, %B: memref<?xf16>, %OUT: memref<?xf16>)
    attributes {armature.shapes = "N,N,N"} {
  %zero = arith.constant 0.0 : f16
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xf16>, memref<?xf16>)
      outs(%OUT : memref<?xf16>) {
  ^bb0(%a: f16, %b: f16, %out: f16):
    %s = arith.addf %a, %b : f16
    %r = arith.maximumf %s, %zero : f16
    linalg.yield %r : f16
  }
  return
}

func.func @dequantize(%A: memref<?xi8>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  %zero = arith.constant -7 : i32
  %scale = arith.constant 0.25 : f32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi8>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: i8, %out: f32):
    %w = arith.extsi %a : i8 to i32
    %c = arith.subi %w, %zero : i32
    %f = arith.sitofp %c : i32 to f32
    %r = arith.mulf %f, %scale : f32
    linalg.yield %r : f32
  }
  return
}

func.func @from_bf16(%A: memref<?xbf16>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xbf16>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: bf16, %out: f32):
    %r = arith.extf %a : bf16 to f32
    linalg.yield %r : f32
  }
  return
}

func.func @from_f16(%A: memref<?xf16>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xf16>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: f16, %out: f32):
    %r = arith.extf %a : f16 to f32
    linalg.yield %r : f32
  }
  return
}

func.func @compare(%A: memref<?xf32>, %B: memref<?xf32>, %OUT: memref<?xi1>)
    attributes {armature.shapes = "N,N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xf32>, memref<?xf32>)
      outs(%OUT : memref<?xi1>) {
  ^bb0(%a: f32, %b: f32, %out: i1):
    %r = arith.cmpf olt, %a, %b : f32
    linalg.yield %r : i1
  }
  return
}

func.func @where(%A: memref<?xi1>, %B: memref<?xi16>, %C: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,N,N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B, %C : memref<?xi1>, memref<?xi16>, memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i1, %b: i16, %c: i16, %out: i16):
    %r = arith.select %a, %b, %c : i16
    linalg.yield %r : i16
  }
  return
}

func.func @divide(%A: memref<?xi32>, %B: memref<?xi32>, %OUT: memref<?xi32>)
    attributes {armature.shapes = "N,N,N"} {
  %shift = arith.constant 20 : i32
  %one = arith.constant 1 : i32
  linalg.generic {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]}
      ins(%A, %B : memref<?xi32>, memref<?xi32>)
      outs(%OUT : memref<?xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %d = arith.shrui %b, %shift : i32
    %e = arith.addi %d, %one : i32
    %r = arith.divsi %a, %e : i32
    linalg.yield %r : i32
  }
  return
}

func.func @iota(%A: memref<?xi32>, %OUT: memref<?xi32>)
    attributes {armature.shapes = "N,N"} {
  %three = arith.constant 3 : i32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi32>)
      outs(%OUT : memref<?xi32>) {
  ^bb0(%a: i32, %out: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %t = arith.muli %n, %three : i32
    %r = arith.xori %a, %t : i32
    linalg.yield %r : i32
  }
  return
}

func.func @look_up_bytes(%A: memref<?xi8>, %TABLE: memref<256xi8>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N"} {
  %middle = arith.constant 128 : index
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %out: i8):
    %i = arith.index_cast %a : i8 to index
    %j = arith.addi %i, %middle : index
    %r = memref.load %TABLE[%j] : memref<256xi8>
    linalg.yield %r : i8
  }
  return
}

func.func @look_up_floats(%A: memref<?xi16>, %TABLE: memref<512xf32>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  %mask = arith.constant 511 : i16
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi16>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: i16, %out: f32):
    %low = arith.andi %a, %mask : i16
    %i = arith.index_cast %low : i16 to index
    %r = memref.load %TABLE[%i] : memref<512xf32>
    linalg.yield %r : f32
  }
  return
}

func.func @reverse(%A: memref<?xf32>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %A, %c0 : memref<?xf32>
  %last = arith.subi %n, %c1 : index
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]}
      outs(%OUT : memref<?xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = arith.subi %last, %i : index
    %r = memref.load %A[%j] : memref<?xf32>
    linalg.yield %r : f32
  }
  return
}

func.func @odd_elements(%A: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "2*N,N"} {
  linalg.generic {indexing_maps = [#even, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %out: i16):
    linalg.yield %a : i16
  }
  return
}

func.func @look_up_flags(%A: memref<?xi8>, %TABLE: memref<256xi1>, %OUT: memref<?xi8>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi8>)
      outs(%OUT : memref<?xi8>) {
  ^bb0(%a: i8, %out: i8):
    %i = arith.index_castui %a : i8 to index
    %set = memref.load %TABLE[%i] : memref<256xi1>
    %r = arith.select %set, %a, %out : i8
    linalg.yield %r : i8
  }
  return
}

func.func @branch(%A: memref<?xf32>, %OUT: memref<?xf32>)
    attributes {armature.shapes = "N,N"} {
  %zero = arith.constant 0.0 : f32
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xf32>)
      outs(%OUT : memref<?xf32>) {
  ^bb0(%a: f32, %out: f32):
    %negative = arith.cmpf olt, %a, %zero : f32
    %r = scf.if %negative -> f32 {
    %s = arith.mulf %a, %out : f32
    scf.yield %s : f32
    } else {
    scf.yield %a : f32
    }
    linalg.yield %r : f32
  }
  return
}

func.func @repeat_each(%A: memref<?xi16>, %OUT: memref<?xi16>)
    attributes {armature.shapes = "N,2*N"} {
  linalg.generic {indexing_maps = [#halves, #i], iterator_types = ["parallel"]}
      ins(%A : memref<?xi16>)
      outs(%OUT : memref<?xi16>) {
  ^bb0(%a: i16, %out: i16):
    linalg.yield %a : i16
  }
  return
}

func.func @fill(%v: f32, %out: memref<?xf32>)
    attributes {armature.shapes = "N"} {
  linalg.fill ins(%v : f32) outs(%out : memref<?xf32>)
  return
}

func.func @copy_doubles(%a: memref<?xf64>, %out: memref<?xf64>)
    attributes {armature.shapes = "N,N"} {
  linalg.copy ins(%a : memref<?xf64>) outs(%out : memref<?xf64>)
  return
}
