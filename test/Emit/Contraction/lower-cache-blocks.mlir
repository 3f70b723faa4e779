// DEFINE: %{batches} = armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan --armature-bufferize \
// DEFINE:   --armature-select-plans --armature-lower-batches
// RUN: %{batches} --armature-lower-cache-blocks --canonicalize --cse | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,2048 --sizes=M=1/37,N=3/150,K=0/5/16/41

// RUN: %{batches} | not armature-opt --armature-lower-packing --armature-emit-kernels 2>&1 | FileCheck %s --check-prefix=UNCUT
// UNCUT: error: 'armature.pack' op does not follow the plan

#plan = #armature.plan<kernel = "sve-tiles", blocks = [24, 64, 16, 0]>

// The output holds the partial sums.
// CHECK-LABEL: @three_axes
// CHECK: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: scf.for %[[M:.*]] = %c0 to %c48 step %c24
// CHECK-NEXT: %[[ROWS:.*]] = armature.block %[[WHOLE]] along "m" from %[[M]] size %c24
// CHECK-NEXT: scf.for %[[N:.*]] = %c0 to %c100 step %c64
// CHECK: %[[WIDTH:.*]] = arith.minsi
// CHECK-NEXT: %[[COLUMNS:.*]] = armature.block %[[ROWS]] along "n" from %[[N]] size %[[WIDTH]]
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %c32 step %c16
// CHECK-NEXT: %[[BLOCK:.*]] = armature.block %[[COLUMNS]] along "k" from %[[K]] size %c16
// CHECK: %[[SUMS:.*]] = armature.partial_sums %[[BLOCK]] first %{{[0-9]*}} last %{{[0-9]*$}}
// CHECK-NEXT: armature.multiply %[[SUMS]]
func.func @three_axes(%a: memref<48x32xf32>, %b: memref<32x100xf32>, %c: memref<48x100xf32>) {
  linalg.matmul {armature.kernel = #plan} ins(%a, %b : memref<48x32xf32>, memref<32x100xf32>) outs(%c : memref<48x100xf32>)
  return
}

// A narrower output cannot, so they wait in a buffer of one block.
// CHECK-LABEL: partial_sums(
// CHECK: %[[BUFFER:.*]] = memref.alloca() {{.*}} : memref<24x64xi32>
// CHECK: armature.partial_sums {{.*}} in %[[BUFFER]]
func.func @partial_sums(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi8>
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  %sums = linalg.matmul {armature.kernel = #plan} ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  %bytes = arith.trunci %sums : tensor<?x?xi32> to tensor<?x?xi8>
  return %bytes : tensor<?x?xi8>
}

// A block of K takes whole rows of the filter where they fit.
// CHECK-LABEL: @filter_rows
// CHECK: scf.for %[[ROW:.*]] = %c0 to %c3 step %c1
// CHECK-NEXT: armature.block %{{.*}} along "outer-k" from %[[ROW]] size %c1
// CHECK-NOT: along "k"
// CHECK: armature.multiply
func.func @filter_rows(%x: memref<1x6x6x4xf32>, %w: memref<3x3x4x8xf32>, %y: memref<1x4x4x8xf32>) {
  linalg.conv_2d_nhwc_hwcf {armature.kernel = #plan} ins(%x, %w : memref<1x6x6x4xf32>, memref<3x3x4x8xf32>) outs(%y : memref<1x4x4x8xf32>)
  return
}
