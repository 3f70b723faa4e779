// A detached kernel with a loop that leads LLVM to the low bit of vscale links
// with a caller from `armature`.

// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: armature-opt kernel.mlir --armature-set-target=cpu=neoverse-v2 --armature-pipeline --armature-detach \
// RUN:   | mlir-translate --mlir-to-llvmir | opt -O2 | llc -filetype=obj -o kernel.o
// RUN: sed 's/@short_rows/@call_reference/' kernel.mlir > twin.mlir && cat twin.mlir caller.mlir > both.mlir
// RUN: armature run both.mlir --mcpu=neoverse-v2 --link=kernel.o --check --vector-bits=all

//--- kernel.mlir
!from = memref<16x7xi8>
!to = memref<16x7xi8, strided<[?, ?], offset: ?>>
func.func @short_rows(%a: !from, %b: !to) {
  linalg.map ins(%a : !from) outs(%b : !to) (%x: i8, %old: i8) {
    %row = linalg.index 0 : index
    %n = arith.index_cast %row : index to i8
    %sum = arith.addi %x, %n : i8
    linalg.yield %sum : i8
  }
  return
}

//--- caller.mlir
func.func private @short_rows(!from, !to)
func.func @call(%a: !from, %b: !to) {
  call @short_rows(%a, %b) : (!from, !to) -> ()
  return
}
