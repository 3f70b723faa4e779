// RUN: armature-opt %s --armature-set-target=cpu=c1-ultra --armature-convert-arm-sve-to-sve | FileCheck %s --implicit-check-not=arm_sve.

// CHECK-LABEL: @plain
// CHECK: sve.mmla unsigned_by_signed
// CHECK: sve.shuffle zip1
// CHECK: sve.shuffle zip2
func.func @plain(%acc: vector<[4]xi32>, %a: vector<[16]xi8>) -> (vector<[4]xi32>, vector<[4]xi32>) {
  %0 = arm_sve.usmmla %acc, %a, %a : vector<[16]xi8> to vector<[4]xi32>
  %1, %2 = arm_sve.zip.x2 %0, %acc : vector<[4]xi32>
  return %1, %2 : vector<[4]xi32>, vector<[4]xi32>
}

// Streaming mode has no MMLA, and only it has the two-vector zip.
// CHECK-LABEL: @streaming
// CHECK-COUNT-2: sve.dot unsigned_by_signed
// CHECK: sve.shuffle_multi zip
func.func @streaming(%acc: vector<[4]xi32>, %a: vector<[16]xi8>) -> (vector<[4]xi32>, vector<[4]xi32>)
    attributes {arm_streaming} {
  %0 = arm_sve.usmmla %acc, %a, %a : vector<[16]xi8> to vector<[4]xi32>
  %1, %2 = arm_sve.zip.x2 %0, %acc : vector<[4]xi32>
  return %1, %2 : vector<[4]xi32>, vector<[4]xi32>
}
