// LLVM would multiply these two Q15 fractions as Q31.
// RUN: armature run %s --mcpu=cortex-a76 --check
// RUN: armature compile %s --mcpu=cortex-a76 --emit=asm -o - | FileCheck %s --implicit-check-not=sqdmulh

// CHECK: main:
func.func @main(%a: memref<2xi16>, %b: memref<2xi16>, %c: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %fifteen = arith.constant dense<15> : vector<2xi32>
  %most = arith.constant dense<32767> : vector<2xi32>
  %x = vector.load %a[%c0] : memref<2xi16>, vector<2xi16>
  %y = vector.load %b[%c0] : memref<2xi16>, vector<2xi16>
  %wide_x = arith.extsi %x : vector<2xi16> to vector<2xi32>
  %wide_y = arith.extsi %y : vector<2xi16> to vector<2xi32>
  %product = arith.muli %wide_x, %wide_y : vector<2xi32>
  %high = arith.shrsi %product, %fifteen : vector<2xi32>
  %clamped = arith.minsi %high, %most : vector<2xi32>
  vector.store %clamped, %c[%c0] : memref<2xi32>, vector<2xi32>
  return
}
