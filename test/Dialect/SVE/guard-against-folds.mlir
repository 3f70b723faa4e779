// RUN: armature-opt %s --sve-guard-against-folds --canonicalize | FileCheck %s

// Four lanes fit in five elements only at the shortest length.
// CHECK-LABEL: @short_buffer
// CHECK: %[[FIVE:.*]] = arith.constant 5 : index
// CHECK: %[[MASK:.*]] = vector.create_mask %[[FIVE]]
// CHECK: vector.transfer_read {{.*}}, %[[MASK]]
func.func @short_buffer(%a: tensor<5xf32>, %pad: f32) -> vector<[4]xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %a[%c0], %pad : tensor<5xf32>, vector<[4]xf32>
  return %0 : vector<[4]xf32>
}

// CHECK-LABEL: @not_a_unit_dimension
// CHECK: vector.reduction <add>, %{{.*}} : vector<[2]xi32>
func.func @not_a_unit_dimension(%v: vector<[1]xi32>) -> i32 {
  %0 = vector.reduction <add>, %v : vector<[1]xi32> into i32
  return %0 : i32
}

// CHECK-LABEL: @position_along_unit
// CHECK-SAME: %[[I:[^:]*]]: index, %[[J:[^:]*]]: index
// CHECK: vector.extract %{{.*}}[%[[I]], %[[J]]]
func.func @position_along_unit(%i: index, %j: index, %v: vector<[1]xi64>) -> i64 {
  %0 = vector.broadcast %v : vector<[1]xi64> to vector<[2]x[1]xi64>
  %1 = vector.extract %0[%i, %j] : i64 from vector<[2]x[1]xi64>
  return %1 : i64
}
