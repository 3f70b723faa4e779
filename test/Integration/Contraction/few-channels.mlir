// With few channels, a filter's axes change places or vanish between the choice of a kernel and
// its code.

// RUN: armature run %s --mcpu=neoverse-v2 --check --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=cortex-a53 --check --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check

// The weights become linear only once they are repeated in a table, and the window then turns.
func.func @three_filters(%x: tensor<1x14x21x2xf32>, %w: tensor<3x3x4x2xf32>, %y: tensor<1x12x18x3xf32>) -> tensor<1x12x18x3xf32> {
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} uses depthwise
  %r = linalg.conv_2d_nhwc_fhwc {armature.kernel = #armature.plan<kernel = "depthwise", tile = [18, 1]>}
      ins(%x, %w : tensor<1x14x21x2xf32>, tensor<3x3x4x2xf32>) outs(%y : tensor<1x12x18x3xf32>) -> tensor<1x12x18x3xf32>
  return %r : tensor<1x12x18x3xf32>
}

// Codes with one channel are contiguous both along it and along the filters; their copy is not.
#same = affine_map<(h, w, c, f) -> (h, w, c, f)>
func.func @one_channel(%x: tensor<1x6x5x1xf32>, %codes: tensor<2x3x1x20xi8>, %y: tensor<1x5x3x20xf32>) -> tensor<1x5x3x20xf32> {
  %scale = arith.constant 0.25 : f32
  %room = tensor.empty() : tensor<2x3x1x20xf32>
  %w = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%codes : tensor<2x3x1x20xi8>) outs(%room : tensor<2x3x1x20xf32>) {
  ^bb0(%code: i8, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<2x3x1x20xf32>
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} with quantised weights
  %r = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x6x5x1xf32>, tensor<2x3x1x20xf32>) outs(%y : tensor<1x5x3x20xf32>) -> tensor<1x5x3x20xf32>
  return %r : tensor<1x5x3x20xf32>
}

// The kernel reads whole vectors of dynamic channels, so a request yields where there are fewer.
!image = memref<1x5x5x?xf32>
!pooled = memref<1x4x4x?xf32>
func.func @forced(%x: !image, %window: memref<2x2xf32>, %y: !pooled) attributes {armature.shapes = "1x5x5x1,1x4x4x1"} {
  // CHECK-DAG: mlir:[[@LINE+1]]:{{.*}} uses pooling or, by size, portable
  linalg.pooling_nhwc_max {armature.kernel = "pooling"} ins(%x, %window : !image, memref<2x2xf32>) outs(%y : !pooled)
  return
}

// Small groups are copied a band at a time, but not where the input is read backwards.
func.func @backwards(%x: memref<9x6x4x2xi16>, %w: memref<3x4x2xi16>, %y: memref<7x6x4xi16>) {
  linalg.generic {indexing_maps = [affine_map<(h, w, g, r, c) -> (8 - h - r, w, g, c)>, affine_map<(h, w, g, r, c) -> (r, g, c)>,
                                   affine_map<(h, w, g, r, c) -> (h, w, g)>],
                  iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %w : memref<9x6x4x2xi16>, memref<3x4x2xi16>) outs(%y : memref<7x6x4xi16>) {
  ^bb0(%a: i16, %b: i16, %sum: i16):
    %product = arith.muli %a, %b : i16
    %next = arith.addi %sum, %product : i16
    linalg.yield %next : i16
  }
  return
}
