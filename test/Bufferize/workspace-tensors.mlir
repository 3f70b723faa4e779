// RUN: armature-opt %s --armature-set-target='cpu=apple-m4 optimize-memory' --armature-input --armature-plan \
// RUN:   --armature-bufferize --armature-emit | FileCheck %s
// RUN: armature run %s --check --mcpu=apple-m4 --optimize=memory --sizes=5
// RUN: armature run %s --check --mcpu=cortex-m55 --optimize=memory --sizes=5

// Only tensors of static shape lie in the workspace, and there is no padding before them.
// CHECK-LABEL: func.func @armature_kinds(
// CHECK-SAME: armature.workspace_bytes = 64 : i64, armature.workspace_offsets = array<i64: -1, {{0|32}}, -1, -1, -1, {{0|32}}>
func.func @kinds(%open: tensor<?xi32>, %fixed: tensor<8xi32>, %scalar: i32) -> (tensor<?xi32>, i32, tensor<8xi32>) {
  %a = arith.addi %open, %open : tensor<?xi32>
  %b = arith.muli %fixed, %fixed : tensor<8xi32>
  return %a, %scalar, %b : tensor<?xi32>, i32, tensor<8xi32>
}

// A large output begins where the input did.
// CHECK-LABEL: func.func @armature_overlap(
// CHECK-SAME: armature.workspace_bytes = {{1[67][0-9]{3} }}
// CHECK-SAME: armature.workspace_offsets = array<i64: 0, 0>
func.func @overlap(%x: tensor<64x64xf32>) -> tensor<64x64xf16> {
  %y = arith.truncf %x : tensor<64x64xf32> to tensor<64x64xf16>
  return %y : tensor<64x64xf16>
}

// The program's own alignment needs padding, which the tensors lie in front of.
// CHECK-LABEL: func.func @armature_aligned(
// CHECK-SAME: armature.workspace_bytes = 2352 : i64, armature.workspace_offsets = array<i64: {{0, 32|32, 0}}>
func.func @aligned(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %room = memref.alloc() {alignment = 256} : memref<512xi32>
  %first = tensor.extract %x[%c0] : tensor<8xi32>
  linalg.fill ins(%first : i32) outs(%room : memref<512xi32>)
  %back = memref.load %room[%c0] : memref<512xi32>
  memref.dealloc %room : memref<512xi32>
  %all = tensor.splat %back : tensor<8xi32>
  %y = arith.addi %x, %all : tensor<8xi32>
  return %y : tensor<8xi32>
}

// An op whose kernel is forced runs whole, as the user saw it.
// CHECK-LABEL: func.func @armature_forced(
// CHECK-SAME: armature.workspace_bytes = 33792
func.func @forced(%x: tensor<256x16xi32>, %w: tensor<16x16xi32>) -> tensor<256x16xi32> {
  %zeros = arith.constant dense<0> : tensor<256x16xi32>
  %y = linalg.matmul {armature.kernel = "portable"} ins(%x, %w : tensor<256x16xi32>, tensor<16x16xi32>)
      outs(%zeros : tensor<256x16xi32>) -> tensor<256x16xi32>
  return %y : tensor<256x16xi32>
}
