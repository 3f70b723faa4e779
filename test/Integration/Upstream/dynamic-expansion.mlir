// Upstream's lowering crashes where one dimension splits into several of dynamic size.
// RUN: armature run %s --mcpu=neoverse-v2 --self-check
// RUN: armature run %s --mcpu=cortex-m55 --self-check

memref.global "private" constant @numbers : memref<12xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

func.func private @last(%x: memref<?xi32, strided<[?], offset: ?>>, %rows: index, %columns: index) -> i32 attributes {no_inline} {
  %matrix = memref.expand_shape %x [[0, 1]] output_shape [%rows, %columns]
      : memref<?xi32, strided<[?], offset: ?>> into memref<?x?xi32, strided<[?, ?], offset: ?>>
  %one = arith.constant 1 : index
  %element = memref.load %matrix[%one, %one] : memref<?x?xi32, strided<[?, ?], offset: ?>>
  return %element : i32
}

func.func @check() -> i32 {
  %all = memref.get_global @numbers : memref<12xi32>
  %odd = memref.subview %all[1] [6] [2] : memref<12xi32> to memref<6xi32, strided<[2], offset: 1>>
  %any = memref.cast %odd : memref<6xi32, strided<[2], offset: 1>> to memref<?xi32, strided<[?], offset: ?>>
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %element = call @last(%any, %two, %three) : (memref<?xi32, strided<[?], offset: ?>>, index, index) -> i32
  %nine = arith.constant 9 : i32
  %error = arith.subi %element, %nine : i32
  return %error : i32
}
