// An Arm CPU has one address space, whatever a memref calls it.
// RUN: armature run %s --mcpu=apple-m4 --check --sizes=21

func.func @numbered(%a: memref<?xf32, 1>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32, 1>
  %t = memref.alloc(%n) : memref<?xf32, 1>
  %plain = memref.memory_space_cast %t : memref<?xf32, 1> to memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32, 1>, memref<?xf32, 1>) outs(%plain : memref<?xf32>)
  memref.copy %t, %a : memref<?xf32, 1> to memref<?xf32, 1>
  memref.dealloc %t : memref<?xf32, 1>
  return
}

!fast = memref<?x?xf32, "fast">
func.func @named(%a: !fast, %b: !fast, %c: !fast) {
  linalg.matmul ins(%a, %b : !fast, !fast) outs(%c : !fast)
  return
}
