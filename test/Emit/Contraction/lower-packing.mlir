// DEFINE: %{blocks} = armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan-contractions \
// DEFINE:   --armature-select-plans --armature-lower-batches --armature-lower-cache-blocks
// RUN: %{blocks} --armature-lower-packing --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,2048

// What each step prints can be read back, and then finished.
// RUN: %{blocks} | armature-opt --armature-lower-packing --canonicalize | armature-opt --armature-emit-kernels \
// RUN:   | armature run --mcpu=neoverse-v2 --check --reference-file=%s -

// RUN: %{blocks} | not armature-opt --armature-emit-kernels 2>&1 | FileCheck %s --check-prefix=UNPACKED
// UNPACKED: error: 'armature.multiply' op does not follow the plan

memref.global "private" constant @weights : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>

// The right operand is converted once for all rows, and the left a few rows at a time.
// CHECK-LABEL: @copies
// CHECK-DAG: %[[LHS:.*]] = memref.alloca() {{.*}} : memref<480xf32>
// CHECK-DAG: %[[RHS:.*]] = memref.alloca() {{.*}} : memref<1280xf32>
// CHECK: %[[BLOCK:.*]] = armature.block %{{.*}} along "n"
// CHECK-NEXT: %[[COPY:.*]] = armature.pack "rhs" of %[[BLOCK]] as "lanes-contiguous" in %[[RHS]]
// CHECK-NEXT: %[[PANELS:.*]] = armature.pack "rhs" of %[[COPY]] as "panels"
// CHECK-NEXT: scf.for
// CHECK: %[[ROWS:.*]] = armature.block %[[PANELS]] along "lhs-rows"
// CHECK-NEXT: %[[READY:.*]] = armature.pack "lhs" of %[[ROWS]] as "k-contiguous" in %[[LHS]]
// CHECK-NEXT: armature.multiply %[[READY]]
func.func @copies(%a: memref<50x20xf16>, %b: memref<20x100xf16>, %c: memref<50x100xf32>) {
  linalg.matmul {armature.kernel = #armature.plan<kernel = "sve-tiles", operands = f32, blocks = [0, 64, 0, 24]>}
      ins(%a, %b : memref<50x20xf16>, memref<20x100xf16>) outs(%c : memref<50x100xf32>)
  return
}

// CHECK-LABEL: @constant
// CHECK: %[[GLOBAL:.*]] = memref.get_global @packed_weights_1
// CHECK: ^bb0(%[[WHOLE:.*]]: !armature.product):
// CHECK-NEXT: armature.pack "rhs" of %[[WHOLE]] as "constant" in %[[GLOBAL]]
// Zeros fill the panel to a vector.
// CHECK: @packed_weights_1 : memref<8xf32> = dense<[1.000000e+00, 2.000000e+00, 3.000000e+00, 0.000000e+00, 4.0
func.func @constant(%a: memref<9x2xf32>, %c: memref<9x3xf32>) {
  %w = memref.get_global @weights : memref<2x3xf32>
  linalg.matmul {armature.kernel = "sve-tiles"} ins(%a, %w : memref<9x2xf32>, memref<2x3xf32>) outs(%c : memref<9x3xf32>)
  return
}
