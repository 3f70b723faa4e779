// A long concatenation is copied into one buffer: the output, where it is a result.

// RUN: armature-opt %s --armature-create-entries --armature-prepare-tensors | FileCheck %s --implicit-check-not=insert_slice
// RUN: armature run %s --mcpu=cortex-m55 --check

!t = tensor<2x3xi16>

// CHECK-LABEL:    @armature_result
// CHECK-NOT:      memref.alloc
// CHECK-COUNT-30: memref.subview %arg2
func.func @result(%a: !t, %b: !t) -> tensor<2x90xi16> {
  %c = tensor.concat dim(1) %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<2x90xi16>
  return %c : tensor<2x90xi16>
}

// CHECK-LABEL:    @armature_temporary
// CHECK:          %[[WHOLE:.*]] = memref.alloc
// CHECK-COUNT-30: memref.subview %[[WHOLE]]
func.func @temporary(%a: !t, %b: !t) -> tensor<60x3xi16> {
  %c = tensor.concat dim(0) %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<60x3xi16>
  %d = arith.muli %c, %c : tensor<60x3xi16>
  return %d : tensor<60x3xi16>
}
