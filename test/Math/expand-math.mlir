// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-expand-math --canonicalize | FileCheck %s --check-prefixes=CHECK,A64,TABLE
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-expand-math --canonicalize | FileCheck %s --check-prefixes=CHECK,MVE
// RUN: armature-opt %s --armature-set-target="cpu=cortex-m55 strict-fp" --armature-expand-math | FileCheck %s --check-prefix=STRICT
// RUN: not armature-opt %s --armature-expand-math 2>&1 | FileCheck %s --check-prefix=NO-TARGET

// NO-TARGET: error: {{.*}}target

// CHECK-LABEL: @table_per_register
// TABLE-COUNT-2: sve.exp_table {{.*}} : vector<[4]xf32>
// TABLE: arith.truncf {{.*}} to vector<[8]xf16>
func.func @table_per_register(%x: vector<[8]xf16>) -> vector<[8]xf16> {
  %r = math.exp %x : vector<[8]xf16>
  return %r : vector<[8]xf16>
}

// CHECK-LABEL: @no_table_when_streaming
// CHECK-NOT: sve.exp_table
// A64: sve.scale
func.func @no_table_when_streaming(%x: vector<[4]xf32>) -> vector<[4]xf32> attributes {arm_streaming} {
  %r = math.exp %x : vector<[4]xf32>
  return %r : vector<[4]xf32>
}

// CHECK-LABEL: @no_neon_when_streaming
// A64-NOT: llvm.call_intrinsic
// A64: math.sqrt
func.func @no_neon_when_streaming(%x: vector<4xf32>) -> vector<4xf32> attributes {arm_streaming_compatible} {
  %r = math.rsqrt %x : vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @one_clamp_when_non_positive
// TABLE: arith.maximumf
// TABLE-NOT: arith.minimumf
// TABLE: return
func.func @one_clamp_when_non_positive(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %r = math.exp %x {armature.non_positive} : vector<[4]xf32>
  return %r : vector<[4]xf32>
}

// CHECK-LABEL: @sigmoid
// A64: arith.divf
// MVE-NOT: arith.divf
// CHECK: return
// STRICT-LABEL: @sigmoid
// STRICT: arith.divf
func.func @sigmoid(%x: vector<4xf32>) -> vector<4xf32> {
  %one = arith.constant dense<1.0> : vector<4xf32>
  %e = math.exp %x : vector<4xf32>
  %sum = arith.addf %one, %e : vector<4xf32>
  %r = arith.divf %one, %sum : vector<4xf32>
  return %r : vector<4xf32>
}

// A swish divides its argument, or multiplies it by a refined estimate.
// CHECK-LABEL: @swish
// A64: sve.recip_estimate
// A64-COUNT-2: sve.recip_step
// A64: arith.mulf %arg0
// STRICT-LABEL: @swish
// STRICT: arith.divf
func.func @swish(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %one = arith.constant dense<1.0> : vector<[4]xf32>
  %minus = arith.negf %x : vector<[4]xf32>
  %e = math.exp %minus : vector<[4]xf32>
  %sum = arith.addf %one, %e : vector<[4]xf32>
  %gate = arith.divf %one, %sum : vector<[4]xf32>
  %r = arith.mulf %x, %gate : vector<[4]xf32>
  return %r : vector<[4]xf32>
}

// Both constants of a GELU go into those of the function.
// CHECK-LABEL: @normal_distribution
// CHECK: math.absf %arg0
// CHECK: %[[SUM:.*]] = math.fma %{{.*}}, %[[HALF:.*]], %[[HALF]] : {{.*}}{{[[:space:]]+}}return %[[SUM]]
// STRICT-LABEL: @normal_distribution
// STRICT: %[[SUM:.*]] = arith.mulf {{.*}}{{[[:space:]]+}}return %[[SUM]]
func.func @normal_distribution(%x: vector<4xf32>) -> vector<4xf32> {
  %one = arith.constant dense<1.0> : vector<4xf32>
  %half = arith.constant dense<0.5> : vector<4xf32>
  %slope = arith.constant dense<0.70710678> : vector<4xf32>
  %scaled = arith.mulf %x, %slope : vector<4xf32>
  %erf = math.erf %scaled : vector<4xf32>
  %sum = arith.addf %erf, %one : vector<4xf32>
  %r = arith.mulf %sum, %half : vector<4xf32>
  return %r : vector<4xf32>
}

// The negation goes into the constants, and the sum into the last multiply.
// CHECK-LABEL: @one_plus_exp
// CHECK: %[[SUM:.*]] = math.fma {{.*}}{{[[:space:]]+}}return %[[SUM]]
// STRICT-LABEL: @one_plus_exp
// STRICT: %[[SUM:.*]] = arith.addf {{.*}}{{[[:space:]]+}}return %[[SUM]]
func.func @one_plus_exp(%x: vector<4xf32>) -> vector<4xf32> {
  %one = arith.constant dense<1.0> : vector<4xf32>
  %minus = arith.negf %x : vector<4xf32>
  %e = math.exp %minus : vector<4xf32>
  %sum = arith.addf %one, %e : vector<4xf32>
  return %sum : vector<4xf32>
}

// CHECK-LABEL: @divide_by_scalar
// A64: arith.divf {{.*}} : vector<4xf32>
// MVE: arith.divf {{.*}} : f32
// MVE-NOT: arith.divf
// CHECK: return
// STRICT-LABEL: @divide_by_scalar
// STRICT: arith.divf {{.*}} : vector<4xf32>
func.func @divide_by_scalar(%x: vector<4xf32>, %y: f32) -> vector<4xf32> {
  %ys = vector.broadcast %y : f32 to vector<4xf32>
  %r = arith.divf %x, %ys : vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @cube
// CHECK-SAME: (%[[X:.*]]: f32)
// CHECK-NEXT: %[[SQUARE:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: %[[CUBE:.*]] = arith.mulf %[[SQUARE]], %[[X]]
// CHECK-NEXT: return %[[CUBE]]
func.func @cube(%x: f32) -> f32 {
  %three = arith.constant 3 : i64
  %r = math.fpowi %x, %three : f32, i64
  return %r : f32
}

// CHECK-LABEL: @large_angles_behind_a_branch
// CHECK: vector.reduction <or>
// CHECK: scf.if
func.func @large_angles_behind_a_branch(%x: vector<4xf32>) -> vector<4xf32> {
  %r = math.sin %x : vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @left_to_libm
// CHECK-NEXT: math.exp {{.*}} : f64
// CHECK-NEXT: math.atan {{.*}} : f32
func.func @left_to_libm(%x: f64, %y: f32) -> (f64, f32) {
  %e = math.exp %x : f64
  %a = math.atan %y : f32
  return %e, %a : f64, f32
}
