// An output never replaces the source.
// RUN: cp %s %t.mlir
// RUN: not armature compile %t.mlir --mcpu=apple-m4 -o %t.mlir 2>&1 | FileCheck %s
// RUN: not armature compile %t.mlir --mcpu=apple-m4 -o %t.o --header=%t.mlir 2>&1 | FileCheck %s
// RUN: cmp %s %t.mlir

// CHECK: {{^}}error: the output '{{.*}}' would overwrite the input
func.func @nothing() {
  return
}
