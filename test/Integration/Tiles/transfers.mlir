// Reads and writes of 2-D scalable vectors. The reference is the same program
// on vectors of a fixed length, compiled for the host by upstream's passes.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,256 \
// RUN:   --sizes=M=0/3/9/20,N=1/6/19

#transposed = affine_map<(i, j) -> (j, i)>

func.func @out_of_bounds(%a: memref<?x?xf32>, %out: memref<16x16xf32>, %part: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,NxM"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -7.5 : f32
  %t = vector.transfer_read %a[%c0, %c0], %pad : memref<?x?xf32>, vector<[8]x[8]xf32>
  vector.transfer_write %t, %out[%c0, %c0] : vector<[8]x[8]xf32>, memref<16x16xf32>
  vector.transfer_write %t, %part[%c0, %c0] : vector<[8]x[8]xf32>, memref<?x?xf32>
  return
}

// A mask has the order of the memory, whatever the permutation.
func.func @masked_transposes(%a: memref<16x16xi32>, %out: memref<2x16x16xi32>, %m: index, %n: index)
    attributes {armature.shapes = "_,_,M,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 77 : i32
  %mask = vector.create_mask %m, %n : vector<[8]x[4]xi1>
  %t = vector.transfer_read %a[%c0, %c0], %pad, %mask {permutation_map = #transposed, in_bounds = [true, true]}
      : memref<16x16xi32>, vector<[4]x[8]xi32>
  vector.transfer_write %t, %out[%c0, %c0, %c0] {in_bounds = [true, true]} : vector<[4]x[8]xi32>, memref<2x16x16xi32>
  %back = vector.transpose %t, [1, 0] : vector<[4]x[8]xi32> to vector<[8]x[4]xi32>
  vector.mask %mask {
    vector.transfer_write %back, %out[%c1, %c0, %c0] {in_bounds = [true, true]} : vector<[8]x[4]xi32>, memref<2x16x16xi32>
  } : vector<[8]x[4]xi1>
  return
}

func.func @mask_from_data(%a: memref<8x8xf32>, %b: memref<8x8xf32>, %out: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %zero_f32 = arith.constant 0.0 : f32
  %pad = arith.constant 100.0 : f32
  %zero = arith.constant dense<0.0> : vector<[4]x[4]xf32>
  %x = vector.transfer_read %a[%c0, %c0], %zero_f32 : memref<8x8xf32>, vector<[4]x[4]xf32>
  %mask = arith.cmpf ogt, %x, %zero : vector<[4]x[4]xf32>
  %y = vector.transfer_read %b[%c0, %c0], %pad, %mask {permutation_map = #transposed, in_bounds = [true, true]}
      : memref<8x8xf32>, vector<[4]x[4]xf32>
  vector.transfer_write %y, %out[%c0, %c0], %mask {in_bounds = [true, true]} : vector<[4]x[4]xf32>, memref<8x8xf32>
  vector.transfer_write %y, %a[%c0, %c0] : vector<[4]x[4]xf32>, memref<8x8xf32>
  return
}

func.func @strided(%a: memref<?x?xf64, strided<[?, ?], offset: ?>>, %out: memref<?x?xf64, strided<[?, ?], offset: ?>>)
    attributes {armature.shapes = "MxN,NxN"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f64
  %t = vector.transfer_read %a[%c0, %c0], %pad : memref<?x?xf64, strided<[?, ?], offset: ?>>, vector<[2]x[4]xf64>
  vector.transfer_write %t, %out[%c0, %c0] : vector<[2]x[4]xf64>, memref<?x?xf64, strided<[?, ?], offset: ?>>
  return
}

func.func @broadcasts(%row: memref<?xi16>, %out: memref<16x16xi16>) attributes {armature.shapes = "N"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 3 : i16
  %across = vector.transfer_read %row[%c0], %pad {permutation_map = affine_map<(i) -> (0, i)>, in_bounds = [true, false]}
      : memref<?xi16>, vector<[8]x[8]xi16>
  %down = vector.transfer_read %row[%c0], %pad {permutation_map = affine_map<(i) -> (i, 0)>, in_bounds = [false, true]}
      : memref<?xi16>, vector<[8]x[8]xi16>
  %t = arith.subi %across, %down : vector<[8]x[8]xi16>
  vector.transfer_write %t, %out[%c0, %c0] : vector<[8]x[8]xi16>, memref<16x16xi16>
  return
}

// These vectors fill only a part of a tile, or tiles of different sizes.
func.func @conversions(%a: memref<?x?xi8>, %wide: memref<16x16xf32>, %narrow: memref<?x?xf16>)
    attributes {armature.shapes = "MxN,NxM"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1 : i8
  %bytes = vector.transfer_read %a[%c0, %c0], %pad : memref<?x?xi8>, vector<[8]x[4]xi8>
  %floats = arith.sitofp %bytes : vector<[8]x[4]xi8> to vector<[8]x[4]xf32>
  vector.transfer_write %floats, %wide[%c0, %c0] : vector<[8]x[4]xf32>, memref<16x16xf32>
  %halves = arith.truncf %floats : vector<[8]x[4]xf32> to vector<[8]x[4]xf16>
  vector.transfer_write %halves, %narrow[%c0, %c0] : vector<[8]x[4]xf16>, memref<?x?xf16>
  return
}

func.func @odd_shape(%a: memref<?x?xi32>, %out: memref<12x12xi32>) attributes {armature.shapes = "MxN"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %t = vector.transfer_read %a[%c0, %c0], %pad : memref<?x?xi32>, vector<[3]x[6]xi32>
  %u = vector.transpose %t, [1, 0] : vector<[3]x[6]xi32> to vector<[6]x[3]xi32>
  vector.transfer_write %u, %out[%c0, %c0] : vector<[6]x[3]xi32>, memref<12x12xi32>
  return
}

func.func @stack_of_tiles(%a: memref<?x?x?xf32>, %out: memref<8x2x8xf32>) attributes {armature.shapes = "NxMxN"} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 2.0 : f32
  %t = vector.transfer_read %a[%c0, %c0, %c0], %pad : memref<?x?x?xf32>, vector<2x[4]x[4]xf32>
  %first = vector.extract %t[0] : vector<[4]x[4]xf32> from vector<2x[4]x[4]xf32>
  %negated = arith.negf %first : vector<[4]x[4]xf32>
  %u = vector.insert %negated, %t[0] : vector<[4]x[4]xf32> into vector<2x[4]x[4]xf32>
  %v = vector.transpose %u, [2, 0, 1] : vector<2x[4]x[4]xf32> to vector<[4]x2x[4]xf32>
  vector.transfer_write %v, %out[%c0, %c0, %c0] : vector<[4]x2x[4]xf32>, memref<8x2x8xf32>
  return
}

func.func @reshapes(%a: memref<8x8xi32>, %out: memref<4x16xi32>, %halves: memref<8x16xi16>) {
  %c0 = arith.constant 0 : index
  %zero_i32 = arith.constant 0 : i32
  %t = vector.transfer_read %a[%c0, %c0], %zero_i32 : memref<8x8xi32>, vector<[4]x[4]xi32>
  %flat = vector.shape_cast %t : vector<[4]x[4]xi32> to vector<[2]x[8]xi32>
  vector.transfer_write %flat, %out[%c0, %c0] : vector<[2]x[8]xi32>, memref<4x16xi32>
  %bits = vector.bitcast %t : vector<[4]x[4]xi32> to vector<[4]x[8]xi16>
  %even, %odd = vector.deinterleave %bits : vector<[4]x[8]xi16> -> vector<[4]x[4]xi16>
  %swapped = vector.interleave %odd, %even : vector<[4]x[4]xi16> -> vector<[4]x[8]xi16>
  vector.transfer_write %swapped, %halves[%c0, %c0] : vector<[4]x[8]xi16>, memref<8x16xi16>
  return
}

func.func @gather(%table: memref<16xf32>, %ids: memref<8x8xi32>, %out: memref<8x8xf32>, %m: index, %n: index)
    attributes {armature.shapes = "_,_,_,M,N"} {
  %c0 = arith.constant 0 : index
  %zero_i32 = arith.constant 0 : i32
  %fifteen = arith.constant dense<15> : vector<[4]x[4]xi32>
  %other = arith.constant dense<0.5> : vector<[4]x[4]xf32>
  %mask = vector.create_mask %m, %n : vector<[4]x[4]xi1>
  %any = vector.transfer_read %ids[%c0, %c0], %zero_i32 : memref<8x8xi32>, vector<[4]x[4]xi32>
  %at = arith.andi %any, %fifteen : vector<[4]x[4]xi32>
  %t = vector.gather %table[%c0] [%at], %mask, %other
      : memref<16xf32>, vector<[4]x[4]xi32>, vector<[4]x[4]xi1>, vector<[4]x[4]xf32> into vector<[4]x[4]xf32>
  vector.transfer_write %t, %out[%c0, %c0] : vector<[4]x[4]xf32>, memref<8x8xf32>
  return
}

func.func @buffer_of_tiles(%a: memref<8x8xf32>, %n: index) attributes {armature.shapes = "_,N"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %which = arith.andi %n, %c1 : index
  %slots = memref.alloca() : memref<2xvector<[4]x[4]xf32>>
  %t = vector.transfer_read %a[%c0, %c0], %pad : memref<8x8xf32>, vector<[4]x[4]xf32>
  %negated = arith.negf %t : vector<[4]x[4]xf32>
  %flipped = vector.transpose %t, [1, 0] : vector<[4]x[4]xf32> to vector<[4]x[4]xf32>
  memref.store %negated, %slots[%c0] : memref<2xvector<[4]x[4]xf32>>
  memref.store %flipped, %slots[%c1] : memref<2xvector<[4]x[4]xf32>>
  %chosen = memref.load %slots[%which] : memref<2xvector<[4]x[4]xf32>>
  vector.transfer_write %chosen, %a[%c0, %c0] : vector<[4]x[4]xf32>, memref<8x8xf32>
  return
}
