// Blocks follow the caches and the scratch that there is.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan-contractions --armature-select-plans | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=neoverse-v2 stack-limit=16384" --armature-plan-contractions --armature-select-plans \
// RUN:   | FileCheck %s --check-prefix=TIGHT

// Nothing fits a cache, so all three axes are cut, into hundreds.
// CHECK-LABEL: @large
// CHECK: blocks = [{{[1-9][0-9][0-9][0-9]?}}, {{[1-9][0-9][0-9]}}, {{[1-9][0-9][0-9]}}, 0]
func.func @large(%a: memref<4096x4096xf32>, %b: memref<4096x4096xf32>, %c: memref<4096x4096xf32>) {
  linalg.matmul {armature.kernel = "sve-tiles"} ins(%a, %b : memref<4096x4096xf32>, memref<4096x4096xf32>) outs(%c : memref<4096x4096xf32>)
  return
}

// All fits, unless the packed operand must share 14 KiB.
// CHECK-LABEL: @small
// CHECK: blocks = [0, 0, 0, 0]
// TIGHT-LABEL: @small
// TIGHT: blocks = [0, 0, {{[1-9][0-9]}}, 0]
func.func @small(%a: memref<64x128xf32>, %b: memref<128x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul {armature.kernel = "sve-tiles"} ins(%a, %b : memref<64x128xf32>, memref<128x64xf32>) outs(%c : memref<64x64xf32>)
  return
}
