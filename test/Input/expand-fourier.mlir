// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-expand-fourier | FileCheck %s
// RUN: armature-opt %s --armature-set-target='cpu=cortex-m55 strict-fp=true' --armature-expand-fourier | FileCheck %s --check-prefix=STRICT

// Two passes over 16 complex points, and one that parts the real signal's.
// CHECK-LABEL: @real
// CHECK: scf.for
// CHECK: vector.deinterleave {{.*}} : vector<8xf32>
// CHECK: vector.shuffle {{.*}} [1, 5, 9, 13]
// CHECK: vector.shuffle {{.*}} [3, 2, 1, 0]
// CHECK-NOT: tosa.rfft2d
// STRICT: tosa.rfft2d
func.func @real(%x: tensor<?x1x32xf32>) -> (tensor<?x1x17xf32>, tensor<?x1x17xf32>) {
  %re, %im = tosa.rfft2d %x : (tensor<?x1x32xf32>) -> (tensor<?x1x17xf32>, tensor<?x1x17xf32>)
  return %re, %im : tensor<?x1x17xf32>, tensor<?x1x17xf32>
}

// CHECK-LABEL: @plane
// CHECK-COUNT-4: linalg.transpose
// CHECK-NOT: tosa.fft2d
func.func @plane(%x: tensor<1x4x8xf32>, %y: tensor<1x4x8xf32>) -> (tensor<1x4x8xf32>, tensor<1x4x8xf32>) {
  %re, %im = tosa.fft2d %x, %y {inverse = true} : (tensor<1x4x8xf32>, tensor<1x4x8xf32>) -> (tensor<1x4x8xf32>, tensor<1x4x8xf32>)
  return %re, %im : tensor<1x4x8xf32>, tensor<1x4x8xf32>
}

// CHECK-LABEL: @dynamic_width
// CHECK: tosa.rfft2d
func.func @dynamic_width(%x: tensor<1x1x?xf32>) -> (tensor<1x1x?xf32>, tensor<1x1x?xf32>) {
  %re, %im = tosa.rfft2d %x : (tensor<1x1x?xf32>) -> (tensor<1x1x?xf32>, tensor<1x1x?xf32>)
  return %re, %im : tensor<1x1x?xf32>, tensor<1x1x?xf32>
}
