// A long concatenation is copied into one buffer: the output, where it is a result.

// RUN: armature-opt %s --armature-create-entries --armature-prepare-tensors | FileCheck %s --implicit-check-not=insert_slice
// RUN: armature run %s --mcpu=cortex-m55 --check

!t = tensor<2x3xi16>

// CHECK-LABEL:    @armature_result
// CHECK-NOT:      memref.alloc
// CHECK-COUNT-30: memref.subview %arg2
func.func @result(%a: !t, %b: !t) -> tensor<2x90xi16> {
  %c = tensor.concat dim(1) %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<2x90xi16>
  return %c : tensor<2x90xi16>
}

// CHECK-LABEL:    @armature_temporary
// CHECK:          %[[WHOLE:.*]] = memref.alloc
// CHECK-COUNT-30: memref.subview %[[WHOLE]]
func.func @temporary(%a: !t, %b: !t) -> tensor<60x3xi16> {
  %c = tensor.concat dim(0) %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b, %a, %b
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<60x3xi16>
  %d = arith.muli %c, %c : tensor<60x3xi16>
  return %d : tensor<60x3xi16>
}

// With no heap, a dynamic chain must be computed in the output from its start.
// CHECK-LABEL: @armature_dynamic
func.func @dynamic(%x: tensor<1xi16>, %t0: tensor<?xi16>) -> tensor<?xi16> {
  %t1 = tensor.insert_slice %x into %t0[0] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t2 = tensor.insert_slice %x into %t1[1] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t3 = tensor.insert_slice %x into %t2[2] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t4 = tensor.insert_slice %x into %t3[3] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t5 = tensor.insert_slice %x into %t4[4] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t6 = tensor.insert_slice %x into %t5[5] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t7 = tensor.insert_slice %x into %t6[6] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t8 = tensor.insert_slice %x into %t7[7] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t9 = tensor.insert_slice %x into %t8[8] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t10 = tensor.insert_slice %x into %t9[9] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t11 = tensor.insert_slice %x into %t10[10] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t12 = tensor.insert_slice %x into %t11[11] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t13 = tensor.insert_slice %x into %t12[12] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t14 = tensor.insert_slice %x into %t13[13] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t15 = tensor.insert_slice %x into %t14[14] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t16 = tensor.insert_slice %x into %t15[15] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t17 = tensor.insert_slice %x into %t16[16] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t18 = tensor.insert_slice %x into %t17[17] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t19 = tensor.insert_slice %x into %t18[18] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t20 = tensor.insert_slice %x into %t19[19] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t21 = tensor.insert_slice %x into %t20[20] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t22 = tensor.insert_slice %x into %t21[21] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t23 = tensor.insert_slice %x into %t22[22] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t24 = tensor.insert_slice %x into %t23[23] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t25 = tensor.insert_slice %x into %t24[24] [1] [1] : tensor<1xi16> into tensor<?xi16>
  %t26 = tensor.insert_slice %x into %t25[25] [1] [1] : tensor<1xi16> into tensor<?xi16>
  return %t26 : tensor<?xi16>
}
