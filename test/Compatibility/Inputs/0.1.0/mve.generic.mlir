"builtin.module"() ({
  "func.func"() <{function_type = (memref<?xi8>, memref<256xi16>) -> (), sym_name = "look_up"}> ({
  ^bb0(%arg48: memref<?xi8>, %arg49: memref<256xi16>):
    %74 = "arith.constant"() <{value = 0 : index}> : () -> index
    %75 = "memref.dim"(%arg48, %74) : (memref<?xi8>, index) -> index
    "mve.loop"(%75) ({
    ^bb0(%arg50: index, %arg51: vector<4xi1>):
      %76 = "mve.vldr"(%arg48, %arg50, %arg51) <{is_unsigned, operandSegmentSizes = array<i32: 1, 1, 1>}> : (memref<?xi8>, index, vector<4xi1>) -> vector<4xi32>
      %77 = "mve.gather"(%arg49, %74, %76, %arg51) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> : (memref<256xi16>, index, vector<4xi32>, vector<4xi1>) -> vector<4xi32>
      "mve.vstr"(%77, %arg48, %arg50, %arg51) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> : (vector<4xi32>, memref<?xi8>, index, vector<4xi1>) -> ()
      "mve.yield"() : () -> ()
    }) : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xi16>, vector<8xi16>) -> vector<8xi16>, sym_name = "resize16"}> ({
  ^bb0(%arg46: vector<8xi16>, %arg47: vector<8xi16>):
    %68 = "mve.vmull"(%arg46, %arg47) <{top}> : (vector<8xi16>, vector<8xi16>) -> vector<4xi32>
    %69 = "mve.vqmovn"(%68, %arg46) : (vector<4xi32>, vector<8xi16>) -> vector<8xi16>
    %70 = "mve.vqdmull"(%69, %arg47) : (vector<8xi16>, vector<8xi16>) -> vector<4xi32>
    %71 = "mve.vqmovn"(%70, %69) <{to_unsigned, top}> : (vector<4xi32>, vector<8xi16>) -> vector<8xi16>
    %72 = "mve.vmull"(%71, %arg47) <{is_unsigned}> : (vector<8xi16>, vector<8xi16>) -> vector<4xi32>
    %73 = "mve.vshrn"(%72, %71) <{amount = 16 : i32, round, saturate}> : (vector<4xi32>, vector<8xi16>) -> vector<8xi16>
    "func.return"(%73) : (vector<8xi16>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xi8>, index, vector<8xi1>, vector<8xi16>, vector<8xi16>) -> vector<8xi16>, sym_name = "indexed_i8x8_masked"}> ({
  ^bb0(%arg41: memref<?xi8>, %arg42: index, %arg43: vector<8xi1>, %arg44: vector<8xi16>, %arg45: vector<8xi16>):
    %67 = "mve.gather"(%arg41, %arg42, %arg45, %arg43) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> : (memref<?xi8>, index, vector<8xi16>, vector<8xi1>) -> vector<8xi16>
    "mve.scatter"(%arg44, %arg41, %arg42, %arg45, %arg43) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>, unscaled}> : (vector<8xi16>, memref<?xi8>, index, vector<8xi16>, vector<8xi1>) -> ()
    "func.return"(%67) : (vector<8xi16>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<256xi16>, index, vector<4xi32>, vector<8xi16>, vector<4xf32>, vector<8xf16>, i64) -> (), sym_name = "more_keywords"}> ({
  ^bb0(%arg34: memref<256xi16>, %arg35: index, %arg36: vector<4xi32>, %arg37: vector<8xi16>, %arg38: vector<4xf32>, %arg39: vector<8xf16>, %arg40: i64):
    %63 = "mve.gather"(%arg34, %arg35, %arg36) <{is_unsigned, operandSegmentSizes = array<i32: 1, 1, 1, 0>, unscaled}> : (memref<256xi16>, index, vector<4xi32>) -> vector<4xi32>
    %64 = "mve.vcvt_narrow"(%arg38, %arg39) <{top}> : (vector<4xf32>, vector<8xf16>) -> vector<8xf16>
    %65 = "mve.vmlalva"(%arg40, %arg37, %arg37) <{exchange, subtract}> : (i64, vector<8xi16>, vector<8xi16>) -> i64
    %66 = "mve.vshrn"(%arg36, %arg37) <{amount = 8 : i32, is_unsigned, saturate}> : (vector<4xi32>, vector<8xi16>) -> vector<8xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi8>, vector<16xi8>, i32) -> vector<16xi8>, sym_name = "arithmetic8"}> ({
  ^bb0(%arg31: vector<16xi8>, %arg32: vector<16xi8>, %arg33: i32):
    %35 = "mve.vqdmulh"(%arg31, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %36 = "mve.vqrdmulh"(%35, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %37 = "mve.vqadd"(%36, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %38 = "mve.vqadd"(%37, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %39 = "mve.vmulh"(%38, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %40 = "mve.vmulh"(%39, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %41 = "mve.vqsub"(%40, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %42 = "mve.vqsub"(%41, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %43 = "mve.vrmulh"(%42, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %44 = "mve.vrmulh"(%43, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %45 = "mve.vhadd"(%44, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %46 = "mve.vhadd"(%45, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %47 = "mve.vrhadd"(%46, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %48 = "mve.vrhadd"(%47, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %49 = "mve.vhsub"(%48, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %50 = "mve.vhsub"(%49, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %51 = "mve.vabd"(%50, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %52 = "mve.vabd"(%51, %arg32) <{is_unsigned}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %53 = "mve.vshl"(%52, %arg32) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %54 = "mve.vshl"(%53, %arg33) : (vector<16xi8>, i32) -> vector<16xi8>
    %55 = "mve.vshl"(%54, %arg32) <{round}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %56 = "mve.vshl"(%55, %arg33) <{round}> : (vector<16xi8>, i32) -> vector<16xi8>
    %57 = "mve.vshl"(%56, %arg32) <{saturate}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %58 = "mve.vshl"(%57, %arg33) <{saturate}> : (vector<16xi8>, i32) -> vector<16xi8>
    %59 = "mve.vshl"(%58, %arg32) <{is_unsigned, round, saturate}> : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
    %60 = "mve.vshl"(%59, %arg33) <{is_unsigned, round, saturate}> : (vector<16xi8>, i32) -> vector<16xi8>
    %61 = "mve.vrshr"(%60) <{amount = 8 : i32}> : (vector<16xi8>) -> vector<16xi8>
    %62 = "mve.vrshr"(%61) <{amount = 1 : i32, is_unsigned}> : (vector<16xi8>) -> vector<16xi8>
    "func.return"(%62) : (vector<16xi8>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<16xi8>, vector<16xi8>, vector<16xi1>) -> i32, sym_name = "across8"}> ({
  ^bb0(%arg27: i32, %arg28: vector<16xi8>, %arg29: vector<16xi8>, %arg30: vector<16xi1>):
    %26 = "mve.vmlava"(%arg27, %arg28, %arg29) : (i32, vector<16xi8>, vector<16xi8>) -> i32
    %27 = "mve.vmlava"(%26, %arg28, %arg29, %arg30) <{is_unsigned}> : (i32, vector<16xi8>, vector<16xi8>, vector<16xi1>) -> i32
    %28 = "mve.vmlava"(%27, %arg28, %arg29) <{exchange, subtract}> : (i32, vector<16xi8>, vector<16xi8>) -> i32
    %29 = "mve.vminv"(%28, %arg28) : (i32, vector<16xi8>) -> i32
    %30 = "mve.vmaxv"(%29, %arg28) <{is_unsigned}> : (i32, vector<16xi8>) -> i32
    %31 = "mve.vminv"(%30, %arg28, %arg30) <{is_unsigned}> : (i32, vector<16xi8>, vector<16xi1>) -> i32
    %32 = "mve.vmaxv"(%31, %arg28, %arg30) : (i32, vector<16xi8>, vector<16xi1>) -> i32
    %33 = "mve.vabav"(%32, %arg28, %arg29) : (i32, vector<16xi8>, vector<16xi8>) -> i32
    %34 = "mve.vabav"(%33, %arg28, %arg29, %arg30) <{is_unsigned}> : (i32, vector<16xi8>, vector<16xi8>, vector<16xi1>) -> i32
    "func.return"(%34) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xf16>) -> vector<8xf16>, sym_name = "halves"}> ({
  ^bb0(%arg26: vector<8xf16>):
    %24 = "mve.vcvt_widen"(%arg26) <{top}> : (vector<8xf16>) -> vector<4xf32>
    %25 = "mve.vcvt_narrow"(%24, %arg26) : (vector<4xf32>, vector<8xf16>) -> vector<8xf16>
    "func.return"(%25) : (vector<8xf16>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xf32>, vector<4xf32>) -> vector<4xf32>, sym_name = "pin"}> ({
  ^bb0(%arg24: vector<4xf32>, %arg25: vector<4xf32>):
    %22 = "arith.addf"(%arg24, %arg25) <{fastmath = #arith.fastmath<none>}> : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %23 = "mve.pin"(%22) <{number = 3 : i32}> : (vector<4xf32>) -> vector<4xf32>
    "func.return"(%23) : (vector<4xf32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xf16>, vector<8xf16>, vector<8xf16>) -> vector<8xf16>, sym_name = "fma_f16"}> ({
  ^bb0(%arg21: vector<8xf16>, %arg22: vector<8xf16>, %arg23: vector<8xf16>):
    "mve.schedule_barrier"() : () -> ()
    %21 = "mve.vfma"(%arg21, %arg22, %arg23) : (vector<8xf16>, vector<8xf16>, vector<8xf16>) -> vector<8xf16>
    "func.return"(%21) : (vector<8xf16>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<4xi32>, vector<4xi1>) -> i32, sym_name = "sum_masked_i32"}> ({
  ^bb0(%arg18: i32, %arg19: vector<4xi32>, %arg20: vector<4xi1>):
    %19 = "mve.vaddv"(%arg19, %arg20) <{is_unsigned}> : (vector<4xi32>, vector<4xi1>) -> i32
    %20 = "arith.addi"(%arg18, %19) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    "func.return"(%20) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xi16>, index) -> (), sym_name = "records2"}> ({
  ^bb0(%arg16: memref<?xi16>, %arg17: index):
    %18:2 = "mve.vld2"(%arg16, %arg17) : (memref<?xi16>, index) -> (vector<8xi16>, vector<8xi16>)
    "mve.vst2"(%18#1, %18#0, %arg16, %arg17) : (vector<8xi16>, vector<8xi16>, memref<?xi16>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, index) -> (), sym_name = "records4"}> ({
  ^bb0(%arg14: memref<?xf32>, %arg15: index):
    %17:4 = "mve.vld4"(%arg14, %arg15) : (memref<?xf32>, index) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
    "mve.vst4"(%17#3, %17#2, %17#1, %17#0, %arg14, %arg15) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, memref<?xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi8>, vector<16xi8>) -> vector<16xi8>, sym_name = "resize8"}> ({
  ^bb0(%arg12: vector<16xi8>, %arg13: vector<16xi8>):
    %11 = "mve.vmull"(%arg12, %arg13) : (vector<16xi8>, vector<16xi8>) -> vector<8xi16>
    %12 = "mve.vshrn"(%11, %arg12) <{amount = 1 : i32, top}> : (vector<8xi16>, vector<16xi8>) -> vector<16xi8>
    %13 = "mve.vmull"(%12, %arg13) <{top}> : (vector<16xi8>, vector<16xi8>) -> vector<8xi16>
    %14 = "mve.vshrn"(%13, %12) <{amount = 8 : i32, saturate, to_unsigned, top}> : (vector<8xi16>, vector<16xi8>) -> vector<16xi8>
    %15 = "mve.vmull"(%14, %arg13) : (vector<16xi8>, vector<16xi8>) -> vector<8xi16>
    %16 = "mve.vqmovn"(%15, %14) <{is_unsigned}> : (vector<8xi16>, vector<16xi8>) -> vector<16xi8>
    "func.return"(%16) : (vector<16xi8>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f16, vector<8xf16>, vector<8xi1>) -> f16, sym_name = "extremes_f16"}> ({
  ^bb0(%arg9: f16, %arg10: vector<8xf16>, %arg11: vector<8xi1>):
    %7 = "mve.vminnmv"(%arg9, %arg10) : (f16, vector<8xf16>) -> f16
    %8 = "mve.vmaxnmv"(%7, %arg10) : (f16, vector<8xf16>) -> f16
    %9 = "mve.vminnmv"(%8, %arg10, %arg11) : (f16, vector<8xf16>, vector<8xi1>) -> f16
    %10 = "mve.vmaxnmv"(%9, %arg10, %arg11) : (f16, vector<8xf16>, vector<8xi1>) -> f16
    "func.return"(%10) : (f16) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<8xi16>, vector<8xi16>) -> vector<8xi16>, sym_name = "vctp16"}> ({
  ^bb0(%arg6: i32, %arg7: vector<8xi16>, %arg8: vector<8xi16>):
    %5 = "mve.vctp"(%arg6) : (i32) -> vector<8xi1>
    %6 = "arith.select"(%5, %arg7, %arg8) : (vector<8xi1>, vector<8xi16>, vector<8xi16>) -> vector<8xi16>
    "func.return"(%6) : (vector<8xi16>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, vector<8xi16>, vector<8xi16>, vector<8xi1>) -> i64, sym_name = "long16"}> ({
  ^bb0(%arg2: i64, %arg3: vector<8xi16>, %arg4: vector<8xi16>, %arg5: vector<8xi1>):
    %3 = "mve.vmlalva"(%arg2, %arg3, %arg4) : (i64, vector<8xi16>, vector<8xi16>) -> i64
    %4 = "mve.vmlalva"(%3, %arg3, %arg4, %arg5) <{is_unsigned}> : (i64, vector<8xi16>, vector<8xi16>, vector<8xi1>) -> i64
    "func.return"(%4) : (i64) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xi32>, vector<4xi32>) -> vector<2xi64>, sym_name = "resize32"}> ({
  ^bb0(%arg0: vector<4xi32>, %arg1: vector<4xi32>):
    %0 = "mve.vmull"(%arg0, %arg1) : (vector<4xi32>, vector<4xi32>) -> vector<2xi64>
    %1 = "mve.vqdmull"(%arg0, %arg1) <{top}> : (vector<4xi32>, vector<4xi32>) -> vector<2xi64>
    %2 = "arith.xori"(%0, %1) : (vector<2xi64>, vector<2xi64>) -> vector<2xi64>
    "func.return"(%2) : (vector<2xi64>) -> ()
  }) : () -> ()
}) : () -> ()

