// RUN: armature-opt %s --armature-inline-tensor-functions | FileCheck %s

!t = tensor<4xf32>
func.func private @negate(%a: !t) -> !t {
  %b = arith.negf %a : !t
  return %b : !t
}
func.func private @forever(%a: !t) -> !t {
  %b = call @forever(%a) : (!t) -> !t
  return %b : !t
}
func.func private @streaming(%a: !t) -> !t attributes {arm_locally_streaming} {
  return %a : !t
}

// CHECK-LABEL: func.func @main
// CHECK-NEXT: arith.negf
// CHECK-NEXT: call @forever
// CHECK-NEXT: call @streaming
func.func @main(%a: !t) -> !t {
  %b = call @negate(%a) : (!t) -> !t
  %c = call @forever(%b) : (!t) -> !t
  %d = call @streaming(%c) : (!t) -> !t
  return %d : !t
}
