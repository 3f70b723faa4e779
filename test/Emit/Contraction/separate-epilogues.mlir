// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan --armature-bufferize --armature-select-plans \
// RUN:   --armature-separate-epilogues | FileCheck %s
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512,2048 --remarks 2>&1 | FileCheck %s --check-prefix=RAN

// RAN-COUNT-3: uses sme-outer-products, with a separate epilogue
// RAN: checks passed

#plan = #armature.plan<kernel = "sme-outer-products", epilogue = "separate">
#all = affine_map<(m, n) -> (m, n)>
#row = affine_map<(m, n) -> (m)>
!matrix = memref<19x19xf32>

// The sums wait in the output.
// CHECK-LABEL: in_place(
// CHECK: armature.contraction {{.*}} into(%[[C:[a-z0-9_]*]]
// CHECK-NEXT: ^bb0(%[[SUM:.*]]: f32):
// CHECK-NEXT: armature.yield %[[SUM]]
// CHECK: linalg.generic {{.*}} ins(%[[C]], %{{.*}} : memref<19x19xf32>, memref<19xf32>) outs(%[[C]]
// CHECK: arith.mulf
!tensor = tensor<19x19xf32>
func.func @in_place(%a: !tensor, %scales: tensor<19xf32>, %c: !tensor) -> !tensor {
  %sums = linalg.matmul {armature.kernel = #plan} ins(%a, %a : !tensor, !tensor) outs(%c : !tensor) -> !tensor
  %empty = tensor.empty() : !tensor
  %y = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %scales : !tensor, tensor<19xf32>) outs(%empty : !tensor) {
  ^bb0(%sum: f32, %scale: f32, %unused: f32):
    %scaled = arith.mulf %sum, %scale : f32
    linalg.yield %scaled : f32
  } -> !tensor
  return %y : !tensor
}

// A narrower output cannot hold them.
// CHECK-LABEL: narrower(
// CHECK: %[[SUMS:.*]] = memref.alloc() : memref<19x19xi32>
// CHECK: armature.contraction {{.*}} into(%[[SUMS]]
// CHECK: linalg.generic {{.*}} ins(%[[SUMS]] {{.*}} outs({{.*}} memref<19x19xi8>)
// CHECK: memref.dealloc %[[SUMS]]
func.func @narrower(%a: tensor<19x19xi8>, %c: tensor<19x19xi32>) -> tensor<19x19xi8> {
  %sums = linalg.matmul {armature.kernel = #plan} ins(%a, %a : tensor<19x19xi8>, tensor<19x19xi8>) outs(%c : tensor<19x19xi32>) -> tensor<19x19xi32>
  %bytes = arith.trunci %sums : tensor<19x19xi32> to tensor<19x19xi8>
  return %bytes : tensor<19x19xi8>
}

// Nor can one that the epilogue still reads.
// CHECK-LABEL: @reads_its_output(
// CHECK-SAME: %[[C:[a-z0-9]*]]: memref<19x19xf32>)
// CHECK: %[[SUMS:.*]] = memref.alloc() : memref<19x19xf32>
// CHECK: armature.contraction {{.*}} start(%[[C]] {{.*}} into(%[[SUMS]]
// CHECK: linalg.generic {{.*}} ins(%[[SUMS]], %[[C]] {{.*}} outs(%[[C]]
func.func @reads_its_output(%a: !matrix, %c: !matrix) {
  armature.contraction sizes [19, 19, 19] factors(%a : !matrix, %a : !matrix) extras(%c : !matrix) into(%c : !matrix)
      attributes {armature.plan = #plan, indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                                                          affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>]} {
  ^bb0(%sum: f32, %old: f32):
    %gated = arith.mulf %sum, %old : f32
    armature.yield %gated : f32
  }
  return
}

func.func @reads_its_output_reference(%a: !matrix, %c: !matrix) {
  affine.for %m = 0 to 19 {
    affine.for %n = 0 to 19 {
      %old = affine.load %c[%m, %n] : !matrix
      %sum = affine.for %k = 0 to 19 iter_args(%before = %old) -> f32 {
        %x = affine.load %a[%m, %k] : !matrix
        %y = affine.load %a[%k, %n] : !matrix
        %after = math.fma %x, %y, %before : f32
        affine.yield %after : f32
      }
      %gated = arith.mulf %sum, %old : f32
      affine.store %gated, %c[%m, %n] : !matrix
    }
  }
  return
}
