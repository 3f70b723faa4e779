// RUN: armature-opt %s --split-input-file --verify-diagnostics

func.func @address(%a: memref<4x8xi32>, %i: index) {
  // expected-error @below {{needs 2 indices}}
  %pointer = armature.address %a[%i] : memref<4x8xi32>
  return
}

// -----

func.func @view(%pointer: !llvm.ptr) {
  // expected-error @below {{must give a plain memref<?x...>}}
  %elements = armature.view %pointer : memref<4xi32>
  return
}

// -----

func.func @map_with_division(%x: memref<20xi32>, %y: memref<19xi32>) {
  // expected-error @below {{needs map 0 to be linear}}
  armature.contraction sizes [19, 2] factors(%x : memref<20xi32>) into(%y : memref<19xi32>)
      attributes {indexing_maps = [affine_map<(i, k) -> (i floordiv 2)>, affine_map<(i, k) -> (i)>]} {
  ^bb0(%sum: i32):
    armature.yield %sum : i32
  }
  return
}

// -----

func.func @wrong_yield(%x: memref<20xi32>, %y: memref<19xi32>, %other: f32) {
  // expected-error @below {{must yield an element of the output}}
  armature.contraction sizes [19, 2] factors(%x : memref<20xi32>) into(%y : memref<19xi32>)
      attributes {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (i)>]} {
  ^bb0(%sum: i32):
    armature.yield %other : f32
  }
  return
}

// -----

// expected-error @below {{must be an #armature.target}}
module attributes {armature.target = "apple-m4"} {}

// -----

// expected-error @below {{unknown CPU 'neoverse-v22'; did you mean 'neoverse-v2'?}}
module attributes {armature.target = #armature.target<triple = "aarch64-linux-gnu", cpu = "neoverse-v22", features = "">} {}
