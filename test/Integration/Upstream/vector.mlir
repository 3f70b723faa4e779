// Each fixed-width vector op, mostly in the shapes that LLVM does not have.

// RUN: armature run %s --mcpu=neoverse-v2 --vector-bits=128 --check --sizes=0/2/9
// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128 --check --sizes=2
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=0/2/9

!rows = vector<3x5xf32>
!matrix = memref<3x5xf32>

func.func @transfers(%in: memref<?x?xf32>, %out: memref<?x?xf32>, %all: !matrix, %wide: memref<2x5x3xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 9.0 : f32
  %padded = vector.transfer_read %in[%c0, %c0], %pad : memref<?x?xf32>, !rows
  vector.store %padded, %all[%c0, %c0] : !matrix, !rows
  %spread = vector.transfer_read %in[%c0, %c0], %pad
      {permutation_map = affine_map<(i, j) -> (0, j, i)>, in_bounds = [true, false, false]} : memref<?x?xf32>, vector<2x5x3xf32>
  vector.transfer_write %spread, %wide[%c0, %c0, %c0] : vector<2x5x3xf32>, memref<2x5x3xf32>
  vector.transfer_write %padded, %out[%c0, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>} : !rows, memref<?x?xf32>
  return
}

func.func @column_and_scalar(%in: !matrix, %out: memref<3xf32>, %one: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %column = vector.transfer_read %in[%c0, %c1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : !matrix, vector<3xf32>
  %scalar = vector.transfer_read %one[], %pad : memref<f32>, vector<f32>
  %spread = vector.broadcast %scalar : vector<f32> to vector<3xf32>
  %sum = arith.addf %column, %spread : vector<3xf32>
  vector.store %sum, %out[%c0] : memref<3xf32>, vector<3xf32>
  %twice = arith.addf %scalar, %scalar : vector<f32>
  vector.transfer_write %twice, %one[] : vector<f32>, memref<f32>
  return
}

func.func @masked(%in: !matrix, %out: !matrix, %sums: memref<3xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.0 : f32
  %ones = arith.constant dense<1.0> : vector<3xf32>
  %mask = vector.create_mask %n, %n : vector<3x5xi1>
  %v = vector.mask %mask { vector.transfer_read %in[%c0, %c0], %pad : !matrix, !rows } : vector<3x5xi1> -> !rows
  vector.mask %mask { vector.transfer_write %v, %out[%c0, %c0] : !rows, !matrix } : vector<3x5xi1>
  %sum = vector.mask %mask { vector.multi_reduction <add>, %v, %ones [1] : !rows to vector<3xf32> } : vector<3x5xi1> -> vector<3xf32>
  vector.store %sum, %sums[%c0] : memref<3xf32>, vector<3xf32>
  return
}

func.func @masked_rows(%in: !matrix, %out: !matrix) {
  %c0 = arith.constant 0 : index
  %sevens = arith.constant dense<7.0> : !rows
  %mask = vector.constant_mask [2, 3] : vector<3x5xi1>
  %wider = vector.constant_mask [3, 4] : vector<3x5xi1>
  %v = vector.maskedload %in[%c0, %c0], %mask, %sevens : !matrix, vector<3x5xi1>, !rows into !rows
  vector.maskedstore %out[%c0, %c0], %wider, %v : !matrix, vector<3x5xi1>, !rows
  return
}
func.func @masked_rows_reference(%in: !matrix, %out: !matrix) {
  %seven = arith.constant 7.0 : f32
  affine.parallel (%i, %j) = (0, 0) to (3, 4) {
    affine.store %seven, %out[%i, %j] : !matrix
  }
  affine.parallel (%i, %j) = (0, 0) to (2, 3) {
    %x = affine.load %in[%i, %j] : !matrix
    affine.store %x, %out[%i, %j] : !matrix
  }
  return
}

func.func @contractions(%a: memref<3x5xi8>, %b: memref<4x5xi8>, %c: memref<3x4xi32>, %x: memref<5xf32>, %m: !matrix) -> f32 {
  %c0 = arith.constant 0 : index
  %i8 = arith.constant 0 : i8
  %i32 = arith.constant 0 : i32
  %f32 = arith.constant 0.0 : f32
  %lhs = vector.transfer_read %a[%c0, %c0], %i8 : memref<3x5xi8>, vector<3x5xi8>
  %rhs = vector.transfer_read %b[%c0, %c0], %i8 : memref<4x5xi8>, vector<4x5xi8>
  %acc = vector.transfer_read %c[%c0, %c0], %i32 : memref<3x4xi32>, vector<3x4xi32>
  %product = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %lhs, %rhs, %acc : vector<3x5xi8>, vector<4x5xi8> into vector<3x4xi32>
  vector.transfer_write %product, %c[%c0, %c0] : vector<3x4xi32>, memref<3x4xi32>
  %row = vector.load %x[%c0] : memref<5xf32>, vector<5xf32>
  %short = vector.extract_strided_slice %row {offsets = [1], sizes = [3], strides = [1]} : vector<5xf32> to vector<3xf32>
  %old = vector.transfer_read %m[%c0, %c0], %f32 : !matrix, !rows
  %outer = vector.outerproduct %short, %row, %old : vector<3xf32>, vector<5xf32>
  %fused = vector.fma %old, %old, %outer : !rows
  %dot = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>],
      iterator_types = ["reduction", "reduction"]} %fused, %old, %f32 : !rows, !rows into f32
  return %dot : f32
}

func.func @row_dots(%a: memref<3x4xi8>, %c: memref<3xi32>) {
  %c0 = arith.constant 0 : index
  %rows = vector.load %a[%c0, %c0] : memref<3x4xi8>, vector<3x4xi8>
  %acc = vector.load %c[%c0] : memref<3xi32>, vector<3xi32>
  %dots = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} %rows, %rows, %acc : vector<3x4xi8>, vector<3x4xi8> into vector<3xi32>
  vector.store %dots, %c[%c0] : memref<3xi32>, vector<3xi32>
  return
}

#ik = affine_map<(i, j, k) -> (k, i)>
#jk = affine_map<(i, j, k) -> (j, i, k)>
#ji = affine_map<(i, j, k) -> (j, i)>
func.func @largest_products(%a: memref<4x2xi32>, %b: memref<3x2x4xi32>, %c: memref<3x2xi32>) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0, %c0] : memref<4x2xi32>, vector<4x2xi32>
  %y = vector.load %b[%c0, %c0, %c0] : memref<3x2x4xi32>, vector<3x2x4xi32>
  %z = vector.load %c[%c0, %c0] : memref<3x2xi32>, vector<3x2xi32>
  %r = vector.contract {indexing_maps = [#ik, #jk, #ji], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxsi>}
      %x, %y, %z : vector<4x2xi32>, vector<3x2x4xi32> into vector<3x2xi32>
  vector.store %r, %c[%c0, %c0] : memref<3x2xi32>, vector<3x2xi32>
  return
}
func.func @largest_products_reference(%a: memref<4x2xi32>, %b: memref<3x2x4xi32>, %c: memref<3x2xi32>) {
  linalg.generic {indexing_maps = [#ik, #jk, #ji], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<4x2xi32>, memref<3x2x4xi32>) outs(%c : memref<3x2xi32>) {
  ^bb0(%x: i32, %y: i32, %z: i32):
    %product = arith.muli %x, %y : i32
    %max = arith.maxsi %product, %z : i32
    linalg.yield %max : i32
  }
  return
}

!spaced = memref<4xf32, strided<[3]>>
func.func @strided_gather(%m: !spaced) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %offsets = arith.constant dense<[2, 0]> : vector<2xi8>
  %all = arith.constant dense<true> : vector<2xi1>
  %v = vector.gather %m[%c1][%offsets], %all, %zeros : !spaced, vector<2xi8>, vector<2xi1>, vector<2xf32> into vector<2xf32>
  vector.scatter %m[%c0][%offsets], %all, %v : !spaced, vector<2xi8>, vector<2xi1>, vector<2xf32>
  return
}
func.func @strided_gather_reference(%m: !spaced) {
  affine.for %i = 0 to 4 step 2 {
    %x = affine.load %m[%i + 1] : !spaced
    affine.store %x, %m[%i] : !spaced
  }
  return
}

func.func @reductions(%in: memref<2x3x4xi32>, %out: memref<3xi32>, %scanned: memref<2x3x4xi32>, %h: memref<5xf16>) -> (i32, f16, f16) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %start = arith.constant dense<3> : vector<3xi32>
  %first = arith.constant dense<1> : vector<2x4xi32>
  %v = vector.transfer_read %in[%c0, %c0, %c0], %zero : memref<2x3x4xi32>, vector<2x3x4xi32>
  %middle = vector.multi_reduction <maxsi>, %v, %start [0, 2] : vector<2x3x4xi32> to vector<3xi32>
  vector.store %middle, %out[%c0] : memref<3xi32>, vector<3xi32>
  %all = vector.multi_reduction <xor>, %v, %zero [0, 1, 2] : vector<2x3x4xi32> to i32
  %scan, %last = vector.scan <add>, %v, %first {inclusive = false, reduction_dim = 1 : i64} : vector<2x3x4xi32>, vector<2x4xi32>
  vector.transfer_write %scan, %scanned[%c0, %c0, %c0] : vector<2x3x4xi32>, memref<2x3x4xi32>
  %halves = vector.load %h[%c0] : memref<5xf16>, vector<5xf16>
  %max = vector.reduction <maximumf>, %halves : vector<5xf16> into f16
  %min = vector.reduction <minnumf>, %halves : vector<5xf16> into f16
  return %all, %max, %min : i32, f16, f16
}

func.func @shapes(%in: memref<2x3x4xi16>, %out: memref<4x12xi16>, %words: memref<2x3x2xi32>, %n: index) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i16
  %v = vector.transfer_read %in[%c0, %c0, %c0], %zero : memref<2x3x4xi16>, vector<2x3x4xi16>
  %turned = vector.transpose %v, [2, 0, 1] : vector<2x3x4xi16> to vector<4x2x3xi16>
  %flat = vector.shape_cast %turned : vector<4x2x3xi16> to vector<4x6xi16>
  %mixed = vector.shuffle %flat, %flat [3, 4, 1, 6] : vector<4x6xi16>, vector<4x6xi16>
  %zipped = vector.interleave %flat, %mixed : vector<4x6xi16> -> vector<4x12xi16>
  %even, %odd = vector.deinterleave %mixed : vector<4x6xi16> -> vector<4x3xi16>
  %patched = vector.insert_strided_slice %odd, %zipped {offsets = [0, 5], strides = [1, 1]} : vector<4x3xi16> into vector<4x12xi16>
  %e:12 = vector.to_elements %even : vector<4x3xi16>
  %corner = vector.from_elements %e#11, %e#0, %e#4, %e#7 : vector<2x2xi16>
  %result = vector.insert_strided_slice %corner, %patched {offsets = [1, 0], strides = [1, 1]} : vector<2x2xi16> into vector<4x12xi16>
  vector.transfer_write %result, %out[%c0, %c0] : vector<4x12xi16>, memref<4x12xi16>
  %cast = vector.bitcast %v : vector<2x3x4xi16> to vector<2x3x2xi32>
  vector.transfer_write %cast, %words[%c0, %c0, %c0] : vector<2x3x2xi32>, memref<2x3x2xi32>
  %lane = arith.andi %n, %c1 : index
  %picked = vector.extract %v[1, 2, %lane] : i16 from vector<2x3x4xi16>
  return %picked : i16
}

func.func @dynamic_rows(%m: !matrix, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i = arith.andi %n, %c1 : index
  %v = vector.load %m[%c0, %c0] : !matrix, !rows
  %row = vector.extract %v[%i] : vector<5xf32> from !rows
  %j = arith.addi %i, %c1 : index
  %w = vector.insert %row, %v[%j] : vector<5xf32> into !rows
  vector.store %w, %m[%c0, %c0] : !matrix, !rows
  %x = vector.extract %v[%j, %i] : f32 from !rows
  return %x : f32
}
func.func @dynamic_rows_reference(%m: !matrix, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %i = arith.andi %n, %c1 : index
  %j = arith.addi %i, %c1 : index
  %x = memref.load %m[%j, %i] : !matrix
  affine.for %k = 0 to 5 {
    %y = memref.load %m[%i, %k] : !matrix
    memref.store %y, %m[%j, %k] : !matrix
  }
  return %x : f32
}

func.func @indexed(%in: memref<16xf32>, %out: memref<16xf32>, %packed: memref<16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0.0> : vector<6xf32>
  %order = arith.constant dense<[5, 0, 9, 3, 12, 1]> : vector<6xindex>
  %steps = vector.step : vector<6xindex>
  %mask = vector.create_mask %n : vector<6xi1>
  %v = vector.gather %in[%c2][%order], %mask, %zeros : memref<16xf32>, vector<6xindex>, vector<6xi1>, vector<6xf32> into vector<6xf32>
  vector.scatter %out[%c2][%steps], %mask, %v : memref<16xf32>, vector<6xindex>, vector<6xi1>, vector<6xf32>
  %positive = arith.cmpf ogt, %v, %zeros : vector<6xf32>
  %spread = vector.expandload %in[%c0], %positive, %v : memref<16xf32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
  vector.compressstore %packed[%c0], %positive, %spread : memref<16xf32>, vector<6xi1>, vector<6xf32>
  return
}

func.func @indexed_rows(%in: memref<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<2x2xf32>
  %from = arith.constant dense<[[3, 2], [1, 0]]> : vector<2x2xi32>
  %to = arith.constant dense<[[0, 1], [2, 3]]> : vector<2x2xi32>
  %all = arith.constant dense<true> : vector<2x2xi1>
  %v = vector.gather %in[%c0][%from], %all, %zeros : memref<4xf32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xf32> into vector<2x2xf32>
  vector.scatter %out[%c0][%to], %all, %v : memref<4xf32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xf32>
  return
}
func.func @indexed_rows_reference(%in: memref<4xf32>, %out: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %in[3 - %i] : memref<4xf32>
    affine.store %x, %out[%i] : memref<4xf32>
  }
  return
}

func.func @booleans(%in: memref<5xi1>, %out: memref<5xi1>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %in[%c0] : memref<5xi1>, vector<5xi1>
  %w = vector.shuffle %v, %v [4, 3, 2, 1, 0] : vector<5xi1>, vector<5xi1>
  vector.store %w, %out[%c0] : memref<5xi1>, vector<5xi1>
  return
}
func.func @booleans_reference(%in: memref<5xi1>, %out: memref<5xi1>) {
  affine.for %i = 0 to 5 {
    %x = affine.load %in[4 - %i] : memref<5xi1>
    affine.store %x, %out[%i] : memref<5xi1>
  }
  return
}

func.func @on_tensors(%in: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %in[%c0, %c0], %pad : tensor<?x?xf32>, !rows
  %w = arith.mulf %v, %v : !rows
  %out = vector.transfer_write %w, %in[%c0, %c0] : !rows, tensor<?x?xf32>
  return %out : tensor<?x?xf32>
}

func.func @type_cast(%out: memref<2x4xf32>) {
  %v = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : vector<2x4xf32>
  %local = memref.alloca() {alignment = 16} : memref<2x4xf32>
  %whole = vector.type_cast %local : memref<2x4xf32> to memref<vector<2x4xf32>>
  memref.store %v, %whole[] : memref<vector<2x4xf32>>
  memref.copy %local, %out : memref<2x4xf32> to memref<2x4xf32>
  return
}
