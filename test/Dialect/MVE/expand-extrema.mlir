// RUN: armature-opt %s --mve-expand-extrema | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --data=coarse,extreme --tolerance=0 --entry=all

func.func private @relu(%x: vector<4xf32>) -> vector<4xf32> {
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %r = arith.maximumf %x, %zero : vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @all
// CHECK: mve.vmaxnmv
// CHECK: vector.reduction <add>
func.func @all(%a: memref<256xf32>, %b: memref<256xf32>, %greatest: memref<256xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c256 = arith.constant 256 : index
  scf.for %i = %c0 to %c256 step %c4 {
    %x = vector.load %a[%i] : memref<256xf32>, vector<4xf32>
    %y = vector.load %b[%i] : memref<256xf32>, vector<4xf32>
    %least = arith.minimumf %x, %y : vector<4xf32>
    %r = func.call @relu(%least) : (vector<4xf32>) -> vector<4xf32>
    vector.store %r, %a[%i] : memref<256xf32>, vector<4xf32>
    %max = vector.reduction <maximumf>, %y : vector<4xf32> into f32
    memref.store %max, %greatest[%i] : memref<256xf32>
  }
  return
}
