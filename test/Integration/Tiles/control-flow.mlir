// Tile values through loops, branches and calls, with more of them than ZA holds.
// DEFINE: %{run} = armature run - --reference-file=%s --mcpu=apple-m4 --check --vector-bits=128,256 --sizes=0/3/4
// RUN: %{run} --dormant-za < %s

// General passes may run between any two steps.
// DEFINE: %{general} = --cse --canonicalize --inline --loop-invariant-code-motion
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 %{general} \
// RUN:   --sme-pass-tiles-in-memory %{general} --sme-split-into-tiles %{general} \
// RUN:   --sme-fuse-outer-products %{general} --armature-convert-arm-sme-to-sme %{general} \
// RUN:   --armature-legalize %{general} --sme-allocate-tiles %{general} | %{run}

!tile = vector<[4]x[4]xi32>
!matrix = memref<8x8xi32>
!stack = memref<6x8x8xi32>

// The tiles trade places on every trip, and all start from one value.
func.func @rotate(%a: !matrix, %out: !stack, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %pad = arith.constant 0 : i32
  %seed = vector.transfer_read %a[%c0, %c0], %pad : !matrix, !tile
  %r:5 = scf.for %i = %c0 to %trips step %c1
      iter_args(%t0 = %seed, %t1 = %seed, %t2 = %seed, %t3 = %seed, %t4 = %seed) -> (!tile, !tile, !tile, !tile, !tile) {
    %row = vector.transfer_read %a[%i, %c0], %pad : !matrix, vector<[4]xi32>
    %product = vector.outerproduct %row, %row, %t0 : vector<[4]xi32>, vector<[4]xi32>
    %flipped = vector.transpose %t3, [1, 0] : !tile to !tile
    %sum = arith.addi %flipped, %t1 : !tile
    scf.yield %t1, %t2, %t4, %product, %sum : !tile, !tile, !tile, !tile, !tile
  }
  vector.transfer_write %r#0, %out[%c0, %c0, %c0] : !tile, !stack
  vector.transfer_write %r#1, %out[%c1, %c0, %c0] : !tile, !stack
  vector.transfer_write %r#2, %out[%c2, %c0, %c0] : !tile, !stack
  vector.transfer_write %r#3, %out[%c3, %c0, %c0] : !tile, !stack
  vector.transfer_write %r#4, %out[%c4, %c0, %c0] : !tile, !stack
  vector.transfer_write %seed, %out[%c5, %c0, %c0] : !tile, !stack
  return
}

// Tiles of four sizes, two and a half times ZA in all, are live together.
func.func @sizes(%a: memref<32x32xi8>, %b: memref<16x16xi16>, %c: memref<16x8xi32>, %d: memref<8x8xi64>) {
  %c0 = arith.constant 0 : index
  %p8 = arith.constant 0 : i8
  %p16 = arith.constant 0 : i16
  %p32 = arith.constant 0 : i32
  %p64 = arith.constant 0 : i64
  %z = vector.transfer_read %d[%c0, %c0], %p64 : memref<8x8xi64>, vector<[4]x[4]xi64>
  %x = vector.transfer_read %b[%c0, %c0], %p16 : memref<16x16xi16>, vector<[8]x[8]xi16>
  %w = vector.transfer_read %a[%c0, %c0], %p8 : memref<32x32xi8>, vector<[16]x[16]xi8>
  %y = vector.transfer_read %c[%c0, %c0], %p32 : memref<16x8xi32>, vector<[8]x[4]xi32>
  %xt = vector.transpose %x, [1, 0] : vector<[8]x[8]xi16> to vector<[8]x[8]xi16>
  vector.transfer_write %xt, %b[%c0, %c0] : vector<[8]x[8]xi16>, memref<16x16xi16>
  %zt = vector.transpose %z, [1, 0] : vector<[4]x[4]xi64> to vector<[4]x[4]xi64>
  vector.transfer_write %zt, %d[%c0, %c0] : vector<[4]x[4]xi64>, memref<8x8xi64>
  %doubled = arith.addi %w, %w : vector<[16]x[16]xi8>
  vector.transfer_write %doubled, %a[%c0, %c0] : vector<[16]x[16]xi8>, memref<32x32xi8>
  %squared = arith.muli %y, %y : vector<[8]x[4]xi32>
  vector.transfer_write %squared, %c[%c0, %c0] : vector<[8]x[4]xi32>, memref<16x8xi32>
  return
}

func.func @branches(%a: !matrix, %b: !matrix, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %zero = arith.constant dense<0> : !tile
  %x = vector.transfer_read %a[%c0, %c0], %pad : !matrix, !tile
  cf.br ^loop(%c0, %x, %zero : index, !tile, !tile)
^loop(%i: index, %first: !tile, %second: !tile):
  %more = arith.cmpi ult, %i, %trips : index
  cf.cond_br %more, ^body, ^done
^body:
  %next = arith.addi %i, %c1 : index
  %odd = arith.index_cast %i : index to i1
  %sum = scf.if %odd -> !tile {
    %both = arith.addi %first, %second : !tile
    scf.yield %both : !tile
  } else {
    scf.yield %x : !tile
  }
  cf.cond_br %odd, ^loop(%next, %sum, %first : index, !tile, !tile), ^loop(%next, %second, %sum : index, !tile, !tile)
^done:
  %last:2 = scf.while (%n = %c0, %t = %first) : (index, !tile) -> (index, !tile) {
    %again = arith.cmpi ult, %n, %trips : index
    scf.condition(%again) %n, %t : index, !tile
  } do {
  ^bb0(%n: index, %t: !tile):
    %less = arith.subi %t, %second : !tile
    %next_n = arith.addi %n, %c1 : index
    scf.yield %next_n, %less : index, !tile
  }
  vector.transfer_write %last#1, %a[%c0, %c0] : !tile, !matrix
  vector.transfer_write %second, %b[%c0, %c0] : !tile, !matrix
  return
}

func.func private @square(%t: !tile) -> (!tile, i32) attributes {no_inline} {
  %corner = vector.extract %t[1, 2] : i32 from !tile
  %squared = arith.muli %t, %t : !tile
  return %squared, %corner : !tile, i32
}

func.func @calls(%a: !matrix, %b: !matrix) -> i32 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %x = vector.transfer_read %a[%c0, %c0], %pad : !matrix, !tile
  %y, %corner = func.call @square(%x) : (!tile) -> (!tile, i32)
  %sum = arith.addi %x, %y : !tile
  vector.transfer_write %sum, %b[%c0, %c0] : !tile, !matrix
  return %corner : i32
}
