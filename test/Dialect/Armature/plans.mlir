// RUN: armature-opt %s --split-input-file --verify-diagnostics | armature-opt --split-input-file | FileCheck %s

#maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]

// CHECK-LABEL: @steps
// CHECK: armature.plan = #armature.plan<kernel = "sve-tiles", operands = f32, blocks = [0, 64, 0, 0], epilogue = "fused">
// CHECK: } as {
// CHECK-NEXT: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: %[[BATCH:.*]] = armature.batch %[[WHOLE]][%{{.*}}]
// CHECK-NEXT: %[[BLOCK:.*]] = armature.block %[[BATCH]] along "k" from %{{.*}} size %{{.*}}
// CHECK-NEXT: %[[SUMS:.*]] = armature.partial_sums %[[BLOCK]] first %{{.*}} last %{{.*}} in %{{.*}} : memref<8x8xf32>
// CHECK-NEXT: %[[PACKED:.*]] = armature.pack "rhs" of %[[SUMS]] as "panels"
// CHECK-NEXT: armature.multiply %[[PACKED]]
func.func @steps(%a: memref<8x8xf32>, %i: index, %flag: i1) {
  armature.planned {
    armature.contraction sizes [8, 8, 8] factors(%a : memref<8x8xf32>, %a : memref<8x8xf32>) into(%a : memref<8x8xf32>)
        attributes {indexing_maps = #maps,
                    armature.plan = #armature.plan<epilogue = "fused", kernel = "sve-tiles", blocks = [0, 64, 0, 0], operands = f32>} {
    ^bb0(%sum: f32):
      armature.yield %sum : f32
    }
  } as {
  ^bb0(%whole: !armature.product):
    %batch = armature.batch %whole[%i]
    %block = armature.block %batch along "k" from %i size %i
    %sums = armature.partial_sums %block first %flag last %flag in %a : memref<8x8xf32>
    %packed = armature.pack "rhs" of %sums as "panels"
    armature.multiply %packed
  }
  return
}

// -----

// expected-error @below {{blocks must be 4 sizes from 0 to 1048576}}
#plan = #armature.plan<kernel = "portable", blocks = [1, 2, 3]>

// -----

// expected-error @below {{tile must be 2 sizes from 0 to 1048576}}
#plan = #armature.plan<kernel = "portable", tile = [-1, 2]>

// -----

// expected-error @below {{epilogue must be one of fused, separate}}
#plan = #armature.plan<kernel = "portable", epilogue = "later">

// -----

// expected-error @below {{"armature.plan" must be an #armature.plan}}
func.func private @not_a_plan() attributes {armature.plan = "portable"}

// -----

func.func @no_contraction() {
  // expected-error @below {{must first hold just a contraction with its plan}}
  armature.planned {
    %zero = arith.constant 0 : index
  } as {
  ^bb0(%whole: !armature.product):
  }
  return
}

// -----

func.func @foreign_part(%a: memref<8xf32>, %other: !armature.product) {
  armature.planned {
    armature.contraction sizes [8] factors(%a : memref<8xf32>) into(%a : memref<8xf32>)
        attributes {indexing_maps = [affine_map<(n) -> (n)>, affine_map<(n) -> (n)>], armature.plan = #armature.plan<kernel = "portable">} {
    ^bb0(%sum: f32):
      armature.yield %sum : f32
    }
  } as {
  ^bb0(%whole: !armature.product):
    // expected-error @below {{must take a part of the product that it is in}}
    armature.multiply %other
  }
  return
}

// -----

func.func @copy_without_buffer(%part: !armature.product) {
  // expected-error @below {{needs a buffer for the form 'k-contiguous'}}
  %packed = armature.pack "lhs" of %part as "k-contiguous"
  return
}

// -----

func.func @unknown_axis(%part: !armature.product, %i: index) {
  // expected-error @below {{one of m, n, outer-k, k, lhs-rows}}
  %block = armature.block %part along "depth" from %i size %i
  return
}
