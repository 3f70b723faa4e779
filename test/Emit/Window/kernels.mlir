// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s --check-prefix=SME

// The same without the requests. ZA would fuse each multiply and add of floats.
// RUN: sed 's/{armature.kernel.*}//' %s > %t.mlir
// RUN: armature compile %t.mlir --mcpu=apple-m4 --strict-fp --emit=mlir --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: armature compile %t.mlir --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s --check-prefix=MVE
// STRICT: 128 x 8 x 3 x 3 uses depthwise;

// Four lines share each group of weights, and the inputs that they have in common.
// SME-LABEL: floats.streaming:
// SME: fmla za.s[w{{[0-9]+}}, 0, vgx4], { z{{.*}} }, { z
// SME-COUNT-35: fmla za.s[{{.*}}, vgx4]
// SME-NOT: fmla
func.func @floats(%x: memref<1x10x18x8xf32>, %k: memref<3x3x8xf32>, %y: memref<1x8x16x8xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {armature.kernel = #armature.plan<kernel = "sme-depthwise", tile = [16, 4]>}
      ins(%x, %k : memref<1x10x18x8xf32>, memref<3x3x8xf32>) outs(%y : memref<1x8x16x8xf32>)
  return
}

// SME-LABEL: bytes.streaming:
// SME: uzp { z{{.*}} }, { z
// SME-COUNT-9: smlall za.s[{{.*}}, 0:3, vgx4]
// SME: zip { z{{.*}} }, { z
func.func @bytes(%x: memref<1x6x18x16xi8>, %k: memref<3x3x16xi8>, %y: memref<1x4x16x16xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {armature.kernel = #armature.plan<kernel = "sme-depthwise", tile = [16, 4]>}
      ins(%x, %k : memref<1x6x18x16xi8>, memref<3x3x16xi8>) outs(%y : memref<1x4x16x16xi32>)
  return
}

// SME-LABEL: maximum.streaming:
// SME: fmax { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
// A NaN is looked for once for each output.
// MVE-LABEL: maximum:
// MVE-NOT: vcmp
// MVE-COUNT-8: vmaxnm.f32
// MVE: vcmp.f32
func.func @maximum(%x: memref<1x7x10x32xf32>, %k: memref<3x3xf32>, %y: memref<1x5x8x32xf32>) {
  linalg.pooling_nhwc_max {armature.kernel = "sme-pooling"}
      ins(%x, %k : memref<1x7x10x32xf32>, memref<3x3xf32>) outs(%y : memref<1x5x8x32xf32>)
  return
}

// Lines of 4 KiB would get a prefetch before each load.
// SME-LABEL: wide_pixels:
// SME-NOT: prfm
// SME: .Lfunc_end
func.func @wide_pixels(%x: memref<1x5x33x64xf32>, %k: memref<3x3xf32>, %y: memref<1x2x16x64xf32>) {
  linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%x, %k : memref<1x5x33x64xf32>, memref<3x3xf32>) outs(%y : memref<1x2x16x64xf32>)
  return
}

// A window that is a whole plane is a plain reduction.
// STRICT: vectorised with NEON: 16 lanes along a reduction loop
func.func @whole_planes(%x: memref<1x8x7x7xi8>, %k: memref<7x7xi8>, %y: memref<1x8x1x1xi8>) {
  linalg.pooling_nchw_max ins(%x, %k : memref<1x8x7x7xi8>, memref<7x7xi8>) outs(%y : memref<1x8x1x1xi8>)
  return
}
