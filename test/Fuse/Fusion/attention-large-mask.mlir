// A mask that is as large as a head's scores is computed where it is read.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-fuse-elementwise --canonicalize --cse \
// RUN:   --armature-fuse-attention --canonicalize | FileCheck %s --implicit-check-not=300x300x
// RUN: armature run %s --mcpu=neoverse-v2 --check --data=fine --remarks 2>&1 | FileCheck %s --check-prefix=RAN

// CHECK: scf.for
// CHECK: arith.cmpi sle
// CHECK: math.exp
// RAN: remark: fused attention, in blocks of {{.*}} rows, which skip the keys that a mask hides

!scores = tensor<2x300x300xf32>
!heads = tensor<2x300x4xf32>
#all = affine_map<(h, i, j) -> (h, i, j)>

func.func @attention(%q: !heads, %k: tensor<2x4x300xf32>, %v: !heads) -> !heads {
  %room = tensor.empty() : tensor<300x300xf32>
  %mask = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%room : tensor<300x300xf32>) {
  ^bb0(%unused: f32):
    %query = linalg.index 0 : index
    %key = linalg.index 1 : index
    %seen = arith.cmpi sle, %key, %query : index
    %zero = arith.constant 0.0 : f32
    %lowest = arith.constant 0xFF800000 : f32
    %bias = arith.select %seen, %zero, %lowest : f32
    linalg.yield %bias : f32
  } -> tensor<300x300xf32>

  %zeros = arith.constant dense<0.0> : !scores
  %s = linalg.batch_matmul ins(%q, %k : !heads, tensor<2x4x300xf32>) outs(%zeros : !scores) -> !scores
  %empty = tensor.empty() : !scores
  %masked = linalg.generic {indexing_maps = [#all, affine_map<(h, i, j) -> (i, j)>, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%s, %mask : !scores, tensor<300x300xf32>) outs(%empty : !scores) {
  ^bb0(%x: f32, %bias: f32, %unused: f32):
    %y = arith.addf %x, %bias : f32
    linalg.yield %y : f32
  } -> !scores
  %p = linalg.softmax dimension(2) ins(%masked : !scores) outs(%empty : !scores) -> !scores
  %none = arith.constant dense<0.0> : !heads
  %o = linalg.batch_matmul ins(%p, %v : !scores, !heads) outs(%none : !heads) -> !heads
  return %o : !heads
}
