// What a plan that is already there says is kept, and selection fills in the rest.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan-contractions --armature-select-plans \
// RUN:   --split-input-file --verify-diagnostics=only-expected > %t.once
// RUN: FileCheck %s < %t.once

// A complete plan is its own choice.
// RUN: sed "/-----/,\$d" %t.once | armature-opt --armature-select-plans | FileCheck %s

// CHECK-LABEL: @by_name
// CHECK: #armature.plan<kernel = "sve-dots", unit = "SVE", operands = f32, sums = f32, tile = [{{.*}}], blocks = [{{.*}}], lhs = "in-place", rhs = "k-contiguous", band = "none", epilogue = "fused">
func.func @by_name(%a: memref<64x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul {armature.kernel = "sve-dots"} ins(%a, %a : memref<64x64xf32>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  return
}

// Blocks are rounded up to what the kernel takes, and one that covers its axis is no block.
// CHECK-LABEL: @blocks
// CHECK: kernel = "sve-tiles", {{.*}} blocks = [0, 64, 8, 0]
func.func @blocks(%a: memref<100x100xf32>, %c: memref<100x100xf32>) {
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sve-tiles", blocks = [1000, 50, 5, 0]>}
      ins(%a, %a : memref<100x100xf32>, memref<100x100xf32>) outs(%c : memref<100x100xf32>)
  return
}

// CHECK-LABEL: @converted_operands
// CHECK: kernel = "sve-tiles", unit = "SVE", operands = i32, {{.*}} lhs = "k-contiguous"
func.func @converted_operands(%a: memref<32x32xi8>, %c: memref<32x32xi32>) {
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sve-tiles", operands = i32>}
      ins(%a, %a : memref<32x32xi8>, memref<32x32xi8>) outs(%c : memref<32x32xi32>)
  return
}

// -----

func.func @unknown_kernel(%a: memref<8x8xf32>, %c: memref<8x8xf32>) {
  // expected-error-re @below {{no kernel 'sme-row' computes this on neoverse-v2; these do: {{.*}}sve-tiles{{.*}}portable}}
  linalg.matmul {armature.kernel = "sme-row"} ins(%a, %a : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// -----

func.func @unknown_plan(%a: memref<8x8xf32>, %c: memref<8x8xf32>) {
  // expected-error @below {{the kernel 'sve-tiles' has no such plan for this on neoverse-v2}}
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sve-tiles", rhs = "encoded">}
      ins(%a, %a : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// -----

func.func @too_much_scratch(%a: memref<?x?xf32>, %c: memref<?x?xf32>) {
  // expected-error @below {{these blocks need more than the 229376 bytes of scratch that there are}}
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sve-tiles", blocks = [0, 1024, 1024, 0]>}
      ins(%a, %a : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
