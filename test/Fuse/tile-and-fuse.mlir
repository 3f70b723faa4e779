// Chains of contractions in one loop. Integration/Contraction/tiled.test runs these.
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan-contractions --canonicalize --cse -o %t.mlir
// RUN: armature-opt %t.mlir --armature-tile-contractions='sizes=4 producers' --canonicalize --cse | FileCheck %s
// RUN: armature-opt %t.mlir --armature-tile-contractions='sizes=4 consumers' --canonicalize --cse | FileCheck %s --check-prefix=CONSUMERS

#ij = affine_map<(i, j) -> (i, j)>
#i0 = affine_map<(i, j) -> (i, 0)>

// No temporary has more than a block's rows. The softmax is spelled as PyTorch's.
// CHECK-LABEL: @attention
// CHECK-NOT: armature.contraction
// CHECK: scf.for
// CHECK: armature.contraction sizes [4, 20, 8] {{.*}} -> tensor<4x20xf32>
// CHECK: math.exp
// CHECK: arith.addf
// CHECK: arith.divf
// CHECK: armature.contraction sizes [4, 6, 20]
// CHECK-NOT: armature.contraction
// CHECK: return
func.func @attention(%q: tensor<12x8xf32>, %k: tensor<8x20xf32>, %v: tensor<20x6xf32>) -> tensor<12x6xf32> {
  %zeros = arith.constant dense<0.0> : tensor<12x20xf32>
  %scores = linalg.matmul ins(%q, %k : tensor<12x8xf32>, tensor<8x20xf32>) outs(%zeros : tensor<12x20xf32>) -> tensor<12x20xf32>
  %room = tensor.empty() : tensor<12x20xf32>
  %exp = linalg.exp ins(%scores : tensor<12x20xf32>) outs(%room : tensor<12x20xf32>) -> tensor<12x20xf32>
  %zero = arith.constant 0.0 : f32
  %column = tensor.empty() : tensor<12x1xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%column : tensor<12x1xf32>) -> tensor<12x1xf32>
  %sums = linalg.generic {indexing_maps = [#ij, #i0], iterator_types = ["parallel", "reduction"]}
      ins(%exp : tensor<12x20xf32>) outs(%cleared : tensor<12x1xf32>) {
  ^bb0(%e: f32, %sum: f32):
    %next = arith.addf %e, %sum : f32
    linalg.yield %next : f32
  } -> tensor<12x1xf32>
  %weights = linalg.generic {indexing_maps = [#ij, #i0, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%exp, %sums : tensor<12x20xf32>, tensor<12x1xf32>) outs(%room : tensor<12x20xf32>) {
  ^bb0(%e: f32, %sum: f32, %unused: f32):
    %weight = arith.divf %e, %sum : f32
    linalg.yield %weight : f32
  } -> tensor<12x20xf32>
  %init = arith.constant dense<0.0> : tensor<12x6xf32>
  %y = linalg.matmul ins(%weights, %v : tensor<12x20xf32>, tensor<20x6xf32>) outs(%init : tensor<12x6xf32>) -> tensor<12x6xf32>
  return %y : tensor<12x6xf32>
}

// CHECK-LABEL: @dynamic_attention
// CHECK-NOT: armature.contraction
// CHECK: scf.for
// CHECK: armature.contraction
// CHECK: math.exp
// CHECK: armature.contraction
// CHECK: scf.yield
func.func @dynamic_attention(%q: tensor<?x?xf32>, %k: tensor<?x?xf32>, %v: tensor<?x?xf32>, %mask: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32>
    attributes {armature.shapes = "MxK,KxN,NxB,MxN,MxB"} {
  %scores = linalg.matmul ins(%q, %k : tensor<?x?xf32>, tensor<?x?xf32>) outs(%mask : tensor<?x?xf32>) -> tensor<?x?xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<?x?xf32>) outs(%mask : tensor<?x?xf32>) -> tensor<?x?xf32>
  %y = linalg.matmul ins(%weights, %v : tensor<?x?xf32>, tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CONSUMERS-LABEL: @two_layers
// CONSUMERS: scf.for %[[ROW:[^ ]*]] =
// CONSUMERS: %[[HIDDEN:.*]] = armature.contraction
// CONSUMERS-NOT: scf.for
// CONSUMERS: %[[Y:.*]] = armature.contraction {{.*}} factors(%[[HIDDEN]] :
// CONSUMERS: tensor.insert_slice %[[Y]] into %{{.*}}[%[[ROW]], 0]
// CONSUMERS: scf.yield
func.func @two_layers(%x: tensor<?x?xi32>, %w: tensor<?x?xi32>, %v: tensor<?x?xi32>, %h: tensor<?x?xi32>, %out: tensor<?x?xi32>) -> tensor<?x?xi32>
    attributes {armature.shapes = "MxK,KxN,NxB,MxN,MxB"} {
  %hidden = linalg.matmul ins(%x, %w : tensor<?x?xi32>, tensor<?x?xi32>) outs(%h : tensor<?x?xi32>) -> tensor<?x?xi32>
  %y = linalg.matmul ins(%hidden, %v : tensor<?x?xi32>, tensor<?x?xi32>) outs(%out : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}

// Rows of one operand are columns of the other, so no block of rows is enough.
// CONSUMERS-LABEL: @square
// CONSUMERS: scf.for
// CONSUMERS: scf.yield
// CONSUMERS: scf.for
func.func @square(%x: tensor<8x8xi32>) -> tensor<8x8xi32> {
  %a = linalg.matmul ins(%x, %x : tensor<8x8xi32>, tensor<8x8xi32>) outs(%x : tensor<8x8xi32>) -> tensor<8x8xi32>
  %y = linalg.matmul ins(%a, %a : tensor<8x8xi32>, tensor<8x8xi32>) outs(%x : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %y : tensor<8x8xi32>
}

// Each band computes the lines that it needs of the first convolution. The last
// bands of the second lie wholly in its padding.
// RUN: armature-opt %t.mlir --armature-tile-contractions='sizes=0,2 producers' --canonicalize --cse | FileCheck %s --check-prefix=BANDS
// RUN: armature-opt %t.mlir --armature-tile-contractions='sizes=0,2 consumers' --canonicalize --cse | FileCheck %s --check-prefix=WINDOW
// BANDS-LABEL: @convolutions
// BANDS-NOT: armature.contraction
// BANDS: scf.for
// BANDS: tensor.pad
// BANDS: armature.contraction sizes [1, %{{.*}}, 5, 8, 3, 3, 4]
// BANDS: tensor.pad
// BANDS: armature.contraction sizes [1, 2, 5, 6, 3, 3, 8]
// BANDS: scf.yield
// WINDOW-LABEL: @convolutions
// WINDOW: scf.yield
// WINDOW: scf.for
func.func @convolutions(%x: tensor<1x15x9x4xi32>, %w: tensor<3x3x4x8xi32>, %v: tensor<3x3x8x6xi32>) -> tensor<1x14x5x6xi32> {
  %fill = arith.constant 3 : i32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%b: index, %i: index, %j: index, %c: index):
    tensor.yield %fill : i32
  } : tensor<1x15x9x4xi32> to tensor<1x17x11x4xi32>
  %ones = arith.constant dense<1> : tensor<1x8x5x8xi32>
  %first = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%padded, %w : tensor<1x17x11x4xi32>, tensor<3x3x4x8xi32>) outs(%ones : tensor<1x8x5x8xi32>) -> tensor<1x8x5x8xi32>
  %again = tensor.pad %first low[0, 1, 1, 0] high[0, 7, 1, 0] {
  ^bb0(%b: index, %i: index, %j: index, %c: index):
    tensor.yield %fill : i32
  } : tensor<1x8x5x8xi32> to tensor<1x16x7x8xi32>
  %zeros = arith.constant dense<0> : tensor<1x14x5x6xi32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%again, %v : tensor<1x16x7x8xi32>, tensor<3x3x8x6xi32>) outs(%zeros : tensor<1x14x5x6xi32>) -> tensor<1x14x5x6xi32>
  return %y : tensor<1x14x5x6xi32>
}
