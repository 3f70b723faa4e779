// RUN: armature-opt %s --armature-convert-arm-sme-intrinsics --cse | FileCheck %s

// CHECK-LABEL: llvm.func @numbered
// CHECK: %[[ZA:.*]] = sme.get_array
// CHECK: %[[FIRST:.*]] = sme.tile_view %[[ZA]][1] : !sme.tile<i64>
// CHECK: %[[SECOND:.*]] = sme.tile_view %[[ZA]][5] : !sme.tile<i64>
// CHECK: sme.zero %[[FIRST]], %[[SECOND]]
// CHECK: sme.mopa %[[SECOND]], unsigned %{{.*}}, %{{.*}} rows
// CHECK: sme.store_vector %[[ZA]]
// CHECK: sme.streaming_length i64
llvm.func @numbered(%x: vector<[8]xi16>, %m: vector<[8]xi1>, %p: !llvm.ptr, %i: i32) -> i64 {
  "arm_sme.intr.zero"() <{tile_mask = 0x22 : i32}> : () -> ()
  "arm_sme.intr.usmopa.wide"(%m, %m, %x, %x) <{tile_id = 5 : i32}>
      : (vector<[8]xi1>, vector<[8]xi1>, vector<[8]xi16>, vector<[8]xi16>) -> ()
  "arm_sme.intr.str"(%i, %p, %i) : (i32, !llvm.ptr, i32) -> ()
  %n = "arm_sme.intr.cntsd"() : () -> i64
  llvm.return %n : i64
}
