// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check
// RUN: armature run %s --mcpu=neoverse-v2 --check

#all = affine_map<(n, c, h, w) -> (n, c, h, w)>
#channel = affine_map<(n, c, h, w) -> (c)>
!image = tensor<1x4x6x6xf32>

func.func private @pool(%x: !image) -> !image {
  %window = tensor.empty() : tensor<1x1xf32>
  %low = arith.constant dense<0xFF800000> : !image
  %y = linalg.pooling_nchw_max ins(%x, %window : !image, tensor<1x1xf32>) outs(%low : !image) -> !image
  return %y : !image
}

// A shuffle and a slice of channels stay within each pixel.
// CHECK-LABEL: @shuffle
// CHECK: tensor.expand_shape {{.*}} into tensor<1x6x6x2x2xf32>
// CHECK: tensor.collapse_shape {{.*}} into tensor<1x6x6x4xf32>
// CHECK: tensor.extract_slice {{.*}}[0, 0, 0, 1] [1, 6, 6, 3]
func.func @shuffle(%x: !image) -> tensor<1x3x6x6xf32> {
  %y = call @pool(%x) : (!image) -> !image
  %groups = tensor.expand_shape %y [[0], [1, 2], [3], [4]] output_shape [1, 2, 2, 6, 6] : !image into tensor<1x2x2x6x6xf32>
  %room = tensor.empty() : tensor<1x2x2x6x6xf32>
  %swapped = linalg.transpose ins(%groups : tensor<1x2x2x6x6xf32>) outs(%room : tensor<1x2x2x6x6xf32>) permutation = [0, 2, 1, 3, 4]
  %merged = tensor.collapse_shape %swapped [[0], [1, 2], [3], [4]] : tensor<1x2x2x6x6xf32> into !image
  %part = tensor.extract_slice %merged[0, 1, 0, 0] [1, 3, 6, 6] [1, 1, 1, 1] : !image to tensor<1x3x6x6xf32>
  return %part : tensor<1x3x6x6xf32>
}

// The padding and the scale of each channel reach the grouped convolution.
// CHECK-LABEL: @grouped
// CHECK-NOT: tensor.pad
// CHECK: armature.contraction {{.*}} factors(%{{.*}} : tensor<1x6x6x2x2xf32>, {{.*}} padding(
// CHECK-NOT: arith.mulf
// CHECK: return
func.func @grouped(%x: !image) -> !image {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 0, 1] high[0, 0, 0, 0] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : !image to tensor<1x4x6x7xf32>
  %groups = tensor.expand_shape %padded [[0], [1, 2], [3], [4]] output_shape [1, 2, 2, 6, 7] : tensor<1x4x6x7xf32> into tensor<1x2x2x6x7xf32>
  %weights = arith.constant dense<[[[[[1., 2.]], [[3., 4.]]], [[[5., 6.]], [[7., 8.]]]], [[[[-1., 3.]], [[2., -4.]]], [[[6., -5.]], [[-8., 7.]]]]]> : tensor<2x2x2x1x2xf32>
  %room = tensor.empty() : tensor<1x2x2x6x6xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<1x2x2x6x6xf32>) -> tensor<1x2x2x6x6xf32>
  %sums = linalg.conv_2d_ngchw_gfchw ins(%groups, %weights : tensor<1x2x2x6x7xf32>, tensor<2x2x2x1x2xf32>) outs(%zeros : tensor<1x2x2x6x6xf32>) -> tensor<1x2x2x6x6xf32>
  %merged = tensor.collapse_shape %sums [[0], [1, 2], [3], [4]] : tensor<1x2x2x6x6xf32> into !image
  %scales = arith.constant dense<[0.5, 2., 4., -1.]> : tensor<4xf32>
  %out = tensor.empty() : !image
  %y = linalg.generic {indexing_maps = [#all, #channel, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%merged, %scales : !image, tensor<4xf32>) outs(%out : !image) {
  ^bb0(%sum: f32, %scale: f32, %unused: f32):
    %scaled = arith.mulf %sum, %scale : f32
    linalg.yield %scaled : f32
  } -> !image
  return %y : !image
}

// The channels' indices only count, so the gather reads whole pixels.
// CHECK-LABEL: @upsample
// CHECK-NOT: arith.select
// CHECK: tensor.extract {{.*}} : tensor<1x6x6x4xf32>
func.func @upsample(%x: !image) -> tensor<1x4x6x12xf32> {
  %y = call @pool(%x) : (!image) -> !image
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %list = tensor.empty() : tensor<4xi64>
  %channels = linalg.generic {indexing_maps = [affine_map<(c) -> (c)>], iterator_types = ["parallel"]} outs(%list : tensor<4xi64>) {
  ^bb0(%unused: i64):
    %i = linalg.index 0 : index
    %c = arith.index_cast %i : index to i64
    linalg.yield %c : i64
  } -> tensor<4xi64>
  %room = tensor.empty() : tensor<1x4x6x12xf32>
  %wide = linalg.generic {indexing_maps = [#channel, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%channels : tensor<4xi64>) outs(%room : tensor<1x4x6x12xf32>) {
  ^bb0(%given: i64, %unused: f32):
    %isNegative = arith.cmpi slt, %given, %zero : i64
    %fromEnd = arith.addi %given, %four : i64
    %wrapped = arith.select %isNegative, %fromEnd, %given : i64
    %c = arith.index_cast %wrapped : i64 to index
    %h = linalg.index 2 : index
    %w = linalg.index 3 : index
    %half = arith.divui %w, %c2 : index
    %pixel = tensor.extract %y[%c0, %c, %h, %half] : !image
    linalg.yield %pixel : f32
  } -> tensor<1x4x6x12xf32>
  return %wide : tensor<1x4x6x12xf32>
}

// An activation reaches a product whose rows were split for it.
// CHECK-LABEL: @split_rows
// CHECK: armature.contraction
// CHECK-NOT: linalg.generic
// CHECK: math.absf
// CHECK-NEXT: armature.yield
func.func @split_rows(%x: tensor<24x8xf32>, %w: tensor<8x6xf32>) -> !image {
  %zeros = arith.constant dense<0.0> : tensor<24x6xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<24x8xf32>, tensor<8x6xf32>) outs(%zeros : tensor<24x6xf32>) -> tensor<24x6xf32>
  %negated = arith.negf %sums : tensor<24x6xf32>
  %rows = tensor.expand_shape %negated [[0, 1, 2], [3]] output_shape [1, 4, 6, 6] : tensor<24x6xf32> into !image
  %y = math.absf %rows : !image
  return %y : !image
}
