// RUN: armature-opt %s --armature-guard-accesses --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --entry=copy --shapes=_,_,1 --range=3,3 | FileCheck %s --check-prefix=COPY
// RUN: armature run %s --mcpu=cortex-m55 --entry=overwrite --entry=one_row --entry=one_lane --entry=skips --entry=skips_and_turns --shapes= --sizes=1 --range=3,3 \
// RUN:   | FileCheck %s --check-prefix=WRITES
// RUN: armature run %s --mcpu=neoverse-v2 --entry=slices --entry=view --entry=strided --entry=cube --sizes=1 | FileCheck %s --check-prefix=SLICES

// CHECK-LABEL: @copy
// CHECK:       armature.opaque {{.*}} {armature.hidden_index}
// CHECK:       vector.transfer_read
// CHECK:       vector.transfer_write
// COPY:        4xi32 = [3, -1, -1, -1]
func.func @copy(%a: tensor<4xi32>, %b: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %mask = vector.create_mask %n : vector<4xi1>
  %v = vector.transfer_read %a[%c0], %pad, %mask {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %v, %b[%c0] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-LABEL: @overwrite
// CHECK-NOT:   vector.mask
// CHECK-COUNT-2: vector.transfer_write
// WRITES:      4xi32 = [2, 1, 1, 3]
func.func @overwrite(%a: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<3xi32>
  %twos = arith.constant dense<2> : vector<3xi32>
  %mask = vector.create_mask %n : vector<3xi1>
  %b = vector.transfer_write %ones, %a[%c0] {in_bounds = [true]} : vector<3xi32>, tensor<4xi32>
  %c = vector.mask %mask {
    vector.transfer_write %twos, %b[%c0] {in_bounds = [true]} : vector<3xi32>, tensor<4xi32>
  } : vector<3xi1> -> tensor<4xi32>
  return %c : tensor<4xi32>
}

// The second row must be copied from the argument.
// WRITES:      2x2xi32 = {{.*}}1, 1{{.*}}3, 3
func.func @one_row(%a: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<2xi32>
  %b = vector.transfer_write %ones, %a[%c0, %c0] {in_bounds = [true]} : vector<2xi32>, tensor<2x2xi32>
  return %b : tensor<2x2xi32>
}

// WRITES:      2xi32 = [1, 3]
func.func @one_lane(%a: tensor<2xi32>, %n: index) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant dense<1> : vector<1xi32>
  %mask = vector.create_mask %n : vector<1xi1>
  %b = vector.transfer_write %one, %a[%c0], %mask {in_bounds = [true]} : vector<1xi32>, tensor<2xi32>
  return %b : tensor<2xi32>
}

// WRITES:      2x1x2xi32 = {{.*}}1, 3{{.*}}1, 3
func.func @skips(%a: tensor<2x1x2xi32>, %n: index) -> tensor<2x1x2xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %mask = vector.create_mask %c2, %n : vector<2x2xi1>
  %b = vector.transfer_write %ones, %a[%c0, %c0, %c0], %mask {permutation_map = affine_map<(i, j, k) -> (i, k)>}
      : vector<2x2xi32>, tensor<2x1x2xi32>
  return %b : tensor<2x1x2xi32>
}

// WRITES:      3x2xi32 = {{.*}}3, 0{{.*}}3, 0{{.*}}3, 0
func.func @skips_and_turns(%a: tensor<2x1x3xi32>, %b: tensor<3x2xi32>, %n: index) -> tensor<3x2xi32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 0 : i32
  %mask = vector.create_mask %n, %c3 : vector<2x3xi1>
  %v = vector.transfer_read %a[%c0, %c0, %c0], %pad, %mask {permutation_map = affine_map<(i, j, k) -> (k, i)>}
      : tensor<2x1x3xi32>, vector<3x2xi32>
  %c = vector.transfer_write %v, %b[%c0, %c0] : vector<3x2xi32>, tensor<3x2xi32>
  return %c : tensor<3x2xi32>
}

// CHECK-LABEL: @slices
// CHECK:       tensor.extract_slice {{.*}} to tensor<?xi32>
// CHECK:       tensor.expand_shape {{.*}} into tensor<1x?xi32>
// CHECK:       tensor.insert_slice {{.*}} : tensor<?xi32> into
// SLICES:      1x2xi32 = {{.*}}6, 8
// SLICES:      2x2x2xi32 = {{.*}}6, 2{{.*}}8, 4{{.*}}5, 6{{.*}}7, 8
func.func @slices(%one: index) -> (tensor<1x?xi32>, tensor<2x2x2xi32>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %n = arith.addi %one, %c1 : index
  %a = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi32>
  %b = tensor.extract_slice %a[%c1, 0, 1] [1, %n, 1] [1, 1, 1] : tensor<2x2x2xi32> to tensor<1x?xi32>
  %c = tensor.insert_slice %b into %a[%c0, 0, 0] [1, %n, 1] [1, 1, 1] : tensor<1x?xi32> into tensor<2x2x2xi32>
  return %b, %c : tensor<1x?xi32>, tensor<2x2x2xi32>
}

// The strides cannot tell which unit dimension is dropped.
// CHECK-LABEL: @view
// CHECK-NOT:   memref.subview {{.*}} to memref<1x?x?xi32
// CHECK:       return
// SLICES:      index = 2
func.func @view(%a: memref<?x?x?x?xi32>, %n: index) -> index attributes {armature.shapes = "3x3x3x3,2"} {
  %c1 = arith.constant 1 : index
  %b = memref.subview %a[0, 0, 0, 0] [1, %n, 1, %c1] [1, 1, 1, 1] : memref<?x?x?x?xi32> to memref<1x?x?xi32, strided<[?, ?, 1]>>
  %size = memref.dim %b, %c1 : memref<1x?x?xi32, strided<[?, ?, 1]>>
  return %size : index
}

// CHECK-LABEL: @strided
// CHECK:       tensor.extract_slice {{.*}} to tensor<i32>
// SLICES:      1xi32 = [6]
func.func @strided(%at: index) -> tensor<1xi32> {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = tensor.extract_slice %a[%at, 2] [1, 1] [2, 2] : tensor<2x3xi32> to tensor<1xi32>
  return %b : tensor<1xi32>
}

// Three dimensions, of which the first is checked against its bound.
// SLICES:      i32 = 21
func.func @cube(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 3 : i32
  %a = arith.constant dense<[[[1, 2], [2, 4]]]> : tensor<1x2x2xi32>
  %mask = vector.create_mask %c2, %c2, %n : vector<2x2x2xi1>
  %v = vector.transfer_read %a[%c0, %c0, %c0], %pad, %mask : tensor<1x2x2xi32>, vector<2x2x2xi32>
  %flat = vector.shape_cast %v : vector<2x2x2xi32> to vector<8xi32>
  %sum = vector.reduction <add>, %flat : vector<8xi32> into i32
  return %sum : i32
}
