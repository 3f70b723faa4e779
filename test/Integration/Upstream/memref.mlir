// The memref, scf, cf, affine, func and LLVM dialects.

// RUN: armature run %s --mcpu=neoverse-v1 --vector-bits=256 --check --sizes=0/1/7
// RUN: armature run %s --mcpu=cortex-m85 --check --sizes=0/1/7

!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @strided_copy(%in: !strided, %out: !strided) attributes {armature.shapes = "MxN,MxN"} {
  memref.copy %in, %out : !strided to !strided
  return
}

func.func private @copy_any(%from: memref<*xi16>, %to: memref<*xi16>) {
  memref.copy %from, %to : memref<*xi16> to memref<*xi16>
  return
}
func.func @unranked_copy(%in: memref<3x4xi16>, %out: memref<4x3xi16>) {
  %turned = memref.transpose %in (i, j) -> (j, i) : memref<3x4xi16> to memref<4x3xi16, strided<[1, 4]>>
  %from = memref.cast %turned : memref<4x3xi16, strided<[1, 4]>> to memref<*xi16>
  %to = memref.cast %out : memref<4x3xi16> to memref<*xi16>
  call @copy_any(%from, %to) : (memref<*xi16>, memref<*xi16>) -> ()
  return
}
func.func @unranked_copy_reference(%in: memref<3x4xi16>, %out: memref<4x3xi16>) {
  linalg.transpose ins(%in : memref<3x4xi16>) outs(%out : memref<4x3xi16>) permutation = [1, 0]
  return
}

func.func @copy_of_casts(%in: memref<3x4xi16>, %out: memref<3x4xi16>) {
  %from = memref.cast %in : memref<3x4xi16> to memref<*xi16>
  %to = memref.cast %out : memref<3x4xi16> to memref<*xi16>
  memref.copy %from, %to : memref<*xi16> to memref<*xi16>
  return
}
func.func @copy_of_casts_reference(%in: memref<3x4xi16>, %out: memref<3x4xi16>) {
  memref.copy %in, %out : memref<3x4xi16> to memref<3x4xi16>
  return
}

func.func @views(%in: memref<4x6xi32>, %bytes: memref<32xi8>) -> (i32, i32, i32, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %split = memref.expand_shape %in [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi32> into memref<4x2x3xi32>
  %joined = memref.collapse_shape %split [[0, 1], [2]] : memref<4x2x3xi32> into memref<8x3xi32>
  %column = memref.subview %joined[1, 2] [3, 1] [2, 1] : memref<8x3xi32> to memref<3xi32, strided<[6], offset: 5>>
  %a = memref.load %column[%c2] : memref<3xi32, strided<[6], offset: 5>>
  %shape = memref.alloca() : memref<2xindex>
  %c3 = arith.constant 3 : index
  affine.store %c3, %shape[0] : memref<2xindex>
  affine.store %c8, %shape[1] : memref<2xindex>
  %reshaped = memref.reshape %in(%shape) : (memref<4x6xi32>, memref<2xindex>) -> memref<?x?xi32>
  %b = memref.load %reshaped[%c2, %c1] : memref<?x?xi32>
  %diagonal = memref.reinterpret_cast %in to offset: [0], sizes: [4], strides: [7] : memref<4x6xi32> to memref<4xi32, strided<[7]>>
  %aligned = memref.assume_alignment %diagonal, 4 : memref<4xi32, strided<[7]>>
  memref.prefetch %in[%c1, %c1], read, locality<3>, data : memref<4x6xi32>
  %c = memref.load %aligned[%c2] : memref<4xi32, strided<[7]>>
  %part = memref.view %bytes[%c8][%c2] : memref<32xi8> to memref<?x4xi8>
  %x = arith.trunci %c : i32 to i8
  memref.store %x, %part[%c1, %c2] : memref<?x4xi8>
  %any = memref.cast %split : memref<4x2x3xi32> to memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  return %a, %b, %c, %rank : i32, i32, i32, index
}

func.func @atomics(%ints: memref<2xi32>, %floats: memref<3xf32>, %i: i32, %f: f32) -> (i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.atomic_rmw addi %i, %ints[%c0] : (i32, memref<2xi32>) -> i32
  %b = memref.atomic_rmw maximumf %f, %floats[%c0] : (f32, memref<3xf32>) -> f32
  %c = memref.atomic_rmw addf %f, %floats[%c1] : (f32, memref<3xf32>) -> f32
  %d = memref.generic_atomic_rmw %ints[%c1] : memref<2xi32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %i : i32
    memref.atomic_yield %new : i32
  }
  return %a, %b : i32, f32
}

func.func @atomic_products(%ints: memref<i32>, %floats: memref<f32>, %i: i32, %f: f32) {
  %a = memref.atomic_rmw muli %i, %ints[] : (i32, memref<i32>) -> i32
  %b = memref.atomic_rmw mulf %f, %floats[] : (f32, memref<f32>) -> f32
  %c = memref.generic_atomic_rmw %floats[] : memref<f32> {
  ^bb0(%old: f32):
    %new = arith.subf %f, %old : f32
    memref.atomic_yield %new : f32
  }
  return
}
func.func @atomic_products_reference(%ints: memref<i32>, %floats: memref<f32>, %i: i32, %f: f32) {
  %a = memref.load %ints[] : memref<i32>
  %b = memref.load %floats[] : memref<f32>
  %x = arith.muli %a, %i : i32
  %y = arith.mulf %b, %f : f32
  %z = arith.subf %f, %y : f32
  memref.store %x, %ints[] : memref<i32>
  memref.store %z, %floats[] : memref<f32>
  return
}

memref.global "private" constant @table : memref<2x3xindex> = dense<[[5, 4, 3], [2, 1, 0]]>
memref.global "private" constant @halves : memref<2xbf16> = dense<[1.5, -2.0]>
memref.global "private" constant @flags : memref<3xi1> = dense<[true, false, true]>
memref.global "private" @scratch : memref<4xf32> = uninitialized
func.func @globals(%n: index, %x: f32) -> (index, bf16, i1, f32) {
  %c1 = arith.constant 1 : index
  %i = arith.andi %n, %c1 : index
  %table = memref.get_global @table : memref<2x3xindex>
  %halves = memref.get_global @halves : memref<2xbf16>
  %flags = memref.get_global @flags : memref<3xi1>
  %scratch = memref.get_global @scratch : memref<4xf32>
  memref.store %x, %scratch[%i] : memref<4xf32>
  %a = memref.load %table[%i, %c1] : memref<2x3xindex>
  %b = memref.load %halves[%i] : memref<2xbf16>
  %c = memref.load %flags[%i] : memref<3xi1>
  %d = memref.load %scratch[%i] : memref<4xf32>
  return %a, %b, %c, %d : index, bf16, i1, f32
}

func.func @grow(%in: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %n = memref.dim %in, %c0 : memref<?xi32>
  %small = memref.alloc(%n) : memref<?xi32>
  memref.copy %in, %small : memref<?xi32> to memref<?xi32>
  %more = arith.addi %n, %c3 : index
  %large = memref.realloc %small(%more) : memref<?xi32> to memref<?xi32>
  memref.store %seven, %large[%n] : memref<?xi32>
  %first = memref.load %large[%c0] : memref<?xi32>
  memref.dealloc %large : memref<?xi32>
  return %first : i32
}

// Together the trips ask for far more stack than there is.
func.func @allocas_in_loops(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1000 = arith.constant 1000 : index
  %zero = arith.constant 0 : i32
  %size = arith.addi %n, %c1000 : index
  %trips = arith.constant 3000 : index
  %sum = scf.for %i = %c0 to %trips step %c1 iter_args(%acc = %zero) -> i32 {
    %fixed = memref.alloca() : memref<1024xi32>
    %sized = memref.alloca(%size) : memref<?xi32>
    %value = arith.index_cast %i : index to i32
    %at = arith.remui %i, %c1000 : index
    memref.store %value, %fixed[%n] : memref<1024xi32>
    memref.store %value, %fixed[%at] : memref<1024xi32>
    memref.store %value, %sized[%n] : memref<?xi32>
    memref.store %value, %sized[%at] : memref<?xi32>
    %a = memref.load %fixed[%n] : memref<1024xi32>
    %b = memref.alloca_scope -> i32 {
      %inner = memref.alloca() : memref<i32>
      %loaded = memref.load %sized[%n] : memref<?xi32>
      scf.for %j = %c0 to %c1000 step %size {
        memref.store %loaded, %inner[] : memref<i32>
      }
      %result = memref.load %inner[] : memref<i32>
      memref.alloca_scope.return %result : i32
    }
    %both = arith.addi %a, %b : i32
    %next = arith.addi %acc, %both : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
func.func @allocas_in_loops_reference(%n: index) -> i32 {
  %sum = arith.constant 8997000 : i32
  return %sum : i32
}

func.func @dma(%in: memref<4x8xf32>, %out: memref<6xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %tag = memref.alloca() : memref<1xi32>
  %fast = memref.alloc() : memref<6xf32, 1>
  memref.dma_start %in[%c1, %c2], %fast[%c0], %c6, %tag[%c0], %c8, %c2 : memref<4x8xf32>, memref<6xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c6 : memref<1xi32>
  %plain = memref.memory_space_cast %fast : memref<6xf32, 1> to memref<6xf32>
  memref.copy %plain, %out : memref<6xf32> to memref<6xf32>
  memref.dealloc %fast : memref<6xf32, 1>
  return
}
func.func @dma_reference(%in: memref<4x8xf32>, %out: memref<6xf32>) {
  affine.for %i = 0 to 6 {
    %x = affine.load %in[1 + %i floordiv 2, 2 + %i mod 2] : memref<4x8xf32>
    affine.store %x, %out[%i] : memref<6xf32>
  }
  return
}

func.func @tiled_layout(%out: memref<16xf32>) {
  %tiled = memref.alloca() : memref<16xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
  affine.for %i = 0 to 16 {
    %x = affine.load %out[%i] : memref<16xf32>
    affine.store %x, %tiled[15 - %i] : memref<16xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
  }
  affine.for %i = 0 to 16 {
    %x = affine.load %tiled[%i] : memref<16xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
    affine.store %x, %out[%i] : memref<16xf32>
  }
  return
}
func.func @tiled_layout_reference(%out: memref<16xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %out[%i] : memref<16xf32>
    %y = affine.load %out[15 - %i] : memref<16xf32>
    affine.store %y, %out[%i] : memref<16xf32>
    affine.store %x, %out[15 - %i] : memref<16xf32>
  }
  return
}

func.func @parallel_loops(%m: memref<?x?xi32>) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  scf.forall (%i, %j) in (%rows, %columns) {
    %x = memref.load %m[%i, %j] : memref<?x?xi32>
    %flat = affine.linearize_index [%i, %j] by (%rows, %columns) : index
    %parts:2 = affine.delinearize_index %flat into (3) : index, index
    %k = arith.index_cast %parts#1 : index to i32
    %y = arith.addi %x, %k : i32
    memref.store %y, %m[%i, %j] : memref<?x?xi32>
  }
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) init (%zero) -> i32 {
    %x = memref.load %m[%i, %j] : memref<?x?xi32>
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %c = arith.addi %a, %b : i32
      scf.reduce.return %c : i32
    }
  }
  %trace = affine.parallel (%i) = (0) to (min(symbol(%rows), symbol(%columns))) reduce ("addi") -> i32 {
    %x = affine.if affine_set<(i) : (i mod 2 == 0)>(%i) -> i32 {
      %y = affine.load %m[%i, %i] : memref<?x?xi32>
      affine.yield %y : i32
    } else {
      affine.yield %zero : i32
    }
    affine.yield %x : i32
  }
  return %sum, %trace : i32, i32
}

llvm.func internal @triple(%x: i32) -> i32 {
  %three = llvm.mlir.constant(3 : i32) : i32
  %y = llvm.mul %x, %three : i32
  llvm.return %y : i32
}
// Its name is also that of a function in the C library.
func.func private @abs(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %done = arith.cmpi sle, %n, %one : i32
  cf.cond_br %done, ^exit(%one : i32), ^more
^more:
  %less = arith.subi %n, %one : i32
  %rest = func.call @abs(%less) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  cf.br ^exit(%product : i32)
^exit(%result: i32):
  return %result : i32
}
func.func @branches(%n: index) -> i32 {
  %x = arith.index_cast %n : index to i32
  %factorial = func.constant @abs : (i32) -> i32
  %y = scf.index_switch %n -> i32
  case 7 {
    %z = func.call_indirect %factorial(%x) : (i32) -> i32
    scf.yield %z : i32
  }
  default {
    %z = llvm.call @triple(%x) : (i32) -> i32
    scf.yield %z : i32
  }
  cf.switch %x : i32, [default: ^exit(%y : i32), 0: ^exit(%x : i32)]
^exit(%result: i32):
  return %result : i32
}

!blocked = memref<6x6xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 3, i mod 2, j mod 3)>>
func.func @product_in_blocks(%a: memref<6x6xi32>, %c: memref<6x6xi32>) {
  %blocks = memref.alloca() : !blocked
  memref.copy %a, %blocks : memref<6x6xi32> to !blocked
  linalg.matmul ins(%blocks, %a : !blocked, memref<6x6xi32>) outs(%c : memref<6x6xi32>)
  return
}
func.func @product_in_blocks_reference(%a: memref<6x6xi32>, %c: memref<6x6xi32>) {
  linalg.matmul ins(%a, %a : memref<6x6xi32>, memref<6x6xi32>) outs(%c : memref<6x6xi32>)
  return
}
