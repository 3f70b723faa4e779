// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --data=coarse,extreme --vector-bits=128,512,1024 \
// RUN:   --sizes=M=17/50,N=20/130,K=3/32/77

#mn = affine_map<(m, n) -> (m, n)>
#n = affine_map<(m, n) -> (n)>

// The K loop zips the rows of the next block. A slice is refilled as soon as it has left ZA.
// CHECK-LABEL: {{^}}packs_ahead.streaming:
// CHECK: fmopa za3.s
// CHECK: zip { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
// CHECK: zip { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
// CHECK: mov { z{{.*}} }, za0h.b
// CHECK-NOT: fmopa
// CHECK: mov za0h.b
func.func @packs_ahead(%a: memref<50x77xf32>, %b: memref<77x64xf32>, %c: memref<50x64xf32>) {
  linalg.matmul ins(%a, %b : memref<50x77xf32>, memref<77x64xf32>) outs(%c : memref<50x64xf32>)
  return
}

// Two strips at a time, of bytes whose runs end within a word, and of pixels that are not evenly spaced.
// CHECK-LABEL: {{^}}packs_pixels.streaming:
// CHECK: smopa za3.s
// CHECK: zip { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
func.func @packs_pixels(%x: memref<1x11x9x23xi8>, %k: memref<3x3x23x30xi8>, %y: memref<1x9x7x30xi32>) {
  linalg.conv_2d_nhwc_hwcf {armature.kernel = "sme-outer-products"}
      ins(%x, %k : memref<1x11x9x23xi8>, memref<3x3x23x30xi8>) outs(%y : memref<1x9x7x30xi32>)
  return
}

// A ReLU of sums that come straight from outer products compares their bits.
// CHECK-LABEL: {{^}}armature_relu.streaming:
// CHECK-NOT: fmax
// CHECK: smax { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
// CHECK-NOT: fmax
// CHECK: smstop
func.func @relu(%a: tensor<20x2xf32>, %b: tensor<2x64xf32>) -> tensor<20x64xf32> {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %room = tensor.empty() : tensor<20x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<20x64xf32>) -> tensor<20x64xf32>
  %sums = linalg.matmul {armature.kernel = #armature.plan<kernel = "sme-outer-products", epilogue = "fused">}
      ins(%a, %b : tensor<20x2xf32>, tensor<2x64xf32>) outs(%zeros : tensor<20x64xf32>) -> tensor<20x64xf32>
  %y = linalg.generic {indexing_maps = [#mn, #mn], iterator_types = ["parallel", "parallel"]}
      ins(%sums : tensor<20x64xf32>) outs(%room : tensor<20x64xf32>) {
  ^bb0(%sum: f32, %unused: f32):
    %below = arith.minimumf %sum, %six : f32
    %within = arith.maximumf %below, %zero : f32
    linalg.yield %within : f32
  } -> tensor<20x64xf32>
  return %y : tensor<20x64xf32>
}

// The epilogue has two copies: one among the outer products, and one for a column's last block. The NaN of a residual
// may be negative, so the maximum stays one of floats. Between blocks of K, nothing is deferred.
// CHECK-LABEL: {{^}}armature_defers.streaming:
// CHECK: fmopa za3.s
// CHECK-COUNT-2: fmax { z{{[0-9]+}}.s - z{{[0-9]+}}.s }
func.func @defers(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %residual: tensor<?x?xf32>, %scales: tensor<?xf32>)
    -> tensor<?x?xf32> attributes {armature.shapes = "MxK,KxN,MxN,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %room = tensor.empty(%m, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<?x?xf32>) -> tensor<?x?xf32>
  %sums = linalg.matmul
      {armature.kernel = #armature.plan<kernel = "sme-outer-products", epilogue = "fused", blocks = [0, 0, 40, 64]>}
      ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  %y = linalg.generic {indexing_maps = [#mn, #mn, #n, #mn], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %residual, %scales : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>) outs(%room : tensor<?x?xf32>) {
  ^bb0(%sum: f32, %old: f32, %scale: f32, %unused: f32):
    %scaled = arith.mulf %old, %scale : f32
    %total = arith.addf %sum, %scaled : f32
    %relu = arith.maximumf %total, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
