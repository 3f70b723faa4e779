// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-expand-memref-ops --armature-lower-vectors \
// RUN:   --armature-expand-arith --armature-call-libm | FileCheck %s

// CHECK-LABEL: func.func @rows
// CHECK-COUNT-2: vector.maskedload {{.*}} into vector<4xf32>
func.func @rows(%m: memref<2x4xf32>, %i: index, %mask: vector<2x4xi1>, %v: vector<2x4xf32>) -> vector<2x4xf32> {
  %w = vector.maskedload %m[%i, %i], %mask, %v : memref<2x4xf32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32>
  return %w : vector<2x4xf32>
}

// CHECK-LABEL: func.func @narrow
// CHECK-NOT: arith.extf
// CHECK: call @log1pf
// CHECK-NOT: arith.truncf
func.func @narrow(%x: bf16) -> bf16 {
  %y = math.log1p %x : bf16
  return %y : bf16
}

// CHECK-LABEL: func.func @atomic
// CHECK: scf.while
// CHECK: llvm.cmpxchg {{.*}} : !llvm.ptr, i32
func.func @atomic(%m: memref<f32>, %x: f32) {
  %old = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return
}
