// State is updated where it lies, and is copied only where a write would
// destroy what another still reads.

// DEFINE: %{state} = cache:0:1,reads_old:0:1,masked:0:0,swap:0:0,swap:1:1,twice:0:0,twice:1:1,same:0:0,recurrent:0:0,grows:0:0,late:0:0,passed_on:0:0,passed_on:1:1
// RUN: armature-opt %s --armature-set-target="cpu=neoverse-v2 state=%{state}" --armature-input --armature-plan --armature-bufferize | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan --armature-bufferize | FileCheck %s --check-prefix=PLAIN
// RUN: armature run %s --mcpu=apple-m4 --state=%{state} --check --sizes=5
// RUN: armature run %s --mcpu=cortex-m55 --state=%{state} --check --sizes=5
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=5

!cache = tensor<1x64x16xf32>

// CHECK-LABEL: @armature_cache(
// CHECK-SAME: %[[CACHE:arg0]]: memref<1x64x16xf32>
// CHECK-NOT: memref.alloc
// CHECK: %[[ROW:.*]] = memref.subview %[[CACHE]]
// CHECK: memref.copy %arg1, %[[ROW]]
// CHECK-NOT: {{memref.alloc|copy}}
// PLAIN-LABEL: @armature_cache(
// PLAIN-NOT: memref.alloc
// PLAIN: copy {{.*}}%arg0
// PLAIN-NOT: memref.alloc
// PLAIN: memref.copy %arg1
// PLAIN-NOT: {{memref.alloc|copy}}
// PLAIN: return
func.func @cache(%old: !cache, %row: tensor<1x1x16xf32>, %q: tensor<16xf32>, %at: index) -> (tensor<64xf32>, !cache) {
  %zero = arith.constant dense<0.0> : tensor<64xf32>
  %new = tensor.insert_slice %row into %old[0, %at, 0] [1, 1, 16] [1, 1, 1] : tensor<1x1x16xf32> into !cache
  %flat = tensor.collapse_shape %new [[0, 1], [2]] : !cache into tensor<64x16xf32>
  %scores = linalg.matvec ins(%flat, %q : tensor<64x16xf32>, tensor<16xf32>) outs(%zero : tensor<64xf32>) -> tensor<64xf32>
  return %scores, %new : tensor<64xf32>, !cache
}

// The insertion waits for the product.
// CHECK-LABEL: @armature_reads_old(
// CHECK-NOT: {{memref.alloc|copy}}
// CHECK: armature.contraction
// CHECK: memref.copy %arg1
// CHECK-NOT: copy
func.func @reads_old(%old: tensor<64x16xf32>, %row: tensor<16xf32>, %at: index) -> (tensor<64xf32>, tensor<64x16xf32>) {
  %zero = arith.constant dense<0.0> : tensor<64xf32>
  %new = tensor.insert_slice %row into %old[%at, 0] [1, 16] [1, 1] : tensor<16xf32> into tensor<64x16xf32>
  %scores = linalg.matvec ins(%old, %row : tensor<64x16xf32>, tensor<16xf32>) outs(%zero : tensor<64xf32>) -> tensor<64xf32>
  return %scores, %new : tensor<64xf32>, tensor<64x16xf32>
}

// CHECK-LABEL: @armature_masked(
// CHECK-NOT: memref.alloc
// CHECK: scf.for %[[I:.*]] =
// CHECK: memref.load %arg2[%[[I]]]
// CHECK: scf.if
// CHECK: memref.subview %arg0[0, %[[I]], 0] [3, 1, 16]
// CHECK-NOT: memref.alloc
func.func @masked(%old: tensor<3x64x16xi8>, %row: tensor<3x16xi8>, %mask: tensor<64xi1>) -> tensor<3x64x16xi8> {
  %empty = tensor.empty() : tensor<3x64x16xi8>
  %new = linalg.generic {indexing_maps = [affine_map<(h, r, c) -> (r)>, affine_map<(h, r, c) -> (h, c)>, affine_map<(h, r, c) -> (h, r, c)>, affine_map<(h, r, c) -> (h, r, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mask, %row, %old : tensor<64xi1>, tensor<3x16xi8>, tensor<3x64x16xi8>) outs(%empty : tensor<3x64x16xi8>) {
  ^bb0(%m: i1, %x: i8, %kept: i8, %out: i8):
    %y = arith.select %m, %x, %kept : i8
    linalg.yield %y : i8
  } -> tensor<3x64x16xi8>
  return %new : tensor<3x64x16xi8>
}

// CHECK-LABEL: @armature_swap(
// CHECK: memref.copy %arg1, %[[B:alloc.*]] :
// CHECK: memref.copy %arg0, %[[A:alloc.*]] :
// CHECK: memref.copy %[[B]], %arg0
// CHECK: memref.copy %[[A]], %arg1
func.func @swap(%a: tensor<9xi32>, %b: tensor<9xi32>) -> (tensor<9xi32>, tensor<9xi32>) {
  return %b, %a : tensor<9xi32>, tensor<9xi32>
}

// CHECK-LABEL: @armature_twice(
func.func @twice(%a: tensor<9xi32>, %b: tensor<9xi32>) -> (tensor<9xi32>, tensor<9xi32>, tensor<9xi32>, tensor<9xi32>) {
  %sum = arith.addi %a, %b : tensor<9xi32>
  return %sum, %sum, %sum, %a : tensor<9xi32>, tensor<9xi32>, tensor<9xi32>, tensor<9xi32>
}

// CHECK-LABEL: @armature_same(
// CHECK-NEXT: return
func.func @same(%a: tensor<9xi32>) -> tensor<9xi32> {
  return %a : tensor<9xi32>
}

// A product cannot be computed over its factor.
// CHECK-LABEL: @armature_recurrent(
// CHECK: %[[NEXT:.*]] = memref.alloc
// CHECK: armature.contraction
// CHECK: memref.copy %[[NEXT]], %arg0
func.func @recurrent(%h: tensor<40xf32>, %w: tensor<40x40xf32>) -> tensor<40xf32> {
  %zero = arith.constant dense<0.0> : tensor<40xf32>
  %next = linalg.matvec ins(%w, %h : tensor<40x40xf32>, tensor<40xf32>) outs(%zero : tensor<40xf32>) -> tensor<40xf32>
  return %next : tensor<40xf32>
}

// CHECK-LABEL: @armature_grows(
// CHECK: cf.assert {{.*}}"a state has changed its shape"
// CHECK: linalg.generic
// RUN: not armature run %s --mcpu=neoverse-v2 --state=%{state} --entry=grows --shapes=4,5 2>&1 | FileCheck %s --check-prefix=GROWS
// GROWS: @grows failed an assertion
func.func @grows(%old: tensor<?xi32>, %x: tensor<?xi32>) -> tensor<?xi32> {
  %new = arith.muli %x, %x : tensor<?xi32>
  return %new : tensor<?xi32>
}

// A call may find its output too small and be repeated, so the state is written last.
// CHECK-LABEL: @armature_late(
// CHECK: cf.assert {{.*}}"an output is too small"
// CHECK: memref.copy %{{.*}}, %arg0
func.func @late(%old: tensor<8xi32>) -> (tensor<8xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : i32
  %new = arith.muli %old, %old : tensor<8xi32>
  %first = tensor.extract %new[%c0] : tensor<8xi32>
  %low = arith.ori %first, %c7 : i32
  %few = arith.minui %low, %c7 : i32
  %count = arith.index_cast %few : i32 to index
  %some = tensor.extract_slice %new[0] [%count] [1] : tensor<8xi32> to tensor<?xi32>
  return %new, %some : tensor<8xi32>, tensor<?xi32>
}

// A variable is taken apart, updated and put together in its own memory.
// CHECK-LABEL: @armature_variable(
// CHECK-NOT: memref.alloc
// CHECK: memref.copy %arg0, %{{.*}} : memref<16xf32> to
// CHECK-NOT: memref.alloc
// CHECK: memref.copy %{{.*}}, %arg2 : memref<16xf32
// CHECK-NOT: copy
ml_program.global private mutable @layers(dense<1.0> : tensor<2x64x16xf32>) : tensor<2x64x16xf32>
func.func @variable(%row: tensor<16xf32>, %at: index) -> tensor<16xf32> {
  %all = ml_program.global_load @layers : tensor<2x64x16xf32>
  %layer = tensor.extract_slice %all[1, 0, 0] [1, 64, 16] [1, 1, 1] : tensor<2x64x16xf32> to tensor<64x16xf32>
  %new = tensor.insert_slice %row into %layer[%at, 0] [1, 16] [1, 1] : tensor<16xf32> into tensor<64x16xf32>
  %back = tensor.insert_slice %new into %all[1, 0, 0] [1, 64, 16] [1, 1, 1] : tensor<64x16xf32> into tensor<2x64x16xf32>
  ml_program.global_store @layers = %back : tensor<2x64x16xf32>
  %fifth = tensor.extract_slice %new[5, 0] [1, 16] [1, 1] : tensor<64x16xf32> to tensor<16xf32>
  return %fifth : tensor<16xf32>
}

// The slice goes back before any state is written, since another takes the old value.
// CHECK-LABEL: @armature_passed_on(
func.func @passed_on(%a: tensor<2x16xi32>, %b: tensor<2x16xi32>) -> (tensor<2x16xi32>, tensor<2x16xi32>) {
  %row = tensor.extract_slice %b[1, 0] [1, 16] [1, 1] : tensor<2x16xi32> to tensor<1x16xi32>
  %squares = arith.muli %row, %row : tensor<1x16xi32>
  %new = tensor.insert_slice %squares into %b[1, 0] [1, 16] [1, 1] : tensor<1x16xi32> into tensor<2x16xi32>
  return %b, %new : tensor<2x16xi32>, tensor<2x16xi32>
}
