// With the least RAM as the goal, scratch is an eighth of the peak, but on M-profile no more than by default.
// DEFINE: %{passes} = --armature-input --armature-plan --armature-bufferize --armature-run-in-bands
// RUN: armature-opt %s --armature-set-target='cpu=cortex-m55 optimize-memory' %{passes} | FileCheck %s -DBYTES=5376
// RUN: armature-opt %s --armature-set-target='cpu=neoverse-v2 optimize-memory' %{passes} | FileCheck %s -DBYTES=98432

// CHECK: armature.scratch_room = [[BYTES]] :
func.func @main(%x: tensor<512x256xf32>, %w: tensor<256x256xf32>) -> tensor<512x256xf32> {
  %zero = arith.constant dense<0.0> : tensor<512x256xf32>
  %y = linalg.matmul ins(%x, %w : tensor<512x256xf32>, tensor<256x256xf32>) outs(%zero : tensor<512x256xf32>) -> tensor<512x256xf32>
  return %y : tensor<512x256xf32>
}
