// A long sum keeps the assertion in its body, which ZA cannot check.
// RUN: not armature run %s --mcpu=apple-m4 2>&1 | FileCheck %s

// CHECK: it printed: not zero
func.func @sum(%a0: memref<64x1024xi32>, %o: memref<64xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i,j)->(i,j)>, affine_map<(i,j)->(i)>], iterator_types = ["parallel","reduction"]}
    ins(%a0 : memref<64x1024xi32>) outs(%o : memref<64xi32>)  {
  ^bb0(%x0: i32, %s: i32):
    %c = arith.constant 0 : i32
    %p = arith.cmpi eq, %x0, %c : i32
    cf.assert %p, "not zero"
    %r = arith.addi %s, %x0 : i32
    linalg.yield %r : i32
  }
  return
}
