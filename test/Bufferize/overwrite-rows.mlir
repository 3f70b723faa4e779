// Blocks of rows between products of dynamic size replace what they read.
// DEFINE: %{bufferize} = armature-opt %t.mlir --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan --armature-bufferize
// RUN: sed s/STEP/10/ %s > %t.mlir
// RUN: %{bufferize} | FileCheck %s --implicit-check-not='memref.alloc({{.*}}memref<3x20x?xf32>'
// RUN: armature run %t.mlir --mcpu=neoverse-v2 --check
// RUN: armature run %t.mlir --mcpu=apple-m4 --check --vector-bits=128,512
// RUN: armature run %t.mlir --mcpu=cortex-m55 --check

// Blocks that overlap must all read the old rows.
// RUN: sed s/STEP/5/ %s > %t.mlir
// RUN: %{bufferize} | FileCheck %s --check-prefixes=CHECK,APART
// RUN: armature run %t.mlir --mcpu=neoverse-v2 --check

// CHECK: memref.alloc({{.*}}memref<60x?xf32>
// APART: memref.alloc({{.*}}memref<3x20x?xf32>
func.func @scores(%queries: tensor<60x8xf32>, %keys: tensor<8x70xf32>, %values: tensor<70x8xf32>, %seeds: tensor<1xi32>) -> tensor<60x8xf32> {
  %c0 = arith.constant 0 : index
  %last = arith.constant 31 : i32
  %least = arith.constant 37 : i32
  %seed = tensor.extract %seeds[%c0] : tensor<1xi32>
  %more = arith.andi %seed, %last : i32
  %filled = arith.addi %more, %least : i32
  %n = arith.index_cast %filled : i32 to index
  %k = tensor.extract_slice %keys[0, 0] [8, %n] [1, 1] : tensor<8x70xf32> to tensor<8x?xf32>
  %v = tensor.extract_slice %values[0, 0] [%n, 8] [1, 1] : tensor<70x8xf32> to tensor<?x8xf32>
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty(%n) : tensor<60x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<60x?xf32>) -> tensor<60x?xf32>
  %scores = linalg.matmul ins(%queries, %k : tensor<60x8xf32>, tensor<8x?xf32>) outs(%zeros : tensor<60x?xf32>) -> tensor<60x?xf32>
  %heads = tensor.expand_shape %scores [[0, 1], [2]] output_shape [3, 20, %n] : tensor<60x?xf32> into tensor<3x20x?xf32>
  %apart = tensor.empty(%n) : tensor<3x20x?xf32>
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 11 : index
  %step = arith.constant STEP : index
  %soft = scf.for %head = %c0 to %c3 step %c1 iter_args(%outer = %apart) -> tensor<3x20x?xf32> {
    %all = scf.for %row = %c0 to %end step %step iter_args(%inner = %outer) -> tensor<3x20x?xf32> {
      %x = tensor.extract_slice %heads[%head, %row, 0] [1, 10, %n] [1, 1, 1] : tensor<3x20x?xf32> to tensor<10x?xf32>
      %block = tensor.empty(%n) : tensor<10x?xf32>
      %y = linalg.abs ins(%x : tensor<10x?xf32>) outs(%block : tensor<10x?xf32>) -> tensor<10x?xf32>
      %z = linalg.sqrt ins(%y : tensor<10x?xf32>) outs(%block : tensor<10x?xf32>) -> tensor<10x?xf32>
      %next = tensor.insert_slice %z into %inner[%head, %row, 0] [1, 10, %n] [1, 1, 1] : tensor<10x?xf32> into tensor<3x20x?xf32>
      scf.yield %next : tensor<3x20x?xf32>
    }
    scf.yield %all : tensor<3x20x?xf32>
  }
  %weights = tensor.collapse_shape %soft [[0, 1], [2]] : tensor<3x20x?xf32> into tensor<60x?xf32>
  %none = arith.constant dense<0.0> : tensor<60x8xf32>
  %mixed = linalg.matmul ins(%weights, %v : tensor<60x?xf32>, tensor<?x8xf32>) outs(%none : tensor<60x8xf32>) -> tensor<60x8xf32>
  return %mixed : tensor<60x8xf32>
}
