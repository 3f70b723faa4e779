// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-expand-ops --cse | FileCheck %s --check-prefixes=CHECK,SME2
// RUN: armature-opt %s --armature-set-target="cpu=generic features=+sme" --sme-expand-ops | FileCheck %s --check-prefix=SME1

// At 128 bits a tile of f64 has only two slices.
// SME2-LABEL: @split
// SME2-COUNT-2: sme.read_slices {{.*}} 2 x vector<[2]xf64>
// SME1-LABEL: @split
// SME1-COUNT-4: sme.read_slices {{.*}} : !sme.tile<f64>, vector<[2]xf64>
func.func @split(%t: !sme.tile<f64>, %i: index) -> (vector<[2]xf64>, vector<[2]xf64>) {
  %v:4 = sme.read_slices %t[%i] : !sme.tile<f64>, 4 x vector<[2]xf64>
  return %v#0, %v#3 : vector<[2]xf64>, vector<[2]xf64>
}

// Offsets go up to 3, so slices i + 1 and i + 3 share a base, and i + 6 has its own.
// CHECK-LABEL: @offsets
// CHECK: %[[I:.*]] = arith.index_cast %arg1 : index to i32
// CHECK: %[[BASE:.*]] = armature.opaque %[[I]]
// CHECK: arith.addi %[[BASE]], %c1_i32
// CHECK: arith.addi %[[BASE]], %c3_i32
// CHECK: %[[FURTHER:.*]] = arith.addi %[[I]], %c4_i32
// CHECK: %[[SECOND:.*]] = armature.opaque %[[FURTHER]]
// CHECK: arith.addi %[[SECOND]], %c2_i32
// CHECK: %[[ZERO:.*]] = armature.opaque %c0_i32
// CHECK: arith.addi %[[ZERO]], %c3_i32
func.func @offsets(%t: !sme.tile<f32>, %i: index, %x: vector<[4]xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = arith.addi %i, %c1 : index
  %1 = arith.addi %i, %c3 : index
  %2 = arith.addi %1, %c3 : index
  sme.write_slices %t[%0], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%1], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%2], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%c3], %x : !sme.tile<f32>, vector<[4]xf32>
  return
}

// CHECK-LABEL: @intrinsic
// CHECK: %[[SLICE:.*]] = armature.opaque %c1_i32
// CHECK: "llvm.aarch64.sme.write.horiz"(%c1_i32, %[[SLICE]],
func.func @intrinsic(%m: vector<[4]xi1>, %x: vector<[4]xf32>) {
  %c1 = arith.constant 1 : i32
  llvm.call_intrinsic "llvm.aarch64.sme.write.horiz"(%c1, %c1, %m, %x) : (i32, i32, vector<[4]xi1>, vector<[4]xf32>) -> ()
  return
}

// CHECK-LABEL: @save
// CHECK: llvm.intr.trap
// CHECK: scf.for
// CHECK:   sme.store_vector
func.func @save(%block: i64) {
  sme.save_za %block
  return
}
