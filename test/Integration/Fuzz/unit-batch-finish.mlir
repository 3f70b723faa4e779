// The finish spells the batch of 1 as 0, while the start names it.
// RUN: armature run %s --check --mcpu=c1-ultra
// RUN: armature run %s --check --mcpu=neoverse-v2
// RUN: armature run %s --check --mcpu=cortex-m55

func.func @main(%v0: tensor<1x24x90x43xi8>, %v8: tensor<1x10x31x43x1xi32>) -> (tensor<1x10x31x43x1xi32>) {
  %v1 = arith.constant 0 : i8
  %v6 = tensor.pad %v0 low[0, 3, 1, 0] high[0, 1, 0, 0] {
  ^bb0(%v2: index, %v3: index, %v4: index, %v5: index):
    tensor.yield %v1 : i8
  } : tensor<1x24x90x43xi8> to tensor<1x28x91x43xi8>
  %v7 = arith.constant dense<[[[[-6], [-9], [21], [-56], [-50], [-12], [-83], [100], [121], [123], [23], [18], [-125], [82], [87], [-20], [-81], [-65], [-13], [92], [87], [124], [-52], [36], [14], [-86], [57], [85], [55], [28], [127], [-2], [121], [-84], [-24], [87], [-34], [-10], [-60], [-80], [31], [25], [-39]]]]> : tensor<1x1x43x1xi8>
  %v9 = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[3, 3]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>} ins(%v6, %v7 : tensor<1x28x91x43xi8>, tensor<1x1x43x1xi8>) outs(%v8 : tensor<1x10x31x43x1xi32>) -> tensor<1x10x31x43x1xi32>
  %v10 = arith.constant dense<[39]> : tensor<1xi8>
  %v11 = tensor.empty() : tensor<1x10x31x43x1xi32>
  %v17 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%v9, %v10 : tensor<1x10x31x43x1xi32>, tensor<1xi8>) outs(%v11 : tensor<1x10x31x43x1xi32>) {
  ^bb0(%v12: i32, %v13: i8, %v14: i32):
    %v15 = arith.extsi %v13 : i8 to i32
    %v16 = arith.addi %v12, %v15 : i32
    linalg.yield %v16 : i32
  } -> tensor<1x10x31x43x1xi32>
  return %v17 : tensor<1x10x31x43x1xi32>
}
