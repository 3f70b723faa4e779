// An op that upstream cannot lower is named, with the way around it.
// RUN: not armature run %s --mcpu=neoverse-v2 --check 2>&1 | FileCheck %s

func.func @product(%a: memref<i32>, %x: i32) -> i32 {
  // CHECK: no-reference.mlir:[[@LINE+1]]:10: 'memref.atomic_rmw' op has no lowering{{.*}}_reference
  %old = memref.atomic_rmw muli %x, %a[] : (i32, memref<i32>) -> i32
  return %old : i32
}
