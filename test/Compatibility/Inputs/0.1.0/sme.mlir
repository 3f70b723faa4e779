module {
  func.func @more_tile_forms(%arg0: memref<64xi32>, %arg1: index, %arg2: vector<[16]xi8>, %arg3: vector<[4]xf32>, %arg4: vector<[4]xi32>, %arg5: vector<[4]xi1>, %arg6: vector<[16]xi1>) attributes {arm_new_za, arm_streaming} {
    %0 = sme.alloc_array : !sme.array
    %1 = sme.alloc_tile : !sme.tile<i32>
    %2 = sme.tile_view %0[1] : !sme.tile<i32>
    %3 = sme.alloc_tile : !sme.tile<i8>
    %4 = sme.alloc_tile : !sme.tile<i16>
    %5 = sme.alloc_tile : !sme.tile<f16>
    %6 = sme.alloc_tile : !sme.tile<bf16>
    %7 = sme.alloc_tile : !sme.tile<i64>
    %8 = sme.alloc_tile : !sme.tile<f64>
    %9 = sme.alloc_tile : !sme.tile<i128>
    sme.zero %0 : !sme.array
    sme.copy %2, %1 : !sme.tile<i32>
    sme.load_slice vertical %1[%arg1], %arg0[%arg1] : !sme.tile<i32>, memref<64xi32>
    sme.write_slices vertical %1[%arg1], %arg4 mask(%arg5) : !sme.tile<i32>, vector<[4]xi32>
    sme.mopa %1, unsigned %arg2, unsigned %arg2 rows(%arg6) columns(%arg6) : !sme.tile<i32>, vector<[16]xi8>
    sme.mops %1, %arg2, unsigned %arg2 : !sme.tile<i32>, vector<[16]xi8>
    sme.dot %0[%arg1], (%arg2, %arg2), unsigned (%arg2) lane 1 : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
    sme.vdot %0[%arg1], unsigned (%arg2, %arg2, %arg2, %arg2), unsigned (%arg2) lane 2 : 4 x vector<[16]xi8>, vector<[16]xi8> into i32
    sme.fmls %0[%arg1], (%arg3, %arg3), (%arg3) lane 1 : 2 x vector<[4]xf32>, vector<[4]xf32>
    return
  }
  func.func @slices(%arg0: memref<8x64xf32>, %arg1: index, %arg2: vector<[4]xi1>) attributes {arm_inout_za, arm_streaming} {
    %c1 = arith.constant 1 : index
    %0 = arith.addi %arg1, %c1 : index
    %1 = sme.get_array : !sme.array
    %2 = sme.tile_view %1[3] : !sme.tile<f32>
    sme.load_slice %2[%arg1], %arg0[%arg1, %arg1] mask(%arg2) count 2 : !sme.tile<f32>, memref<8x64xf32>
    %3:4 = sme.read_slices vertical %2[%arg1] : !sme.tile<f32>, 4 x vector<[4]xf32>
    %4 = sme.read_slices %2[%0] mask(%arg2, %3#0) : !sme.tile<f32>, vector<[4]xf32>
    sme.write_slices %2[%arg1], %4, %3#1 : !sme.tile<f32>, 2 x vector<[4]xf32>
    sme.store_slice vertical %2[%c1], %arg0[%arg1, %arg1] : !sme.tile<f32>, memref<8x64xf32>
    return
  }
  func.func @tiles(%arg0: vector<[4]xf32>, %arg1: vector<[16]xi8>, %arg2: vector<[4]xi32>, %arg3: vector<[4]xi1>, %arg4: vector<[16]xi1>) attributes {arm_inout_za, arm_streaming} {
    %0 = sme.alloc_tile 2 : !sme.tile<f32>
    %1 = sme.alloc_tile 1 : !sme.tile<i32>
    sme.zero %0, %1 : !sme.tile<f32>, !sme.tile<i32>
    sme.mopa %0, %arg0, %arg0 : !sme.tile<f32>, vector<[4]xf32>
    sme.mops %1, unsigned %arg1, %arg1 rows(%arg4) columns(%arg4) : !sme.tile<i32>, vector<[16]xi8>
    sme.addha %1, %arg2 columns(%arg3) : !sme.tile<i32>, vector<[4]xi32>
    sme.addva %1, %arg2 : !sme.tile<i32>, vector<[4]xi32>
    return
  }
  func.func @streaming(%arg0: index) -> index {
    %0 = sme.streaming_length f32
    %1 = sme.streaming -> index {
      %vscale = vector.vscale
      %2 = arith.addi %vscale, %0 : index
      sme.yield %2 : index
    }
    return %1 : index
  }
  func.func @table(%arg0: memref<16xi32>, %arg1: index, %arg2: vector<[16]xi8>) -> (vector<[8]xf16>, vector<[16]xi8>) attributes {arm_inout_zt0, arm_streaming} {
    sme.load_table %arg0[%arg1] : memref<16xi32>
    %0:2 = sme.luti4 %arg2[1] : vector<[16]xi8> to 2 x vector<[8]xf16>
    %1 = sme.luti2 %arg2[3] : vector<[16]xi8> to vector<[16]xi8>
    sme.zero_table
    sme.store_table %arg0[%arg1] : memref<16xi32>
    return %0#0, %1 : vector<[8]xf16>, vector<[16]xi8>
  }
  func.func @array(%arg0: memref<256xi8>, %arg1: index, %arg2: vector<[4]xf32>, %arg3: vector<[16]xi8>) attributes {arm_inout_za, arm_streaming} {
    %c7 = arith.constant 7 : index
    %0 = sme.get_array : !sme.array
    sme.load_vector %0[%arg1], %arg0[%arg1] : memref<256xi8>
    sme.fmla %0[%c7], (%arg2, %arg2), (%arg2) lane 3 : 2 x vector<[4]xf32>, vector<[4]xf32>
    sme.fmls %0[%arg1], (%arg2, %arg2), (%arg2, %arg2) : 2 x vector<[4]xf32>, 2 x vector<[4]xf32>
    sme.dot %0[%arg1], unsigned (%arg3, %arg3), (%arg3) : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
    sme.vdot %0[%arg1], (%arg3, %arg3, %arg3, %arg3), (%arg3) lane 1 : 4 x vector<[16]xi8>, vector<[16]xi8> into i32
    %1:2 = sme.read_group %0[%arg1] : 2 x vector<[4]xf32>
    sme.add_group %0[%arg1], %1#0, %1#1 : 2 x vector<[4]xf32>
    sme.sub_group %0[%arg1], %1#0, %1#1 : 2 x vector<[4]xf32>
    sme.write_group %0[%c7], %1#0, %1#1 : 2 x vector<[4]xf32>
    sme.store_vector %0[%arg1], %arg0[%arg1] : memref<256xi8>
    return
  }
  func.func @returns(%arg0: i1) attributes {no_inline, sme.expanded_za} {
    %0 = sme.get_tpidr2
    %c0_i64 = arith.constant 0 : i64
    %1 = arith.cmpi ne, %0, %c0_i64 : i64
    scf.if %1 {
      sme.save_za %0
      %c0_i64_0 = arith.constant 0 : i64
      sme.set_tpidr2 %c0_i64_0
    }
    sme.enable_za
    %2 = sme.get_array : !sme.array
    sme.zero %2 : !sme.array
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    sme.disable_za
    return
  ^bb2:  // pred: ^bb0
    sme.disable_za
    return
  }
  func.func @liveness(%arg0: memref<?xf32>, %arg1: index) attributes {arm_streaming, no_inline, sme.expanded_za} {
    %0 = sme.alloca_save_area
    %1 = sme.get_tpidr2
    %c0_i64 = arith.constant 0 : i64
    %2 = arith.cmpi ne, %1, %c0_i64 : i64
    scf.if %2 {
      sme.save_za %1
      %c0_i64_0 = arith.constant 0 : i64
      sme.set_tpidr2 %c0_i64_0
    }
    sme.enable_za
    %3 = sme.get_array : !sme.array
    sme.zero %3 : !sme.array
    sme.disable_za
    call @declared() {no_inline} : () -> ()
    sme.enable_za
    %4 = sme.alloc_tile 0 : !sme.tile<f32>
    sme.load_slice %4[%arg1], %arg0[%arg1] : !sme.tile<f32>, memref<?xf32>
    sme.store_slice %4[%arg1], %arg0[%arg1] : !sme.tile<f32>, memref<?xf32>
    sme.disable_za
    call @declared() {no_inline} : () -> ()
    sme.enable_za
    sme.zero %4 : !sme.tile<f32>
    scf.for %arg2 = %arg1 to %arg1 step %arg1 {
      sme.store_slice %4[%arg2], %arg0[%arg2] : !sme.tile<f32>, memref<?xf32>
      sme.set_tpidr2 %0
      func.call @declared() {no_inline} : () -> ()
      sme.enable_za
      %5 = sme.get_tpidr2
      %c0_i64_0 = arith.constant 0 : i64
      %6 = arith.cmpi eq, %5, %c0_i64_0 : i64
      scf.if %6 {
        sme.restore_za %0
      }
      %c0_i64_1 = arith.constant 0 : i64
      sme.set_tpidr2 %c0_i64_1
    }
    sme.disable_za
    return
  }
  func.func private @declared() attributes {arm_new_za}
}

