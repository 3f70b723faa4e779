// RUN: armature-opt %s --split-input-file --verify-diagnostics

func.func private @other()
func.func @calls(%n: index) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{calls other code}}
    func.call @other() : () -> ()
  }
  return
}

// -----

func.func @nests(%n: index) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{runs an inner loop}}
    mve.loop (%j, %k) over %n : vector<4xi1> {}
  }
  return
}

// -----

func.func @branches(%n: index, %c: i1) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{branches}}
    scf.if %c {}
  }
  return
}

// -----

func.func @unmasked_store(%n: index, %x: memref<?xi32>, %v: vector<4xi32>) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{consumes lanes that the loop's mask switches off}}
    mve.vstr %v, %x[%i] : memref<?xi32>, vector<4xi32>
  }
  return
}

// -----

func.func @other_mask(%n: index, %x: memref<?xi32>, %v: vector<4xi32>, %other: vector<4xi1>) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{consumes lanes that the loop's mask switches off}}
    %s = mve.vaddv %v mask %other : vector<4xi32> -> i32
  }
  return
}

// -----

func.func @reverses(%n: index, %x: memref<?xi32>, %v: vector<4xi32>) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{lets inactive lanes reach other values}}
    %r = vector.shuffle %v, %v [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
  }
  return
}

// -----

func.func @too_wide(%n: index, %x: memref<?xi32>, %v: vector<4xi32>) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{uses a vector wider than a register}}
    %r = arith.extsi %v : vector<4xi32> to vector<4xi64>
  }
  return
}

// -----

func.func @other_lanes(%n: index, %v: vector<8xi16>) {
  // expected-note @+1 {{the loop is here}}
  mve.loop (%i, %m) over %n : vector<4xi1> {
    // expected-error @+1 {{other lanes than the mask's}}
    %r = arith.addi %v, %v : vector<8xi16>
  }
  return
}

// -----

func.func @carries_mask(%n: index, %all: vector<4xi1>) {
  // expected-note @+1 {{the loop is here}}
  %r = mve.loop (%i, %m) over %n : vector<4xi1> iter_args(%p = %all) -> (vector<4xi1>) {
    // expected-error @+1 {{carries a predicate}}
    mve.yield %m : vector<4xi1>
  }
  return
}

// -----

func.func @two_lanes(%n: index) {
  // expected-error @+1 {{a mask of 4, 8 or 16 lanes}}
  mve.loop (%i, %m) over %n : vector<2xi1> {}
  return
}

// -----

func.func @yields_nothing(%n: index) {
  // expected-error @+1 {{needs the same types}}
  %r = mve.loop (%i, %m) over %n : vector<4xi1> iter_args(%a = %n) -> (index) {}
  return
}

// -----

func.func @three_lanes(%n: i32) {
  // expected-error @+1 {{predicate of 2, 4, 8 or 16 lanes}}
  %m = mve.vctp %n : i32 -> vector<3xi1>
  return
}

// -----

func.func @half_register(%v: vector<2xi32>) {
  // expected-error @+1 {{128-bit vector of i8, i16 or i32}}
  %r = mve.vqrdmulh %v, %v : vector<2xi32>
  return
}

// -----

func.func @long_bytes(%a: i64, %v: vector<16xi8>) {
  // expected-error @+1 {{128-bit vector of i16 or i32}}
  %r = mve.vmlalva %a, %v, %v : vector<16xi8>
  return
}

// -----

func.func @long_sum(%v: vector<8xi16>) {
  // expected-error @+1 {{i32 into i64}}
  %r = mve.vaddv %v : vector<8xi16> -> i64
  return
}

// -----

func.func @unsigned_exchange(%a: i32, %v: vector<16xi8>) {
  // expected-error @+1 {{for signed lanes only}}
  %r = mve.vmlava unsigned exchange %a, %v, %v : vector<16xi8>
  return
}

// -----

func.func @shift_by_zero(%v: vector<16xi8>) {
  // expected-error @+1 {{shifts by 1 to 8 bits}}
  %r = mve.vrshr %v, 0 : vector<16xi8>
  return
}

// -----

func.func @wraps_to_unsigned(%w: vector<8xi16>, %v: vector<16xi8>) {
  // expected-error @+1 {{needs `saturate`}}
  %r = mve.vshrn to_unsigned %w, 1 into %v : vector<16xi8>
  return
}

// -----

func.func @narrowing_load(%x: memref<?xi32>, %i: index) {
  // expected-error @+1 {{only integers widen}}
  %r = mve.vldr %x[%i] : memref<?xi32>, vector<8xi16>
  return
}

// -----

func.func @strided(%x: memref<?xi32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{last dimension has stride 1}}
  %r:2 = mve.vld2 %x[%i] : memref<?xi32, strided<[2]>>, vector<4xi32>
  return
}

// -----

func.func @narrow_offsets(%x: memref<?xi32>, %i: index, %o: vector<8xi16>) {
  // expected-error @+1 {{offsets are integers as wide as the lanes}}
  %r = "mve.gather"(%x, %i, %o) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> : (memref<?xi32>, index, vector<8xi16>) -> vector<4xi32>
  return
}
