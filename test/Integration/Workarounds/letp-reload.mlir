// The loop that divides a column reloads its gather offsets, and the loop over
// the columns keeps them. With `letp`, the last trip would zero some of them.

// RUN: armature run %s --mcpu=cortex-m55 --check
// RUN: armature run %S/Inputs/letp-reload.emitted.mlir --mcpu=cortex-m55 --check --reference-file=%s --remarks 2>&1 | FileCheck %s
// CHECK: LLVM declined letp for 1 of
// CHECK: checks passed: 1 of 1

// Without hardware loops LLVM would drop copies of vectors.
// RUN: not armature compile %s --mcpu=cortex-m55 --mattr=-lob -o %t.o 2>&1 | FileCheck %s --check-prefix=NO-LOOPS
// NO-LOOPS: error: feature 'mve' needs 'lob'

!scores = tensor<139x3xf16>
func.func @shares(%scores: !scores) -> !scores {
  %empty = tensor.empty() : !scores
  %shares = linalg.softmax dimension(1) ins(%scores : !scores) outs(%empty : !scores) -> !scores
  return %shares : !scores
}
