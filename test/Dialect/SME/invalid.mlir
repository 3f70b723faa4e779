// RUN: armature-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{failed to verify 'elementType'}}
func.func private @element(!sme.tile<i4>)

// -----
// expected-error @below {{names tile 4, but tiles of 'f32' go from 0 to 3}}
%t = sme.alloc_tile 4 : !sme.tile<f32>

// -----
%za = sme.get_array : !sme.array
// expected-error @below {{names tile 1, but tiles of 'i8' go from 0 to 0}}
%t = sme.tile_view %za[1] : !sme.tile<i8>

// -----
// expected-error @below {{needs at least one handle}}
"sme.zero"() : () -> ()

// -----
func.func @product_types(%t: !sme.tile<f64>, %a: vector<[4]xf32>) {
  // expected-error @below {{has no instruction for these types; its forms are: f32 into f32;}}
  sme.mopa %t, %a, %a : !sme.tile<f64>, vector<[4]xf32>
  return
}

// -----
func.func @unsigned_floats(%t: !sme.tile<f32>, %a: vector<[4]xf32>) {
  // expected-error @below {{has no instruction for these types}}
  sme.mops %t, unsigned %a, %a : !sme.tile<f32>, vector<[4]xf32>
  return
}

// -----
func.func @half_a_register(%t: !sme.tile<f32>, %a: vector<[4]xf16>) {
  // expected-error @below {{must be scalable vector that fills a register}}
  sme.mopa %t, %a, %a : !sme.tile<f32>, vector<[4]xf16>
  return
}

// -----
func.func @add_floats(%t: !sme.tile<f32>, %a: vector<[4]xf32>) {
  // expected-error @below {{its forms are: i32; i64}}
  sme.addha %t, %a : !sme.tile<f32>, vector<[4]xf32>
  return
}

// -----
func.func @slice_type(%t: !sme.tile<i128>, %i: index) {
  // expected-error @below {{needs vectors of type 'vector<[2]xi64>'}}
  %v = sme.read_slices %t[%i] : !sme.tile<i128>, vector<[4]xf32>
  return
}

// -----
func.func @three_vectors(%t: !sme.tile<f32>, %i: index) {
  // expected-error @below {{expected 1, 2 or 4 vectors}}
  %v:3 = sme.read_slices %t[%i] : !sme.tile<f32>, 3 x vector<[4]xf32>
  return
}

// -----
func.func @no_vectors(%t: !sme.tile<f32>, %i: index) {
  // expected-error @below {{takes 1, 2 or 4 vectors, not 0}}
  "sme.write_slices"(%t, %i) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (!sme.tile<f32>, index) -> ()
  return
}

// -----
func.func @masked_pair(%t: !sme.tile<f32>, %i: index, %a: vector<[4]xf32>, %m: vector<[4]xi1>) {
  // expected-error @below {{takes a mask only with one vector}}
  sme.write_slices %t[%i], %a, %a mask(%m) : !sme.tile<f32>, 2 x vector<[4]xf32>
  return
}

// -----
func.func @strided(%t: !sme.tile<f32>, %i: index, %a: memref<?xf32, strided<[2]>>) {
  // expected-error @below {{needs a memref whose last dimension has stride 1}}
  sme.load_slice %t[%i], %a[%i] : !sme.tile<f32>, memref<?xf32, strided<[2]>>
  return
}

// -----
func.func @rows(%t: !sme.tile<f32>, %i: index, %a: memref<?xf32>) {
  // expected-error @below {{needs a memref with rows for several slices}}
  sme.store_slice %t[%i], %a[%i] count 2 : !sme.tile<f32>, memref<?xf32>
  return
}

// -----
func.func @indices(%za: !sme.array, %i: index, %a: memref<?x?xi8>) {
  // expected-error @below {{needs 2 indices, not 1}}
  sme.load_vector %za[%i], %a[%i] : memref<?x?xi8>
  return
}

// -----
func.func @lane(%za: !sme.array, %i: index, %a: vector<[2]xf64>) {
  // expected-error @below {{needs a lane from 0 to 1}}
  sme.fmla %za[%i], (%a, %a), (%a) lane 2 : 2 x vector<[2]xf64>, vector<[2]xf64>
  return
}

// -----
func.func @factors(%za: !sme.array, %i: index, %a: vector<[8]xf16>, %b: vector<[8]xbf16>) {
  // expected-error @below {{needs factors of one type}}
  sme.dot %za[%i], (%a, %a), (%b) : 2 x vector<[8]xf16>, vector<[8]xbf16> into f32
  return
}

// -----
func.func @long_lane(%za: !sme.array, %i: index, %a: vector<[8]xf16>) {
  // expected-error @below {{needs a lane from 0 to 7}}
  sme.mlal %za[%i], (%a, %a), (%a) lane 8 : 2 x vector<[8]xf16>, vector<[8]xf16> into f32
  return
}

// -----
func.func @vertical_without_lane(%za: !sme.array, %i: index, %a: vector<[8]xf16>) {
  // expected-error @below {{has no instruction for these types}}
  sme.vdot %za[%i], (%a, %a), (%a) : 2 x vector<[8]xf16>, vector<[8]xf16> into f32
  return
}

// -----
func.func @group_of_one(%za: !sme.array, %i: index) {
  // expected-error @below {{its forms are: 2 vectors; 4 vectors}}
  %v = sme.read_group %za[%i] : vector<[4]xf32>
  return
}

// -----
func.func @segment(%a: vector<[16]xi8>) {
  // expected-error @below {{needs a segment from 0 to 1}}
  %v:2 = sme.luti2 %a[2] : vector<[16]xi8> to 2 x vector<[16]xi8>
  return
}

// -----
func.func @too_many_results(%a: vector<[16]xi8>) {
  // expected-error @below {{has too few indices for that many results}}
  %v:4 = sme.luti4 %a[0] : vector<[16]xi8> to 4 x vector<[16]xi8>
  return
}

// -----
func.func @scalable_capture(%a: vector<[4]xf32>, %m: memref<?xf32>, %i: index) {
  // expected-error @below {{cannot take in or give out a value of type 'vector<[4]xf32>'}}
  sme.streaming {
    vector.store %a, %m[%i] : memref<?xf32>, vector<[4]xf32>
  }
  return
}
