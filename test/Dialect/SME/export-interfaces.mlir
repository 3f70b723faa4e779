// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-export-interfaces | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=c1-ultra --sme-export-interfaces | FileCheck %s --check-prefix=SVE

// A declaration keeps what its callers must know, in the one form that is exported.
// CHECK: @declared() attributes {passthrough = ["aarch64_pstate_sm_enabled", "aarch64_in_zt0"]}
llvm.func @declared() attributes {arm_streaming, arm_new_za, arm_in_zt0}

// CHECK-LABEL: @pure(
// CHECK-NEXT: "llvm.sideeffect"
llvm.func @pure(%x: f32) -> f32 {
  %y = llvm.frem %x, %x : f32
  llvm.return %y : f32
}

// CHECK-LABEL: llvm.func @expanded(
// CHECK-SAME: {no_inline, no_unwind, passthrough = ["no-builtins", "aarch64_pstate_sm_body"], sme.expanded_za}
// CHECK-NEXT: llvm.call @pure(%arg0) {no_inline}
// SVE-LABEL: llvm.func @expanded(
// SVE-NEXT: llvm.call @expanded.body
// SVE: llvm.func internal @expanded.body({{.*}}"aarch64_pstate_sm_enabled"], sme.expanded_za}
llvm.func @expanded(%x: f32) attributes {arm_locally_streaming, sme.expanded_za} {
  %y = llvm.call @pure(%x) : (f32) -> f32
  llvm.return
}

// CHECK-LABEL: llvm.func @_mlir_ciface_expanded(%arg0: f32) {
llvm.func @_mlir_ciface_expanded(%x: f32) attributes {arm_locally_streaming, sme.expanded_za} {
  llvm.call @expanded(%x) : (f32) -> ()
  llvm.return
}

// CHECK-LABEL: @left_to_llvm
// CHECK-SAME: frame_pointer = #llvm.framePointerKind<all>
// CHECK: llvm.func internal @__arm_tpidr2_save
// CHECK: llvm.func internal @__arm_tpidr2_restore
// CHECK-NOT: llvm.func
// CHECK: @llvm.compiler.used
llvm.func @left_to_llvm() attributes {arm_new_za} {
  llvm.return
}
