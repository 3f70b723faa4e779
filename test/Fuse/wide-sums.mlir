// Which sums are taken in f32, and where a bias or a scale may move.
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan | FileCheck %s
// RUN: armature-opt %s --armature-set-target='cpu=neoverse-v2 strict-fp' --armature-input --armature-plan | not grep -E 'extf|narrow_stretches'

// A short sum stays narrow, and so takes its bias last.
// CHECK-LABEL: @short
// CHECK: armature.contraction {{.*}} start(%{{.*}} : f16) extras(
// CHECK-NEXT: ^bb0(%{{.*}}: f16, %{{.*}}: f16)
// CHECK-NEXT: arith.addf
func.func @short(%a: tensor<9x64xf16>, %b: tensor<64x16xf16>, %bias: tensor<16xf16>) -> tensor<9x16xf16> {
  %zero = arith.constant dense<0.0> : tensor<9x16xf16>
  %p = linalg.matmul ins(%a, %b : tensor<9x64xf16>, tensor<64x16xf16>) outs(%zero : tensor<9x16xf16>) -> tensor<9x16xf16>
  %room = tensor.empty() : tensor<9x16xf16>
  %rows = linalg.broadcast ins(%bias : tensor<16xf16>) outs(%room : tensor<9x16xf16>) dimensions = [0]
  %r = arith.addf %p, %rows : tensor<9x16xf16>
  return %r : tensor<9x16xf16>
}

// CHECK-LABEL: @long
// CHECK: armature.contraction {{.*}}armature.narrow_stretches
// CHECK-NEXT: ^bb0(%{{.*}}: f32)
// CHECK-NEXT: arith.truncf
func.func @long(%a: memref<9x65xf16>, %b: memref<65x16xf16>, %c: memref<9x16xf16>) {
  linalg.matmul ins(%a, %b : memref<9x65xf16>, memref<65x16xf16>) outs(%c : memref<9x16xf16>)
  return
}

// The program's own f32 sum gets no narrow stretches.
// CHECK-LABEL: @declared_wide
// CHECK-NOT: narrow_stretches
// CHECK: return
func.func @declared_wide(%a: memref<9x650xf16>, %b: memref<650x16xf16>, %c: memref<9x16xf32>) {
  linalg.matmul ins(%a, %b : memref<9x650xf16>, memref<650x16xf16>) outs(%c : memref<9x16xf32>)
  return
}

// CHECK-LABEL: @softmax
// CHECK: arith.subf {{.*}} : f32
// CHECK-NEXT: math.exp {{.*}} : f32
// CHECK: arith.addf {{.*}} : f32
// CHECK: arith.mulf {{.*}} : f32
func.func @softmax(%x: tensor<4x100xf16>) -> tensor<4x100xf16> {
  %room = tensor.empty() : tensor<4x100xf16>
  %y = linalg.softmax dimension(1) ins(%x : tensor<4x100xf16>) outs(%room : tensor<4x100xf16>) -> tensor<4x100xf16>
  return %y : tensor<4x100xf16>
}
