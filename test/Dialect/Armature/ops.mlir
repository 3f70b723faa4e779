// RUN: armature-opt %s | armature-opt | FileCheck %s
// RUN: armature-opt %s --emit-bytecode | armature-opt | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128
// RUN: armature run %s --mcpu=cortex-m55 --check

// CHECK-LABEL: @pointers(
// CHECK: armature.address %{{.*}}[%{{.*}}, %{{.*}}] : memref<4x8xi32>
// CHECK: armature.opaque %{{.*}} : !llvm.ptr
// CHECK: armature.view %{{.*}} : memref<?xi32>
func.func @pointers(%a: memref<4x8xi32>) -> i32 {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %pointer = armature.address %a[%c2, %c2] : memref<4x8xi32>
  %hidden = armature.opaque %pointer : !llvm.ptr
  %elements = armature.view %hidden : memref<?xi32>
  %element = memref.load %elements[%c9] : memref<?xi32>
  return %element : i32
}

func.func @pointers_reference(%a: memref<4x8xi32>) -> i32 {
  %c3 = arith.constant 3 : index
  %element = memref.load %a[%c3, %c3] : memref<4x8xi32>
  return %element : i32
}

// CHECK-LABEL: @window(
// CHECK: armature.contraction sizes [19, 2] factors(%{{.*}} : memref<20xi32>) into(%{{.*}} : memref<19xi32>)
// CHECK-SAME: kind = #vector.kind<maxsi>
func.func @window(%x: memref<20xi32>, %y: memref<19xi32>) {
  armature.contraction sizes [19, 2] factors(%x : memref<20xi32>) into(%y : memref<19xi32>)
      attributes {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (i)>],
                  kind = #vector.kind<maxsi>} {
  ^bb0(%largest: i32):
    armature.yield %largest : i32
  }
  return
}

func.func @window_reference(%x: memref<20xi32>, %y: memref<19xi32>) {
  affine.for %i = 0 to 19 {
    %old = affine.load %y[%i] : memref<19xi32>
    %left = affine.load %x[%i] : memref<20xi32>
    %right = affine.load %x[%i + 1] : memref<20xi32>
    %pair = arith.maxsi %left, %right : i32
    %largest = arith.maxsi %old, %pair : i32
    affine.store %largest, %y[%i] : memref<19xi32>
  }
  return
}
