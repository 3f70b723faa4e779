// --sizes fixes the dynamic dimensions of entries, and of the results that follow from them.

// RUN: armature compile %s --mcpu=cortex-m55 --sizes=N=3,2 -o %t.o --header=- | FileCheck %s --implicit-check-not=_size0 --implicit-check-not=_capacity
// CHECK: ARMATURE_BATCH_INPUT0_SHAPE {2, 16}
// CHECK: ARMATURE_BATCH_INPUT1_SHAPE {2, 16}
// CHECK: ARMATURE_BATCH_OUTPUT0_SHAPE {2, 16}
// CHECK: ARMATURE_NAMED_INPUT0_SHAPE {3, 2}
// CHECK: ARMATURE_NAMED_INPUT1_SHAPE {2, 7}
// CHECK: ARMATURE_NAMED_OUTPUT0_SHAPE {3, 7}

// A size that is given no value stays dynamic.
// RUN: armature compile %s --mcpu=cortex-m55 --sizes=N=3 -o %t.o --header=- | FileCheck %s --check-prefix=PART
// PART: ARMATURE_BATCH_INPUT0_SHAPE {-1, 16}
// PART: ARMATURE_NAMED_INPUT0_SHAPE {3, -1}
// PART: ARMATURE_NAMED_OUTPUT0_SHAPE {3, 7}

// DEFINE: %{fail} = not armature compile %s --mcpu=cortex-m55 -o %t.o 2>&1
// RUN: %{fail} --sizes=M=3 | FileCheck %s --check-prefix=NAME
// NAME: error: --sizes=M=3: no entry's 'armature.shapes' attribute names the size M
// RUN: %{fail} --sizes=1/2 | FileCheck %s --check-prefix=MANY
// MANY: error: --sizes=1/2: an object has one value for each size
// RUN: %{fail} --sizes=one | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: --sizes=one: 'one' is not a size
// RUN: %{fail} --sizes=4000000000 | FileCheck %s --check-prefix=LARGE
// LARGE: fix-sizes.mlir:{{.*}} is larger than this target's 32-bit index can address

func.func @batch(%x: tensor<?x16xi8>, %y: tensor<?x16xi8>) -> tensor<?x16xi32> {
  %p = tosa.cast %x : (tensor<?x16xi8>) -> tensor<?x16xi32>
  %q = tosa.cast %y : (tensor<?x16xi8>) -> tensor<?x16xi32>
  %sum = tosa.add %p, %q : (tensor<?x16xi32>, tensor<?x16xi32>) -> tensor<?x16xi32>
  return %sum : tensor<?x16xi32>
}

func.func @named(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32>
    attributes {armature.shapes = "NxK,Kx2*N+1"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%m, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %c = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}
