// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all
// RUN: armature run %s --mcpu=apple-m4 --check --data=extreme --strict-fp

// On the SME unit, each clamp of a group of vectors is one instruction.
// RUN: sed 's|matmul ins|matmul {armature.kernel = #on_sme} ins|; s|3x|32x|g; s|dense<\[.*\]>|dense<0.25>|' %s > %t.mlir
// RUN: armature compile %t.mlir --mcpu=apple-m4 --emit=asm -o - | FileCheck %s --check-prefix=ASM
// RUN: armature run %t.mlir --mcpu=apple-m4 --check --data=extreme --entry=clamped --vector-bits=all
// ASM-DAG: fclamp
// ASM-DAG: sclamp

#same = affine_map<(m, n) -> (m, n)>
#channel = affine_map<(m, n) -> (n)>
#on_sme = #armature.plan<kernel = "sme-outer-products", epilogue = "fused">
!image = tensor<40x3xf32>
!weights = tensor<3x3xf32>

func.func private @zeros() -> !image {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : !image
  %zeros = linalg.fill ins(%zero : f32) outs(%room : !image) -> !image
  return %zeros : !image
}

func.func private @relu6(%x: !image) -> !image {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %room = tensor.empty() : !image
  %y = linalg.map ins(%x : !image) outs(%room : !image) (%v: f32, %unused: f32) {
    %low = arith.maxnumf %v, %zero : f32
    %high = arith.minimumf %low, %six : f32
    linalg.yield %high : f32
  }
  return %y : !image
}

// The first clamp leaves no NaN and no infinity, so the second sum is a number.
// CHECK-LABEL: func.func @clamped
// CHECK: arith.maxnumf
// CHECK: armature.contraction
// CHECK-NOT: arith.maxnumf
// CHECK: arith.maxsi
// CHECK-NEXT: arith.minsi
func.func @clamped(%x: !image) -> !image {
  %w = arith.constant dense<[[1.0, -2.0, 0.5], [3.0, 0.25, -1.0], [-0.5, 2.0, 1.5]]> : !weights
  %zeros = call @zeros() : () -> !image
  %a = linalg.matmul ins(%x, %w : !image, !weights) outs(%zeros : !image) -> !image
  %b = call @relu6(%a) : (!image) -> !image
  %c = linalg.matmul ins(%b, %w : !image, !weights) outs(%zeros : !image) -> !image
  %d = call @relu6(%c) : (!image) -> !image
  return %d : !image
}

// An infinite weight times 0 is NaN.
// CHECK-LABEL: func.func @infinite_weight
// CHECK-NOT: arith.maxsi
// CHECK: return
func.func @infinite_weight(%x: !image) -> !image {
  %w = arith.constant dense<[[1.0, 0x7F800000, 0.5], [3.0, 0.25, -1.0], [-0.5, 2.0, 1.5]]> : !weights
  %zeros = call @zeros() : () -> !image
  %b = call @relu6(%x) : (!image) -> !image
  %c = linalg.matmul ins(%b, %w : !image, !weights) outs(%zeros : !image) -> !image
  %d = call @relu6(%c) : (!image) -> !image
  return %d : !image
}

func.func private @gate(%x: !image, %factors: tensor<3xf32>) -> !image {
  %room = tensor.empty() : !image
  %y = linalg.generic {indexing_maps = [#same, #channel, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x, %factors : !image, tensor<3xf32>) outs(%room : !image) {
  ^bb0(%v: f32, %factor: f32, %unused: f32):
    %product = arith.mulf %factor, %v : f32
    linalg.yield %product : f32
  } -> !image
  return %y : !image
}

// CHECK-LABEL: func.func @excited
// CHECK: %[[SCALED:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<3x3xf32>)
// CHECK: armature.contraction sizes [40, 3, 3] factors(%arg0 : tensor<40x3xf32>, %[[SCALED]] :
func.func @excited(%x: !image, %logits: tensor<3xf32>) -> !image {
  %w = arith.constant dense<[[2.0, -2.0, 0.5], [3.0, 0.25, -1.0], [-0.5, 2.0, 1.5]]> : !weights
  %factors = tosa.sigmoid %logits : (tensor<3xf32>) -> tensor<3xf32>
  %gated = call @gate(%x, %factors) : (!image, tensor<3xf32>) -> !image
  %zeros = call @zeros() : () -> !image
  %y = linalg.matmul ins(%gated, %w : !image, !weights) outs(%zeros : !image) -> !image
  return %y : !image
}

// A large factor could make a weight overflow.
// CHECK-LABEL: func.func @any_factors
// CHECK: %[[GATED:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<40x3xf32>)
// CHECK: armature.contraction sizes [40, 3, 3] factors(%[[GATED]] :
func.func @any_factors(%x: !image, %factors: tensor<3xf32>) -> !image {
  %w = arith.constant dense<[[4.0, -2.0, 0.5], [3.0, 0.25, -1.0], [-0.5, 2.0, 1.5]]> : !weights
  %gated = call @gate(%x, %factors) : (!image, tensor<3xf32>) -> !image
  %zeros = call @zeros() : () -> !image
  %y = linalg.matmul ins(%gated, %w : !image, !weights) outs(%zeros : !image) -> !image
  return %y : !image
}
