// Attention as PyTorch spells it, with two groups of two heads and a causal mask.

// DEFINE: %{opt} = armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input
// RUN: %{opt} | FileCheck %s --check-prefix=INPUT
// RUN: %{opt} --armature-fuse-elementwise --canonicalize --cse --armature-fuse-attention --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --data=fine --vector-bits=128,512 --remarks 2>&1 | FileCheck %s --check-prefix=SKIPS
// RUN: armature run %s --mcpu=neoverse-v2 --check --data=fine --remarks 2>&1 | FileCheck %s --check-prefix=SKIPS
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --remarks 2>&1 | FileCheck %s --check-prefix=SKIPS
// RUN: armature run %s --mcpu=neoverse-n1 --check --data=fine --strict-fp --remarks 2>&1 | FileCheck %s --check-prefix=STRICT

// The keys are scaled before they are repeated, and then read in place.
// INPUT-NOT: tensor.collapse_shape %{{.*}} into tensor<4x
// INPUT: %[[KEYS:.*]] = linalg.generic {{.*}} ins(%arg1 : tensor<1x2x128x4xf32>)
// INPUT-NEXT: ^bb0
// INPUT-NEXT: arith.mulf
// INPUT: linalg.generic {{.*}}"reduction"]} ins(%{{.*}}, %[[KEYS]] :

// The guard is gone, and the division follows the second product.
// CHECK: %[[COUNTS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<128xi32>)
// CHECK: scf.for %[[ROW:.*]] = %c0 to %c128 step %c64
// CHECK: tensor.extract_slice %[[COUNTS]][%[[ROW]]] [64]
// CHECK: linalg.reduce
// CHECK: outs(%{{.*}} : tensor<1x2x2x?x64xf32>)
// CHECK-NOT: arith.andi
// CHECK: math.exp
// CHECK-NOT: arith.andi
// CHECK: "reduction"]} ins(%{{.*}} : tensor<1x2x2x?x64xf32>, tensor<1x2x?x4xf32>)
// CHECK: arith.mulf {{.*}} fastmath<arcp>

// SKIPS: remark: fused attention, in blocks of {{.*}} rows, which skip the keys that a mask hides
// STRICT: remark: fused attention, in blocks of {{.*}} rows{{$}}

!heads = tensor<1x4x128x4xf32>
!groups = tensor<1x2x128x4xf32>
!scores = tensor<1x4x128x128xf32>
!flags = tensor<1x4x128x1xi1>
#all = affine_map<(b, h, i, j) -> (b, h, i, j)>
#row = affine_map<(b, h, i, j) -> (b, h, i, 0)>

func.func private @repeat(%x: !groups) -> !heads {
  %room = tensor.empty() : tensor<1x2x2x128x4xf32>
  %twice = linalg.broadcast ins(%x : !groups) outs(%room : tensor<1x2x2x128x4xf32>) dimensions = [2]
  %heads = tensor.collapse_shape %twice [[0], [1, 2], [3], [4]] : tensor<1x2x2x128x4xf32> into !heads
  return %heads : !heads
}

func.func @attention(%q: !heads, %k: !groups, %v: !groups) -> !heads {
  %keys = call @repeat(%k) : (!groups) -> !heads
  %values = call @repeat(%v) : (!groups) -> !heads
  %room = tensor.empty() : tensor<1x4x4x128xf32>
  %turned = linalg.transpose ins(%keys : !heads) outs(%room : tensor<1x4x4x128xf32>) permutation = [0, 1, 3, 2]
  %scaled = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%turned : tensor<1x4x4x128xf32>) outs(%room : tensor<1x4x4x128xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %half = arith.constant 0.5 : f32
    %y = arith.mulf %x, %half : f32
    linalg.yield %y : f32
  } -> tensor<1x4x4x128xf32>

  %q3 = tensor.collapse_shape %q [[0, 1], [2], [3]] : !heads into tensor<4x128x4xf32>
  %k3 = tensor.collapse_shape %scaled [[0, 1], [2], [3]] : tensor<1x4x4x128xf32> into tensor<4x4x128xf32>
  %zeros = arith.constant dense<0.0> : tensor<4x128x128xf32>
  %s3 = linalg.batch_matmul ins(%q3, %k3 : tensor<4x128x4xf32>, tensor<4x4x128xf32>)
      outs(%zeros : tensor<4x128x128xf32>) -> tensor<4x128x128xf32>
  %s = tensor.expand_shape %s3 [[0, 1], [2], [3]] output_shape [1, 4, 128, 128] : tensor<4x128x128xf32> into !scores

  // The first query sees no key at all.
  %lowest = arith.constant 0xFF800000 : f32
  %empty = tensor.empty() : !scores
  %masked = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%s : !scores) outs(%empty : !scores) {
  ^bb0(%x: f32, %unused: f32):
    %query = linalg.index 2 : index
    %key = linalg.index 3 : index
    %seen = arith.cmpi slt, %key, %query : index
    %y = arith.select %seen, %x, %lowest : f32
    linalg.yield %y : f32
  } -> !scores
  %p = linalg.softmax dimension(3) ins(%masked : !scores) outs(%empty : !scores) -> !scores

  %all_lowest = arith.constant dense<0xFF800000> : !scores
  %hidden = arith.cmpf oeq, %masked, %all_lowest : !scores
  %true = arith.constant dense<true> : !flags
  %dead = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%hidden : tensor<1x4x128x128xi1>) outs(%true : !flags) {
  ^bb0(%x: i1, %so_far: i1):
    %both = arith.andi %x, %so_far : i1
    linalg.yield %both : i1
  } -> !flags
  %safe = linalg.generic {indexing_maps = [#row, #all, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%dead, %p : !flags, !scores) outs(%empty : !scores) {
  ^bb0(%is_dead: i1, %x: f32, %unused: f32):
    %zero = arith.constant 0.0 : f32
    %y = arith.select %is_dead, %zero, %x : f32
    linalg.yield %y : f32
  } -> !scores

  %p3 = tensor.collapse_shape %safe [[0, 1], [2], [3]] : !scores into tensor<4x128x128xf32>
  %v3 = tensor.collapse_shape %values [[0, 1], [2], [3]] : !heads into tensor<4x128x4xf32>
  %none = arith.constant dense<0.0> : tensor<4x128x4xf32>
  %o3 = linalg.batch_matmul ins(%p3, %v3 : tensor<4x128x128xf32>, tensor<4x128x4xf32>)
      outs(%none : tensor<4x128x4xf32>) -> tensor<4x128x4xf32>
  %o = tensor.expand_shape %o3 [[0, 1], [2], [3]] output_shape [1, 4, 128, 4] : tensor<4x128x4xf32> into !heads
  return %o : !heads
}
