// Operands that share memory, within one op and from one op to the next.

// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128
// RUN: armature run %s --mcpu=cortex-m55 --check

#id = affine_map<(i) -> (i)>
!front = memref<99xf32, strided<[1]>>
!back = memref<99xf32, strided<[1], offset: 1>>

func.func @in_place(%x: memref<100xf32>, %y: memref<100xf32>) {
  linalg.add ins(%x, %y : memref<100xf32>, memref<100xf32>) outs(%x : memref<100xf32>)
  return
}

// Each element needs the one that the previous iteration wrote.
func.func @prefix_sums(%x: memref<100xf32>) {
  %front = memref.subview %x[0] [99] [1] : memref<100xf32> to !front
  %back = memref.subview %x[1] [99] [1] : memref<100xf32> to !back
  linalg.add ins(%front, %back : !front, !back) outs(%back : !back)
  return
}

func.func @subtract_first(%x: memref<100xf32>) {
  %c0 = arith.constant 0 : index
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : memref<100xf32>) {
  ^bb0(%v: f32):
    %first = memref.load %x[%c0] : memref<100xf32>
    %r = arith.subf %v, %first : f32
    linalg.yield %r : f32
  }
  return
}

func.func private @add_twice(%a: !front, %t: !front, %out: !back) {
  linalg.add ins(%a, %a : !front, !front) outs(%t : !front)
  linalg.add ins(%a, %a : !front, !front) outs(%out : !back)
  return
}

// The first op overwrites what the second reads.
func.func @between_ops(%x: memref<100xf32>, %y: memref<100xf32>) {
  %front = memref.subview %x[0] [99] [1] : memref<100xf32> to !front
  %back = memref.subview %y[1] [99] [1] : memref<100xf32> to !back
  func.call @add_twice(%front, %front, %back) : (!front, !front, !back) -> ()
  return
}

func.func @halves(%x: memref<2x50xf32>) {
  %top = memref.subview %x[0, 0] [1, 50] [1, 1] : memref<2x50xf32> to memref<50xf32, strided<[1]>>
  %bottom = memref.subview %x[1, 0] [1, 50] [1, 1] : memref<2x50xf32> to memref<50xf32, strided<[1], offset: 50>>
  linalg.negf ins(%top : memref<50xf32, strided<[1]>>) outs(%bottom : memref<50xf32, strided<[1], offset: 50>>)
  return
}
