#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d2 floordiv 2, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map5 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map6 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>
#map7 = affine_map<(d0, d1, d2, d3, d4, d5) -> ()>
#map8 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 + d4, d2 + d5, d3)>
#map11 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>
#map12 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map13 = affine_map<(d0, d1, d2) -> (d2, d1 floordiv 2)>
#map14 = affine_map<(d0, d1, d2) -> (d2 floordiv 4, d1)>
"builtin.module"() ({
  "func.func"() <{function_type = (memref<20xi32>, memref<19xi32>) -> (), sym_name = "window"}> ({
  ^bb0(%arg30: memref<20xi32>, %arg31: memref<19xi32>):
    "armature.contraction"(%arg30, %arg31) <{indexing_maps = [#map, #map1], kind = #vector.kind<maxsi>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 1, 0, 0>, static_sizes = array<i64: 19, 2>}> ({
    ^bb0(%arg32: i32):
      "armature.yield"(%arg32) : (i32) -> ()
    }, {
    }) : (memref<20xi32>, memref<19xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<4x8xi32>) -> i32, sym_name = "pointers"}> ({
  ^bb0(%arg29: memref<4x8xi32>):
    %22 = "arith.constant"() <{value = 2 : index}> : () -> index
    %23 = "arith.constant"() <{value = 9 : index}> : () -> index
    %24 = "armature.address"(%arg29, %22, %22) : (memref<4x8xi32>, index, index) -> !llvm.ptr
    %25 = "armature.opaque"(%24) : (!llvm.ptr) -> !llvm.ptr
    %26 = "armature.view"(%25) : (!llvm.ptr) -> memref<?xi32>
    %27 = "memref.load"(%26, %23) : (memref<?xi32>, index) -> i32
    "func.return"(%27) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<2x8xf32>, memref<4x2xi8>, memref<2x2xf32>) -> (), sym_name = "high_codes_first"}> ({
  ^bb0(%arg24: memref<2x8xf32>, %arg25: memref<4x2xi8>, %arg26: memref<2x2xf32>):
    "armature.contraction"(%arg24, %arg25, %arg26) <{high_first, indexing_maps = [#map2, #map3, #map4], kind = #vector.kind<add>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 1, 0, 0>, static_sizes = array<i64: 2, 2, 8>}> ({
    ^bb0(%arg28: f32):
      "armature.yield"(%arg28) : (f32) -> ()
    }, {
    ^bb0(%arg27: i8):
      %21 = "arith.sitofp"(%arg27) : (i8) -> f32
      "armature.yield"(%21) : (f32) -> ()
    }) : (memref<2x8xf32>, memref<4x2xi8>, memref<2x2xf32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xi8>, memref<?x?xi8>, memref<?x?xi32>) -> (), sym_name = "u8"}> ({
  ^bb0(%arg20: memref<?x?xi8>, %arg21: memref<?x?xi8>, %arg22: memref<?x?xi32>):
    %16 = "arith.constant"() <{value = 1 : index}> : () -> index
    %17 = "arith.constant"() <{value = 0 : index}> : () -> index
    %18 = "memref.dim"(%arg20, %17) : (memref<?x?xi8>, index) -> index
    %19 = "memref.dim"(%arg20, %16) : (memref<?x?xi8>, index) -> index
    %20 = "memref.dim"(%arg21, %16) : (memref<?x?xi8>, index) -> index
    "armature.contraction"(%arg20, %arg21, %arg22, %18, %20, %19) <{indexing_maps = [#map2, #map5, #map4], kind = #vector.kind<add>, lhs_unsigned, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 1, 0, 3>, rhs_unsigned, static_sizes = array<i64: -9223372036854775808, -9223372036854775808, -9223372036854775808>}> ({
    ^bb0(%arg23: i32):
      "armature.yield"(%arg23) : (i32) -> ()
    }, {
    }) : (memref<?x?xi8>, memref<?x?xi8>, memref<?x?xi32>, index, index, index) -> ()
    "func.return"() : () -> ()
  }) {armature.shapes = "MxK,KxN,MxN", armature.signature = {name = "u8", parameters = ["input0", "input1", "input2"], type = (memref<?x?xi8>, memref<?x?xi8>, memref<?x?xi32>) -> ()}} : () -> ()
  "func.func"() <{function_type = (tensor<2x7x6x11xf32>) -> tensor<2x4x3x11xf32>, sym_name = "floats"}> ({
  ^bb0(%arg17: tensor<2x7x6x11xf32>):
    %11 = "arith.constant"() <{value = dense<[[6.000000e+00, 6.000000e+00, 4.000000e+00], [9.000000e+00, 9.000000e+00, 6.000000e+00], [9.000000e+00, 9.000000e+00, 6.000000e+00], [6.000000e+00, 6.000000e+00, 4.000000e+00]]> : tensor<4x3xf32>}> : () -> tensor<4x3xf32>
    %12 = "arith.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
    %13 = "tensor.empty"() : () -> tensor<2x4x3x11xf32>
    %14 = "armature.contraction"(%arg17, %12, %11, %13, %12) <{indexing_maps = [#map6, #map7, #map8, #map9], kind = #vector.kind<add>, low_padding = array<i64: 0, 1, 0, 0>, operandSegmentSizes = array<i32: 1, 0, 0, 1, 1, 1, 1, 0>, static_sizes = array<i64: 2, 4, 3, 11, 3, 3>}> ({
    ^bb0(%arg18: f32, %arg19: f32):
      %15 = "arith.divf"(%arg18, %arg19) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "armature.yield"(%15) : (f32) -> ()
    }, {
    }) : (tensor<2x7x6x11xf32>, f32, tensor<4x3xf32>, tensor<2x4x3x11xf32>, f32) -> tensor<2x4x3x11xf32>
    "func.return"(%14) : (tensor<2x4x3x11xf32>) -> ()
  }) {armature.signature = {name = "floats", parameters = ["input0", "output0"], type = (tensor<2x7x6x11xf32>) -> tensor<2x4x3x11xf32>}} : () -> ()
  "func.func"() <{function_type = (memref<1x3x4x16xi8>, memref<2x2xi8>, memref<1x2x3x16xi8>) -> (), sym_name = "min_unsigned"}> ({
  ^bb0(%arg13: memref<1x3x4x16xi8>, %arg14: memref<2x2xi8>, %arg15: memref<1x2x3x16xi8>):
    "armature.contraction"(%arg13, %arg15) <{indexing_maps = [#map10, #map9], kind = #vector.kind<minui>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 1, 0, 0>, static_sizes = array<i64: 1, 2, 3, 16, 2, 2>}> ({
    ^bb0(%arg16: i8):
      "armature.yield"(%arg16) : (i8) -> ()
    }, {
    }) : (memref<1x3x4x16xi8>, memref<1x2x3x16xi8>) -> ()
    "func.return"() : () -> ()
  }) {armature.signature = {name = "min_unsigned", parameters = ["input0", "input1", "input2"], type = (memref<1x3x4x16xi8>, memref<2x2xi8>, memref<1x2x3x16xi8>) -> ()}} : () -> ()
  "func.func"() <{function_type = (memref<1x2x7x19xf32>, memref<3x3xf32>, memref<1x2x3x9xf32>) -> (), sym_name = "channels_first"}> ({
  ^bb0(%arg9: memref<1x2x7x19xf32>, %arg10: memref<3x3xf32>, %arg11: memref<1x2x3x9xf32>):
    "armature.contraction"(%arg9, %arg11) <{indexing_maps = [#map11, #map9], kind = #vector.kind<maximumf>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 1, 0, 0>, static_sizes = array<i64: 1, 2, 3, 9, 3, 3>}> ({
    ^bb0(%arg12: f32):
      "armature.yield"(%arg12) : (f32) -> ()
    }, {
    }) : (memref<1x2x7x19xf32>, memref<1x2x3x9xf32>) -> ()
    "func.return"() : () -> ()
  }) {armature.signature = {name = "channels_first", parameters = ["input0", "input1", "input2"], type = (memref<1x2x7x19xf32>, memref<3x3xf32>, memref<1x2x3x9xf32>) -> ()}} : () -> ()
  "func.func"() <{function_type = (tensor<9x9xf32>, tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>, sym_name = "transposed"}> ({
  ^bb0(%arg5: tensor<9x9xf32>, %arg6: tensor<9x9xf32>, %arg7: tensor<9x9xf32>):
    %10 = "armature.contraction"(%arg5, %arg6, %arg7) <{indexing_maps = [#map2, #map12, #map4], kernel = "portable", kind = #vector.kind<add>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 1, 0, 0>, static_sizes = array<i64: 9, 9, 9>}> ({
    ^bb0(%arg8: f32):
      "armature.yield"(%arg8) : (f32) -> ()
    }, {
    }) : (tensor<9x9xf32>, tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>
    "func.return"(%10) : (tensor<9x9xf32>) -> ()
  }) {armature.signature = {name = "transposed", parameters = ["input0", "input1", "input2", "output0"], type = (tensor<9x9xf32>, tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>}} : () -> ()
  "func.func"() <{function_type = (tensor<?x8xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>, sym_name = "constant"}> ({
  ^bb0(%arg0: tensor<?x8xf32>, %arg1: tensor<?x2xf32>):
    %0 = "arith.constant"() <{value = 4 : i8}> : () -> i8
    %1 = "arith.constant"() <{value = dense<[[1.000000e+00, 3.000000e+00], [2.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
    %2 = "arith.constant"() <{value = dense<[[-127], [-110], [-93], [-76], [-59], [-42], [-25], [8]]> : tensor<8x1xi8>}> : () -> tensor<8x1xi8>
    %3 = "arith.constant"() <{value = 0 : index}> : () -> index
    %4 = "tensor.dim"(%arg0, %3) : (tensor<?x8xf32>, index) -> index
    %5 = "armature.contraction"(%arg0, %2, %1, %arg1, %4) <{indexing_maps = [#map2, #map13, #map14, #map4], kind = #vector.kind<add>, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 1, 0, 1>, static_sizes = array<i64: -9223372036854775808, 2, 8>}> ({
    ^bb0(%arg4: f32):
      "armature.yield"(%arg4) : (f32) -> ()
    }, {
    ^bb0(%arg2: i8, %arg3: f32):
      %6 = "arith.shli"(%arg2, %0) <{overflowFlags = #arith.overflow<none>}> : (i8, i8) -> i8
      %7 = "arith.shrsi"(%6, %0) : (i8, i8) -> i8
      %8 = "arith.sitofp"(%7) : (i8) -> f32
      %9 = "arith.mulf"(%8, %arg3) <{fastmath = #arith.fastmath<reassoc>}> : (f32, f32) -> f32
      "armature.yield"(%9) : (f32) -> ()
    }) : (tensor<?x8xf32>, tensor<8x1xi8>, tensor<2x2xf32>, tensor<?x2xf32>, index) -> tensor<?x2xf32>
    "func.return"(%5) : (tensor<?x2xf32>) -> ()
  }) {armature.signature = {name = "constant", parameters = ["input0", "input1", "output0"], type = (tensor<?x8xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>}} : () -> ()
}) : () -> ()

