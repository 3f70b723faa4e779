// Upstream's arm_sme ops, each against scalar loops or plain vector ops.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,256 --sizes=M=0/3/50,N=5

!tile = vector<[4]x[4]xf32>
!row = vector<[4]xf32>
!matrix = memref<8x8xf32>

func.func @vertical(%a: !matrix, %out: !matrix, %m: index, %n: index) attributes {armature.shapes = "_,_,M,N"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -2.5 : f32
  %mask = vector.create_mask %m, %n : vector<[4]x[4]xi1>
  %t = arm_sme.tile_load %a[%c0, %c0], %pad, %mask layout<vertical> : !matrix, !tile
  arm_sme.tile_store %t, %out[%c0, %c0] : !matrix, !tile
  %zero = arm_sme.zero : !tile
  arm_sme.tile_store %zero, %a[%c0, %c0], %mask layout<vertical> : !matrix, !tile
  return
}

func.func @vertical_reference(%a: !matrix, %out: !matrix, %m: index, %n: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -2.5 : f32
  %zero = arith.constant dense<0.0> : !tile
  %mask = vector.create_mask %m, %n : vector<[4]x[4]xi1>
  %rows = vector.transfer_read %a[%c0, %c0], %pad, %mask : !matrix, !tile
  %t = vector.transpose %rows, [1, 0] : !tile to !tile
  vector.transfer_write %t, %out[%c0, %c0] : !tile, !matrix
  vector.transfer_write %zero, %a[%c0, %c0], %mask : !tile, !matrix
  return
}

// The original of a copy, and of each update, keeps its contents.
func.func @slices(%a: !matrix, %b: !matrix, %line: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = vector.create_mask %c3 : vector<[4]xi1>
  %t = vector.load %a[%c0, %c0] : !matrix, !tile
  %copy = arm_sme.copy_tile %t : !tile
  %column = arm_sme.extract_tile_slice %t[%c3] layout<vertical> : !row from !tile
  %u = arm_sme.insert_tile_slice %column, %copy[%c1] : !row into !tile
  %v = arm_sme.load_tile_slice %line[%c0], %two, %u, %c0 : memref<8xf32>, vector<[4]xi1>, !tile
  vector.store %v, %b[%c0, %c0] : !matrix, !tile
  arm_sme.store_tile_slice %t, %c1, %two, %line[%c0] : memref<8xf32>, vector<[4]xi1>, !tile
  return
}

func.func @slices_reference(%a: !matrix, %b: !matrix, %line: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 0.0 : f32
  %two = vector.create_mask %c3 : vector<[4]xi1>
  %t = vector.transfer_read %a[%c0, %c0], %pad : !matrix, !tile
  %columns = vector.transpose %t, [1, 0] : !tile to !tile
  %column = vector.extract %columns[3] : !row from !tile
  %u = vector.insert %column, %t[1] : !row into !tile
  %loaded = vector.transfer_read %line[%c0], %pad, %two : memref<8xf32>, !row
  %v = vector.insert %loaded, %u[0] : !row into !tile
  vector.transfer_write %v, %b[%c0, %c0] : !tile, !matrix
  %row = vector.extract %t[1] : !row from !tile
  vector.transfer_write %row, %line[%c0], %two : !row, memref<8xf32>
  return
}

func.func @length() -> index {
  %words = arm_sme.streaming_vl <word>
  return %words : index
}

func.func @length_reference() -> index {
  %c4 = arith.constant 4 : index
  %vscale = vector.vscale
  %words = arith.muli %vscale, %c4 : index
  return %words : index
}

!sums = vector<[4]x[4]xi32>
!bytes = vector<[16]xi8>
!shorts = vector<[8]xi16>

// Each op has factors of its own, so that no two errors cancel.
func.func @integer_products(%a: memref<9x32xi8>, %b: memref<5x16xi16>, %out: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0, %c0] : memref<9x32xi8>, vector<9x[16]xi8>
  %y = vector.load %b[%c0, %c0] : memref<5x16xi16>, vector<5x[8]xi16>
  %x0 = vector.extract %x[0] : !bytes from vector<9x[16]xi8>
  %x1 = vector.extract %x[1] : !bytes from vector<9x[16]xi8>
  %x2 = vector.extract %x[2] : !bytes from vector<9x[16]xi8>
  %x3 = vector.extract %x[3] : !bytes from vector<9x[16]xi8>
  %x4 = vector.extract %x[4] : !bytes from vector<9x[16]xi8>
  %x5 = vector.extract %x[5] : !bytes from vector<9x[16]xi8>
  %x6 = vector.extract %x[6] : !bytes from vector<9x[16]xi8>
  %x7 = vector.extract %x[7] : !bytes from vector<9x[16]xi8>
  %x8 = vector.extract %x[8] : !bytes from vector<9x[16]xi8>
  %y0 = vector.extract %y[0] : !shorts from vector<5x[8]xi16>
  %y1 = vector.extract %y[1] : !shorts from vector<5x[8]xi16>
  %y2 = vector.extract %y[2] : !shorts from vector<5x[8]xi16>
  %y3 = vector.extract %y[3] : !shorts from vector<5x[8]xi16>
  %y4 = vector.extract %y[4] : !shorts from vector<5x[8]xi16>
  %0 = arm_sme.smopa_4way %x0, %x1 : !bytes, !bytes into !sums
  %1 = arm_sme.smops_4way %x1, %x2 acc(%0) : !bytes, !bytes into !sums
  %2 = arm_sme.sumopa_4way %x2, %x3 acc(%1) : !bytes, !bytes into !sums
  %3 = arm_sme.sumops_4way %x3, %x4 acc(%2) : !bytes, !bytes into !sums
  %4 = arm_sme.usmopa_4way %x4, %x5 acc(%3) : !bytes, !bytes into !sums
  %5 = arm_sme.usmops_4way %x5, %x6 acc(%4) : !bytes, !bytes into !sums
  %6 = arm_sme.umopa_4way %x6, %x7 acc(%5) : !bytes, !bytes into !sums
  %7 = arm_sme.umops_4way %x7, %x8 acc(%6) : !bytes, !bytes into !sums
  %8 = arm_sme.smopa_2way %y0, %y1 acc(%7) : !shorts, !shorts into !sums
  %9 = arm_sme.smops_2way %y1, %y2 acc(%8) : !shorts, !shorts into !sums
  %10 = arm_sme.umopa_2way %y2, %y3 acc(%9) : !shorts, !shorts into !sums
  %11 = arm_sme.umops_2way %y3, %y4 acc(%10) : !shorts, !shorts into !sums
  arm_sme.tile_store %11, %out[%c0, %c0] : memref<8x8xi32>, !sums
  return
}

// Bit 0 of `kind` subtracts, and bits 1 and 2 make the right and left unsigned.
func.func private @term(%x: i32, %y: i32, %bits: i32, %kind: index) -> i32 {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %flags = arith.index_cast %kind : index to i32
  %flags1 = arith.shrui %flags, %c1 : i32
  %flags2 = arith.shrui %flags, %c2 : i32
  %subtracts = arith.trunci %flags : i32 to i1
  %y_unsigned = arith.trunci %flags1 : i32 to i1
  %x_unsigned = arith.trunci %flags2 : i32 to i1
  %x_low = arith.andi %x, %bits : i32
  %y_low = arith.andi %y, %bits : i32
  %left = arith.select %x_unsigned, %x_low, %x : i32
  %right = arith.select %y_unsigned, %y_low, %y : i32
  %product = arith.muli %left, %right : i32
  %zero = arith.constant 0 : i32
  %negated = arith.subi %zero, %product : i32
  %term = arith.select %subtracts, %negated, %product : i32
  return %term : i32
}

func.func @integer_products_reference(%a: memref<9x32xi8>, %b: memref<5x16xi16>, %out: memref<8x8xi32>) {
  %zero = arith.constant 0 : i32
  %byte = arith.constant 0xff : i32
  %short = arith.constant 0xffff : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = func.call @length_reference() : () -> index
  scf.for %row = %c0 to %n step %c1 {
    scf.for %column = %c0 to %n step %c1 {
      %four_way = affine.for %k = 0 to 32 iter_args(%sum = %zero) -> i32 {
        %op = affine.apply affine_map<(k) -> (k floordiv 4)>(%k)
        %next = arith.addi %op, %c1 : index
        %i = affine.apply affine_map<(k, i) -> (4 * i + k mod 4)>(%k, %row)
        %j = affine.apply affine_map<(k, j) -> (4 * j + k mod 4)>(%k, %column)
        %x = memref.load %a[%op, %i] : memref<9x32xi8>
        %y = memref.load %a[%next, %j] : memref<9x32xi8>
        %wide_x = arith.extsi %x : i8 to i32
        %wide_y = arith.extsi %y : i8 to i32
        %term = func.call @term(%wide_x, %wide_y, %byte, %op) : (i32, i32, i32, index) -> i32
        %new = arith.addi %sum, %term : i32
        affine.yield %new : i32
      }
      %total = affine.for %k = 0 to 8 iter_args(%sum = %four_way) -> i32 {
        %op = affine.apply affine_map<(k) -> (k floordiv 2)>(%k)
        %kind = affine.apply affine_map<(op) -> (op mod 2 + 6 * (op floordiv 2))>(%op)
        %next = arith.addi %op, %c1 : index
        %i = affine.apply affine_map<(k, i) -> (2 * i + k mod 2)>(%k, %row)
        %j = affine.apply affine_map<(k, j) -> (2 * j + k mod 2)>(%k, %column)
        %x = memref.load %b[%op, %i] : memref<5x16xi16>
        %y = memref.load %b[%next, %j] : memref<5x16xi16>
        %wide_x = arith.extsi %x : i16 to i32
        %wide_y = arith.extsi %y : i16 to i32
        %term = func.call @term(%wide_x, %wide_y, %short, %kind) : (i32, i32, i32, index) -> i32
        %new = arith.addi %sum, %term : i32
        affine.yield %new : i32
      }
      memref.store %total, %out[%row, %column] : memref<8x8xi32>
    }
  }
  return
}

func.func @float_products(%h: memref<16xf16>, %b: memref<16xbf16>, %f: memref<8xf32>, %out: !matrix, %m: index)
    attributes {armature.shapes = "_,_,_,_,M"} {
  %c0 = arith.constant 0 : index
  %x = vector.load %h[%c0] : memref<16xf16>, vector<[8]xf16>
  %y = vector.load %b[%c0] : memref<16xbf16>, vector<[8]xbf16>
  %z = vector.load %f[%c0] : memref<8xf32>, !row
  %rows = vector.create_mask %m : vector<[4]xi1>
  %all = arith.constant dense<true> : vector<[4]xi1>
  %0 = arm_sme.outerproduct %z, %z kind<sub> masks(%rows, %all) : !row, !row
  %1 = arm_sme.fmopa_2way %x, %x acc(%0) : vector<[8]xf16>, vector<[8]xf16> into !tile
  %2 = arm_sme.fmops_2way %y, %y acc(%1) : vector<[8]xbf16>, vector<[8]xbf16> into !tile
  arm_sme.tile_store %2, %out[%c0, %c0] : !matrix, !tile
  return
}

func.func private @square_pairs(%pairs: vector<[8]xf32>) -> !tile {
  %even, %odd = vector.deinterleave %pairs : vector<[8]xf32> -> !row
  %first = vector.outerproduct %even, %even : !row, !row
  %both = vector.outerproduct %odd, %odd, %first : !row, !row
  return %both : !tile
}

func.func @float_products_reference(%h: memref<16xf16>, %b: memref<16xbf16>, %f: memref<8xf32>, %out: !matrix, %m: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.load %h[%c0] : memref<16xf16>, vector<[8]xf16>
  %y = vector.load %b[%c0] : memref<16xbf16>, vector<[8]xbf16>
  %z = vector.load %f[%c0] : memref<8xf32>, !row
  %rows = vector.create_mask %m : vector<[4]xi1>
  %active = vector.transfer_read %f[%c0], %pad, %rows : memref<8xf32>, !row
  %wide_x = arith.extf %x : vector<[8]xf16> to vector<[8]xf32>
  %wide_y = arith.extf %y : vector<[8]xbf16> to vector<[8]xf32>
  %0 = vector.outerproduct %active, %z : !row, !row
  %1 = func.call @square_pairs(%wide_x) : (vector<[8]xf32>) -> !tile
  %2 = func.call @square_pairs(%wide_y) : (vector<[8]xf32>) -> !tile
  %less = arith.subf %1, %0 : !tile
  %t = arith.subf %less, %2 : !tile
  vector.transfer_write %t, %out[%c0, %c0] : !tile, !matrix
  return
}

func.func @quadwords(%a: memref<2x4xi64>, %out: memref<2x4xi64>) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloca() : memref<64xi8>
  %longs = memref.view %bytes[%c0][] : memref<64xi8> to memref<2x4xi64>
  %quads = memref.view %bytes[%c0][] : memref<64xi8> to memref<2x2xi128>
  memref.copy %a, %longs : memref<2x4xi64> to memref<2x4xi64>
  %t = arm_sme.tile_load %quads[%c0, %c0] : memref<2x2xi128>, vector<[1]x[1]xi128>
  arm_sme.tile_store %t, %quads[%c0, %c0] layout<vertical> : memref<2x2xi128>, vector<[1]x[1]xi128>
  memref.copy %longs, %out : memref<2x4xi64> to memref<2x4xi64>
  return
}

func.func @quadwords_reference(%a: memref<2x4xi64>, %out: memref<2x4xi64>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %from = memref.expand_shape %a [[0], [1, 2]] output_shape [2, 2, 2] : memref<2x4xi64> into memref<2x2x2xi64>
  %to = memref.expand_shape %out [[0], [1, 2]] output_shape [2, 2, 2] : memref<2x4xi64> into memref<2x2x2xi64>
  memref.copy %a, %out : memref<2x4xi64> to memref<2x4xi64>
  %t = vector.transfer_read %from[%c0, %c0, %c0], %pad : memref<2x2x2xi64>, vector<[1]x[1]x2xi64>
  %u = vector.transpose %t, [1, 0, 2] : vector<[1]x[1]x2xi64> to vector<[1]x[1]x2xi64>
  vector.transfer_write %u, %to[%c0, %c0, %c0] : vector<[1]x[1]x2xi64>, memref<2x2x2xi64>
  return
}

func.func @intrinsics(%a: memref<16xi16>, %out: memref<8xi32>, %line: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %all = arith.constant dense<true> : vector<[8]xi1>
  %words = arith.constant dense<true> : vector<[4]xi1>
  %x = vector.load %a[%c0] : memref<16xi16>, !shorts
  %old = vector.load %line[%c0] : memref<8xi32>, vector<[4]xi32>
  %address = armature.address %out[%c0] : memref<8xi32>
  "arm_sme.intr.zero"() <{tile_mask = 0x44 : i32}> : () -> ()
  "arm_sme.intr.ld1w.horiz"(%words, %address, %one) <{tile_id = 2 : i32}> : (vector<[4]xi1>, !llvm.ptr, i32) -> ()
  "arm_sme.intr.write.vert"(%two, %words, %old) <{tile_id = 2 : i32}> : (i32, vector<[4]xi1>, vector<[4]xi32>) -> ()
  "arm_sme.intr.umops.za32"(%all, %all, %x, %x) <{tile_id = 2 : i32}> : (vector<[8]xi1>, vector<[8]xi1>, !shorts, !shorts) -> ()
  "arm_sme.intr.st1w.vert"(%words, %address, %two) <{tile_id = 2 : i32}> : (vector<[4]xi1>, !llvm.ptr, i32) -> ()
  %row = "arm_sme.intr.read.horiz"(%old, %words, %one) <{tile_id = 2 : i32}> : (vector<[4]xi32>, vector<[4]xi1>, i32) -> vector<[4]xi32>
  vector.store %row, %line[%c0] : memref<8xi32>, vector<[4]xi32>
  return
}

func.func @intrinsics_reference(%a: memref<16xi16>, %out: memref<8xi32>, %line: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant dense<0> : !sums
  %x = vector.load %a[%c0] : memref<16xi16>, !shorts
  %loaded = vector.load %out[%c0] : memref<8xi32>, vector<[4]xi32>
  %old = vector.load %line[%c0] : memref<8xi32>, vector<[4]xi32>
  %rows = vector.insert %loaded, %zero[1] : vector<[4]xi32> into !sums
  %columns = vector.transpose %rows, [1, 0] : !sums to !sums
  %both = vector.insert %old, %columns[2] : vector<[4]xi32> into !sums
  %wide = arith.extui %x : !shorts to vector<[8]xi32>
  %even, %odd = vector.deinterleave %wide : vector<[8]xi32> -> vector<[4]xi32>
  %first = vector.outerproduct %even, %even : vector<[4]xi32>, vector<[4]xi32>
  %products = vector.outerproduct %odd, %odd, %first : vector<[4]xi32>, vector<[4]xi32>
  %flipped = arith.subi %both, %products : !sums
  %t = vector.transpose %flipped, [1, 0] : !sums to !sums
  %column = vector.extract %flipped[2] : vector<[4]xi32> from !sums
  %row = vector.extract %t[1] : vector<[4]xi32> from !sums
  vector.store %column, %out[%c0] : memref<8xi32>, vector<[4]xi32>
  vector.store %row, %line[%c0] : memref<8xi32>, vector<[4]xi32>
  return
}

func.func @scan(%a: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %start = arith.constant dense<7> : vector<[4]xi32>
  %t = vector.load %a[%c0, %c0] : memref<8x8xi32>, !sums
  %sums, %last = vector.scan <add>, %t, %start {inclusive = false, reduction_dim = 1} : !sums, vector<[4]xi32>
  vector.store %sums, %a[%c0, %c0] : memref<8x8xi32>, !sums
  return
}

func.func @scan_reference(%a: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant 7 : i32
  %n = func.call @length_reference() : () -> index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 iter_args(%sum = %start) -> i32 {
      %x = memref.load %a[%i, %j] : memref<8x8xi32>
      memref.store %sum, %a[%i, %j] : memref<8x8xi32>
      %next = arith.addi %sum, %x : i32
      scf.yield %next : i32
    }
  }
  return
}
