// Outer products, contractions and reductions of 2-D scalable vectors, against
// the same program on vectors of a fixed length. The second CPU lacks the f64
// and the 16-bit integer instructions; only the third sums in f16.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,256 \
// RUN:   --sizes=M=0/3/20,N=2/13,K=1/2/3/5
// RUN: armature run %s --mcpu=c1-ultra --mattr=-sme2 --check --vector-bits=256:128 \
// RUN:   --sizes=M=3,N=5,K=3 --entry=f64_minus_zero --entry=shorts --entry=half_sums
// RUN: armature run %s --mcpu=apple-m5 --check --vector-bits=128 --sizes=M=3,N=5,K=3 --entry=half_sums

#matmul = {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
  affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]}
#k_outermost = {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
  affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]}

// Masked-off steps of K must add nothing, in a fused pair and on their own.
func.func @halves(%a: memref<3x16xf16>, %b: memref<3x16xf16>, %c: memref<16x16xf32>, %m: index, %n: index, %k: index)
    attributes {armature.shapes = "_,_,_,M,N,K"} {
  %c0 = arith.constant 0 : index
  %zero_f32 = arith.constant 0.0 : f32
  %zero_f16 = arith.constant 0.0 : f16
  %x = vector.transfer_read %a[%c0, %c0], %zero_f16 : memref<3x16xf16>, vector<3x[8]xf16>
  %y = vector.transfer_read %b[%c0, %c0], %zero_f16 : memref<3x16xf16>, vector<3x[4]xf16>
  %z = vector.transfer_read %c[%c0, %c0], %zero_f32 : memref<16x16xf32>, vector<[8]x[4]xf32>
  %wide_x = arith.extf %x : vector<3x[8]xf16> to vector<3x[8]xf32>
  %wide_y = arith.extf %y : vector<3x[4]xf16> to vector<3x[4]xf32>
  %mask = vector.create_mask %m, %n, %k : vector<[8]x[4]x3xi1>
  %t = vector.mask %mask {
    vector.contract #k_outermost %wide_x, %wide_y, %z : vector<3x[8]xf32>, vector<3x[4]xf32> into vector<[8]x[4]xf32>
  } : vector<[8]x[4]x3xi1> -> vector<[8]x[4]xf32>
  vector.transfer_write %t, %c[%c0, %c0] : vector<[8]x[4]xf32>, memref<16x16xf32>
  return
}

func.func @bytes(%a: memref<5x8xi8>, %b: memref<5x8xi8>, %c: memref<8x8xi32>, %m: index, %n: index, %k: index)
    attributes {armature.shapes = "_,_,_,M,N,K"} {
  %c0 = arith.constant 0 : index
  %zero_i8 = arith.constant 0 : i8
  %zero_i32 = arith.constant 0 : i32
  %x = vector.transfer_read %a[%c0, %c0], %zero_i8 : memref<5x8xi8>, vector<5x[4]xi8>
  %y = vector.transfer_read %b[%c0, %c0], %zero_i8 : memref<5x8xi8>, vector<5x[4]xi8>
  %z = vector.transfer_read %c[%c0, %c0], %zero_i32 : memref<8x8xi32>, vector<[4]x[4]xi32>
  %wide_x = arith.extui %x : vector<5x[4]xi8> to vector<5x[4]xi32>
  %wide_y = arith.extsi %y : vector<5x[4]xi8> to vector<5x[4]xi32>
  %mask = vector.create_mask %m, %n, %k : vector<[4]x[4]x5xi1>
  %t = vector.mask %mask {
    vector.contract #k_outermost %wide_x, %wide_y, %z : vector<5x[4]xi32>, vector<5x[4]xi32> into vector<[4]x[4]xi32>
  } : vector<[4]x[4]x5xi1> -> vector<[4]x[4]xi32>
  vector.transfer_write %t, %c[%c0, %c0] : vector<[4]x[4]xi32>, memref<8x8xi32>
  return
}

func.func @shorts(%a: memref<8x3xi16>, %b: memref<3x8xi16>, %c: memref<8x8xi32>, %d: memref<8x8xi64>) {
  %c0 = arith.constant 0 : index
  %zero_i32 = arith.constant 0 : i32
  %zero_i16 = arith.constant 0 : i16
  %x = vector.transfer_read %a[%c0, %c0], %zero_i16 : memref<8x3xi16>, vector<[4]x3xi16>
  %y = vector.transfer_read %b[%c0, %c0], %zero_i16 : memref<3x8xi16>, vector<3x[4]xi16>
  %z = vector.transfer_read %c[%c0, %c0], %zero_i32 : memref<8x8xi32>, vector<[4]x[4]xi32>
  %wide_x = arith.extsi %x : vector<[4]x3xi16> to vector<[4]x3xi32>
  %wide_y = arith.extsi %y : vector<3x[4]xi16> to vector<3x[4]xi32>
  %t = vector.contract #matmul %wide_x, %wide_y, %z : vector<[4]x3xi32>, vector<3x[4]xi32> into vector<[4]x[4]xi32>
  vector.transfer_write %t, %c[%c0, %c0] : vector<[4]x[4]xi32>, memref<8x8xi32>
  %zero = arith.constant dense<0> : vector<[4]x[4]xi64>
  %long_x = arith.extui %x : vector<[4]x3xi16> to vector<[4]x3xi64>
  %long_y = arith.extui %y : vector<3x[4]xi16> to vector<3x[4]xi64>
  %u = vector.contract #matmul %long_x, %long_y, %zero : vector<[4]x3xi64>, vector<3x[4]xi64> into vector<[4]x[4]xi64>
  vector.transfer_write %u, %d[%c0, %c0] : vector<[4]x[4]xi64>, memref<8x8xi64>
  return
}

// Dividing by the product shows the sign of its zeros.
func.func @f64_minus_zero(%a: memref<4xf64>, %out: memref<4x4xf64>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant dense<0.0> : vector<[2]xf64>
  %one = arith.constant dense<1.0> : vector<[2]x[2]xf64>
  %x = vector.load %a[%c0] : memref<4xf64>, vector<[2]xf64>
  %t = vector.outerproduct %x, %zero : vector<[2]xf64>, vector<[2]xf64>
  %signs = arith.divf %one, %t : vector<[2]x[2]xf64>
  vector.transfer_write %signs, %out[%c0, %c0] : vector<[2]x[2]xf64>, memref<4x4xf64>
  return
}

func.func @tile_by_tile(%a: memref<8x8xf32>, %b: memref<8x8xf32>, %c: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %zero_f32 = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0, %c0], %zero_f32 : memref<8x8xf32>, vector<[4]x[4]xf32>
  %y = vector.transfer_read %b[%c0, %c0], %zero_f32 : memref<8x8xf32>, vector<[4]x[4]xf32>
  %t = vector.contract #matmul %x, %y, %x : vector<[4]x[4]xf32>, vector<[4]x[4]xf32> into vector<[4]x[4]xf32>
  vector.transfer_write %t, %c[%c0, %c0] : vector<[4]x[4]xf32>, memref<8x8xf32>
  return
}

// What the masked vectoriser makes of a matmul.
func.func @vectorised(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 9.0 : f32
  %m = memref.dim %a, %c0 : memref<?x?xf32>
  %k = memref.dim %a, %c1 : memref<?x?xf32>
  %n = memref.dim %b, %c1 : memref<?x?xf32>
  %mask_a = vector.create_mask %m, %k : vector<[4]x2xi1>
  %mask_b = vector.create_mask %k, %n : vector<2x[4]xi1>
  %mask_c = vector.create_mask %m, %n : vector<[4]x[4]xi1>
  %mask = vector.create_mask %m, %n, %k : vector<[4]x[4]x2xi1>
  %x = vector.mask %mask_a {
    vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(m, k) -> (m, 0, k)>}
        : memref<?x?xf32>, vector<[4]x[4]x2xf32>
  } : vector<[4]x2xi1> -> vector<[4]x[4]x2xf32>
  %y = vector.mask %mask_b {
    vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(k, n) -> (0, n, k)>}
        : memref<?x?xf32>, vector<[4]x[4]x2xf32>
  } : vector<2x[4]xi1> -> vector<[4]x[4]x2xf32>
  %z = vector.transfer_read %c[%c0, %c0], %pad, %mask_c {in_bounds = [true, true]} : memref<?x?xf32>, vector<[4]x[4]xf32>
  %products = arith.mulf %x, %y : vector<[4]x[4]x2xf32>
  %t = vector.mask %mask {
    vector.multi_reduction <add>, %products, %z [2] : vector<[4]x[4]x2xf32> to vector<[4]x[4]xf32>
  } : vector<[4]x[4]x2xi1> -> vector<[4]x[4]xf32>
  vector.transfer_write %t, %c[%c0, %c0], %mask_c {in_bounds = [true, true]} : vector<[4]x[4]xf32>, memref<?x?xf32>
  return
}

func.func @no_instruction(%a: memref<8xi32>, %c: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %zero_i32 = arith.constant 0 : i32
  %x = vector.load %a[%c0] : memref<8xi32>, vector<[4]xi32>
  %z = vector.transfer_read %c[%c0, %c0], %zero_i32 : memref<8x8xi32>, vector<[4]x[4]xi32>
  %sum = vector.outerproduct %x, %x, %z : vector<[4]xi32>, vector<[4]xi32>
  %largest = vector.outerproduct %x, %x, %sum {kind = #vector.kind<maxsi>} : vector<[4]xi32>, vector<[4]xi32>
  vector.transfer_write %largest, %c[%c0, %c0] : vector<[4]x[4]xi32>, memref<8x8xi32>
  return
}

func.func @reductions(%a: memref<8x16xi32>, %rows: memref<8xi32>, %columns: memref<16xi32>, %m: index, %n: index) -> i32
    attributes {armature.shapes = "_,_,_,M,N"} {
  %c0 = arith.constant 0 : index
  %zero_i32 = arith.constant 0 : i32
  %start = arith.constant 5 : i32
  %t = vector.transfer_read %a[%c0, %c0], %zero_i32 : memref<8x16xi32>, vector<[4]x[8]xi32>
  %r = vector.load %rows[%c0] : memref<8xi32>, vector<[4]xi32>
  %c = vector.load %columns[%c0] : memref<16xi32>, vector<[8]xi32>
  %mask = vector.create_mask %m, %n : vector<[4]x[8]xi1>
  %product = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [
      affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>]}
      %t, %c, %r : vector<[4]x[8]xi32>, vector<[8]xi32> into vector<[4]xi32>
  %least = vector.mask %mask {
    vector.multi_reduction <minsi>, %t, %c [0] : vector<[4]x[8]xi32> to vector<[8]xi32>
  } : vector<[4]x[8]xi1> -> vector<[8]xi32>
  %total = vector.mask %mask {
    vector.multi_reduction <add>, %t, %start [0, 1] : vector<[4]x[8]xi32> to i32
  } : vector<[4]x[8]xi1> -> i32
  vector.store %product, %rows[%c0] : memref<8xi32>, vector<[4]xi32>
  vector.store %least, %columns[%c0] : memref<16xi32>, vector<[8]xi32>
  return %total : i32
}

func.func @half_sums(%a: memref<16xf16>, %c: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %x = vector.load %a[%c0] : memref<16xf16>, vector<[8]xf16>
  %z = vector.transfer_read %c[%c0, %c0], %pad : memref<16x16xf16>, vector<[8]x[8]xf16>
  %t = vector.outerproduct %x, %x, %z : vector<[8]xf16>, vector<[8]xf16>
  vector.transfer_write %t, %c[%c0, %c0] : vector<[8]x[8]xf16>, memref<16x16xf16>
  return
}
