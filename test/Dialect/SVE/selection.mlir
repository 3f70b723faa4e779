// What `arith` and `vector` select by themselves, so that `sve` has no op for it.

// RUN: armature compile %s --mcpu=neoverse-v2 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: predicate_logic:
// CHECK: and p{{[0-9]+}}.b
// CHECK: eor p{{[0-9]+}}.b
func.func @predicate_logic(%a: vector<[4]xi1>, %b: vector<[4]xi1>, %c: vector<[4]xi1>) -> vector<[4]xi1> {
  %0 = arith.andi %a, %b : vector<[4]xi1>
  %1 = arith.xori %0, %c : vector<[4]xi1>
  return %1 : vector<[4]xi1>
}

// CHECK-LABEL: any_active:
// CHECK: ptest
func.func @any_active(%a: vector<[16]xi1>) -> i1 {
  %0 = vector.reduction <or>, %a : vector<[16]xi1> into i1
  return %0 : i1
}

// CHECK-LABEL: widen_and_narrow:
// CHECK: whilelt [[P:p[0-9]+]].s
// CHECK: ld1sb { z{{[0-9]+}}.s }, [[P]]/z
// CHECK: st1h { z{{[0-9]+}}.s }, [[P]]
func.func @widen_and_narrow(%a: memref<?xi8>, %b: memref<?xi16>, %i: index, %n: index) {
  %mask = vector.create_mask %n : vector<[4]xi1>
  %zero = arith.constant dense<0> : vector<[4]xi8>
  %0 = vector.maskedload %a[%i], %mask, %zero : memref<?xi8>, vector<[4]xi1>, vector<[4]xi8> into vector<[4]xi8>
  %1 = arith.extsi %0 : vector<[4]xi8> to vector<[4]xi16>
  vector.maskedstore %b[%i], %mask, %1 : memref<?xi16>, vector<[4]xi1>, vector<[4]xi16>
  return
}

// CHECK-LABEL: replicate:
// CHECK: ld1rw
func.func @replicate(%a: memref<f32>) -> vector<[4]xf32> {
  %0 = memref.load %a[] : memref<f32>
  %1 = vector.broadcast %0 : f32 to vector<[4]xf32>
  return %1 : vector<[4]xf32>
}

// CHECK-LABEL: gather_and_scatter:
// CHECK: ld1w {{.*}}.s, sxtw #2]
// CHECK: st1w {{.*}}.s, sxtw #2]
func.func @gather_and_scatter(%a: memref<?xf32>, %b: memref<?xf32>, %i: index, %at: vector<[4]xi32>, %mask: vector<[4]xi1>) {
  %zero = arith.constant dense<0.0> : vector<[4]xf32>
  %0 = vector.gather %a[%i] [%at], %mask, %zero : memref<?xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  vector.scatter %b[%i] [%at], %mask, %0 : memref<?xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xf32>
  return
}

// CHECK-LABEL: reductions:
// CHECK-DAG: faddv
// CHECK-DAG: fadda
// CHECK-DAG: fmaxv
// CHECK-DAG: sminv
func.func @reductions(%a: vector<[4]xf32>, %b: vector<[4]xf32>, %c: vector<[8]xi16>) -> (f32, f32, f32, i16) {
  %0 = vector.reduction <add>, %a fastmath<reassoc> : vector<[4]xf32> into f32
  %1 = vector.reduction <add>, %b : vector<[4]xf32> into f32
  %2 = vector.reduction <maximumf>, %a : vector<[4]xf32> into f32
  %3 = vector.reduction <minsi>, %c : vector<[8]xi16> into i16
  return %0, %1, %2, %3 : f32, f32, f32, i16
}

// CHECK-LABEL: masked_arithmetic:
// CHECK: fadd z0.s, p0/m, z0.s, z1.s
func.func @masked_arithmetic(%mask: vector<[4]xi1>, %a: vector<[4]xf32>, %b: vector<[4]xf32>) -> vector<[4]xf32> {
  %0 = arith.addf %a, %b : vector<[4]xf32>
  %1 = arith.select %mask, %0, %a : vector<[4]xi1>, vector<[4]xf32>
  return %1 : vector<[4]xf32>
}
