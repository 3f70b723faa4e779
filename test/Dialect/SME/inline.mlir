// Nothing is inlined into another mode or another ZA.
// RUN: armature-opt %s --inline | FileCheck %s

func.func private @scalar(%x: index) -> index {
  %y = arith.muli %x, %x : index
  return %y : index
}
func.func private @plain() -> index {
  %vscale = vector.vscale
  return %vscale : index
}
func.func private @streaming() -> index attributes {arm_streaming} {
  %vscale = vector.vscale
  return %vscale : index
}
func.func private @compatible() -> index attributes {arm_streaming_compatible} {
  %vscale = vector.vscale
  return %vscale : index
}
func.func private @new_za() attributes {arm_new_za} {
  return
}

// CHECK-LABEL: @from_plain
// CHECK-NOT: call
// CHECK: call @streaming
// CHECK-NOT: call
// CHECK: call @new_za
func.func @from_plain() -> (index, index, index) {
  %0 = call @plain() : () -> index
  %1 = call @streaming() : () -> index
  %2 = call @compatible() : () -> index
  call @new_za() : () -> ()
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @from_streaming
// CHECK: call @plain
// CHECK-NOT: call
func.func @from_streaming() -> (index, index) attributes {arm_locally_streaming} {
  %0 = call @plain() : () -> index
  %1 = call @streaming() : () -> index
  %2 = call @scalar(%1) : (index) -> index
  return %0, %2 : index, index
}
