// A pair of --state applies to each function that has both positions, or to
// the one that it names.

// RUN: armature compile %s --mcpu=cortex-m55 --state=2:1,small:0:0 -o %t.o --header=- | FileCheck %s
// CHECK: /* output1 is written over input2. */
// CHECK: armature_prefill(
// CHECK-NEXT: const float *input0,
// CHECK-NEXT: int32_t input1,
// CHECK-NEXT: {{^ *}}float *input2,
// CHECK-NEXT: float *output0,
// CHECK-NEXT: void *workspace);
// CHECK: /* output1 is written over input2. */
// CHECK: armature_decode(
// CHECK: armature_small(
// CHECK-NEXT: {{^ *}}int8_t *input0,
// CHECK-NEXT: size_t input0_size0,
// CHECK-NEXT: void *workspace);

// DEFINE: %{fail} = not armature compile %s --mcpu=cortex-m55 -o %t.o 2>&1
// RUN: %{fail} --state=2 | FileCheck %s --check-prefix=SYNTAX
// RUN: %{fail} --state=2:1, | FileCheck %s --check-prefix=SYNTAX
// RUN: %{fail} --state=-1:0 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: --state={{.*}}: expected two positions, as in 2:1 or decode:2:1
// RUN: %{fail} --state=3:0 | FileCheck %s --check-prefix=NONE
// NONE: error: --state=3:0: no public function on tensors has both positions
// RUN: %{fail} --state=other:0:0 | FileCheck %s --check-prefix=NAME
// NAME: error: --state=other:0:0: no public function on tensors has that name
// RUN: %{fail} --state=decode:3:0 | FileCheck %s --check-prefix=RANGE
// RANGE: error: --state=decode:3:0: in @decode, there are 3 arguments and 2 results, which count from 0
// RUN: %{fail} --state=1:0 | FileCheck %s --check-prefix=TYPE
// TYPE: state-pairs.mlir:{{.*}} error: --state=1:0: in @prefill, the argument is 'i32' and the result is 'tensor<4xf32>'
// RUN: %{fail} --state=2:1,decode:2:0 | FileCheck %s --check-prefix=TWICE
// RUN: %{fail} --state=2:1,decode:0:1 | FileCheck %s --check-prefix=TWICE
// TWICE: in @decode, result 1 is already written over argument 2

func.func @prefill(%x: tensor<4xf32>, %n: i32, %cache: tensor<8xf32>) -> (tensor<4xf32>, tensor<8xf32>) {
  return %x, %cache : tensor<4xf32>, tensor<8xf32>
}
func.func @decode(%x: tensor<8xf32>, %n: i32, %cache: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  return %x, %cache : tensor<8xf32>, tensor<8xf32>
}
func.func @small(%x: tensor<?xi8>) -> tensor<4xi8> {
  %y = arith.constant dense<1> : tensor<4xi8>
  return %y : tensor<4xi8>
}
