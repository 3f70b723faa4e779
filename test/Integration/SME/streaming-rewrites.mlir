// What streaming mode lacks gives the same results there as scalar code does.

// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all --range=-3,3 --data=fine --tolerance=0
// RUN: armature run %s --mcpu=c1-ultra --check --vector-bits=128:1024 --range=-3,3 --data=fine --tolerance=0

// Offsets of either sign lead from the middle of a row, under a mask from data.
func.func @gather_scatter(%table: memref<3x9xf32>, %offsets: memref<4xi8>, %out: memref<3x9xf32>)
    attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %first = vector.create_mask %c4 : vector<[4]xi1>
  %pad = arith.constant dense<-9> : vector<[4]xi8>
  %o = vector.maskedload %offsets[%c0], %first, %pad
      : memref<4xi8>, vector<[4]xi1>, vector<[4]xi8> into vector<[4]xi8>
  %low = arith.constant dense<-3> : vector<[4]xi8>
  %mask = arith.cmpi sgt, %o, %low : vector<[4]xi8>
  %rest = arith.constant dense<7.0> : vector<[4]xf32>
  %x = vector.gather %table[%c1, %c4] [%o], %mask, %rest
      : memref<3x9xf32>, vector<[4]xi8>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  vector.maskedstore %out[%c0, %c0], %first, %x : memref<3x9xf32>, vector<[4]xi1>, vector<[4]xf32>
  %lanes = vector.step : vector<[4]xindex>
  %numbers = arith.index_cast %lanes : vector<[4]xindex> to vector<[4]xi32>
  %y = arith.sitofp %numbers : vector<[4]xi32> to vector<[4]xf32>
  vector.scatter %out[%c1, %c4] [%o], %mask, %y
      : memref<3x9xf32>, vector<[4]xi8>, vector<[4]xi1>, vector<[4]xf32>
  return
}
func.func @gather_scatter_reference(%table: memref<3x9xf32>, %offsets: memref<4xi8>, %out: memref<3x9xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %low = arith.constant -3 : i8
  %rest = arith.constant 7.0 : f32
  affine.for %i = 0 to 4 {
    %o = affine.load %offsets[%i] : memref<4xi8>
    affine.store %rest, %out[0, %i] : memref<3x9xf32>
    %active = arith.cmpi sgt, %o, %low : i8
    scf.if %active {
      %offset = arith.index_cast %o : i8 to index
      %at = arith.addi %c4, %offset : index
      %x = memref.load %table[%c1, %at] : memref<3x9xf32>
      affine.store %x, %out[0, %i] : memref<3x9xf32>
      %number = arith.index_cast %i : index to i32
      %y = arith.sitofp %number : i32 to f32
      memref.store %y, %out[%c1, %at] : memref<3x9xf32>
    }
  }
  return
}

// Packs the positive elements, and spreads another array to their places.
func.func @compress_expand(%a: memref<100xi16>, %packed: memref<100xi16>, %b: memref<100xi16>)
    attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %pad = arith.constant 0 : i16
  %zero = arith.constant dense<0> : vector<[8]xi16>
  %step = sme.streaming_length i16
  scf.for %i = %c0 to %c100 step %step iter_args(%at = %c0) -> index {
    %x = vector.transfer_read %a[%i], %pad : memref<100xi16>, vector<[8]xi16>
    %mask = arith.cmpi sgt, %x, %zero : vector<[8]xi16>
    %to = armature.address %packed[%at] : memref<100xi16>
    "llvm.intr.masked.compressstore"(%x, %to, %mask) : (vector<[8]xi16>, !llvm.ptr, vector<[8]xi1>) -> ()
    %from = armature.address %b[%at] : memref<100xi16>
    %y = "llvm.intr.masked.expandload"(%from, %mask, %x) : (!llvm.ptr, vector<[8]xi1>, vector<[8]xi16>) -> vector<[8]xi16>
    vector.transfer_write %y, %a[%i] : vector<[8]xi16>, memref<100xi16>
    %ones = arith.extui %mask : vector<[8]xi1> to vector<[8]xi16>
    %count = vector.reduction <add>, %ones : vector<[8]xi16> into i16
    %n = arith.index_cast %count : i16 to index
    %next = arith.addi %at, %n : index
    scf.yield %next : index
  }
  return
}
func.func @compress_expand_reference(%a: memref<100xi16>, %packed: memref<100xi16>, %b: memref<100xi16>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i16
  affine.for %i = 0 to 100 iter_args(%at = %c0) -> index {
    %x = affine.load %a[%i] : memref<100xi16>
    %positive = arith.cmpi sgt, %x, %zero : i16
    scf.if %positive {
      memref.store %x, %packed[%at] : memref<100xi16>
      %y = memref.load %b[%at] : memref<100xi16>
      affine.store %y, %a[%i] : memref<100xi16>
    }
    %n = arith.index_castui %positive : i1 to index
    %next = arith.addi %at, %n : index
    affine.yield %next : index
  }
  return
}

// The same sum as an op, as LLVM's intrinsic, and as Arm's.
func.func @ordered_sum(%a: memref<100xf32>, %start: f32) -> (f32, f32, f32)
    attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %pad = arith.constant 0.0 : f32
  %step = sme.streaming_length f32
  %sums:3 = scf.for %i = %c0 to %c100 step %step
      iter_args(%p = %start, %q = %start, %r = %start) -> (f32, f32, f32) {
    %x = vector.transfer_read %a[%i], %pad : memref<100xf32>, vector<[4]xf32>
    %left = arith.subi %c100, %i : index
    %mask = vector.create_mask %left : vector<[4]xi1>
    %0 = vector.mask %mask { vector.reduction <add>, %x, %p : vector<[4]xf32> into f32 } : vector<[4]xi1> -> f32
    %1 = "llvm.intr.vector.reduce.fadd"(%q, %x) : (f32, vector<[4]xf32>) -> f32
    %2 = llvm.call_intrinsic "llvm.aarch64.sve.fadda"(%mask, %r, %x) : (vector<[4]xi1>, f32, vector<[4]xf32>) -> f32
    scf.yield %0, %1, %2 : f32, f32, f32
  }
  return %sums#0, %sums#1, %sums#2 : f32, f32, f32
}
func.func @ordered_sum_reference(%a: memref<100xf32>, %start: f32) -> (f32, f32, f32) {
  %sum = affine.for %i = 0 to 100 iter_args(%s = %start) -> f32 {
    %x = affine.load %a[%i] : memref<100xf32>
    %next = arith.addf %s, %x : f32
    affine.yield %next : f32
  }
  return %sum, %sum, %sum : f32, f32, f32
}

// Through LLVM's and Arm's intrinsics: the odd lanes of a[lane], packed, modulo 2.
func.func @intrinsics(%a: memref<4xf32>, %out: memref<4xf32>) attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %first = vector.create_mask %c4 : vector<[4]xi1>
  %lanes = llvm.intr.stepvector : vector<[4]xi32>
  %from = armature.address %a[%c0] : memref<4xf32>
  %sources = llvm.getelementptr %from[%lanes] : (!llvm.ptr, vector<[4]xi32>) -> vector<[4]x!llvm.ptr>, f32
  %x = llvm.intr.masked.gather %sources, %first {alignment = 4 : i32}
      : (vector<[4]x!llvm.ptr>, vector<[4]xi1>) -> vector<[4]xf32>
  %isOdd = arith.trunci %lanes : vector<[4]xi32> to vector<[4]xi1>
  %odd = arith.andi %isOdd, %first : vector<[4]xi1>
  %packed = llvm.call_intrinsic "llvm.aarch64.sve.compact"(%odd, %x) : (vector<[4]xi1>, vector<[4]xf32>) -> vector<[4]xf32>
  %twos = arith.constant dense<2.0> : vector<[4]xf32>
  %y = llvm.frem %packed, %twos : vector<[4]xf32>
  %to = armature.address %out[%c0] : memref<4xf32>
  %targets = llvm.getelementptr %to[%lanes] : (!llvm.ptr, vector<[4]xi32>) -> vector<[4]x!llvm.ptr>, f32
  llvm.intr.masked.scatter %y, %targets, %first {alignment = 4 : i32}
      : vector<[4]xf32>, vector<[4]xi1> into vector<[4]x!llvm.ptr>
  return
}
func.func @intrinsics_reference(%a: memref<4xf32>, %out: memref<4xf32>) {
  %zero = arith.constant 0.0 : f32
  %two = arith.constant 2.0 : f32
  affine.for %i = 0 to 2 {
    %x = affine.load %a[2 * %i + 1] : memref<4xf32>
    %y = arith.remf %x, %two : f32
    affine.store %y, %out[%i] : memref<4xf32>
    affine.store %zero, %out[%i + 2] : memref<4xf32>
  }
  return
}

// LLVM would call a streaming memmove and memset, which the object cannot count on.
// RUN: armature compile %s --mcpu=apple-m4 -o - | llvm-nm --undefined-only - | FileCheck %s --implicit-check-not=__arm_
// CHECK: memmove
func.func @memory(%a: memref<?xi8>) attributes {arm_locally_streaming} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %a, %c0 : memref<?xi8>
  %half = arith.shrui %size, %c1 : index
  %bytes = arith.index_cast %half : index to i32
  %low = armature.address %a[%c0] : memref<?xi8>
  %high = armature.address %a[%half] : memref<?xi8>
  %five = arith.constant 5 : i8
  "llvm.intr.memmove"(%high, %low, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%low, %five, %bytes) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  return
}
func.func @memory_reference(%a: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %a, %c0 : memref<?xi8>
  %half = affine.apply affine_map<()[n] -> (n floordiv 2)>()[%size]
  %five = arith.constant 5 : i8
  affine.for %i = 0 to %half {
    %x = affine.load %a[%i] : memref<?xi8>
    affine.store %x, %a[%i + symbol(%half)] : memref<?xi8>
    affine.store %five, %a[%i] : memref<?xi8>
  }
  return
}
