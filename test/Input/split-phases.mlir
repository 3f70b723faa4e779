// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input | FileCheck %s
// RUN: armature-opt %s --armature-set-target='cpu=apple-m4 strict-fp' --armature-split-phases | not grep tensor.pad
// RUN: armature run %s --mcpu=apple-m4 --check --data=coarse,extreme
// RUN: armature run %s --mcpu=cortex-m55 --check

!pixels = tensor<1x1x9xf32>
!spread = tensor<1x1x21xf32>
!filters = tensor<2x1x3xf32>
!sums = tensor<1x2x19xf32>

func.func private @transposed(%x: !pixels, %stored: tensor<1x2x3xf32>) -> !sums {
  %zero = arith.constant 0.0 : f32
  %last = arith.constant 2 : index
  %room = tensor.empty() : !filters
  %weights = linalg.generic {indexing_maps = [affine_map<(f, c, k) -> (f, c, k)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%room : !filters) {
  ^bb0(%unused: f32):
    %f = linalg.index 0 : index
    %c = linalg.index 1 : index
    %k = linalg.index 2 : index
    %mirrored = arith.subi %last, %k : index
    %weight = tensor.extract %stored[%c, %f, %mirrored] : tensor<1x2x3xf32>
    linalg.yield %weight : f32
  } -> !filters
  %line = tensor.empty() : !spread
  %zeros = linalg.fill ins(%zero : f32) outs(%line : !spread) -> !spread
  %spread = tensor.insert_slice %x into %zeros[0, 0, 2] [1, 1, 9] [1, 1, 2] : !pixels into !spread
  %out = tensor.empty() : !sums
  %start = linalg.fill ins(%zero : f32) outs(%out : !sums) -> !sums
  %y = linalg.conv_1d_ncw_fcw ins(%spread, %weights : !spread, !filters) outs(%start : !sums) -> !sums
  return %y : !sums
}

// The even outputs have two taps, and the odd ones one.
// CHECK-LABEL: @phases
// CHECK-DAG: %[[EVEN:.*]] = arith.constant dense<{{\[+}}3.000000e+00, 6.000000e+00]], {{\[+}}1.000000e+00, 4.000000e+00]]]]> : tensor<1x2x1x2xf32>
// CHECK-DAG: %[[ODD:.*]] = arith.constant dense<{{\[+}}2.000000e+00, 5.000000e+00]]]]> : tensor<1x1x1x2xf32>
// CHECK: ins(%{{.*}}, %[[EVEN]] : tensor<1x11x1xf32>,
// CHECK: ins(%{{.*}}, %[[ODD]] : tensor<1x10x1xf32>,
// CHECK: tensor.extract_slice {{.*}} : tensor<1x20x2xf32> to tensor<1x19x2xf32>
func.func @phases(%x: !pixels) -> !sums {
  %stored = arith.constant dense<[[[1., 2., 3.], [4., 5., 6.]]]> : tensor<1x2x3xf32>
  %y = call @transposed(%x, %stored) : (!pixels, tensor<1x2x3xf32>) -> !sums
  return %y : !sums
}

// CHECK-LABEL: @infinite_weight
// CHECK: linalg.conv_1d_nwc_wcf
func.func @infinite_weight(%x: !pixels) -> !sums {
  %stored = arith.constant dense<[[[1., 0x7F800000, 3.], [4., 5., 6.]]]> : tensor<1x2x3xf32>
  %y = call @transposed(%x, %stored) : (!pixels, tensor<1x2x3xf32>) -> !sums
  return %y : !sums
}
