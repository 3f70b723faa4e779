// Buffers that cross a call or a return, beside ops with regions.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-bufferize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=5

!matrix = tensor<?x?xi32>

func.func private @double(%x: !matrix) -> !matrix attributes {no_inline} {
  %y = linalg.add ins(%x, %x : !matrix, !matrix) outs(%x : !matrix) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: func private @corner
// CHECK:       %[[VIEW:.*]] = memref.subview
// CHECK:       %[[COPY:.*]] = memref.alloc
// CHECK:       ins(%[[VIEW]] : {{.*}} outs(%[[COPY]] :
func.func private @corner(%x: !matrix, %n: index) -> !matrix attributes {no_inline} {
  %y = tensor.extract_slice %x[0, 0] [%n, %n] [1, 1] : !matrix to !matrix
  return %y : !matrix
}

// CHECK-LABEL: @armature_slices
// CHECK:       %[[VIEW:.*]] = memref.subview
// CHECK:       ins(%[[VIEW]] :
// CHECK:       call @double
func.func @slices(%a: !matrix) -> !matrix {
  %c2 = arith.constant 2 : index
  %b = arith.muli %a, %a : !matrix
  %part = tensor.extract_slice %b[0, 0] [3, 4] [1, 1] : !matrix to tensor<3x4xi32>
  %any = tensor.cast %part : tensor<3x4xi32> to !matrix
  %c = call @double(%any) : (!matrix) -> !matrix
  %d = call @corner(%c, %c2) : (!matrix, index) -> !matrix
  return %d : !matrix
}
func.func @slices_reference(%a: !matrix) -> !matrix {
  %c2 = arith.constant 2 : index
  %r = tensor.generate %c2, %c2 {
  ^bb0(%i: index, %j: index):
    %x = tensor.extract %a[%i, %j] : !matrix
    %square = arith.muli %x, %x : i32
    %y = arith.addi %square, %square : i32
    tensor.yield %y : i32
  } : !matrix
  return %r : !matrix
}

func.func @regions(%a: !matrix, %count: memref<1xi32>) -> !matrix {
  %c0 = arith.constant 0 : index
  %b = call @double(%a) : (!matrix) -> !matrix
  %c = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  %old = memref.generic_atomic_rmw %count[%c0] : memref<1xi32> {
  ^bb0(%x: i32):
    %y = arith.addi %x, %x : i32
    memref.atomic_yield %y : i32
  }
  return %c : !matrix
}
