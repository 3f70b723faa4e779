// A tosa.custom calls a C function that the header declares.

// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o --header=%t.h
// RUN: FileCheck %s < %t.h
// RUN: clang --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -ffreestanding -O1 -Wall -Werror -include %t.h -c %S/Inputs/custom-ops.c -o %t.m55.o
// RUN: armature run %s --mcpu=cortex-m55 --link=%t.m55.o --check --entry=main
// RUN: clang --target=aarch64-linux-gnu -ffreestanding -O1 -include %t.h -c %S/Inputs/custom-ops.c -o %t.a64.o
// RUN: armature run %s --mcpu=apple-m4 --link=%t.a64.o --check --entry=main
// RUN: not armature run %s --mcpu=cortex-m55 --link=%t.m55.o --entry=fails 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: @fails called a custom op that failed
// RUN: not armature run %s --mcpu=cortex-m55 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: nothing defines armature_custom_Add

// RUN: sed 's/-> tensor<1xui8>/-> tensor<?xui8>/; s/%lost : tensor<1xui8>/%lost : tensor<?xui8>/' %s > %t.mlir
// RUN: not armature compile %t.mlir --mcpu=cortex-m55 -o %t.o 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: error: 'tosa.custom' op "Add" gives 'tensor<?xui8>', whose shape nothing can tell
// RUN: armature compile %t.mlir --mcpu=cortex-m55 -o %t.o --sizes=1

// CHECK: custom op "Add" of "vendor"
// CHECK: int32_t armature_custom_Add(
// CHECK-NEXT: const int16_t *input0, const size_t *input0_shape,
// CHECK-NEXT: int16_t *output0, const size_t *output0_shape,
// CHECK-NEXT: int32_t *output1, const size_t *output1_shape,
// CHECK-NEXT: const char *attributes, size_t attributes_bytes);
// CHECK: custom op "Add" of "*\057"
// CHECK: int32_t armature_custom_Add_2(
// CHECK-NEXT: const uint8_t *input0, const size_t *input0_shape,
// CHECK-NEXT: uint8_t *output0,

// The op adds the bytes of its attributes to each element, and counts the elements.
// Its second input here is a slice with gaps between its rows.
func.func @main(%x: tensor<4x6xi16>) -> (tensor<3x2xi16>, tensor<i32>) {
  %square = arith.muli %x, %x : tensor<4x6xi16>
  %y, %first = tosa.custom %square {domain_name = "vendor", operator_name = "Add", implementation_attrs = "\01\00\02"}
      : (tensor<4x6xi16>) -> (tensor<4x6xi16>, tensor<i32>)
  %part = tensor.extract_slice %y[1, 3] [3, 2] [1, 1] : tensor<4x6xi16> to tensor<3x2xi16>
  %z, %second = tosa.custom %part {domain_name = "vendor", operator_name = "Add", implementation_attrs = "\05"}
      : (tensor<3x2xi16>) -> (tensor<3x2xi16>, tensor<i32>)
  %count = arith.addi %first, %second : tensor<i32>
  return %z, %count : tensor<3x2xi16>, tensor<i32>
}

func.func @main_reference(%x: tensor<4x6xi16>) -> (tensor<3x2xi16>, tensor<i32>) {
  %eight = arith.constant dense<8> : tensor<3x2xi16>
  %count = arith.constant dense<30> : tensor<i32>
  %part = tensor.extract_slice %x[1, 3] [3, 2] [1, 1] : tensor<4x6xi16> to tensor<3x2xi16>
  %square = arith.muli %part, %part : tensor<3x2xi16>
  %z = arith.addi %square, %eight : tensor<3x2xi16>
  return %z, %count : tensor<3x2xi16>, tensor<i32>
}

func.func @fails(%x: tensor<?xui8>) -> tensor<1xui8> {
  %lost = tosa.custom %x {domain_name = "*/", operator_name = "Add", implementation_attrs = ""} : (tensor<?xui8>) -> tensor<1xui8>
  return %lost : tensor<1xui8>
}
