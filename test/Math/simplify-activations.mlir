// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-simplify-activations | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=apple-m4 strict-fp" --armature-simplify-activations | FileCheck %s --check-prefix=STRICT
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-simplify-activations | FileCheck %s --check-prefix=MVE

// MVE has no maximum that keeps a NaN.
// CHECK-LABEL: @relu
// CHECK-NOT: cmpf
// CHECK: arith.maximumf %arg0
// STRICT: arith.maximumf %arg0
// MVE: arith.select
func.func @relu(%x: vector<4xf32>) -> vector<4xf32> {
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %positive = arith.cmpf ugt, %x, %zero : vector<4xf32>
  %y = arith.select %positive, %x, %zero : vector<4xi1>, vector<4xf32>
  return %y : vector<4xf32>
}

// The first step gives 0 for NaN, and the second would keep one.
// CHECK-LABEL: @relu6
// CHECK: %[[LOW:.*]] = arith.maxnumf %arg0
// CHECK-NEXT: arith.minimumf %[[LOW]]
// MVE: arith.maxnumf
func.func @relu6(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %positive = arith.cmpf ogt, %x, %zero : f32
  %low = arith.select %positive, %x, %zero : f32
  %large = arith.cmpf olt, %six, %low : f32
  %y = arith.select %large, %six, %low : f32
  return %y : f32
}

// This select keeps -0.0, unless that cannot occur.
// CHECK-LABEL: @negative_zero
// CHECK: arith.select
// CHECK: arith.maximumf
func.func @negative_zero(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %three = arith.constant 3.0 : f32
  %negative = arith.cmpf olt, %x, %zero : f32
  %y = arith.select %negative, %zero, %x : f32
  %sum = arith.addf %x, %three : f32
  %low = arith.cmpf olt, %sum, %zero : f32
  %z = arith.select %low, %zero, %sum : f32
  return %y, %z : f32, f32
}

// CHECK-LABEL: @quotients
// CHECK: %[[PRODUCT:.*]] = arith.mulf %arg0
// CHECK: math.erf %[[PRODUCT]]
// CHECK: arith.divf
// STRICT-LABEL: @quotients
// STRICT-NOT: arith.mulf
func.func @quotients(%x: f32) -> (f32, f32) {
  %root = arith.constant 1.41421354 : f32
  %a = arith.divf %x, %root : f32
  %y = math.erf %a : f32
  %b = arith.divf %y, %root : f32
  %z = math.exp %b : f32
  return %y, %z : f32, f32
}

// 41 times its rounded reciprocal is less than 1.
// CHECK-LABEL: @hard_swish
// STRICT-LABEL: @hard_swish
// STRICT-COUNT-2: arith.divf
// CHECK-COUNT-2: arith.mulf
// CHECK-NEXT: arith.minimumf
// CHECK-NEXT: arith.divf
func.func @hard_swish(%x: f32, %shifted: f32) -> (f32, f32) {
  %six = arith.constant 6.0 : f32
  %odd = arith.constant 41.0 : f32
  %gate = arith.minimumf %shifted, %six : f32
  %gated = arith.mulf %x, %gate : f32
  %y = arith.divf %gated, %six : f32
  %capped = arith.minimumf %shifted, %odd : f32
  %z = arith.divf %capped, %odd : f32
  return %y, %z : f32, f32
}
