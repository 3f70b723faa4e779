// RUN: armature-opt %s --sve-legalize-rows | FileCheck %s

// CHECK-LABEL: @library_function
// CHECK: math.sqrt %{{.*}} : vector<[2]xf64>
// CHECK: %[[LANES:.*]] = sve.vscale * 2
// CHECK: scf.for %{{.*}} to %[[LANES]]
// CHECK: math.erf %{{.*}} : f64
func.func @library_function(%v: vector<[2]xf64>) -> vector<[2]xf64> {
  %0 = math.sqrt %v : vector<[2]xf64>
  %1 = math.erf %0 : vector<[2]xf64>
  return %1 : vector<[2]xf64>
}

// CHECK-LABEL: @product
// CHECK: scf.for
// CHECK: arith.mulf %{{.*}} : f32
func.func @product(%v: vector<[4]xf32>) -> f32 {
  %0 = vector.reduction <mul>, %v : vector<[4]xf32> into f32
  return %0 : f32
}

// A difference that may wrap is not the same comparison.
// CHECK-LABEL: @masks
// CHECK: sve.while lt %arg0, %arg1
// CHECK: %[[WRAPPED:.*]] = arith.subi
// CHECK: sve.while lt %{{.*}}, %[[WRAPPED]]
func.func @masks(%i: index, %n: index) -> (vector<[4]xi1>, vector<[4]xi1>) {
  %0 = arith.subi %n, %i overflow<nsw> : index
  %1 = vector.create_mask %0 : vector<[4]xi1>
  %2 = arith.subi %n, %i : index
  %3 = vector.create_mask %2 : vector<[4]xi1>
  return %1, %3 : vector<[4]xi1>, vector<[4]xi1>
}
