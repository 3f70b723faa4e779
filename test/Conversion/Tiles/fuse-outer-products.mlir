// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-fuse-outer-products | FileCheck %s
// RUN: armature-opt %s --armature-set-target='cpu=apple-m4 strict-fp' --sme-fuse-outer-products \
// RUN:   | FileCheck %s --check-prefix=STRICT

// STRICT-NOT: fmop{{[as]}}_2way
// STRICT: usmopa_4way

!halves = vector<[4]xf16>
!row = vector<[4]xf32>
!mask = vector<[4]xi1>
!tile = vector<[4]x[4]xf32>

// CHECK-LABEL: func @three_floats
// CHECK: %[[PAIR:.*]] = arm_sme.fmops_2way {{.*}} : vector<[8]xf16>
// CHECK: arm_sme.outerproduct {{.*}} acc(%[[PAIR]])
func.func @three_floats(%a: !halves, %b: !halves) -> !tile {
  %x = arith.extf %a : !halves to !row
  %y = arith.extf %b : !halves to !row
  %0 = arm_sme.outerproduct %x, %y kind<sub> : !row, !row
  %1 = arm_sme.outerproduct %y, %x kind<sub> acc(%0) : !row, !row
  %2 = arm_sme.outerproduct %y, %y kind<sub> acc(%1) : !row, !row
  return %2 : !tile
}

// Fused, an inactive factor would be a zero that may meet an infinity.
// CHECK-LABEL: func @unequal_masks
// CHECK-COUNT-2: arm_sme.outerproduct
func.func @unequal_masks(%a: !halves, %m: !mask, %n: !mask) -> !tile {
  %x = arith.extf %a : !halves to !row
  %0 = arm_sme.outerproduct %x, %x masks(%m, %m) : !row, !row
  %1 = arm_sme.outerproduct %x, %x acc(%0) masks(%m, %n) : !row, !row
  return %1 : !tile
}

// CHECK-LABEL: func @first_sum_is_needed
// CHECK-COUNT-2: arm_sme.outerproduct
func.func @first_sum_is_needed(%a: !halves) -> (!tile, !tile) {
  %x = arith.extf %a : !halves to !row
  %0 = arm_sme.outerproduct %x, %x : !row, !row
  %1 = arm_sme.outerproduct %x, %x acc(%0) : !row, !row
  return %0, %1 : !tile, !tile
}

// CHECK-LABEL: func @short_integer_chain
// CHECK: arm_sme.usmopa_4way
// CHECK-NEXT: return
func.func @short_integer_chain(%a: vector<2x[4]xi8>, %b: vector<[4]xi8>) -> vector<[4]x[4]xi32> {
  %both = arith.extui %a : vector<2x[4]xi8> to vector<2x[4]xi32>
  %x0 = vector.extract %both[0] : vector<[4]xi32> from vector<2x[4]xi32>
  %x1 = vector.extract %both[1] : vector<[4]xi32> from vector<2x[4]xi32>
  %y = arith.extsi %b : vector<[4]xi8> to vector<[4]xi32>
  %0 = arm_sme.outerproduct %x0, %y : vector<[4]xi32>, vector<[4]xi32>
  %1 = arm_sme.outerproduct %x1, %y acc(%0) : vector<[4]xi32>, vector<[4]xi32>
  return %1 : vector<[4]x[4]xi32>
}

// CHECK-LABEL: func @full_width_integers
// CHECK: scf.for
// CHECK: arith.muli {{.*}} : vector<[4]xi32>
func.func @full_width_integers(%x: vector<[4]xi32>) -> vector<[4]x[4]xi32> {
  %0 = arm_sme.outerproduct %x, %x : vector<[4]xi32>, vector<[4]xi32>
  return %0 : vector<[4]x[4]xi32>
}
