// RUN: armature-opt %s --split-input-file --armature-flatten-modules --verify-diagnostics | FileCheck %s

// CHECK: module {
// CHECK-NEXT: func.func @inner
// CHECK-NOT: {{module|transform}}
// CHECK: func.func @outer
module @model {
  module {
    func.func @inner() {
      return
    }
  }
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
func.func @outer() {
  return
}

// -----

module @first {
  // expected-note @below {{the other is here}}
  func.func @main() {
    return
  }
}
module @second {
  // expected-error @below {{two modules export the name 'main'}}
  func.func @main() {
    return
  }
}
