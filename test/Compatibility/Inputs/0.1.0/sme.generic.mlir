"builtin.module"() ({
  "func.func"() <{function_type = (memref<64xi32>, index, vector<[16]xi8>, vector<[4]xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[16]xi1>) -> (), sym_name = "more_tile_forms"}> ({
  ^bb0(%arg21: memref<64xi32>, %arg22: index, %arg23: vector<[16]xi8>, %arg24: vector<[4]xf32>, %arg25: vector<[4]xi32>, %arg26: vector<[4]xi1>, %arg27: vector<[16]xi1>):
    %33 = "sme.alloc_array"() : () -> !sme.array
    %34 = "sme.alloc_tile"() : () -> !sme.tile<i32>
    %35 = "sme.tile_view"(%33) <{number = 1 : i32}> : (!sme.array) -> !sme.tile<i32>
    %36 = "sme.alloc_tile"() : () -> !sme.tile<i8>
    %37 = "sme.alloc_tile"() : () -> !sme.tile<i16>
    %38 = "sme.alloc_tile"() : () -> !sme.tile<f16>
    %39 = "sme.alloc_tile"() : () -> !sme.tile<bf16>
    %40 = "sme.alloc_tile"() : () -> !sme.tile<i64>
    %41 = "sme.alloc_tile"() : () -> !sme.tile<f64>
    %42 = "sme.alloc_tile"() : () -> !sme.tile<i128>
    "sme.zero"(%33) : (!sme.array) -> ()
    "sme.copy"(%35, %34) : (!sme.tile<i32>, !sme.tile<i32>) -> ()
    "sme.load_slice"(%34, %arg22, %arg21, %arg22) <{count = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>, vertical}> : (!sme.tile<i32>, index, memref<64xi32>, index) -> ()
    "sme.write_slices"(%34, %arg22, %arg25, %arg26) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>, vertical}> : (!sme.tile<i32>, index, vector<[4]xi32>, vector<[4]xi1>) -> ()
    "sme.mopa"(%34, %arg23, %arg23, %arg27, %arg27) <{lhs_unsigned, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>, rhs_unsigned}> : (!sme.tile<i32>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi1>, vector<[16]xi1>) -> ()
    "sme.mops"(%34, %arg23, %arg23) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, rhs_unsigned}> : (!sme.tile<i32>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    "sme.dot"(%33, %arg22, %arg23, %arg23, %arg23) <{accumulator_type = i32, lane = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 1>, rhs_unsigned}> : (!sme.array, index, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    "sme.vdot"(%33, %arg22, %arg23, %arg23, %arg23, %arg23, %arg23) <{accumulator_type = i32, lane = 2 : i32, lhs_unsigned, operandSegmentSizes = array<i32: 1, 1, 4, 1>, rhs_unsigned}> : (!sme.array, index, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    "sme.fmls"(%33, %arg22, %arg24, %arg24, %arg24) <{lane = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "func.return"() : () -> ()
  }) {arm_new_za, arm_streaming} : () -> ()
  "func.func"() <{function_type = (memref<8x64xf32>, index, vector<[4]xi1>) -> (), sym_name = "slices"}> ({
  ^bb0(%arg18: memref<8x64xf32>, %arg19: index, %arg20: vector<[4]xi1>):
    %27 = "arith.constant"() <{value = 1 : index}> : () -> index
    %28 = "arith.addi"(%arg19, %27) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %29 = "sme.get_array"() : () -> !sme.array
    %30 = "sme.tile_view"(%29) <{number = 3 : i32}> : (!sme.array) -> !sme.tile<f32>
    "sme.load_slice"(%30, %arg19, %arg18, %arg19, %arg19, %arg20) <{count = 2 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 2, 1>}> : (!sme.tile<f32>, index, memref<8x64xf32>, index, index, vector<[4]xi1>) -> ()
    %31:4 = "sme.read_slices"(%30, %arg19) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, vertical}> : (!sme.tile<f32>, index) -> (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>)
    %32 = "sme.read_slices"(%30, %28, %arg20, %31#0) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> : (!sme.tile<f32>, index, vector<[4]xi1>, vector<[4]xf32>) -> vector<[4]xf32>
    "sme.write_slices"(%30, %arg19, %32, %31#1) <{operandSegmentSizes = array<i32: 1, 1, 2, 0>}> : (!sme.tile<f32>, index, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.store_slice"(%30, %27, %arg18, %arg19, %arg19) <{count = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 2, 0>, vertical}> : (!sme.tile<f32>, index, memref<8x64xf32>, index, index) -> ()
    "func.return"() : () -> ()
  }) {arm_inout_za, arm_streaming} : () -> ()
  "func.func"() <{function_type = (vector<[4]xf32>, vector<[16]xi8>, vector<[4]xi32>, vector<[4]xi1>, vector<[16]xi1>) -> (), sym_name = "tiles"}> ({
  ^bb0(%arg13: vector<[4]xf32>, %arg14: vector<[16]xi8>, %arg15: vector<[4]xi32>, %arg16: vector<[4]xi1>, %arg17: vector<[16]xi1>):
    %25 = "sme.alloc_tile"() <{number = 2 : i32}> : () -> !sme.tile<f32>
    %26 = "sme.alloc_tile"() <{number = 1 : i32}> : () -> !sme.tile<i32>
    "sme.zero"(%25, %26) : (!sme.tile<f32>, !sme.tile<i32>) -> ()
    "sme.mopa"(%25, %arg13, %arg13) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> : (!sme.tile<f32>, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.mops"(%26, %arg14, %arg14, %arg17, %arg17) <{lhs_unsigned, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>}> : (!sme.tile<i32>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi1>, vector<[16]xi1>) -> ()
    "sme.addha"(%26, %arg15, %arg16) <{operandSegmentSizes = array<i32: 1, 1, 0, 1>}> : (!sme.tile<i32>, vector<[4]xi32>, vector<[4]xi1>) -> ()
    "sme.addva"(%26, %arg15) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (!sme.tile<i32>, vector<[4]xi32>) -> ()
    "func.return"() : () -> ()
  }) {arm_inout_za, arm_streaming} : () -> ()
  "func.func"() <{function_type = (index) -> index, sym_name = "streaming"}> ({
  ^bb0(%arg11: index):
    %21 = "sme.streaming_length"() <{element_type = f32}> : () -> index
    %22 = "sme.streaming"(%21) ({
    ^bb0(%arg12: index):
      %23 = "vector.vscale"() : () -> index
      %24 = "arith.addi"(%23, %arg12) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
      "sme.yield"(%24) : (index) -> ()
    }) : (index) -> index
    "func.return"(%22) : (index) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<16xi32>, index, vector<[16]xi8>) -> (vector<[8]xf16>, vector<[16]xi8>), sym_name = "table"}> ({
  ^bb0(%arg8: memref<16xi32>, %arg9: index, %arg10: vector<[16]xi8>):
    "sme.load_table"(%arg8, %arg9) : (memref<16xi32>, index) -> ()
    %19:2 = "sme.luti4"(%arg10) <{segment = 1 : i32}> : (vector<[16]xi8>) -> (vector<[8]xf16>, vector<[8]xf16>)
    %20 = "sme.luti2"(%arg10) <{segment = 3 : i32}> : (vector<[16]xi8>) -> vector<[16]xi8>
    "sme.zero_table"() : () -> ()
    "sme.store_table"(%arg8, %arg9) : (memref<16xi32>, index) -> ()
    "func.return"(%19#0, %20) : (vector<[8]xf16>, vector<[16]xi8>) -> ()
  }) {arm_inout_zt0, arm_streaming} : () -> ()
  "func.func"() <{function_type = (memref<256xi8>, index, vector<[4]xf32>, vector<[16]xi8>) -> (), sym_name = "array"}> ({
  ^bb0(%arg4: memref<256xi8>, %arg5: index, %arg6: vector<[4]xf32>, %arg7: vector<[16]xi8>):
    %16 = "arith.constant"() <{value = 7 : index}> : () -> index
    %17 = "sme.get_array"() : () -> !sme.array
    "sme.load_vector"(%17, %arg5, %arg4, %arg5) : (!sme.array, index, memref<256xi8>, index) -> ()
    "sme.fmla"(%17, %16, %arg6, %arg6, %arg6) <{lane = 3 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.fmls"(%17, %arg5, %arg6, %arg6, %arg6, %arg6) <{operandSegmentSizes = array<i32: 1, 1, 2, 2>}> : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.dot"(%17, %arg5, %arg7, %arg7, %arg7) <{accumulator_type = i32, lhs_unsigned, operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (!sme.array, index, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    "sme.vdot"(%17, %arg5, %arg7, %arg7, %arg7, %arg7, %arg7) <{accumulator_type = i32, lane = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 4, 1>}> : (!sme.array, index, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    %18:2 = "sme.read_group"(%17, %arg5) : (!sme.array, index) -> (vector<[4]xf32>, vector<[4]xf32>)
    "sme.add_group"(%17, %arg5, %18#0, %18#1) : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.sub_group"(%17, %arg5, %18#0, %18#1) : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.write_group"(%17, %16, %18#0, %18#1) : (!sme.array, index, vector<[4]xf32>, vector<[4]xf32>) -> ()
    "sme.store_vector"(%17, %arg5, %arg4, %arg5) : (!sme.array, index, memref<256xi8>, index) -> ()
    "func.return"() : () -> ()
  }) {arm_inout_za, arm_streaming} : () -> ()
  "func.func"() <{function_type = (i1) -> (), no_inline, sym_name = "returns"}> ({
  ^bb0(%arg3: i1):
    %11 = "sme.get_tpidr2"() : () -> i64
    %12 = "arith.constant"() <{value = 0 : i64}> : () -> i64
    %13 = "arith.cmpi"(%11, %12) <{predicate = 1 : i64}> : (i64, i64) -> i1
    "scf.if"(%13) ({
      "sme.save_za"(%11) : (i64) -> ()
      %15 = "arith.constant"() <{value = 0 : i64}> : () -> i64
      "sme.set_tpidr2"(%15) : (i64) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "sme.enable_za"() : () -> ()
    %14 = "sme.get_array"() : () -> !sme.array
    "sme.zero"(%14) : (!sme.array) -> ()
    "cf.cond_br"(%arg3)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    "sme.disable_za"() : () -> ()
    "func.return"() : () -> ()
  ^bb2:  // pred: ^bb0
    "sme.disable_za"() : () -> ()
    "func.return"() : () -> ()
  }) {sme.expanded_za} : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, index) -> (), no_inline, sym_name = "liveness"}> ({
  ^bb0(%arg0: memref<?xf32>, %arg1: index):
    %0 = "sme.alloca_save_area"() : () -> i64
    %1 = "sme.get_tpidr2"() : () -> i64
    %2 = "arith.constant"() <{value = 0 : i64}> : () -> i64
    %3 = "arith.cmpi"(%1, %2) <{predicate = 1 : i64}> : (i64, i64) -> i1
    "scf.if"(%3) ({
      "sme.save_za"(%1) : (i64) -> ()
      %10 = "arith.constant"() <{value = 0 : i64}> : () -> i64
      "sme.set_tpidr2"(%10) : (i64) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "sme.enable_za"() : () -> ()
    %4 = "sme.get_array"() : () -> !sme.array
    "sme.zero"(%4) : (!sme.array) -> ()
    "sme.disable_za"() : () -> ()
    "func.call"() <{callee = @declared, no_inline}> : () -> ()
    "sme.enable_za"() : () -> ()
    %5 = "sme.alloc_tile"() <{number = 0 : i32}> : () -> !sme.tile<f32>
    "sme.load_slice"(%5, %arg1, %arg0, %arg1) <{count = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> : (!sme.tile<f32>, index, memref<?xf32>, index) -> ()
    "sme.store_slice"(%5, %arg1, %arg0, %arg1) <{count = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> : (!sme.tile<f32>, index, memref<?xf32>, index) -> ()
    "sme.disable_za"() : () -> ()
    "func.call"() <{callee = @declared, no_inline}> : () -> ()
    "sme.enable_za"() : () -> ()
    "sme.zero"(%5) : (!sme.tile<f32>) -> ()
    "scf.for"(%arg1, %arg1, %arg1) ({
    ^bb0(%arg2: index):
      "sme.store_slice"(%5, %arg2, %arg0, %arg2) <{count = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> : (!sme.tile<f32>, index, memref<?xf32>, index) -> ()
      "sme.set_tpidr2"(%0) : (i64) -> ()
      "func.call"() <{callee = @declared, no_inline}> : () -> ()
      "sme.enable_za"() : () -> ()
      %6 = "sme.get_tpidr2"() : () -> i64
      %7 = "arith.constant"() <{value = 0 : i64}> : () -> i64
      %8 = "arith.cmpi"(%6, %7) <{predicate = 0 : i64}> : (i64, i64) -> i1
      "scf.if"(%8) ({
        "sme.restore_za"(%0) : (i64) -> ()
        "scf.yield"() : () -> ()
      }, {
      }) : (i1) -> ()
      %9 = "arith.constant"() <{value = 0 : i64}> : () -> i64
      "sme.set_tpidr2"(%9) : (i64) -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "sme.disable_za"() : () -> ()
    "func.return"() : () -> ()
  }) {arm_streaming, sme.expanded_za} : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "declared", sym_visibility = "private"}> ({
  }) {arm_new_za} : () -> ()
}) : () -> ()

