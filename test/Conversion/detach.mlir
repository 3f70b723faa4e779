// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-pipeline --armature-detach -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=armature.
// RUN: mlir-translate --mlir-to-llvmir %t | llc | FileCheck %s --check-prefix=ASM

// CHECK: llvm.target_triple = "thumbv8.1m.main-{{.*}}eabihf"
// CHECK: llvm.func {{.*}}@add{{.*}} target_cpu = "cortex-m55"
// ASM: vadd.f32 q0, q0, q0
func.func @add(%a: vector<4xf32>) -> vector<4xf32> {
  %sum = arith.addf %a, %a : vector<4xf32>
  return %sum : vector<4xf32>
}
