// RUN: armature-opt %s --sme-outline-streaming | FileCheck %s

// CHECK-LABEL: func.func @plain(
// CHECK: %[[R:.*]] = call @plain.streaming(%arg1) : (index) -> index
// CHECK: return %[[R]]
// CHECK: func.func private @plain.streaming(%arg0: index) -> index
// CHECK-SAME: {arm_locally_streaming, llvm.linkage = #llvm.linkage<internal>, no_inline}
// CHECK: arith.constant 4
func.func @plain(%unused: index, %n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = sme.streaming -> index {
    %product = arith.muli %n, %c4 : index
    sme.yield %product : index
  }
  return %r : index
}

// CHECK-LABEL: func.func private @with_za.streaming()
// CHECK-SAME: arm_locally_streaming, arm_new_za, arm_new_zt0
func.func @with_za() {
  sme.streaming {
    %za = sme.alloc_array : !sme.array
    sme.zero %za : !sme.array
    sme.zero_table
  }
  return
}

// CHECK-LABEL: func.func @in_place
// CHECK-NEXT: vector.vscale
// CHECK-NEXT: return
func.func @in_place() -> index attributes {arm_streaming} {
  %r = sme.streaming -> index {
    %vscale = vector.vscale
    sme.yield %vscale : index
  }
  return %r : index
}

// The region's ZA is not its function's.
// CHECK-LABEL: func.func private @own_za.streaming()
// CHECK-SAME: {arm_new_za, arm_streaming,
func.func @own_za() attributes {arm_streaming, arm_inout_za} {
  sme.streaming {
    %za = sme.alloc_array : !sme.array
    sme.zero %za : !sme.array
  }
  return
}
