// Each op survives printing, in its own and in the generic form, and reaches
// the instruction that its reference names.
// RUN: armature-opt %s | armature-opt --mlir-print-op-generic | armature-opt | FileCheck %s
// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s --check-prefix=ASM

// CHECK-LABEL: @tiles
// ASM-LABEL: tiles:
func.func @tiles(%a: vector<[4]xf32>, %b: vector<[16]xi8>, %c: vector<[4]xi32>,
                 %m: vector<[4]xi1>, %n: vector<[16]xi1>)
    attributes {arm_streaming, arm_inout_za} {
  // CHECK: %[[T:.*]] = sme.alloc_tile 2 : !sme.tile<f32>
  %t = sme.alloc_tile 2 : !sme.tile<f32>
  // CHECK: %[[U:.*]] = sme.alloc_tile 1 : !sme.tile<i32>
  %u = sme.alloc_tile 1 : !sme.tile<i32>
  // CHECK: sme.zero %[[T]], %[[U]] : !sme.tile<f32>, !sme.tile<i32>
  // ASM: zero {za1.s,za2.s}
  sme.zero %t, %u : !sme.tile<f32>, !sme.tile<i32>
  // CHECK: sme.mopa %[[T]], %arg0, %arg0 : !sme.tile<f32>, vector<[4]xf32>
  // ASM: fmopa za2.s
  sme.mopa %t, %a, %a : !sme.tile<f32>, vector<[4]xf32>
  // CHECK: sme.mops %[[U]], unsigned %arg1, %arg1 rows(%arg4) columns(%arg4) :
  // ASM: usmops za1.s, p1/m, p1/m
  sme.mops %u, unsigned %b, %b rows(%n) columns(%n) : !sme.tile<i32>, vector<[16]xi8>
  // CHECK: sme.addha %[[U]], %arg2 columns(%arg3) :
  // ASM: addha za1.s, p{{.}}/m, p0/m
  sme.addha %u, %c columns(%m) : !sme.tile<i32>, vector<[4]xi32>
  // CHECK: sme.addva %[[U]], %arg2 :
  // ASM: addva za1.s
  sme.addva %u, %c : !sme.tile<i32>, vector<[4]xi32>
  return
}

// CHECK-LABEL: @slices
// ASM-LABEL: slices:
func.func @slices(%mem: memref<8x64xf32>, %i: index, %m: vector<[4]xi1>)
    attributes {arm_streaming, arm_inout_za} {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  // CHECK: %[[ZA:.*]] = sme.get_array : !sme.array
  %za = sme.get_array : !sme.array
  // CHECK: %[[T:.*]] = sme.tile_view %[[ZA]][3] : !sme.tile<f32>
  %t = sme.tile_view %za[3] : !sme.tile<f32>
  // CHECK: sme.load_slice %[[T]][%arg1], %arg0[%arg1, %arg1] mask(%arg2) count 2 :
  // ASM: ld1w {za3h.s[[[W:w1[2-5]]], 0]}, p0/z
  // ASM: ld1w {za3h.s[[[W]], 1]}, p0/z
  sme.load_slice %t[%i], %mem[%i, %i] mask(%m) count 2 : !sme.tile<f32>, memref<8x64xf32>
  // CHECK: %[[V:.*]]:4 = sme.read_slices vertical %[[T]][%arg1] : !sme.tile<f32>, 4 x vector<[4]xf32>
  // ASM: mov { z{{.*}} }, za3v.s[[[W]], 0:3]
  %v:4 = sme.read_slices vertical %t[%i] : !sme.tile<f32>, 4 x vector<[4]xf32>
  // CHECK: sme.read_slices %[[T]][%{{.*}}] mask(%arg2, %[[V]]#0) : !sme.tile<f32>, vector<[4]xf32>
  // ASM: mov z{{.*}}, p0/m, za3h.s[[[W]], 1]
  %w = sme.read_slices %t[%next] mask(%m, %v#0) : !sme.tile<f32>, vector<[4]xf32>
  // CHECK: sme.write_slices %[[T]][%arg1], %{{.*}}, %[[V]]#1 : !sme.tile<f32>, 2 x vector<[4]xf32>
  // ASM: mov za3h.s[[[W]], 0:1], { z
  sme.write_slices %t[%i], %w, %v#1 : !sme.tile<f32>, 2 x vector<[4]xf32>
  // CHECK: sme.store_slice vertical %[[T]][%c1], %arg0[%arg1, %arg1] :
  // ASM: st1w {za3v.s[w{{1[2-5]}}, 1]}
  sme.store_slice vertical %t[%c1], %mem[%i, %i] : !sme.tile<f32>, memref<8x64xf32>
  return
}

// CHECK-LABEL: @array
// ASM-LABEL: array:
func.func @array(%mem: memref<256xi8>, %i: index, %a: vector<[4]xf32>, %b: vector<[16]xi8>)
    attributes {arm_streaming, arm_inout_za} {
  %c7 = arith.constant 7 : index
  %za = sme.get_array : !sme.array
  // CHECK: sme.load_vector %[[ZA:.*]][%arg1], %arg0[%arg1] : memref<256xi8>
  // ASM: ldr za[
  sme.load_vector %za[%i], %mem[%i] : memref<256xi8>
  // CHECK: sme.fmla %[[ZA]][%c7], (%arg2, %arg2), (%arg2) lane 3 : 2 x vector<[4]xf32>, vector<[4]xf32>
  // ASM: fmla za.s[w{{[0-9]+}}, 7, vgx2], {{.*}}[3]
  sme.fmla %za[%c7], (%a, %a), (%a) lane 3 : 2 x vector<[4]xf32>, vector<[4]xf32>
  // CHECK: sme.fmls %[[ZA]][%arg1], (%arg2, %arg2), (%arg2, %arg2) :
  // ASM: fmls za.s
  sme.fmls %za[%i], (%a, %a), (%a, %a) : 2 x vector<[4]xf32>, 2 x vector<[4]xf32>
  // CHECK: sme.dot %[[ZA]][%arg1], unsigned (%arg3, %arg3), (%arg3) : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
  // ASM: usdot za.s
  sme.dot %za[%i], unsigned (%b, %b), (%b) : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
  // CHECK: sme.vdot %[[ZA]][%arg1], (%arg3, %arg3, %arg3, %arg3), (%arg3) lane 1 :
  // ASM: svdot za.s
  sme.vdot %za[%i], (%b, %b, %b, %b), (%b) lane 1 : 4 x vector<[16]xi8>, vector<[16]xi8> into i32
  // CHECK: sme.mlal %[[ZA]][%arg1], (%arg3, %arg3), unsigned (%arg3) lane 15 : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
  // ASM: sumlall za.s
  sme.mlal %za[%i], (%b, %b), unsigned (%b) lane 15 : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
  // CHECK: %[[V:.*]]:2 = sme.read_group %[[ZA]][%arg1] : 2 x vector<[4]xf32>
  %v:2 = sme.read_group %za[%i] : 2 x vector<[4]xf32>
  // CHECK: sme.add_group %[[ZA]][%arg1], %[[V]]#0, %[[V]]#1 : 2 x vector<[4]xf32>
  // ASM: fadd za.s
  sme.add_group %za[%i], %v#0, %v#1 : 2 x vector<[4]xf32>
  // CHECK: sme.sub_group
  // ASM: fsub za.s
  sme.sub_group %za[%i], %v#0, %v#1 : 2 x vector<[4]xf32>
  // CHECK: sme.write_group %[[ZA]][%c7], %[[V]]#0, %[[V]]#1 :
  sme.write_group %za[%c7], %v#0, %v#1 : 2 x vector<[4]xf32>
  // CHECK: sme.store_vector
  // ASM: str za[
  sme.store_vector %za[%i], %mem[%i] : memref<256xi8>
  return
}

// CHECK-LABEL: @table
// ASM-LABEL: table:
func.func @table(%mem: memref<16xi32>, %i: index, %packed: vector<[16]xi8>)
    -> (vector<[8]xf16>, vector<[16]xi8>) attributes {arm_streaming, arm_inout_zt0} {
  // CHECK: sme.load_table %arg0[%arg1] : memref<16xi32>
  // ASM: ldr zt0
  sme.load_table %mem[%i] : memref<16xi32>
  // CHECK: sme.luti4 %arg2[1] : vector<[16]xi8> to 2 x vector<[8]xf16>
  // ASM-DAG: luti4 { z{{.*}}.h }, zt0, z{{[0-9]+}}[1]
  %h:2 = sme.luti4 %packed[1] : vector<[16]xi8> to 2 x vector<[8]xf16>
  // CHECK: sme.luti2 %arg2[3] : vector<[16]xi8> to vector<[16]xi8>
  // ASM-DAG: luti2 z{{.*}}.b, zt0, z{{[0-9]+}}[3]
  %b = sme.luti2 %packed[3] : vector<[16]xi8> to vector<[16]xi8>
  // CHECK: sme.zero_table
  // ASM: zero { zt0 }
  sme.zero_table
  // CHECK: sme.store_table %arg0[%arg1]
  // ASM: str zt0
  sme.store_table %mem[%i] : memref<16xi32>
  return %h#0, %b : vector<[8]xf16>, vector<[16]xi8>
}

// CHECK-LABEL: @streaming
// ASM-LABEL: streaming:
func.func @streaming(%n: index) -> index {
  // CHECK: %[[SIDE:.*]] = sme.streaming_length f32
  // ASM: rdsvl
  %side = sme.streaming_length f32
  // CHECK: sme.streaming -> index {
  // CHECK:   %[[SUM:.*]] = arith.addi %{{.*}}, %[[SIDE]]
  // CHECK:   sme.yield %[[SUM]] : index
  // ASM: smstart sm
  %sum = sme.streaming -> index {
    %vscale = vector.vscale
    %inner = arith.addi %vscale, %side : index
    sme.yield %inner : index
  }
  return %sum : index
}
