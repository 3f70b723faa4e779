#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, 0, 0)>
#map3 = affine_map<(d0, d1) -> (d1)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<1x3x8x8xf32>) -> tensor<1x3xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense_resource<torch_tensor_3_torch.float32> : tensor<3xf32>
    %cst_2 = arith.constant dense_resource<torch_tensor_3_64_torch.float32> : tensor<3x64xf32>
    %cst_3 = arith.constant dense_resource<torch_tensor_4_torch.float32_4> : tensor<4xf32>
    %cst_4 = arith.constant dense_resource<torch_tensor_4_torch.float32_3> : tensor<4xf32>
    %cst_5 = arith.constant 1.000000e-05 : f64
    %cst_6 = arith.constant dense_resource<torch_tensor_4_torch.float32_2> : tensor<4xf32>
    %cst_7 = arith.constant dense_resource<torch_tensor_4_torch.float32_1> : tensor<4xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_4_3_3_3_torch.float32> : tensor<4x3x3x3xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_4_torch.float32> : tensor<4xf32>
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x3x8x8xf32> to tensor<1x3x10x10xf32>
    %0 = tensor.empty() : tensor<1x4x8x8xf32>
    %broadcasted = linalg.broadcast ins(%cst_9 : tensor<4xf32>) outs(%0 : tensor<1x4x8x8xf32>) dimensions = [0, 2, 3] 
    %1 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded, %cst_8 : tensor<1x3x10x10xf32>, tensor<4x3x3x3xf32>) outs(%broadcasted : tensor<1x4x8x8xf32>) -> tensor<1x4x8x8xf32>
    %2 = tensor.empty() : tensor<4xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%cst_6 : tensor<4xf32>) outs(%2 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %20 = arith.truncf %cst_5 : f64 to f32
      %21 = arith.addf %in, %20 : f32
      linalg.yield %21 : f32
    } -> tensor<4xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%3 : tensor<4xf32>) outs(%2 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %20 = math.rsqrt %in : f32
      linalg.yield %20 : f32
    } -> tensor<4xf32>
    %expanded = tensor.expand_shape %cst_7 [[0, 1, 2]] output_shape [4, 1, 1] : tensor<4xf32> into tensor<4x1x1xf32>
    %expanded_10 = tensor.expand_shape %4 [[0, 1, 2]] output_shape [4, 1, 1] : tensor<4xf32> into tensor<4x1x1xf32>
    %5 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %expanded : tensor<1x4x8x8xf32>, tensor<4x1x1xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %20 = arith.subf %in, %in_13 : f32
      linalg.yield %20 : f32
    } -> tensor<1x4x8x8xf32>
    %6 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5, %expanded_10 : tensor<1x4x8x8xf32>, tensor<4x1x1xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %20 = arith.mulf %in, %in_13 : f32
      linalg.yield %20 : f32
    } -> tensor<1x4x8x8xf32>
    %expanded_11 = tensor.expand_shape %cst_4 [[0, 1, 2]] output_shape [4, 1, 1] : tensor<4xf32> into tensor<4x1x1xf32>
    %7 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6, %expanded_11 : tensor<1x4x8x8xf32>, tensor<4x1x1xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %20 = arith.mulf %in, %in_13 : f32
      linalg.yield %20 : f32
    } -> tensor<1x4x8x8xf32>
    %expanded_12 = tensor.expand_shape %cst_3 [[0, 1, 2]] output_shape [4, 1, 1] : tensor<4xf32> into tensor<4x1x1xf32>
    %8 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%7, %expanded_12 : tensor<1x4x8x8xf32>, tensor<4x1x1xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %20 = arith.addf %in, %in_13 : f32
      linalg.yield %20 : f32
    } -> tensor<1x4x8x8xf32>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%8 : tensor<1x4x8x8xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %20 = arith.cmpf ugt, %in, %cst : f32
      %21 = arith.select %20, %in, %cst : f32
      linalg.yield %21 : f32
    } -> tensor<1x4x8x8xf32>
    %10 = tensor.empty() : tensor<1x4x4x4xf32>
    %11 = linalg.fill ins(%cst_0 : f32) outs(%10 : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
    %12 = tensor.empty() : tensor<2x2xf32>
    %13 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%9, %12 : tensor<1x4x8x8xf32>, tensor<2x2xf32>) outs(%11 : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
    %collapsed = tensor.collapse_shape %13 [[0], [1, 2, 3]] : tensor<1x4x4x4xf32> into tensor<1x64xf32>
    %14 = tensor.empty() : tensor<64x3xf32>
    %transposed = linalg.transpose ins(%cst_2 : tensor<3x64xf32>) outs(%14 : tensor<64x3xf32>) permutation = [1, 0] 
    %15 = tensor.empty() : tensor<1x3xf32>
    %16 = linalg.fill ins(%cst : f32) outs(%15 : tensor<1x3xf32>) -> tensor<1x3xf32>
    %17 = linalg.matmul ins(%collapsed, %transposed : tensor<1x64xf32>, tensor<64x3xf32>) outs(%16 : tensor<1x3xf32>) -> tensor<1x3xf32>
    %18 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel"]} ins(%cst_1 : tensor<3xf32>) outs(%15 : tensor<1x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x3xf32>
    %19 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%17, %18 : tensor<1x3xf32>, tensor<1x3xf32>) outs(%15 : tensor<1x3xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %20 = arith.addf %in, %in_13 : f32
      linalg.yield %20 : f32
    } -> tensor<1x3xf32>
    return %19 : tensor<1x3xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_3_torch.float32: "0x0400000050D2313D2CD13ABD7458423D",
      torch_tensor_3_64_torch.float32: "0x040000005CEC483DE059F53BCCD179BDD445723D5691F5BDA0BB97BD3C2B00BDEC6679BD5C1D33BDBAD2D1BD00D2D9BCF8E2DA3C76C6A6BD4034D2BB0042B73DF08852BC80AC633BC0AD30BC103DCF3C60C6A23DBA7EF23D0693A23DC40CF33D601D14BC66F8E5BD40BA72BDCE4FAE3D006B54BADC7C7EBD022DC4BD0094EFBDEC10D8BD70B4CFBC56648C3D74678A3D02E5F6BD2EB09F3D8A52C8BDF07BD8BC1C9A4FBDF03CC5BC100EC9BCBAB8E5BD440ADDBD283CA0BC80E1D33AB89668BDB8DE403D3A6AE6BDC0360ABCA221E13D38D750BD362BE73D386C393DAE07E7BD74F8A13DF0536CBC708F64BD14B6CC3D54DFCEBDB0C25B3CC064D6BC16D0B63D08EC0E3DCC04763D40D1343D003FF6BC505AD7BC00F7D2BD4CB68A3D2642CB3D5C29AF3DAC93B4BD60AEB63B9076B4BD88EC8CBD302C95BD34F92E3DC48D98BD00BA32BBA04FAC3B0406A53DFA83C1BD44BFAFBD3CA694BDD62EB33DCC0B38BDE0EED73DA024393D40AA813C00ED73BA086DCABC407A803C30D3E9BC003E66BAC0A7823C983EC8BD7A2D86BDD8B7CE3D86C1CFBD200F13BCC03EFD3D10F4383DC0F0673B26DADDBD2CA27D3D0858B6BDA85611BDCCC82BBD38A497BC8036B33A9626D33D80AB7F3C204CE53D30999C3DC6D8A1BD54A2653D24F7B4BD9CFF58BD4097163DF00E293DF20EC03D28D224BD00D451397ACB833D5A93F7BD4215B93D30B1D3BD00D0E13AE018AEBC0AD486BDD857873CF2B0D33DE8AA15BD56FC97BD845B3DBDE6BBFDBD1C1D673D20E575BDD0D6AABD627B93BD5230933D2492873D507CC43DD8B6393DC4FC2ABDD4130FBD9842173DDE70D23D74350B3D1C4072BDFCAD70BD420AF2BDB03BDD3CA8A98FBD503EE4BDFA7AE03DD03FA6BDD0FB68BC48AF123DE07D823BFA41ACBD2CEECEBD980DCC3D30BFA63C4662D43DA8A42BBDF8CF163D182AEABC6027B6BB52EA9BBDAC282D3D80E0213D40FD28BBC04CE6BC58CE9DBD1409B13D9492BEBDACBF513D6C292CBD0C0677BDE0F4B73C22FB84BD40EFEB3C1018C93CCA13BEBD987EAA3C64135A3D5CAA4A3D58E680BC9ADDD1BD90DA9DBC",
      torch_tensor_4_torch.float32_4: "0x04000000F43245BEEC4B093E404F22BCCEFACA3E",
      torch_tensor_4_torch.float32_3: "0x0400000001489F3FA37FD33FB0F9213F20B3323F",
      torch_tensor_4_torch.float32_2: "0x040000000000803F0000803F0000803F0000803F",
      torch_tensor_4_torch.float32_1: "0x0400000000000000000000000000000000000000",
      torch_tensor_4_3_3_3_torch.float32: "0x04000000D7E88BBC6E96503D293A6EBD9CF21ABDFC443CBEE48302BE0379A2BDB69AE93B09D19B3DDD7DEC3DE29905BEE2A1ABBD58288F3DC5A4233E2D3A22BD0E78133E221DFEBC43D2A63CF270323EA2D036BEEC1FF8BD619047BD88A299BD87442A3EDB78FFBD416FB5BD28AE09BE299138BEFD12E6BD6966293E1CDFAF3D1C07BF3D9AD3253C6511CABD395D053D8F0038BE34650EBE9A30CBBD2EADF83D6317E73D54CCAEBDFC8AE3BB3613FC3DA8E9433E206D9C3D15FBD43CCB21043EBA11E8BDF4E3123DE2C918BEF29508BEE89ACBBD3456B23DB1819E3DF077E9BDC6246E3DE15ED83DF6FCC6BCD7C7F03BADA5363D8C83F43D72393D3EAEDD17BE887090BD6AE69A3D0448233EA57D2B3E94E22D3ED9E01C3D215E2BBEE807913C2093F6BDC0A837BE1F182F3EE0D7153EEC9444BE0C8B133DFCCA04BD34B801BD566BB4BD7091973DFF72E9BDCD7C903D9451C73D76130D3E5D5F933DC90B43BE0CADFFBD86CCC43DB5FC243DF5BA19BEC5F3E2BD7664393EDEC9043E9FDAABBDA06546BD3ABA3BBE7BB262BB8C6714BEAA0218BE15BC2DBC1BB6EC3C4F69A1BD5EDFE93D27D9EFBD7ED0323E210D073E512F26BE",
      torch_tensor_4_torch.float32: "0x040000007F3044BDB8460E3C4105E63C6CF53A3D"
    }
  }
#-}
