// RUN: split-file %s %t
// RUN: armature-opt %t/valid.mlir --armature-prepare-tensors | FileCheck %t/valid.mlir
// RUN: armature run %t/valid.mlir --mcpu=cortex-m55 --input=7 | FileCheck %t/valid.mlir --check-prefix=VALUES
// RUN: armature-opt %t/freed.mlir --armature-prepare-tensors --verify-diagnostics

//--- valid.mlir
// A tensor that is named before its buffer is written sees the writes. A later one is a snapshot.
// CHECK-LABEL: @early
// CHECK:       linalg.fill
// CHECK:       memref.copy
// CHECK:       memref.store
// CHECK:       memref.copy
// VALUES:      result 0: 3xi32 = [7, 14, 7]
// VALUES:      result 1: 3xi32 = [7, 7, 7]
func.func @early(%x: i32) -> (tensor<3xi32>, tensor<3xi32>) {
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc() : memref<3xi32>
  %early = bufferization.to_tensor %buffer : memref<3xi32> to tensor<3xi32>
  linalg.fill ins(%x : i32) outs(%buffer : memref<3xi32>)
  %filled = bufferization.to_tensor %buffer : memref<3xi32> to tensor<3xi32>
  %twice = arith.addi %x, %x : i32
  memref.store %twice, %buffer[%c1] : memref<3xi32>
  return %early, %filled : tensor<3xi32>, tensor<3xi32>
}

//--- freed.mlir
func.func @freed(%x: i32) -> tensor<3xi32> {
  %buffer = memref.alloc() : memref<3xi32>
  // expected-error @+1 {{comes before any write to its buffer, and is used after that is freed}}
  %early = bufferization.to_tensor %buffer : memref<3xi32> to tensor<3xi32>
  linalg.fill ins(%x : i32) outs(%buffer : memref<3xi32>)
  memref.dealloc %buffer : memref<3xi32>
  return %early : tensor<3xi32>
}
