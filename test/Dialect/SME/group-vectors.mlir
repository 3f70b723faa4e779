// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-group-vectors | armature-opt | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=generic features=+sme" --sme-group-vectors \
// RUN:   | FileCheck %s --check-prefix=SME1 --implicit-check-not=_multi
// SME1: @requantize

!words = vector<[4]xi32>
!floats = vector<[4]xf32>

// The rounding multiply has no form for groups, but its results still make one.
// CHECK-LABEL: @requantize
// CHECK-COUNT-2: sve.doubling_mul_high round
// CHECK: %[[SHIFTED:.*]]:2 = sve.rounding_shift_multi (%{{.*}}, %{{.*}}), (%arg2, %arg3) : 2 x vector<[4]xi32>
// CHECK: %[[CLAMPED:.*]]:2 = sve.clamp_multi (%[[SHIFTED]]#0, %[[SHIFTED]]#1)
// CHECK: %[[NARROW:.*]] = sve.narrow_multi signed %[[CLAMPED]]#0, %[[CLAMPED]]#1
// CHECK: arith.trunci %[[NARROW]] : vector<[8]xi16> to vector<[8]xi8>
func.func @requantize(%za: !sme.array, %i: index, %m: !words, %n: !words) -> vector<[8]xi8>
    attributes {arm_streaming} {
  %low = arith.constant dense<-128> : !words
  %high = arith.constant dense<127> : !words
  %none = ub.poison : vector<[8]xi8>
  %v:2 = sme.read_group %za[%i] : 2 x !words
  %a0 = sve.doubling_mul_high round %v#0, %m : !words
  %a1 = sve.rounding_shift %a0, %m : !words
  %a2 = arith.maxsi %a1, %low : !words
  %a3 = arith.minsi %a2, %high : !words
  %a4 = arith.trunci %a3 : !words to vector<[4]xi8>
  %b0 = sve.doubling_mul_high round %v#1, %n : !words
  %b1 = sve.rounding_shift %b0, %n : !words
  %b2 = arith.maxsi %b1, %low : !words
  %b3 = arith.minsi %b2, %high : !words
  %b4 = arith.trunci %b3 : !words to vector<[4]xi8>
  %half = vector.scalable.insert %a4, %none[0] : vector<[4]xi8> into vector<[8]xi8>
  %whole = vector.scalable.insert %b4, %half[4] : vector<[4]xi8> into vector<[8]xi8>
  return %whole : vector<[8]xi8>
}

// CHECK-LABEL: @relu
// CHECK: sve.max_multi (%{{.*}}#0, %{{.*}}#1), (%cst)
func.func @relu(%za: !sme.array, %i: index) -> (!floats, !floats) attributes {arm_streaming} {
  %zero = arith.constant dense<0.0> : !floats
  %v:2 = sme.read_group %za[%i] : 2 x !floats
  %a = arith.maximumf %v#0, %zero : !floats
  %b = arith.maximumf %v#1, %zero : !floats
  return %a, %b : !floats, !floats
}

// The second op depends on the first; a store lies between the next two.
// CHECK-LABEL: @apart
// CHECK-NOT: _multi
func.func @apart(%za: !sme.array, %i: index, %bound: !words, %to: memref<?xi32>) -> (!words, !words)
    attributes {arm_streaming} {
  %v:2 = sme.read_group %za[%i] : 2 x !words
  %a = arith.maxsi %v#0, %bound : !words
  %b = arith.maxsi %v#1, %a : !words
  %w:2 = sme.read_group %za[%i] : 2 x !words
  %c = arith.minsi %w#0, %bound : !words
  vector.store %c, %to[%i] : memref<?xi32>, !words
  %d = arith.minsi %w#1, %bound : !words
  return %b, %d : !words, !words
}

// CHECK-LABEL: @round_to_halves
// CHECK: %[[SUMS:.*]]:2 = sme.read_group
// CHECK: %[[HALVES:.*]] = sve.truncate_multi %[[SUMS]]#0, %[[SUMS]]#1
// CHECK: return %[[HALVES]]
func.func @round_to_halves(%za: !sme.array, %i: index) -> vector<[8]xf16> attributes {arm_streaming} {
  %none = ub.poison : vector<[8]xf16>
  %v:2 = sme.read_group %za[%i] : 2 x !floats
  %h0 = arith.truncf %v#0 : !floats to vector<[4]xf16>
  %h1 = arith.truncf %v#1 : !floats to vector<[4]xf16>
  %low = vector.scalable.insert %h0, %none[0] : vector<[4]xf16> into vector<[8]xf16>
  %both = vector.scalable.insert %h1, %low[4] : vector<[4]xf16> into vector<[8]xf16>
  return %both : vector<[8]xf16>
}
