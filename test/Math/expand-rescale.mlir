// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-expand-rescale --canonicalize | FileCheck %s --check-prefixes=CHECK,NEON
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-expand-rescale --canonicalize | FileCheck %s --check-prefixes=CHECK,MVE

!bytes = vector<4xi8>
!words = vector<4xi32>
!wide = vector<4xi64>

// CHECK-LABEL: @once
// NEON: "llvm.aarch64.neon.sqdmulh"
// NEON-NEXT: "llvm.aarch64.neon.srshl"
// MVE: mve.vqdmulh
// MVE-NEXT: mve.vrshr {{.*}}, 9
// CHECK-NEXT: return
func.func @once(%x: !words, %m: !words) -> !words {
  %s = arith.constant dense<40> : !bytes
  %r = tosa.apply_scale %x, %m, %s {rounding_mode = SINGLE_ROUND} : (!words, !words, !bytes) -> !words
  return %r : !words
}

// CHECK-LABEL: @twice
// CHECK: {{q}}rdmulh
// NEON-NEXT: arith.shrsi
// NEON-NEXT: arith.addi
// NEON-NEXT: srshl
// MVE-NEXT: mve.vqdmlah
// MVE-NEXT: mve.vrshr
// CHECK-NEXT: return
func.func @twice(%x: !words, %m: !words) -> !words {
  %s = arith.constant dense<40> : !bytes
  %r = tosa.apply_scale %x, %m, %s {rounding_mode = DOUBLE_ROUND} : (!words, !words, !bytes) -> !words
  return %r : !words
}

// A ReLU hides how negative values round.
// CHECK-LABEL: @rectified
// CHECK: {{q}}rdmulh
// NEON-NEXT: srshl
// MVE-NEXT: mve.vqrdmlash
// CHECK-NEXT: arith.maxsi
func.func @rectified(%x: !words, %m: !words) -> !words {
  %s = arith.constant dense<40> : !bytes
  %zero = arith.constant dense<0> : !words
  %r = tosa.apply_scale %x, %m, %s {rounding_mode = DOUBLE_ROUND} : (!words, !words, !bytes) -> !words
  %relu = arith.maxsi %r, %zero : !words
  return %relu : !words
}

// The zero point and the clamp work on eight lanes at once.
// CHECK-LABEL: @to_bytes
// NEON-COUNT-2: "llvm.aarch64.neon.sqshl"
// NEON: vector.deinterleave
// NEON-NEXT: llvm.intr.sadd.sat
// NEON-NEXT: "llvm.aarch64.neon.sqrshrn"
// NEON-NEXT: return
// MVE-COUNT-2: mve.vqrdmlash
// MVE-COUNT-2: mve.vshl saturate
// MVE-NOT: arith.maxsi
// MVE: arith.trunci
func.func @to_bytes(%x: vector<8xi32>, %m: vector<8xi32>) -> vector<8xi8> {
  %s = arith.constant dense<40> : vector<8xi8>
  %zero_point = arith.constant dense<5> : vector<8xi32>
  %low = arith.constant dense<-128> : vector<8xi32>
  %high = arith.constant dense<127> : vector<8xi32>
  %r = tosa.apply_scale %x, %m, %s {rounding_mode = SINGLE_ROUND} : (vector<8xi32>, vector<8xi32>, vector<8xi8>) -> vector<8xi32>
  %moved = arith.addi %r, %zero_point : vector<8xi32>
  %above = arith.maxsi %moved, %low : vector<8xi32>
  %within = arith.minsi %above, %high : vector<8xi32>
  %bytes = arith.trunci %within : vector<8xi32> to vector<8xi8>
  return %bytes : vector<8xi8>
}

// CHECK-LABEL: @whole_multiplier
// CHECK-NEXT: arith.constant dense<1048576>
// CHECK-NEXT: arith.muli
// CHECK-NEXT: return
func.func @whole_multiplier(%x: !words) -> !words {
  %m = arith.constant dense<1073741824> : !words
  %s = arith.constant dense<10> : !bytes
  %r = tosa.apply_scale %x, %m, %s {rounding_mode = DOUBLE_ROUND} : (!words, !words, !bytes) -> !words
  return %r : !words
}

// CHECK-LABEL: @spelled_in_i64
// CHECK-NOT: i64
// CHECK: {{q}}dmulh
// CHECK-NOT: i64
// CHECK: return
func.func @spelled_in_i64(%x: !words) -> !words {
  %m = arith.constant dense<1500000001> : !wide
  %half = arith.constant dense<4294967296> : !wide
  %s = arith.constant dense<33> : !wide
  %wide = arith.extsi %x : !words to !wide
  %product = arith.muli %wide, %m : !wide
  %sum = arith.addi %product, %half : !wide
  %shifted = arith.shrsi %sum, %s : !wide
  %r = arith.trunci %shifted : !wide to !words
  return %r : !words
}

// The result needs more than 32 bits.
// CHECK-LABEL: @stays_wide
// CHECK-NOT: dmulh
// CHECK: arith.shrsi {{.*}} : vector<4xi64>
func.func @stays_wide(%x: !words) -> !wide {
  %m = arith.constant dense<1500000001> : !wide
  %half = arith.constant dense<8> : !wide
  %s = arith.constant dense<4> : !wide
  %wide = arith.extsi %x : !words to !wide
  %product = arith.muli %wide, %m : !wide
  %sum = arith.addi %product, %half : !wide
  %shifted = arith.shrsi %sum, %s : !wide
  return %shifted : !wide
}
