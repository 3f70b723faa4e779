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
module {
  func.func @window(%arg0: memref<20xi32>, %arg1: memref<19xi32>) {
    armature.contraction sizes [19, 2] factors(%arg0 : memref<20xi32>) into(%arg1 : memref<19xi32>) attributes {indexing_maps = [#map, #map1], kind = #vector.kind<maxsi>} {
    ^bb0(%arg2: i32):
      armature.yield %arg2 : i32
    }
    return
  }
  func.func @pointers(%arg0: memref<4x8xi32>) -> i32 {
    %c2 = arith.constant 2 : index
    %c9 = arith.constant 9 : index
    %0 = armature.address %arg0[%c2, %c2] : memref<4x8xi32>
    %1 = armature.opaque %0 : !llvm.ptr
    %2 = armature.view %1 : memref<?xi32>
    %3 = memref.load %2[%c9] : memref<?xi32>
    return %3 : i32
  }
  func.func @high_codes_first(%arg0: memref<2x8xf32>, %arg1: memref<4x2xi8>, %arg2: memref<2x2xf32>) {
    armature.contraction sizes [2, 2, 8] factors(%arg0 : memref<2x8xf32>, %arg1 : memref<4x2xi8>) into(%arg2 : memref<2x2xf32>) attributes {high_first, indexing_maps = [#map2, #map3, #map4]} {
    ^bb0(%arg3: f32):
      armature.yield %arg3 : f32
    } decode {
    ^bb0(%arg3: i8):
      %0 = arith.sitofp %arg3 : i8 to f32
      armature.yield %0 : f32
    }
    return
  }
  func.func @u8(%arg0: memref<?x?xi8>, %arg1: memref<?x?xi8>, %arg2: memref<?x?xi32>) attributes {armature.shapes = "MxK,KxN,MxN", armature.signature = {name = "u8", parameters = ["input0", "input1", "input2"], type = (memref<?x?xi8>, memref<?x?xi8>, memref<?x?xi32>) -> ()}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xi8>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xi8>
    %dim_1 = memref.dim %arg1, %c1 : memref<?x?xi8>
    armature.contraction sizes [%dim, %dim_1, %dim_0] factors(%arg0 : memref<?x?xi8>, %arg1 : memref<?x?xi8>) into(%arg2 : memref<?x?xi32>) attributes {indexing_maps = [#map2, #map5, #map4], lhs_unsigned, rhs_unsigned} {
    ^bb0(%arg3: i32):
      armature.yield %arg3 : i32
    }
    return
  }
  func.func @floats(%arg0: tensor<2x7x6x11xf32>) -> tensor<2x4x3x11xf32> attributes {armature.signature = {name = "floats", parameters = ["input0", "output0"], type = (tensor<2x7x6x11xf32>) -> tensor<2x4x3x11xf32>}} {
    %cst = arith.constant dense<[[6.000000e+00, 6.000000e+00, 4.000000e+00], [9.000000e+00, 9.000000e+00, 6.000000e+00], [9.000000e+00, 9.000000e+00, 6.000000e+00], [6.000000e+00, 6.000000e+00, 4.000000e+00]]> : tensor<4x3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x4x3x11xf32>
    %1 = armature.contraction sizes [2, 4, 3, 11, 3, 3] factors(%arg0 : tensor<2x7x6x11xf32>) padding(%cst_0 : f32) start(%cst_0 : f32) extras(%cst : tensor<4x3xf32>) into(%0 : tensor<2x4x3x11xf32>) -> tensor<2x4x3x11xf32> attributes {indexing_maps = [#map6, #map7, #map8, #map9], low_padding = array<i64: 0, 1, 0, 0>} {
    ^bb0(%arg1: f32, %arg2: f32):
      %2 = arith.divf %arg1, %arg2 : f32
      armature.yield %2 : f32
    }
    return %1 : tensor<2x4x3x11xf32>
  }
  func.func @min_unsigned(%arg0: memref<1x3x4x16xi8>, %arg1: memref<2x2xi8>, %arg2: memref<1x2x3x16xi8>) attributes {armature.signature = {name = "min_unsigned", parameters = ["input0", "input1", "input2"], type = (memref<1x3x4x16xi8>, memref<2x2xi8>, memref<1x2x3x16xi8>) -> ()}} {
    armature.contraction sizes [1, 2, 3, 16, 2, 2] factors(%arg0 : memref<1x3x4x16xi8>) into(%arg2 : memref<1x2x3x16xi8>) attributes {indexing_maps = [#map10, #map9], kind = #vector.kind<minui>} {
    ^bb0(%arg3: i8):
      armature.yield %arg3 : i8
    }
    return
  }
  func.func @channels_first(%arg0: memref<1x2x7x19xf32>, %arg1: memref<3x3xf32>, %arg2: memref<1x2x3x9xf32>) attributes {armature.signature = {name = "channels_first", parameters = ["input0", "input1", "input2"], type = (memref<1x2x7x19xf32>, memref<3x3xf32>, memref<1x2x3x9xf32>) -> ()}} {
    armature.contraction sizes [1, 2, 3, 9, 3, 3] factors(%arg0 : memref<1x2x7x19xf32>) into(%arg2 : memref<1x2x3x9xf32>) attributes {indexing_maps = [#map11, #map9], kind = #vector.kind<maximumf>} {
    ^bb0(%arg3: f32):
      armature.yield %arg3 : f32
    }
    return
  }
  func.func @transposed(%arg0: tensor<9x9xf32>, %arg1: tensor<9x9xf32>, %arg2: tensor<9x9xf32>) -> tensor<9x9xf32> attributes {armature.signature = {name = "transposed", parameters = ["input0", "input1", "input2", "output0"], type = (tensor<9x9xf32>, tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>}} {
    %0 = armature.contraction sizes [9, 9, 9] factors(%arg0 : tensor<9x9xf32>, %arg1 : tensor<9x9xf32>) into(%arg2 : tensor<9x9xf32>) -> tensor<9x9xf32> attributes {indexing_maps = [#map2, #map12, #map4], kernel = "portable"} {
    ^bb0(%arg3: f32):
      armature.yield %arg3 : f32
    }
    return %0 : tensor<9x9xf32>
  }
  func.func @constant(%arg0: tensor<?x8xf32>, %arg1: tensor<?x2xf32>) -> tensor<?x2xf32> attributes {armature.signature = {name = "constant", parameters = ["input0", "input1", "output0"], type = (tensor<?x8xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>}} {
    %c4_i8 = arith.constant 4 : i8
    %cst = arith.constant dense<[[1.000000e+00, 3.000000e+00], [2.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>
    %cst_0 = arith.constant dense<[[-127], [-110], [-93], [-76], [-59], [-42], [-25], [8]]> : tensor<8x1xi8>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x8xf32>
    %0 = armature.contraction sizes [%dim, 2, 8] factors(%arg0 : tensor<?x8xf32>, %cst_0 : tensor<8x1xi8>) parameters(%cst : tensor<2x2xf32>) into(%arg1 : tensor<?x2xf32>) -> tensor<?x2xf32> attributes {indexing_maps = [#map2, #map13, #map14, #map4]} {
    ^bb0(%arg2: f32):
      armature.yield %arg2 : f32
    } decode {
    ^bb0(%arg2: i8, %arg3: f32):
      %1 = arith.shli %arg2, %c4_i8 : i8
      %2 = arith.shrsi %1, %c4_i8 : i8
      %3 = arith.sitofp %2 : i8 to f32
      %4 = arith.mulf %3, %arg3 fastmath<reassoc> : f32
      armature.yield %4 : f32
    }
    return %0 : tensor<?x2xf32>
  }
}

