// A broadcast that reads a part of the output must finish before the product starts.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128

func.func @bias_in_first_row(%a: memref<18x9xf32>, %b: memref<9x70xf32>, %c: memref<18x70xf32>) {
  %bias = memref.subview %c[0, 0] [1, 70] [1, 1] : memref<18x70xf32> to memref<70xf32, strided<[1]>>
  linalg.broadcast ins(%bias : memref<70xf32, strided<[1]>>) outs(%c : memref<18x70xf32>) dimensions = [0]
  linalg.matmul ins(%a, %b : memref<18x9xf32>, memref<9x70xf32>) outs(%c : memref<18x70xf32>)
  return
}
