// Offsets past 4 GiB are computed in 64 bits. Only the pages that are touched are real.

// RUN: armature run %s --mcpu=neoverse-v2 --self-check
// RUN: armature run %s --mcpu=apple-m4 --self-check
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

// Each kernel runs on rows that are 128 MiB apart, and on a compact copy of them.
!far = memref<48x48xf32, strided<[33554432, 1]>>
!near = memref<48x48xf32>
!far_image = memref<1x48x6x8xf32, strided<[1610612736, 33554432, 8, 1]>>
!far_result = memref<1x46x4x8xf32, strided<[1610612736, 33554432, 8, 1], offset: 64>>
!near_result = memref<1x46x4x8xf32, strided<[2304, 48, 8, 1]>>
!far_output = memref<48x48xf32, strided<[33554432, 1], offset: 64>>
#same = affine_map<(i, j) -> (i, j)>
#none = affine_map<(i, j) -> ()>

func.func private @count_differences(%far: !far_output, %near: !near) -> i32 {
  %zero = arith.constant 0 : i32
  %count = memref.alloca() : memref<i32>
  memref.store %zero, %count[] : memref<i32>
  linalg.generic {indexing_maps = [#same, #same, #none], iterator_types = ["reduction", "reduction"]}
      ins(%far, %near : !far_output, !near) outs(%count : memref<i32>) {
  ^bb0(%x: f32, %y: f32, %sum: i32):
    %differs = arith.cmpf une, %x, %y : f32
    %one = arith.extui %differs : i1 to i32
    %next = arith.addi %sum, %one : i32
    linalg.yield %next : i32
  }
  %total = memref.load %count[] : memref<i32>
  return %total : i32
}

func.func @kernels() -> i32 {
  %m = memref.alloc() : memref<48x33554432xf32>
  %a = memref.subview %m[0, 0] [48, 48] [1, 1] : memref<48x33554432xf32> to !far
  %c = memref.subview %m[0, 64] [48, 48] [1, 1] : memref<48x33554432xf32> to !far_output
  %near_a = memref.alloca() : !near
  %near_c = memref.alloca() : !near
  affine.for %i = 0 to 48 {
    affine.for %j = 0 to 48 {
      %number = affine.apply affine_map<(i, j) -> ((i * 3 + j) mod 11)>(%i, %j)
      %integer = arith.index_cast %number : index to i32
      %x = arith.sitofp %integer : i32 to f32
      affine.store %x, %a[%i, %j] : !far
      affine.store %x, %near_a[%i, %j] : !near
    }
  }
  linalg.transpose ins(%a : !far) outs(%c : !far_output) permutation = [1, 0]
  linalg.matmul ins(%a, %a : !far, !far) outs(%c : !far_output)
  linalg.transpose ins(%near_a : !near) outs(%near_c : !near) permutation = [1, 0]
  linalg.matmul ins(%near_a, %near_a : !near, !near) outs(%near_c : !near)

  %taps = memref.alloca() : memref<3x3x8xf32>
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%taps : memref<3x3x8xf32>)
  %image = memref.reinterpret_cast %m to offset: [0], sizes: [1, 48, 6, 8], strides: [1610612736, 33554432, 8, 1]
      : memref<48x33554432xf32> to !far_image
  %result = memref.reinterpret_cast %m to offset: [64], sizes: [1, 46, 4, 8], strides: [1610612736, 33554432, 8, 1]
      : memref<48x33554432xf32> to !far_result
  linalg.depthwise_conv_2d_nhwc_hwc ins(%image, %taps : !far_image, memref<3x3x8xf32>) outs(%result : !far_result)
  %near_image = memref.reinterpret_cast %near_a to offset: [0], sizes: [1, 48, 6, 8], strides: [2304, 48, 8, 1]
      : !near to memref<1x48x6x8xf32>
  %near_result = memref.reinterpret_cast %near_c to offset: [0], sizes: [1, 46, 4, 8], strides: [2304, 48, 8, 1]
      : !near to !near_result
  linalg.depthwise_conv_2d_nhwc_hwc ins(%near_image, %taps : memref<1x48x6x8xf32>, memref<3x3x8xf32>)
      outs(%near_result : !near_result)

  %differences = call @count_differences(%c, %near_c) : (!far_output, !near) -> i32
  memref.dealloc %m : memref<48x33554432xf32>
  return %differences : i32
}
