// RUN: armature-opt %s --split-input-file --verify-diagnostics

func.func @partial_register(%a: vector<[2]xf32>) {
  // expected-error @below {{128 bits per granule}}
  %0 = sve.fma_lane %a, %a, %a[0] : vector<[2]xf32>
  return
}

// -----

func.func @lane(%a: vector<[4]xf32>) {
  // expected-error @below {{needs a lane below 4}}
  %0 = sve.fma_lane %a, %a, %a[4] : vector<[4]xf32>
  return
}

// -----

func.func @dot_lane(%w: vector<[4]xi32>, %b: vector<[16]xi8>) {
  // expected-error @below {{needs a lane below 4}}
  %0 = sve.dot signed %w, %b, %b[4] : vector<[16]xi8> into vector<[4]xi32>
  return
}

// -----

func.func @dot_types(%h: vector<[8]xi16>, %b: vector<[16]xi8>) {
  // expected-error @below {{i8 into i32}}
  %0 = sve.dot signed %h, %b, %b : vector<[16]xi8> into vector<[8]xi16>
  return
}

// -----

func.func @counter_bits() {
  // expected-error @below {{8, 16, 32 or 64}}
  %0 = sve.true_count bits 24
  return
}

// -----

func.func @counter_vectors(%i: index) {
  // expected-error @below {{2 or 4}}
  %0 = sve.while_count lt %i, %i bits 8 vectors 3
  return
}

// -----

func.func @cast(%p: vector<[4]xi1>) {
  // expected-error @below {{to vector<[16]xi1>}}
  %0 = sve.cast_predicate %p : vector<[4]xi1> to vector<[8]xi1>
  return
}

// -----

func.func @three_vectors(%a: memref<?xf32>, %i: index, %n: !sve.count) {
  // expected-error @below {{2 vectors; 4 vectors}}
  %0:3 = sve.load_multi %a[%i], %n : memref<?xf32>, 3 x vector<[4]xf32>
  return
}

// -----

func.func @huge_group(%a: memref<?xf32>, %i: index) {
  // expected-error @below {{from 2 to 4 vectors}}
  %0:2 = sve.load_interleaved %a[%i] : memref<?xf32>, 4000000000 x vector<[4]xf32>
  return
}

// -----

func.func @indices(%a: memref<?x?xf32>, %i: index) {
  // expected-error @below {{needs 2 indices}}
  %0 = sve.load_quad %a[%i] : memref<?x?xf32>, vector<[4]xf32>
  return
}

// -----

func.func @stride(%a: memref<?xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{last dimension has stride 1}}
  %0 = sve.load_quad %a[%i] : memref<?xf32, strided<[2]>>, vector<[4]xf32>
  return
}

// -----

func.func @operands(%a: vector<[4]xf32>) {
  // expected-error @below {{one vector to reverse, and two otherwise}}
  %0 = sve.shuffle zip1 %a : vector<[4]xf32>
  return
}

// -----

func.func @offset(%a: vector<[4]xf32>) {
  // expected-error @below {{offset from -4 to 3}}
  %0 = sve.shuffle splice %a, %a offset 4 : vector<[4]xf32>
  return
}

// -----

func.func @quad(%p: vector<[4]xi1>) {
  // expected-error @below {{moves granules only}}
  %0 = sve.shuffle zip1 quad %p, %p : vector<[4]xi1>
  return
}

// -----

func.func @shift(%w: vector<[4]xi32>) {
  // expected-error @below {{shift from 1 to 32}}
  %0 = sve.rounding_shift_right %w by 0 : vector<[4]xi32>
  return
}

// -----

func.func @narrow(%w: vector<[4]xi32>) {
  // expected-error @below {{2 times the bits}}
  %0 = sve.narrow signed %w : vector<[4]xi32> to vector<[16]xi8>
  return
}

// -----

func.func @truncate_doubles(%d: vector<[2]xf64>) {
  // expected-error @below {{needs two vectors of f32}}
  %0 = sve.truncate_multi %d, %d : 2 x vector<[2]xf64> to vector<[8]xf16>
  return
}

// -----

func.func @narrow_pair(%h: vector<[8]xi16>) {
  // expected-error @below {{only from i32}}
  %0 = sve.narrow_multi signed %h, %h : 2 x vector<[8]xi16> to vector<[16]xi8>
  return
}
