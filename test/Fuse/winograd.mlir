// DEFINE: %{cpu} = neoverse-v2 fast-fp
// DEFINE: %{apply} = armature-opt %s --armature-set-target='cpu=%{cpu} remarks' --armature-input --armature-plan \
// DEFINE:   --armature-bufferize --armature-apply-winograd --mlir-elide-elementsattrs-if-larger=8
// RUN: %{apply} 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=V2 --implicit-check-not='remark: convolution' < %t

// Outer products are too fast for the core's transforms to keep up.
// REDEFINE: %{cpu} = apple-m4 fast-fp
// RUN: %{apply} 2> %t | not grep winograd
// RUN: FileCheck %s --check-prefix=M4 < %t
// M4-COUNT-4: stays direct: about

// REDEFINE: %{cpu} = cortex-m55 fast-fp
// RUN: %{apply} 2>&1 | FileCheck %s --check-prefix=M55
// M55: 30 x 30 pixels from 32 channels to 48 stays direct: {{.*}} within --stack-limit

// REDEFINE: %{cpu} = neoverse-v2
// RUN: %{apply} 2>&1 | not grep 'winograd[-_]'

// V2: remark: convolution of 30 x 30 pixels from 32 channels to 48 uses winograd-4x4, in bands of 32 tiles, with 221184 bytes of weights
// CHECK-LABEL: func.func @armature_pays
// CHECK: %[[WEIGHTS:.*]] = memref.get_global @winograd_weights_{{.*}} : memref<6x6x48x32xf32>
// CHECK: scf.for
// CHECK:   scf.for
// CHECK:     scf.if
// CHECK-COUNT-12: math.fma
// CHECK:     linalg.yield
// CHECK-COUNT-12: math.fma
// CHECK:   armature.contraction sizes [6, 6, 32, 48, 32] factors(%{{.*}} : memref<6x32x6x32xf32>, %[[WEIGHTS]]
// CHECK:   scf.for
// CHECK:     math.fma
// CHECK:     scf.for
// CHECK:       arith.addf
// CHECK-NEXT:  arith.maximumf
// CHECK-NOT: armature.contraction
// CHECK: return
!sums = tensor<1x30x30x48xf32>
func.func @pays(%x: tensor<1x32x32x32xf32>, %start: !sums) -> !sums {
  %w = arith.constant dense<0.5> : tensor<3x3x32x48xf32>
  %sums = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x32x32x32xf32>, tensor<3x3x32x48xf32>) outs(%start : !sums) -> !sums
  %zeros = arith.constant dense<0.0> : !sums
  %empty = tensor.empty() : !sums
  %y = linalg.max ins(%sums, %zeros : !sums, !sums) outs(%empty : !sums) -> !sums
  return %y : !sums
}

// Tiles of 4 would be half empty.
// V2: remark: convolution of 2 x 200 pixels from 64 channels to 64 uses winograd-2x2
func.func @two_lines(%x: tensor<1x4x202x64xf32>, %y: tensor<1x2x200x64xf32>) -> tensor<1x2x200x64xf32> {
  %w = arith.constant dense<0.5> : tensor<3x3x64x64xf32>
  %z = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x4x202x64xf32>, tensor<3x3x64x64xf32>)
      outs(%y : tensor<1x2x200x64xf32>) -> tensor<1x2x200x64xf32>
  return %z : tensor<1x2x200x64xf32>
}

// Reading the larger weights would take as long as the multiplies that are saved.
// V2: remark: convolution of 4 x 4 pixels from 256 channels to 256 stays direct: about
func.func @few_pixels(%x: tensor<1x6x6x256xf32>, %y: tensor<1x4x4x256xf32>) -> tensor<1x4x4x256xf32> {
  %w = arith.constant dense<0.5> : tensor<3x3x256x256xf32>
  %z = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x6x6x256xf32>, tensor<3x3x256x256xf32>)
      outs(%y : tensor<1x4x4x256xf32>) -> tensor<1x4x4x256xf32>
  return %z : tensor<1x4x4x256xf32>
}

// The transforms would.
// V2: remark: convolution of 30 x 30 pixels from 3 channels to 48 stays direct: about
func.func @few_channels(%x: tensor<1x32x32x3xf32>, %y: !sums) -> !sums {
  %w = arith.constant dense<0.5> : tensor<3x3x3x48xf32>
  %z = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x32x32x3xf32>, tensor<3x3x3x48xf32>) outs(%y : !sums) -> !sums
  return %z : !sums
}

// CHECK-LABEL: func.func @armature_left_alone
// CHECK-NOT: scf.for
// CHECK: return
func.func @left_alone(%x: tensor<1x32x32x32xf32>, %wide: tensor<1x61x61x32xf32>, %far: tensor<1x34x34x32xf32>,
                      %given: tensor<3x3x32x48xf32>, %y: !sums) -> !sums {
  %w = arith.constant dense<0.5> : tensor<3x3x32x48xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %given : tensor<1x32x32x32xf32>, tensor<3x3x32x48xf32>) outs(%y : !sums) -> !sums
  %b = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%wide, %w : tensor<1x61x61x32xf32>, tensor<3x3x32x48xf32>) outs(%a : !sums) -> !sums
  %c = linalg.conv_2d_nhwc_hwcf {dilations = dense<2> : tensor<2xi64>}
      ins(%far, %w : tensor<1x34x34x32xf32>, tensor<3x3x32x48xf32>) outs(%b : !sums) -> !sums
  %d = linalg.conv_2d_nhwc_hwcf {armature.kernel = "portable"}
      ins(%x, %w : tensor<1x32x32x32xf32>, tensor<3x3x32x48xf32>) outs(%c : !sums) -> !sums
  return %d : !sums
}
