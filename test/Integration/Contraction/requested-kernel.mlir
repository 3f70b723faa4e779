// A request for a kernel outlives the rewrites that replace its op.

// RUN: armature compile %s --mcpu=apple-m4 --remarks -o %t.o 2>&1 | FileCheck %s --implicit-check-not=' uses '
// RUN: armature run %s --mcpu=apple-m4 --check

!matrix = tensor<9x9xf32>
func.func @transposed(%a: !matrix, %b: !matrix, %c: !matrix) -> !matrix {
  %empty = tensor.empty() : !matrix
  %t = linalg.transpose ins(%b : !matrix) outs(%empty : !matrix) permutation = [1, 0]
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} uses portable
  %d = linalg.matmul {armature.kernel = "portable"} ins(%a, %t : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %d : !matrix
}

!image = tensor<1x4x6x6xf32>
!filter = tensor<8x4x3x3xf32>
!output = tensor<1x8x4x4xf32>
func.func @channels_first(%a: !image, %b: !filter, %c: !output) -> !output {
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} uses portable
  %d = linalg.conv_2d_nchw_fchw {armature.kernel = "portable"} ins(%a, %b : !image, !filter) outs(%c : !output) -> !output
  return %d : !output
}

!batch = tensor<1x9x9xf32>
func.func @tosa(%a: !batch, %b: !batch) -> !batch {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} uses portable
  %d = tosa.matmul %a, %b, %zero, %zero {armature.kernel = "portable"} : (!batch, !batch, tensor<1xf32>, tensor<1xf32>) -> !batch
  return %d : !batch
}
