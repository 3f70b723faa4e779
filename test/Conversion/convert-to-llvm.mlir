// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-convert-to-llvm --split-input-file --verify-diagnostics | FileCheck %s

// An index has the target's width, and a hardware op becomes its intrinsic.
// CHECK-LABEL: llvm.func @mask(%{{.*}}: i32)
// CHECK: llvm.add %{{.*}} : i32
// CHECK: llvm.call_intrinsic "llvm.arm.mve.vctp32"
func.func @mask(%n: index) -> vector<4xi1> {
  %twice = arith.addi %n, %n : index
  %mask = mve.vctp %twice : index -> vector<4xi1>
  return %mask : vector<4xi1>
}

// -----

func.func @left_over(%n: index) -> index {
  // expected-error @below {{affine.apply}}
  %r = affine.apply affine_map<(n) -> (n * 3)>(%n)
  return %r : index
}
