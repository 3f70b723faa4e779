// LLVM 22 takes the lowest bit of vscale for 1, unless it is hidden.

// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all --sizes=5

func.func @parity(%x: index) -> index {
  %v = vector.vscale
  %bit = arith.index_cast %v : index to i1
  %odd = arith.index_castui %bit : i1 to index
  %product = arith.muli %x, %odd : index
  return %product : index
}

// The scalar tail starts at 7 rounded down to whole vectors: 4 or 0.
func.func @tail(%a: memref<7xi32, strided<[?]>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %minus4 = arith.constant -4 : index
  %v = vector.vscale
  %mask = arith.muli %v, %minus4 : index
  %first = arith.andi %c7, %mask : index
  %last = memref.load %a[%c0] : memref<7xi32, strided<[?]>>
  %unused = scf.for %i = %first to %c7 step %c1 iter_args(%before = %last) -> i32 {
    %x = memref.load %a[%i] : memref<7xi32, strided<[?]>>
    memref.store %before, %a[%i] : memref<7xi32, strided<[?]>>
    scf.yield %x : i32
  } {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>, vectorize = <disable = true>>}
  return
}
