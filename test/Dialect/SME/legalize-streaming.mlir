// RUN: armature-opt %s --armature-set-target=cpu=c1-ultra --sme-legalize-streaming | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=c1-ultra features=+sme-fa64" --sme-legalize-streaming \
// RUN:   | FileCheck %s --check-prefix=FA64

// FA64-NOT: scf.for
// FA64: vector.gather
// FA64-NOT: scf.for

// CHECK-LABEL: @gather
// CHECK: scf.for
// CHECK:   scf.if
// CHECK:     llvm.load
// CHECK:     vector.insert
// CHECK-NOT: vector.gather
func.func @gather(%a: memref<?xf32>, %i: index, %o: vector<[4]xi32>, %m: vector<[4]xi1>, %x: vector<[4]xf32>)
    -> vector<[4]xf32> attributes {arm_streaming_compatible} {
  %y = vector.gather %a[%i] [%o], %m, %x
      : memref<?xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  return %y : vector<[4]xf32>
}

// CHECK-LABEL: @sums
// CHECK: scf.for
// CHECK:   arith.addf
// CHECK: vector.reduction <add>, %arg0 fastmath<reassoc>
func.func @sums(%x: vector<[4]xf32>) -> (f32, f32) attributes {arm_streaming} {
  %0 = vector.reduction <add>, %x : vector<[4]xf32> into f32
  %1 = vector.reduction <add>, %x fastmath<reassoc> : vector<[4]xf32> into f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @not_streaming
// CHECK-NEXT: vector.reduction
func.func @not_streaming(%x: vector<[4]xf32>) -> f32 {
  %0 = vector.reduction <add>, %x : vector<[4]xf32> into f32
  return %0 : f32
}
