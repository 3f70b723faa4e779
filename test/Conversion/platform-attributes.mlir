// DEFINE: %{set} = armature-opt %s --armature-set-target=
// RUN: %{set}cpu=cortex-a76 --armature-set-platform-attributes | FileCheck %s
// RUN: %{set}cpu=cortex-m85 --armature-set-platform-attributes | FileCheck %s --check-prefix=M85 --implicit-check-not=uwtable
// RUN: %{set}cpu=cortex-m55 --armature-set-platform-attributes | FileCheck %s --check-prefix=M55

// CHECK-LABEL: @plain
// CHECK-SAME: frame_pointer = #llvm.framePointerKind<"non-leaf-no-reserve">
// CHECK-SAME: ["probe-stack", "inline-asm"], ["branch-target-enforcement", ""], ["sign-return-address", "non-leaf"]
// CHECK-SAME: uwtable_kind = #llvm.uwtableKind<async>
// M85: @plain() attributes {passthrough = {{.}}["branch-target-enforcement", ""], ["sign-return-address", "non-leaf"]]}
// M55: @plain() {
llvm.func @plain() {
  llvm.return
}

// CHECK-LABEL: @opinionated
// CHECK-SAME: frame_pointer = #llvm.framePointerKind<none>
// CHECK-SAME: ["sign-return-address", "all"]
// CHECK-NOT: non-leaf
llvm.func @opinionated() attributes {frame_pointer = #llvm.framePointerKind<none>, passthrough = [["sign-return-address", "all"]]} {
  llvm.return
}

// CHECK: llvm.module_flags [#llvm.mlir.module_flag<min, "guarded-control-stack", 0 : i32>]
// CHECK: llvm.module_flags
// CHECK-SAME: "branch-target-enforcement"
// CHECK-NOT: guarded-control-stack
llvm.module_flags [#llvm.mlir.module_flag<min, "guarded-control-stack", 0 : i32>]
