// Lane-wise work on vectors of more than 256 lanes runs in loops.
// RUN: armature run %s --mcpu=apple-m4 --sizes=37/295/310 --check --strict-fp
// RUN: armature run %s --mcpu=neoverse-n1 --sizes=37/295/310 --check
// RUN: armature run %s --mcpu=cortex-m55 --sizes=37/295/310 --check
// RUN: armature compile %s --mcpu=neoverse-v2 --emit=llvm -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{(load|store|phi|call) .*<(300|320) x}}'

!floats = vector<300xf32>
!words = vector<300xi32>
!mask = vector<300xi1>

// CHECK-LABEL: define {{.*}} @select_and_sum
// CHECK: fmul {{.*}}<16 x float>
// CHECK: fmul {{.*}}<12 x float>
func.func @select_and_sum(%a: memref<300xf32>, %b: memref<300xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<300xf32>, !floats
  %y = vector.load %b[%c0] : memref<300xf32>, !floats
  %product = arith.mulf %x, %y : !floats
  %less = arith.cmpf olt, %x, %y : !floats
  %chosen = arith.select %less, %product, %y : !mask, !floats
  vector.store %chosen, %a[%c0] : memref<300xf32>, !floats
  %sum = vector.reduction <add>, %chosen : !floats into f32
  return %sum : f32
}

// Every lane is read before any is written.
func.func @shift(%a: memref<400xi8>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c40 = arith.constant 40 : index
  %x = vector.load %a[%c0] : memref<400xi8>, vector<320xi8>
  vector.store %x, %a[%c3] : memref<400xi8>, vector<320xi8>
  %y = vector.load %a[%c40] : memref<400xi8>, vector<320xi8>
  %z = arith.subi %x, %y : vector<320xi8>
  vector.store %z, %a[%c0] : memref<400xi8>, vector<320xi8>
  return
}

// A reduction feeds later lanes, and a mask passes from one loop to the next.
func.func @normalize(%a: memref<300xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<300xf32>, !floats
  %size = math.absf %x : !floats
  %positive = arith.cmpf oeq, %x, %size : !floats
  %most = vector.reduction <maximumf>, %x : !floats into f32
  %all = vector.broadcast %most : f32 to !floats
  %rest = arith.subf %all, %x : !floats
  %y = arith.select %positive, %rest, %size : !mask, !floats
  vector.store %y, %a[%c0] : memref<300xf32>, !floats
  %least = vector.reduction <minnumf>, %y : !floats into f32
  %sum = vector.reduction <add>, %y, %least fastmath<reassoc> : !floats into f32
  return %least, %sum : f32, f32
}

// Two carried values swap.
func.func @carry(%a: memref<1200xi16>, %out: memref<300xi32>) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c300 = arith.constant 300 : index
  %c1200 = arith.constant 1200 : index
  %zeros = arith.constant dense<0> : !words
  %first = vector.load %out[%c0] : memref<300xi32>, !words
  %r:2 = scf.for %i = %c0 to %c1200 step %c300 iter_args(%p = %zeros, %q = %first) -> (!words, !words) {
    %x = vector.load %a[%i] : memref<1200xi16>, vector<300xi16>
    %wide = arith.extsi %x : vector<300xi16> to !words
    %sum = arith.addi %p, %wide : !words
    %narrow = arith.trunci %sum : !words to vector<300xi16>
    vector.store %narrow, %a[%i] : memref<1200xi16>, vector<300xi16>
    scf.yield %q, %sum : !words, !words
  }
  vector.store %r#0, %out[%c0] : memref<300xi32>, !words
  %most = vector.reduction <maxsi>, %r#1 : !words into i32
  %bits = vector.reduction <xor>, %r#0 : !words into i32
  return %most, %bits : i32, i32
}

// Single lanes are read, and masks are tested for any and for all.
func.func @inspect(%a: memref<300xi32>) -> (i32, i1, i1, i1, i1) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<300xi32>, !words
  %square = arith.muli %x, %x : !words
  %last = vector.extract %square[299] : i32 from !words
  %byte = arith.trunci %last : i32 to i8
  %lane = arith.index_castui %byte : i8 to index
  %picked = vector.extract %square[%lane] : i32 from !words
  %all = vector.broadcast %picked : i32 to !words
  %same = arith.cmpi eq, %square, %all : !words
  %most = vector.reduction <maxsi>, %x : !words into i32
  %tops = vector.broadcast %most : i32 to !words
  %fifth = vector.extract %x[5] : i32 from !words
  %fifths = vector.broadcast %fifth : i32 to !words
  %gaps = arith.subi %x, %fifths : !words
  vector.store %gaps, %a[%c0] : memref<300xi32>, !words
  %above = arith.cmpi sgt, %x, %tops : !words
  %within = arith.cmpi sle, %x, %tops : !words
  %any_same = vector.reduction <or>, %same : !mask into i1
  %all_same = vector.reduction <and>, %same : !mask into i1
  %any_above = vector.reduction <or>, %above : !mask into i1
  %all_within = vector.reduction <and>, %within : !mask into i1
  return %picked, %any_same, %all_same, %any_above, %all_within : i32, i1, i1, i1, i1
}

// A mask is carried, and masks a reduction.
func.func @narrow_down(%a: memref<3x300xi32>, %rows: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %end = arith.minui %rows, %c3 : index
  %first = vector.load %a[%c0, %c0] : memref<3x300xi32>, !words
  %some = vector.create_mask %rows : !mask
  %kept = scf.for %i = %c1 to %end step %c1 iter_args(%mask = %some) -> !mask {
    %x = vector.load %a[%i, %c0] : memref<3x300xi32>, !words
    %less = arith.cmpi slt, %x, %first : !words
    %both = arith.andi %mask, %less : !mask
    scf.yield %both : !mask
  }
  %sum = vector.mask %kept { vector.reduction <add>, %first : !words into i32 } : !mask -> i32
  return %sum : i32
}

// The host would take seconds to compile these masks, so there is a twin. One lane is
// left over from the pieces.
func.func @masked(%a: memref<?xi16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 7 : i16
  %x = vector.transfer_read %a[%c0], %pad : memref<?xi16>, vector<305xi16>
  %y = arith.muli %x, %x : vector<305xi16>
  vector.transfer_write %y, %a[%c0] : vector<305xi16>, memref<?xi16>
  return
}
func.func @masked_reference(%a: memref<?xi16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c305 = arith.constant 305 : index
  %size = memref.dim %a, %c0 : memref<?xi16>
  %end = arith.minui %size, %c305 : index
  scf.for %i = %c0 to %end step %c1 {
    %x = memref.load %a[%i] : memref<?xi16>
    %y = arith.muli %x, %x : i16
    memref.store %y, %a[%i] : memref<?xi16>
  }
  return
}
