// With quantised weights the last reduced loop is the depth, however short. The runs that a copy
// joins may then be of unknown number.

// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=1/5

func.func @filter_rows(%x: memref<16x16x4xi8>, %k: memref<8x?x3x4xi4>, %y: memref<10x10x8xi32>)
    attributes {armature.shapes = "16x16x4,8xHx3x4,10x10x8"} {
  linalg.generic {
      indexing_maps = [affine_map<(y, x, f, i, c, j) -> (y + i, x + 2 * j, c)>,
                       affine_map<(y, x, f, i, c, j) -> (f, i, j, c)>,
                       affine_map<(y, x, f, i, c, j) -> (y, x, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%x, %k : memref<16x16x4xi8>, memref<8x?x3x4xi4>) outs(%y : memref<10x10x8xi32>) {
  ^bb0(%pixel: i8, %code: i4, %old: i32):
    %left = arith.extsi %pixel : i8 to i32
    %right = arith.extsi %code : i4 to i32
    %product = arith.muli %left, %right : i32
    %sum = arith.addi %old, %product : i32
    linalg.yield %sum : i32
  }
  return
}
