// Packs of dynamic shapes with static tiles are transposes.

// RUN: armature run %s --mcpu=apple-m4 --vector-bits=128,512 --check --sizes=N=0/5
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input | FileCheck %s --implicit-check-not=linalg.index

// CHECK-LABEL: @unpadded
// CHECK-NOT: tensor.pad
// CHECK-LABEL: @unpack

func.func @pack(%a: tensor<?x?xf32>, %d: tensor<?x?x16x1xf32>) -> tensor<?x?x16x1xf32>
    attributes {armature.shapes = "61x90,4x90x16x1"} {
  %z = arith.constant 0.0 : f32
  %b = linalg.pack %a padding_value(%z : f32) inner_dims_pos = [0, 1] inner_tiles = [16, 1] into %d : tensor<?x?xf32> -> tensor<?x?x16x1xf32>
  return %b : tensor<?x?x16x1xf32>
}

func.func @unpadded(%a: tensor<?x?xi8>, %d: tensor<?x?x8x4xi8>) -> tensor<?x?x8x4xi8>
    attributes {armature.shapes = "96x64,8x24x8x4"} {
  %b = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [8, 4] into %d : tensor<?x?xi8> -> tensor<?x?x8x4xi8>
  return %b : tensor<?x?x8x4xi8>
}

func.func @unpack(%a: tensor<?x?x8x8xf32>, %d: tensor<?x?xf32>) -> tensor<?x?xf32>
    attributes {armature.shapes = "8x12x8x8,61x90"} {
  %b = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %d : tensor<?x?x8x8xf32> -> tensor<?x?xf32>
  return %b : tensor<?x?xf32>
}

func.func @batched(%a: tensor<3x?x40xf32>, %d: tensor<3x?x?x8xf32>) -> tensor<3x?x?x8xf32>
    attributes {armature.shapes = "3x8*Nx40,3xNx40x8"} {
  %b = linalg.pack %a inner_dims_pos = [1] inner_tiles = [8] into %d : tensor<3x?x40xf32> -> tensor<3x?x?x8xf32>
  return %b : tensor<3x?x?x8xf32>
}
