// --profile charges each layer, by its name, with its own code and its calls.

// RUN: armature run %s --mcpu=cortex-m55 --entry=network --sizes=8 --profile --check | FileCheck %s
// CHECK:      modelled cycles ms share floor floor/cost busiest pipe layer
// 8 x 16 x 32 multiplies, two in a cycle.
// CHECK:      {{[0-9]+}}% 2,048 {{[0-9]+}}% M55Unit{{[A-Za-z]+ [0-9]+}}% dense/1 contraction
// 8 x 32 elements in and out, two in a cycle.
// CHECK-NEXT: {{[0-9]+}}% 256 {{[0-9]+}}% M55UnitLoadStore {{[0-9]+}}% layers.mlir:[[@LINE+4]]
func.func @network(%x: memref<?x16xf32>, %w: memref<16x32xf32>, %y: memref<?x32xf32>,
                   %p: memref<8x32xf32>, %q: memref<8x32xf32>) {
  linalg.matmul ins(%x, %w : memref<?x16xf32>, memref<16x32xf32>) outs(%y : memref<?x32xf32>) loc("dense/1")
  linalg.abs ins(%p : memref<8x32xf32>) outs(%q : memref<8x32xf32>)
  return
}

// RUN: armature run %s --mcpu=apple-m4 --entry=shares --profile | FileCheck %s --check-prefix=SHARED
// SHARED:      100,{{[0-9]+}} 0.025{{[0-9]}} 25% - - branch 50% short call
// SHARED-NEXT: {{(299|300),[0-9]+}} 0.07{{[67][0-9]}} 75% - - branch 50% long call
func.func private @spin(%count: i64) attributes {no_inline} {
  %left = llvm.inline_asm has_side_effects "1: subs $0, $0, #1\nb.ne 1b", "=r,0,~{cc}" %count : (i64) -> i64
  return
}
func.func @shares() {
  %short = arith.constant 100000 : i64
  %long = arith.constant 300000 : i64
  func.call @spin(%short) : (i64) -> () loc("short")
  func.call @spin(%long) : (i64) -> () loc("long")
  return
}

// A line table must not make a function that switches mode call a support routine.
// RUN: armature run %s --mcpu=apple-m4 --entry=switches --profile | FileCheck %s --check-prefix=SWITCH
// SWITCH: {{[0-9]+}}% only
func.func @switches(%a: memref<64xf32>) attributes {arm_locally_streaming} {
  linalg.abs ins(%a : memref<64xf32>) outs(%a : memref<64xf32>) loc("only")
  return
}

// RUN: armature run %s --mcpu=apple-m4 --entry=floors --profile | FileCheck %s --check-prefix=FLOORS
// 128 x 128 x 64 multiplies, 16 x 16 in a cycle.
// FLOORS: 4,096 {{[0-9]+}}% za {{[0-9]+}}% product contraction
// A maximum, a subtraction, six steps for `exp` and a scaling: 9 x 16,384 lanes, 16 in a cycle on
// the core. ZA could take the sum.
// FLOORS: 9,2{{[0-9][0-9]}} {{[0-9]+}}% vector {{[0-9]+}}% softmax
func.func @floors(%x: tensor<128x64xf32>, %w: tensor<64x128xf32>,
                  %s: tensor<32x512xf32>) -> (tensor<128x128xf32>, tensor<32x512xf32>) {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<128x128xf32>
  %y = linalg.fill ins(%zero : f32) outs(%room : tensor<128x128xf32>) -> tensor<128x128xf32>
  %product = linalg.matmul ins(%x, %w : tensor<128x64xf32>, tensor<64x128xf32>)
      outs(%y : tensor<128x128xf32>) -> tensor<128x128xf32> loc("product")
  %empty = tensor.empty() : tensor<32x512xf32>
  %softmax = linalg.softmax dimension(1) ins(%s : tensor<32x512xf32>)
      outs(%empty : tensor<32x512xf32>) -> tensor<32x512xf32> loc("softmax")
  return %product, %softmax : tensor<128x128xf32>, tensor<32x512xf32>
}

// The floor follows sizes that are known only at the call: 10 steps of 5 x 160 lanes, 16 in a cycle.
// RUN: armature run %s --mcpu=neoverse-v2 --entry=dynamic --shapes=5x160 --profile | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: 50{{[0-9]}} {{[0-9]+}}% {{.*}}% softmax
func.func @dynamic(%s: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %softmax = linalg.softmax dimension(1) ins(%s : tensor<?x?xf32>)
      outs(%s : tensor<?x?xf32>) -> tensor<?x?xf32> loc("softmax")
  return %softmax : tensor<?x?xf32>
}

// A copy stores 4,096 bytes, two vectors in a cycle.
// RUN: armature run %s --mcpu=neoverse-v2 --entry=copies --profile | FileCheck %s --check-prefix=COPY
// COPY: % 128 {{.*}}% out materialize_in_destination
func.func @copies(%from: memref<1024xf32>, %to: memref<1024xf32>) {
  %values = bufferization.to_tensor %from restrict : memref<1024xf32> to tensor<1024xf32>
  bufferization.materialize_in_destination %values in writable %to
      : (tensor<1024xf32>, memref<1024xf32>) -> () loc("out")
  return
}

// The data decides how many rows of a state are written, so there is no floor.
// RUN: armature run %s --mcpu=cortex-m55 --entry=update --state=update:0:0 --profile | FileCheck %s --check-prefix=ROWS
// ROWS: {{[0-9]+}}% - - {{.*}} update generic
#each = affine_map<(i, j) -> (i, j)>
func.func @update(%old: tensor<64x256xf32>, %new: tensor<256xf32>, %at: index) -> tensor<64x256xf32> {
  %room = tensor.empty() : tensor<64x256xf32>
  %next = linalg.generic {indexing_maps = [#each, affine_map<(i, j) -> (j)>, #each], iterator_types = ["parallel", "parallel"]}
      ins(%old, %new : tensor<64x256xf32>, tensor<256xf32>) outs(%room : tensor<64x256xf32>) {
  ^bb0(%kept: f32, %given: f32, %unused: f32):
    %row = linalg.index 0 : index
    %is = arith.cmpi eq, %row, %at : index
    %chosen = arith.select %is, %given, %kept : f32
    linalg.yield %chosen : f32
  } -> tensor<64x256xf32> loc("update")
  return %next : tensor<64x256xf32>
}
