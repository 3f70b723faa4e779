// The header is valid C and C++, whatever the names.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: armature compile %s --mcpu=apple-m4 -o out.o --header='9 a*.h'
// RUN: FileCheck %s < '9 a*.h'
// DEFINE: %{flags} = --target=aarch64-linux-gnu -mcpu=apple-m4 -ffreestanding -fsyntax-only -Wall -Wextra -Werror -trigraphs
// RUN: armature compile %s --mcpu=apple-m4 --prefix=other_ --emit=mlir -o out.mlir --header=other.h
// RUN: clang %{flags} -x c -std=c99 -include other.h '9 a*.h'
// RUN: clang %{flags} -x c++ -std=c++20 -include other.h '9 a*.h'
// RUN: not armature compile %s --mcpu=apple-m4 --prefix=a-b -o out.o 2>&1 | grep 'must be a C identifier'

// CHECK: #define ARMATURE_MAIN_INPUT0_SHAPE {1, 4}
// CHECK: #define ARMATURE_MAIN_INPUT0_ELEMENTS 4
// CHECK: #define ARMATURE_MAIN_INPUT0_SCALE 5.0000000000000000e-01
// CHECK: #define ARMATURE_MAIN_INPUT0_ZERO_POINT (128)
// CHECK: #define ARMATURE_MAIN_WORKSPACE_BYTES 0
// CHECK: #define ARMATURE_MAIN_STACK_BYTES 0
// CHECK: int32_t armature_main(
// CHECK-NEXT: const uint8_t *input0,
!q = tensor<1x4x!quant.uniform<u8:f32, 0.5:128>>
func.func @main(%a: !q) -> !q attributes {tf.entry_function = {inputs = "*/ #error \\", outputs = "??/"}} {
  return %a : !q
}

// CHECK-DAG: int32_t armature_a_b(
// CHECK-DAG: int32_t armature_a_b_{{[0-9]+}}(
func.func @"a.b"(%a: tensor<?xf16>, %x: f16) -> (tensor<?xf16>, f16) {
  return %a, %x : tensor<?xf16>, f16
}
func.func @"a-b"(%a: tensor<i1>) -> tensor<i1> {
  return %a : tensor<i1>
}

// CHECK-DAG: ARMATURE_SYMBOL("class");
// CHECK-DAG: ARMATURE_SYMBOL("gr\303\266\303\237e \042*\057");
// CHECK-DAG: __arm_streaming __arm_inout("za");
// CHECK-DAG: const armature_memref_2d_f32 *input0)
func.func @class(%x: i32) -> i32 {
  return %x : i32
}
func.func @"größe \"*/"() {
  return
}
func.func @shared() attributes {arm_streaming, arm_inout_za} {
  return
}
func.func @kernel(%m: memref<?x4xf32>) attributes {llvm.emit_c_interface} {
  return
}
