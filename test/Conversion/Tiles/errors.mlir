// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-pass-tiles-in-memory --sme-split-into-tiles \
// RUN:   --split-input-file --verify-diagnostics
// RUN: not armature-opt %s --armature-set-target=cpu=neoverse-v2 --sme-split-into-tiles --split-input-file 2>&1 \
// RUN:   | FileCheck %s

func.func @three_dimensions(%a: memref<?x?x?xf32>, %i: index) {
  // CHECK: :[[@LINE+2]]:8: error: {{.*}} neoverse-v2 lacks the feature 'sme'
  // expected-error @below {{needs 'vector<[4]x[4]x[4]xf32>' in ZA, whose tiles have two scalable dimensions}}
  %t = vector.load %a[%i, %i, %i] : memref<?x?x?xf32>, vector<[4]x[4]x[4]xf32>
  return
}

// -----

func.func @huge(%a: memref<?x?xf32>, %i: index) {
  // expected-error @below {{takes 1024 tiles; the limit is 256}}
  %t = vector.load %a[%i, %i] : memref<?x?xf32>, vector<[128]x[128]xf32>
  return
}

// -----

func.func private @elsewhere(vector<[4]x[4]xf32>)

func.func @other_mode() attributes {arm_streaming} {
  %zero = arm_sme.zero : vector<[4]x[4]xf32>
  // expected-error @below {{passes a tile to or from a non-streaming function}}
  func.call @elsewhere(%zero) : (vector<[4]x[4]xf32>) -> ()
  return
}
