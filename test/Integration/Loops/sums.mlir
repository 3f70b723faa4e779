// Sums in ZA's vector groups: each term, shape and type.

// RUN: armature run %s --mcpu=apple-m4 --vector-bits=all --check --sizes=M=0/37,N=5/1283
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=512 --check --data=extreme --sizes=M=70,N=1280

#sum = #armature.schedule<kernel = "sme-sum">
#four = #armature.schedule<kernel = "sme-sum", rows = 4>
#wide = #armature.schedule<kernel = "sme-sum", unroll = 4>

func.func @norms(%a: memref<24x333xf32>, %r: memref<24xf32>) {
  linalg.reduce ins(%a : memref<24x333xf32>) outs(%r : memref<24xf32>)
      dimensions = [1] {armature.schedule = #four} (%x: f32, %old: f32) {
    %t = arith.mulf %x, %x : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @row_sums(%a: memref<?x?xf32>, %r: memref<?xf32>)
    attributes {armature.shapes = "MxN,M"} {
  linalg.reduce ins(%a : memref<?x?xf32>) outs(%r : memref<?xf32>)
      dimensions = [1] {armature.schedule = #four} (%x: f32, %old: f32) {
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @row_dots(%a: memref<19x300xf32>, %b: memref<19x300xf32>, %r: memref<19xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a, %b : memref<19x300xf32>, memref<19x300xf32>) outs(%r : memref<19xf32>)
      attrs = {armature.schedule = #four} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %t = arith.mulf %x, %y : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @channel_sums(%a: memref<3x21x500xi32>, %r: memref<21xi32>) {
  linalg.reduce ins(%a : memref<3x21x500xi32>) outs(%r : memref<21xi32>)
      dimensions = [0, 2] {armature.schedule = #four} (%x: i32, %old: i32) {
    %sum = arith.addi %old, %x : i32
    linalg.yield %sum : i32
  }
  return
}

func.func @byte_sums(%a: memref<18x1500xi8>, %r: memref<18xi32>) {
  linalg.reduce ins(%a : memref<18x1500xi8>) outs(%r : memref<18xi32>)
      dimensions = [1] {armature.schedule = #four} (%x: i8, %old: i32) {
    %t = arith.extui %x : i8 to i32
    %sum = arith.addi %old, %t : i32
    linalg.yield %sum : i32
  }
  return
}

func.func @half_sums(%a: memref<9x1300xf16>, %r: memref<9xf32>) {
  linalg.reduce ins(%a : memref<9x1300xf16>) outs(%r : memref<9xf32>)
      dimensions = [1] {armature.schedule = #sum} (%x: f16, %old: f32) {
    %t = arith.extf %x : f16 to f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @dot(%a: memref<?xf32>, %b: memref<?xf32>, %r: memref<f32>)
    attributes {armature.shapes = "N,N"} {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%r : memref<f32>)
      attrs = {armature.schedule = #wide} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %t = arith.mulf %x, %y : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @dot_f64(%a: memref<1101xf64>, %b: memref<1101xf64>, %r: memref<f64>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<1101xf64>, memref<1101xf64>) outs(%r : memref<f64>)
      attrs = {armature.schedule = #sum} {
  ^bb0(%x: f64, %y: f64, %old: f64):
    %t = arith.mulf %x, %y : f64
    %sum = arith.addf %old, %t : f64
    linalg.yield %sum : f64
  }
  return
}

func.func @dot_bf16(%a: memref<4099xbf16>, %b: memref<4099xbf16>, %r: memref<f32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<4099xbf16>, memref<4099xbf16>) outs(%r : memref<f32>)
      attrs = {armature.schedule = #wide} {
  ^bb0(%x: bf16, %y: bf16, %old: f32):
    %p = arith.extf %x : bf16 to f32
    %q = arith.extf %y : bf16 to f32
    %t = arith.mulf %p, %q : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @dot_mixed_signs(%a: memref<5003xi8>, %b: memref<5003xi8>, %r: memref<i32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<5003xi8>, memref<5003xi8>) outs(%r : memref<i32>)
      attrs = {armature.schedule = #sum} {
  ^bb0(%x: i8, %y: i8, %old: i32):
    %p = arith.extsi %x : i8 to i32
    %q = arith.extui %y : i8 to i32
    %t = arith.muli %p, %q : i32
    %sum = arith.addi %old, %t : i32
    linalg.yield %sum : i32
  }
  return
}

func.func @dot_i16(%a: memref<3001xi16>, %b: memref<3001xi16>, %r: memref<i32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<3001xi16>, memref<3001xi16>) outs(%r : memref<i32>)
      attrs = {armature.schedule = #sum} {
  ^bb0(%x: i16, %y: i16, %old: i32):
    %p = arith.extsi %x : i16 to i32
    %q = arith.extsi %y : i16 to i32
    %t = arith.muli %p, %q : i32
    %sum = arith.addi %old, %t : i32
    linalg.yield %sum : i32
  }
  return
}

func.func @dot_u16_i64(%a: memref<3001xi16>, %b: memref<3001xi16>, %r: memref<i64>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["reduction"]}
      ins(%a, %b : memref<3001xi16>, memref<3001xi16>) outs(%r : memref<i64>)
      attrs = {armature.schedule = #sum} {
  ^bb0(%x: i16, %y: i16, %old: i64):
    %p = arith.extui %x : i16 to i64
    %q = arith.extui %y : i16 to i64
    %t = arith.muli %p, %q : i64
    %sum = arith.addi %old, %t : i64
    linalg.yield %sum : i64
  }
  return
}

func.func @column_sums(%a: memref<?x?xf32>, %r: memref<?xf32>)
    attributes {armature.shapes = "MxN,N"} {
  linalg.reduce ins(%a : memref<?x?xf32>) outs(%r : memref<?xf32>)
      dimensions = [0] {armature.schedule = #wide} (%x: f32, %old: f32) {
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @column_norms(%a: memref<2x70x120xf32>, %r: memref<2x120xf32>) {
  linalg.reduce ins(%a : memref<2x70x120xf32>) outs(%r : memref<2x120xf32>)
      dimensions = [1] {armature.schedule = #sum} (%x: f32, %old: f32) {
    %t = arith.mulf %x, %x : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @streaming(%a: memref<7x100xf32>, %r: memref<7xf32>)
    attributes {arm_locally_streaming} {
  linalg.reduce ins(%a : memref<7x100xf32>) outs(%r : memref<7xf32>) dimensions = [1] (%x: f32, %old: f32) {
    %t = arith.mulf %x, %x : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @short_rows(%a: memref<100x20xf32>, %r: memref<100xf32>) {
  linalg.reduce ins(%a : memref<100x20xf32>) outs(%r : memref<100xf32>) dimensions = [1] (%x: f32, %old: f32) {
    %t = arith.mulf %x, %x : f32
    %sum = arith.addf %old, %t : f32
    linalg.yield %sum : f32
  }
  return
}

// Inactive lanes and the first partial sums must not turn a sum of -0.0 into +0.0.
func.func @negative_zeros(%b: memref<40x333xf32>, %r: memref<40xf32>) -> i32 {
  %zero = arith.constant -0.0 : f32
  %c39 = arith.constant 39 : index
  linalg.fill ins(%zero : f32) outs(%b : memref<40x333xf32>)
  linalg.fill ins(%zero : f32) outs(%r : memref<40xf32>)
  linalg.reduce { arith.addf } ins(%b : memref<40x333xf32>) outs(%r : memref<40xf32>)
      dimensions = [1] {armature.schedule = #four}
  %last = memref.load %r[%c39] : memref<40xf32>
  %bits = arith.bitcast %last : f32 to i32
  return %bits : i32
}
