// RUN: armature-opt %s --split-input-file --verify-diagnostics --sve-unroll-vectors --cse | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// The padding is neither read nor divided by.
// CHECK-LABEL: @padded
// CHECK-SAME: vector<[16]xi16>) -> vector<[16]xi16>
// CHECK: %[[LANES:.*]] = sve.vscale * 12
// CHECK: %[[REAL:.*]] = vector.create_mask %[[LANES]] : vector<[16]xi1>
// CHECK: vector.maskedload %{{.*}}, %[[REAL]]
// CHECK: %[[DIVISOR:.*]] = arith.select %[[REAL]]
// CHECK: arith.divui %{{.*}}, %[[DIVISOR]]
func.func @padded(%a: memref<?xi16>, %i: index, %v: vector<[12]xi16>) -> vector<[12]xi16> {
  %0 = vector.load %a[%i] : memref<?xi16>, vector<[12]xi16>
  %1 = arith.divui %0, %v : vector<[12]xi16>
  return %1 : vector<[12]xi16>
}

// Rows run along the scalable dimension wherever it is, so this moves nothing.
// CHECK-LABEL: @transpose
// CHECK-SAME: (%arg0: vector<2x[4]xf32>) -> vector<2x[4]xf32>
// CHECK-NOT: scf.for
func.func @transpose(%v: vector<2x[4]xf32>) -> vector<[4]x2xf32> {
  %0 = vector.transpose %v, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
  return %0 : vector<[4]x2xf32>
}

// CHECK-LABEL: @row_sums
// CHECK-NOT: alloca
// CHECK-COUNT-2: vector.gather
// CHECK-COUNT-2: arith.addi {{.*}} : vector<[4]xi32>
func.func @row_sums(%a: memref<?x2xi32>, %i: index, %acc: vector<[4]xi32>) -> vector<[4]xi32> {
  %pad = arith.constant 0 : i32
  %0 = vector.transfer_read %a[%i, %i], %pad {in_bounds = [true, true]} : memref<?x2xi32>, vector<[4]x2xi32>
  %1 = vector.multi_reduction <add>, %0, %acc [1] : vector<[4]x2xi32> to vector<[4]xi32>
  return %1 : vector<[4]xi32>
}

// CHECK-LABEL: @stored_predicate
// CHECK-SAME: memref<vector<[16]xi1>>
// CHECK: sve.cast_predicate %{{.*}} : vector<[4]xi1> to vector<[16]xi1>
// CHECK: memref.store
func.func @stored_predicate(%slot: memref<vector<[4]xi1>>, %p: vector<[4]xi1>) {
  memref.store %p, %slot[] : memref<vector<[4]xi1>>
  return
}

// CHECK-LABEL: @print
// CHECK: vector.print punctuation <open>
// CHECK: scf.for
// CHECK: vector.print %{{.*}} : f32 punctuation <no_punctuation>
// CHECK: vector.print punctuation <close>
func.func @print(%v: vector<[3]xf32>) {
  vector.print %v : vector<[3]xf32>
  return
}

// -----

func.func @foreign(%p: !llvm.ptr, %v: vector<[3]xf32>) {
  // expected-error @below {{power of two}}
  llvm.store %v, %p : vector<[3]xf32>, !llvm.ptr
  return
}
