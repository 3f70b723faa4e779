// Reductions of a vector to a scalar.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=all --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0..9/15..17/31..33/63..65/127..129/263/1003/2200
// RUN: armature run %s --mcpu=cortex-m55 --check --entry=maximum --entry=least_number --entry=greatest_flagged --sizes=N=1..9/70 --data=extreme
// RUN: armature run %s --mcpu=cortex-a53 --check --entry=dot_f16_f32 --entry=dot_i8_i32 --entry=dot_mixed_signs --sizes=N=0/7/35/263
// RUN: armature run %s --mcpu=a64fx --check --entry=dot_f16_f32 --entry=dot_i8_i32 --entry=dot_mixed_signs --sizes=N=0/7/35/263

#i = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>

func.func @dot_f32_f32(%a: memref<?xf32>, %b: memref<?xf32>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%r : memref<f32>)
  return
}

func.func @dot_f16_f32(%a: memref<?xf16>, %b: memref<?xf16>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xf16>, memref<?xf16>) outs(%r : memref<f32>)
  return
}

func.func @dot_bf16_f32(%a: memref<?xbf16>, %b: memref<?xbf16>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xbf16>, memref<?xbf16>) outs(%r : memref<f32>)
  return
}

func.func @dot_i8_i32(%a: memref<?xi8>, %b: memref<?xi8>, %r: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%r : memref<i32>)
  return
}

func.func @dot_i16_i32(%a: memref<?xi16>, %b: memref<?xi16>, %r: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi16>, memref<?xi16>) outs(%r : memref<i32>)
  return
}

func.func @dot_i16_i64(%a: memref<?xi16>, %b: memref<?xi16>, %r: memref<i64>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi16>, memref<?xi16>) outs(%r : memref<i64>)
  return
}

func.func @dot_i32_i32(%a: memref<?xi32>, %b: memref<?xi32>, %r: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%r : memref<i32>)
  return
}

func.func @dot_i32_i64(%a: memref<?xi32>, %b: memref<?xi32>, %r: memref<i64>)
    attributes {armature.shapes = "N,N"} {
  linalg.dot ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%r : memref<i64>)
  return
}

func.func @dot_mixed_signs(%A: memref<?xi8>, %B: memref<?xi8>, %ACC: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #one], iterator_types = ["reduction"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i8, %b: i8, %acc: i32):
    %x = arith.extui %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %p = arith.muli %x, %y : i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  }
  return
}

// Inactive lanes are not zero once the zero points are in.
func.func @dot_with_zero_points(%A: memref<?xi8>, %B: memref<?xi8>, %ACC: memref<i32>)
    attributes {armature.shapes = "N,N"} {
  %zero = arith.constant 9 : i32
  linalg.generic {indexing_maps = [#i, #i, #one], iterator_types = ["reduction"]}
      ins(%A, %B : memref<?xi8>, memref<?xi8>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i8, %b: i8, %acc: i32):
    %x = arith.extsi %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %u = arith.subi %x, %zero : i32
    %v = arith.addi %y, %zero : i32
    %p = arith.muli %u, %v : i32
    %r = arith.addi %acc, %p : i32
    linalg.yield %r : i32
  }
  return
}

func.func @sum_bytes(%A: memref<?xi8>, %ACC: memref<i32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi8>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i8, %acc: i32):
    %x = arith.extui %a : i8 to i32
    %r = arith.addi %acc, %x : i32
    linalg.yield %r : i32
  }
  return
}

func.func @maximum(%A: memref<?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.maximumf %a, %acc : f32
    linalg.yield %r : f32
  }
  return
}

func.func @least_number(%A: memref<?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.minnumf %a, %acc : f32
    linalg.yield %r : f32
  }
  return
}

func.func @product(%A: memref<?xi32>, %ACC: memref<i32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi32>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i32, %acc: i32):
    %r = arith.muli %a, %acc : i32
    linalg.yield %r : i32
  }
  return
}

func.func @least_byte(%A: memref<?xi8>, %ACC: memref<i8>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi8>)
      outs(%ACC : memref<i8>) {
  ^bb0(%a: i8, %acc: i8):
    %r = arith.minsi %a, %acc : i8
    linalg.yield %r : i8
  }
  return
}

func.func @greatest_unsigned(%A: memref<?xi16>, %ACC: memref<i16>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi16>)
      outs(%ACC : memref<i16>) {
  ^bb0(%a: i16, %acc: i16):
    %r = arith.maxui %a, %acc : i16
    linalg.yield %r : i16
  }
  return
}

func.func @parity(%A: memref<?xi1>, %ACC: memref<i1>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi1>)
      outs(%ACC : memref<i1>) {
  ^bb0(%a: i1, %acc: i1):
    %r = arith.xori %a, %acc : i1
    linalg.yield %r : i1
  }
  return
}

func.func @subtract_positives(%A: memref<?xf32>, %ACC: memref<f32>)
    attributes {armature.shapes = "N"} {
  %zero = arith.constant 0.0 : f32
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %positive = arith.cmpf ogt, %a, %zero : f32
    %less = arith.subf %acc, %a : f32
    %r = arith.select %positive, %less, %acc : f32
    linalg.yield %r : f32
  }
  return
}

func.func @greatest_flagged(%A: memref<?xf32>, %B: memref<?xi1>, %ACC: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [#i, #i, #one], iterator_types = ["reduction"]}
      ins(%A, %B : memref<?xf32>, memref<?xi1>)
      outs(%ACC : memref<f32>) {
  ^bb0(%a: f32, %b: i1, %acc: f32):
    %m = arith.maximumf %acc, %a : f32
    %r = arith.select %b, %m, %acc : f32
    linalg.yield %r : f32
  }
  return
}

// Not a fold: the order matters.
func.func @hash(%A: memref<?xi32>, %ACC: memref<i32>)
    attributes {armature.shapes = "N"} {
  %prime = arith.constant 31 : i32
  linalg.generic {indexing_maps = [#i, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xi32>)
      outs(%ACC : memref<i32>) {
  ^bb0(%a: i32, %acc: i32):
    %m = arith.muli %acc, %prime : i32
    %r = arith.addi %m, %a : i32
    linalg.yield %r : i32
  }
  return
}

func.func @moments(%A: memref<?xf32>, %SUM: memref<f32>, %SQUARES: memref<f32>)
    attributes {armature.shapes = "N"} {
  linalg.generic {indexing_maps = [#i, #one, #one], iterator_types = ["reduction"]}
      ins(%A : memref<?xf32>)
      outs(%SUM, %SQUARES : memref<f32>, memref<f32>) {
  ^bb0(%a: f32, %sum: f32, %squares: f32):
    %s = arith.addf %sum, %a : f32
    %q = math.fma %a, %a, %squares : f32
    linalg.yield %s, %q : f32, f32
  }
  return
}
