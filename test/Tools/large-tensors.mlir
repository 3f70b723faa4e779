// Offsets past 4 GiB are computed in 64 bits. Only the pages that are touched are real.

// RUN: armature run %s --mcpu=neoverse-v2 --self-check
// RUN: not armature compile %s --mcpu=cortex-m55 -o %t.o 2>&1 | grep 'larger than this target'

!large = memref<5x1073741840xi8>
!edge = memref<5x16xi8, strided<[1073741840, 1], offset: 1073741824>>
func.func private @number_rows(%edge: !edge) attributes {no_inline} {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%edge : !edge) {
  ^bb0(%old: i8):
    %i = linalg.index 0 : index
    %row = arith.index_cast %i : index to i8
    linalg.yield %row : i8
  }
  return
}

func.func @last_row() -> i8 {
  %four = arith.constant 4 : i8
  %m = memref.alloc() : !large
  %edge = memref.subview %m[0, 1073741824] [5, 16] [1, 1] : !large to !edge
  call @number_rows(%edge) : (!edge) -> ()
  %last = affine.load %m[4, 1073741839] : !large
  memref.dealloc %m : !large
  %difference = arith.subi %last, %four : i8
  return %difference : i8
}
