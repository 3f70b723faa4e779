// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// DEFINE: %{run} = armature run %s --check --sizes=1/7/70
// RUN: %{run} --mcpu=apple-m4 --vector-bits=all
// RUN: %{run} --mcpu=neoverse-v2
// RUN: %{run} --mcpu=cortex-a53
// RUN: %{run} --mcpu=cortex-m55

// CHECK-LABEL: func.func @cache
// CHECK-NOT: arith.extf
// CHECK: armature.contraction {{.*}} factors(%{{.*}} : tensor<3x?xf32>, %{{.*}} : tensor<?x40xf16>)
func.func @cache(%weights: tensor<3x?xf32>, %values: tensor<?x40xf16>) -> tensor<3x40xf32> {
  %wide = arith.extf %values : tensor<?x40xf16> to tensor<?x40xf32>
  %zeros = arith.constant dense<0.0> : tensor<3x40xf32>
  %y = linalg.matmul ins(%weights, %wide : tensor<3x?xf32>, tensor<?x40xf32>) outs(%zeros : tensor<3x40xf32>) -> tensor<3x40xf32>
  return %y : tensor<3x40xf32>
}

// CHECK-LABEL: func.func @two_kinds
// CHECK: armature.contraction {{.*}} factors(%{{.*}} : tensor<20x?xbf16>, %{{.*}} : tensor<?x40xf16>)
func.func @two_kinds(%a: tensor<20x?xbf16>, %b: tensor<?x40xf16>) -> tensor<20x40xf32> {
  %lhs = arith.extf %a : tensor<20x?xbf16> to tensor<20x?xf32>
  %rhs = arith.extf %b : tensor<?x40xf16> to tensor<?x40xf32>
  %zeros = arith.constant dense<0.0> : tensor<20x40xf32>
  %y = linalg.matmul ins(%lhs, %rhs : tensor<20x?xf32>, tensor<?x40xf32>) outs(%zeros : tensor<20x40xf32>) -> tensor<20x40xf32>
  return %y : tensor<20x40xf32>
}
