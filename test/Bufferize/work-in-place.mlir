// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-input --armature-plan --armature-bufferize \
// RUN:   --armature-work-in-place | FileCheck %s
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-plan --armature-bufferize \
// RUN:   --armature-work-in-place | FileCheck %s --check-prefix=SPEED
// RUN: armature run %s --check --mcpu=cortex-m55
// RUN: armature run %s --check --mcpu=apple-m4 --optimize=memory

!t = tensor<24x24xi32>
#same = affine_map<(i, j) -> (i, j)>

// The second product adds to the first one's result, where that lies.
// CHECK-LABEL: func.func @armature_residual(
// CHECK: %[[X:.*]] = memref.alloc()
// CHECK: into(%[[X]] :
// CHECK: extras(%[[X]] : {{[^)]*}}) into(%[[X]] :
// CHECK: factors(%[[X]] :
// CHECK: memref.dealloc %[[X]]
// SPEED-LABEL: func.func @armature_residual(
// SPEED: extras(%alloc : {{[^)]*}}) into(%alloc_1 :
func.func @residual(%a: !t, %w: !t) -> !t {
  %zeros = arith.constant dense<0> : !t
  %x = linalg.matmul ins(%a, %w : !t, !t) outs(%zeros : !t) -> !t
  %t = linalg.matmul ins(%x, %w : !t, !t) outs(%zeros : !t) -> !t
  %u = linalg.matmul ins(%t, %w : !t, !t) outs(%zeros : !t) -> !t
  %y = arith.addi %u, %x : !t
  %z = linalg.matmul ins(%y, %w : !t, !t) outs(%zeros : !t) -> !t
  return %z : !t
}

// An op that no product takes in.
// CHECK-LABEL: func.func @armature_elementwise(
// CHECK: %[[X:.*]] = memref.alloc()
// CHECK-NOT: memref.alloc()
// CHECK: linalg.generic {{.*}} ins(%[[X]], {{[^)]*}}) outs(%[[X]] :
func.func @elementwise(%a: !t, %w: !t) -> !t {
  %zeros = arith.constant dense<0> : !t
  %x = linalg.matmul ins(%a, %w : !t, !t) outs(%zeros : !t) -> !t
  %room = tensor.empty() : !t
  %y = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%x : !t) outs(%room : !t) {
  ^bb0(%element: i32, %unused: i32):
    %row = linalg.index 0 : index
    %column = linalg.index 1 : index
    %number = tensor.extract %a[%column, %row] : !t
    %mixed = arith.xori %element, %number : i32
    linalg.yield %mixed : i32
  } -> !t
  %z = linalg.matmul ins(%y, %w : !t, !t) outs(%zeros : !t) -> !t
  return %z : !t
}

// A factor is read again after the first sums are stored.
// CHECK-LABEL: func.func @armature_also_a_factor(
// CHECK: %[[X:.*]] = memref.alloc()
// CHECK: %[[Y:.*]] = memref.alloc()
// CHECK: extras(%[[X]] : {{[^)]*}}) into(%[[Y]] :
func.func @also_a_factor(%a: !t, %w: !t) -> !t {
  %zeros = arith.constant dense<0> : !t
  %x = linalg.matmul ins(%a, %w : !t, !t) outs(%zeros : !t) -> !t
  %t = linalg.matmul ins(%x, %w : !t, !t) outs(%zeros : !t) -> !t
  %y = arith.xori %t, %x : !t
  %z = linalg.matmul ins(%y, %w : !t, !t) outs(%zeros : !t) -> !t
  return %z : !t
}

// So is an operand that is also read in another order.
// CHECK-LABEL: func.func @armature_transposed(
// CHECK: %[[X:.*]] = memref.alloc()
// CHECK: %[[Y:.*]] = memref.alloc()
// CHECK: ins(%[[X]], %[[X]] : {{[^)]*}}) outs(%[[Y]] :
func.func @transposed(%a: !t, %w: !t) -> !t {
  %zeros = arith.constant dense<0> : !t
  %x = linalg.matmul ins(%a, %w : !t, !t) outs(%zeros : !t) -> !t
  %room = tensor.empty() : !t
  %t = linalg.transpose ins(%x : !t) outs(%room : !t) permutation = [1, 0]
  %y = arith.subi %t, %x : !t
  %z = linalg.matmul ins(%y, %w : !t, !t) outs(%zeros : !t) -> !t
  return %z : !t
}
