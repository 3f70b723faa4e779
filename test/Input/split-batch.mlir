// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-split-batch | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-split-batch | not grep scf.for
// RUN: armature run %s --mcpu=cortex-m55 --entry=apart --check --sizes=0/1/5

// CHECK-LABEL: func.func @apart
// CHECK: scf.for
// CHECK: tosa.reduce_max {{.*}} (tensor<1x6xi32>) -> tensor<1x1xi32>
// CHECK: tensor.insert_slice
func.func @apart(%a: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %max = tosa.reduce_max %a {axis = 1 : i32} : (tensor<?x6xi32>) -> tensor<?x1xi32>
  %b = tosa.sub %a, %max : (tensor<?x6xi32>, tensor<?x1xi32>) -> tensor<?x6xi32>
  return %b : tensor<?x6xi32>
}

// CHECK-LABEL: func.func @mixes_samples
// CHECK-NOT: scf.for
func.func @mixes_samples(%a: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %b = tosa.reverse %a {axis = 0 : i32} : (tensor<?x6xi32>) -> tensor<?x6xi32>
  return %b : tensor<?x6xi32>
}

// RUN: armature run %s --mcpu=cortex-m55 --entry=short_samples --check --sizes=0/1/37 --remarks 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VECTORS
// VECTORS: vectorised
// CHECK-LABEL: func.func @short_samples
// CHECK-NOT: scf.for
func.func @short_samples(%a: tensor<?xi32>) -> tensor<?xi8> {
  %b = tosa.abs %a : (tensor<?xi32>) -> tensor<?xi32>
  %c = tosa.cast %b : (tensor<?xi32>) -> tensor<?xi8>
  return %c : tensor<?xi8>
}
