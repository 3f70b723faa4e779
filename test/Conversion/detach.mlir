// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-pipeline --armature-detach -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=armature.
// RUN: mlir-translate --mlir-to-llvmir %t | llc | FileCheck %s --check-prefix=ASM
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | llc | FileCheck %s --check-prefix=ASM

// CHECK: llvm.target_triple = "thumbv8.1m.main-{{.*}}eabihf"
// CHECK: llvm.func {{.*}}@add{{.*}} target_cpu = "cortex-m55"
// ASM: vadd.f32 q0, q0, q0
func.func @add(%a: vector<4xf32>) -> vector<4xf32> {
  %sum = arith.addf %a, %a : vector<4xf32>
  return %sum : vector<4xf32>
}

// Stock llc cannot check a `letp` loop, so it gets no `vctp` to make one of.
// CHECK: llvm.func {{.*}}@clear{{.*}}"noimplicitfloat"
// CHECK-NOT: vctp
// CHECK: llvm.arm.mve.pred.i2v
// ASM-LABEL: clear:
// ASM-NOT: lstp
// ASM: vmsr p0
// ASM-NOT: letp
func.func @clear(%x: memref<?xi32>, %n: index) {
  %zeros = arith.constant dense<0> : vector<4xi32>
  mve.loop (%i, %mask) over %n : vector<4xi1> {
    mve.vstr %zeros, %x[%i] mask %mask : memref<?xi32>, vector<4xi32>
  }
  return
}
