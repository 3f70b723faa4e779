// Given codes with a dimension of size 1 stay the operand that is decoded.
// RUN: armature run %s --mcpu=neoverse-v2 --check --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --remarks 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --remarks 2>&1 | FileCheck %s

// CHECK: contraction of 1 x 21 x 38 {{.*}} 4-bit weights
!bytes = tensor<21x19x1xi8>
func.func @stacked(%x: tensor<38xf32>, %bytes: !bytes) -> tensor<21xf32> {
  %mask = arith.constant dense<15> : !bytes
  %width = arith.constant dense<4> : !bytes
  %even = arith.andi %bytes, %mask : !bytes
  %odd = arith.shrui %bytes, %width : !bytes
  %both = tensor.concat dim(2) %even, %odd : (!bytes, !bytes) -> tensor<21x19x2xi8>
  %flat = tensor.collapse_shape %both [[0], [1, 2]] : tensor<21x19x2xi8> into tensor<21x38xi8>
  %weights = arith.uitofp %flat : tensor<21x38xi8> to tensor<21x38xf32>
  %zeros = arith.constant dense<0.0> : tensor<21xf32>
  %y = linalg.matvec ins(%weights, %x : tensor<21x38xf32>, tensor<38xf32>) outs(%zeros : tensor<21xf32>) -> tensor<21xf32>
  return %y : tensor<21xf32>
}
