// Integer MVE is a feature of its own.
// RUN: not armature compile %s --mcpu=cortex-m55 --mattr=-mve.fp -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

func.func @integers(%v: vector<4xi32>) -> vector<4xi32> {
  %r = mve.vqrdmulh %v, %v : vector<4xi32>
  return %r : vector<4xi32>
}

func.func @floats(%v: vector<4xf32>) -> vector<4xf32> {
  // CHECK: features.mlir:[[@LINE+1]]:{{.*}} error: {{.*}}mve.vfma{{.*}}mve.fp
  %r = mve.vfma %v, %v, %v : vector<4xf32>
  return %r : vector<4xf32>
}
