// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=apple-m4 strict-fp" --armature-input --armature-plan | FileCheck %s --check-prefix=STRICT
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all
// RUN: armature run %s --mcpu=neoverse-v2 --check
// RUN: armature run %s --mcpu=cortex-m55 --check

#same = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#row = affine_map<(i, j) -> (i)>

func.func private @dequantize(%codes: tensor<5x4xi8>) -> tensor<5x4xf32> {
  %zeroPoint = arith.constant dense<-3> : tensor<5x4xi64>
  %scale = arith.constant dense<0.03> : tensor<5x4xf32>
  %wide = arith.extsi %codes : tensor<5x4xi8> to tensor<5x4xi64>
  %centred = arith.subi %wide, %zeroPoint : tensor<5x4xi64>
  %real = arith.sitofp %centred : tensor<5x4xi64> to tensor<5x4xf32>
  %x = arith.mulf %real, %scale : tensor<5x4xf32>
  return %x : tensor<5x4xf32>
}

// The padding becomes the zero point, and no float remains.
// CHECK-LABEL: func.func @padded_layer
// CHECK-NOT: f32
// CHECK: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>) padding(%c-3_i8
// CHECK: tosa.apply_scale
// CHECK-NOT: f32
// CHECK: return
// STRICT-LABEL: func.func @padded_layer
// STRICT: math.roundeven
func.func @padded_layer(%codes: tensor<5x4xi8>) -> tensor<1x5x4xi8> {
  %x = call @dequantize(%codes) : (tensor<5x4xi8>) -> tensor<5x4xf32>
  %image = tensor.expand_shape %x [[0, 1], [2]] output_shape [1, 5, 4] : tensor<5x4xf32> into tensor<1x5x4xf32>
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x5x4xf32> to tensor<1x7x4xf32>
  %taps = arith.constant dense<[[9, -127, 30, 4], [77, 1, -60, 127], [-5, 20, 101, -8]]> : tensor<3x4xi8>
  %scales = arith.constant dense<[0.011, 0.002, 0.007, 0.013]> : tensor<4xf32>
  %room = tensor.empty() : tensor<3x4xf32>
  %weights = linalg.generic {indexing_maps = [#same, #column, #same], iterator_types = ["parallel", "parallel"]}
      ins(%taps, %scales : tensor<3x4xi8>, tensor<4xf32>) outs(%room : tensor<3x4xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %scale, %real : f32
    linalg.yield %weight : f32
  } -> tensor<3x4xf32>
  %bias = arith.constant dense<0.25> : tensor<1x5x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %weights : tensor<1x7x4xf32>, tensor<3x4xf32>)
      outs(%bias : tensor<1x5x4xf32>) -> tensor<1x5x4xf32>
  %step = arith.constant dense<0.047> : tensor<1x5x4xf32>
  %low = arith.constant dense<-128.0> : tensor<1x5x4xf32>
  %high = arith.constant dense<127.0> : tensor<1x5x4xf32>
  %steps = arith.divf %y, %step : tensor<1x5x4xf32>
  %whole = math.roundeven %steps : tensor<1x5x4xf32>
  %raised = arith.maximumf %whole, %low : tensor<1x5x4xf32>
  %clamped = arith.minimumf %raised, %high : tensor<1x5x4xf32>
  %result = arith.fptosi %clamped : tensor<1x5x4xf32> to tensor<1x5x4xi8>
  return %result : tensor<1x5x4xi8>
}

// A sum that cannot pass 32 bits is exact there, whatever the options.
// CHECK-LABEL: func.func @wide_integers
// CHECK: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>)
// CHECK-NEXT: ^bb0(%{{[a-z0-9]*}}: i32
// STRICT-LABEL: func.func @wide_integers
// STRICT: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>)
func.func @wide_integers(%a: tensor<20x40xi8>, %b: tensor<40x24xi8>) -> tensor<20x24xi64> {
  %zeroPoint = arith.constant dense<131> : tensor<20x40xi32>
  %wide = arith.extui %a : tensor<20x40xi8> to tensor<20x40xi32>
  %lhs = arith.subi %wide, %zeroPoint : tensor<20x40xi32>
  %rhs = arith.extsi %b : tensor<40x24xi8> to tensor<40x24xi32>
  %zeros = arith.constant dense<0> : tensor<20x24xi64>
  %y = linalg.matmul ins(%lhs, %rhs : tensor<20x40xi32>, tensor<40x24xi32>) outs(%zeros : tensor<20x24xi64>) -> tensor<20x24xi64>
  return %y : tensor<20x24xi64>
}

// A scale that changes along the sum cannot leave it.
// CHECK-LABEL: func.func @scale_along_sum
// CHECK: armature.contraction
// CHECK-NEXT: ^bb0(%{{[a-z0-9]*}}: f32
func.func @scale_along_sum(%codes: tensor<5x4xi8>, %b: tensor<4x9xi8>, %scales: tensor<4xf32>) -> tensor<5x9xf32> {
  %x = call @dequantize(%codes) : (tensor<5x4xi8>) -> tensor<5x4xf32>
  %room = tensor.empty() : tensor<4x9xf32>
  %weights = linalg.generic {indexing_maps = [#same, #row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%b, %scales : tensor<4x9xi8>, tensor<4xf32>) outs(%room : tensor<4x9xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<4x9xf32>
  %zeros = arith.constant dense<0.0> : tensor<5x9xf32>
  %y = linalg.matmul ins(%x, %weights : tensor<5x4xf32>, tensor<4x9xf32>) outs(%zeros : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %y : tensor<5x9xf32>
}
