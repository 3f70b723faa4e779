// RUN: armature run %s --mcpu=cortex-a76 --check --data=extreme
// RUN: armature run %s --mcpu=cortex-m55 --entry=nibble --input=-3 | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=cortex-a76 --armature-pipeline | FileCheck %s --check-prefix=IR

// IR: llvm.mlir.global private {{.*}} @half(5.000000e-01 : f32)
memref.global "private" constant @half : memref<f32> = dense_resource<half>

func.func @scalar_resource() -> f32 {
  %global = memref.get_global @half : memref<f32>
  %x = memref.load %global[] : memref<f32>
  return %x : f32
}

// The runner fills the spare bits of a negative i4 with its sign.
// IR-LABEL: llvm.func @spare_bits(
// IR: %[[BYTE:.*]] = llvm.load {{.*}} -> i8
// IR: llvm.trunc %[[BYTE]] : i8 to i4
func.func @spare_bits(%codes: memref<16xi4>, %bytes: memref<16xi8>) {
  affine.for %i = 0 to 16 {
    %code = affine.load %codes[%i] : memref<16xi4>
    %byte = arith.extui %code : i4 to i8
    affine.store %byte, %bytes[%i] : memref<16xi8>
  }
  return
}

// CHECK: 13
func.func @nibble(%byte: i8) -> i32 {
  %c0 = arith.constant 0 : index
  %room = memref.alloca() : memref<1xi8>
  memref.store %byte, %room[%c0] : memref<1xi8>
  %view = memref.view %room[%c0][] : memref<1xi8> to memref<1xi4>
  %word = func.call @extend(%view) : (memref<1xi4>) -> i32
  return %word : i32
}
func.func private @extend(%codes: memref<1xi4>) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %code = memref.load %codes[%c0] : memref<1xi4>
  %word = arith.extui %code : i4 to i32
  return %word : i32
}

func.func @odd_resource(%x: tensor<2xi48>) -> tensor<2xi48> {
  %bias = arith.constant dense_resource<bias> : tensor<2xi48>
  %y = arith.addi %x, %bias : tensor<2xi48>
  return %y : tensor<2xi48>
}

{-# dialect_resources: {builtin: {half: "0x040000000000003F", bias: "0x08000000010203040506FFFFFFFFFFFF"}} #-}
