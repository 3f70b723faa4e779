// Valid programs for the fixed slice of utils/hostile.py to damage. A change here changes every
// input of that slice.

// -----
!words = vector<[4]xi32>
!bytes = vector<[16]xi8>
func.func private @fill_za(%value: i32) attributes {arm_streaming, arm_out_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = sme.streaming_length i8
  %za = sme.get_array : !sme.array
  %all = sme.tile_view %za[0] : !sme.tile<i8>
  %words = vector.broadcast %value : i32 to !words
  %bytes = vector.bitcast %words : !words to !bytes
  scf.for %i = %c0 to %n step %c1 {
    sme.write_slices %all[%i], %bytes : !sme.tile<i8>, !bytes
  }
  return
}
// -----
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
// -----
llvm.func @numbered(%x: vector<[8]xi16>, %m: vector<[8]xi1>, %p: !llvm.ptr, %i: i32) -> i64 {
  "arm_sme.intr.zero"() <{tile_mask = 0x22 : i32}> : () -> ()
  "arm_sme.intr.usmopa.wide"(%m, %m, %x, %x) <{tile_id = 5 : i32}>
      : (vector<[8]xi1>, vector<[8]xi1>, vector<[8]xi16>, vector<[8]xi16>) -> ()
  "arm_sme.intr.str"(%i, %p, %i) : (i32, !llvm.ptr, i32) -> ()
  %n = "arm_sme.intr.cntsd"() : () -> i64
  llvm.return %n : i64
}
// -----
func.func @not_in_libm(%x: f32, %i: i32, %out: memref<4xf16>) -> (f32, i1, i32, i32) {
  %c0 = arith.constant 0 : index
  %v = vector.load %out[%c0] : memref<4xf16>, vector<4xf16>
  %r = math.rsqrt %v : vector<4xf16>
  %e = math.expm1 %r : vector<4xf16>
  vector.store %e, %out[%c0] : memref<4xf16>, vector<4xf16>
  %0 = math.rsqrt %x : f32
  %1 = math.isinf %x : f32
  %2 = math.ctpop %i : i32
  %3 = math.absi %i : i32
  return %0, %1, %2, %3 : f32, i1, i32, i32
}
// -----
!words = memref<?xi32>
!v = vector<4xi32>
!m = vector<4xi1>
!part = memref<?xi32, strided<[1], offset: ?>>
func.func @branches_unguarded(%a: !words, %b: !words)
    attributes {armature.shapes = "N,N"} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0> : !v
  %n = memref.dim %a, %c0 : !words
  cf.br ^body(%c0 : index)
^body(%i: index):
  %left = arith.subi %n, %i : index
  %m = vector.create_mask %left : !m
  %x = vector.maskedload %a[%i], %m, %zeros : !words, !m, !v into !v
  %y = arith.muli %x, %x : !v
  vector.maskedstore %b[%i], %m, %y : !words, !m, !v
  %next = arith.addi %i, %c4 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^body(%next : index), ^exit
^exit:
  return
}
// -----
ml_program.global private mutable @count(3 : i32) : i32
func.func @static(%a: tensor<4x2xf32>) -> (tensor<8xf32>, i32) {
  %rows = tosa.dim %a {axis = 0 : i32} : (tensor<4x2xf32>) -> !tosa.shape<1>
  %size = tosa.add_shape %rows, %rows : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %b = tosa.reshape %a, %size : (tensor<4x2xf32>, !tosa.shape<1>) -> tensor<8xf32>
  %count = ml_program.global_load @count : i32
  return %b, %count : tensor<8xf32>, i32
}
// -----
func.func @array(%mem: memref<256xi8>, %i: index, %a: vector<[4]xf32>, %b: vector<[16]xi8>)
    attributes {arm_streaming, arm_inout_za} {
  %c7 = arith.constant 7 : index
  %za = sme.get_array : !sme.array
  sme.load_vector %za[%i], %mem[%i] : memref<256xi8>
  sme.fmla %za[%c7], (%a, %a), (%a) lane 3 : 2 x vector<[4]xf32>, vector<[4]xf32>
  sme.fmls %za[%i], (%a, %a), (%a, %a) : 2 x vector<[4]xf32>, 2 x vector<[4]xf32>
  sme.dot %za[%i], unsigned (%b, %b), (%b) : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
  sme.vdot %za[%i], (%b, %b, %b, %b), (%b) lane 1 : 4 x vector<[16]xi8>, vector<[16]xi8> into i32
  %v:2 = sme.read_group %za[%i] : 2 x vector<[4]xf32>
  sme.add_group %za[%i], %v#0, %v#1 : 2 x vector<[4]xf32>
  sme.sub_group %za[%i], %v#0, %v#1 : 2 x vector<[4]xf32>
  sme.write_group %za[%c7], %v#0, %v#1 : 2 x vector<[4]xf32>
  sme.store_vector %za[%i], %mem[%i] : memref<256xi8>
  return
}
// -----
#id = affine_map<(i) -> (i)>
func.func @forall(%a: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %empty = tensor.empty() : tensor<4x6xf32>
  %r = scf.forall (%i) in (4) shared_outs(%out = %empty) -> tensor<4x6xf32> {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %row = tensor.extract_slice %a[%j, 0] [1, 6] [1, 1] : tensor<4x6xf32> to tensor<6xf32>
    %negated = arith.negf %row : tensor<6xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %negated into %out[%i, 0] [1, 6] [1, 1] : tensor<6xf32> into tensor<4x6xf32>
    }
  }
  return %r : tensor<4x6xf32>
}
// -----
#id = affine_map<(i) -> (i)>
func.func @snapshot(%a: memref<5xi32>, %b: memref<5xi32>) {
  %before = bufferization.to_tensor %a : memref<5xi32> to tensor<5xi32>
  memref.copy %b, %a : memref<5xi32> to memref<5xi32>
  %own = bufferization.alloc_tensor() copy(%before) : tensor<5xi32>
  %buffer = bufferization.to_buffer %own read_only : tensor<5xi32> to memref<5xi32>
  %clone = bufferization.clone %buffer : memref<5xi32> to memref<5xi32>
  memref.copy %clone, %b : memref<5xi32> to memref<5xi32>
  memref.dealloc %clone : memref<5xi32>
  bufferization.dealloc_tensor %own : tensor<5xi32>
  return
}
// -----
func.func @za() attributes {arm_streaming, arm_new_za} {
  %vscale = vector.vscale
  %tile = sme.alloc_tile : !sme.tile<f32>
  return
}
func.func @neon(%x: vector<4xf32>) {
  %y = llvm.call_intrinsic "llvm.aarch64.neon.frecpe"(%x) : (vector<4xf32>) -> vector<4xf32>
  return
}
// -----
!t = tensor<4xi32>
!q = tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
func.func @inferred_reference(%a: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %b = math.absf %a : tensor<2x3xf32>
  %c = math.floor %b : tensor<2x3xf32>
  %r = tensor.cast %c : tensor<2x3xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// -----
#id = affine_map<(i, j) -> (i, j)>
func.func @same_size(%a: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %n = tensor.dim %a, %c0 : tensor<?x3xf32>
  %wide = arith.index_cast %n : index to i64
  %valid = arith.cmpi sge, %wide, %zero : i64
  cf.assert %valid, "negative size"
  %empty = tensor.empty(%n) : tensor<?x3xf32>
  %b = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<?x3xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %unit = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %unit, %c0, %i : index
    %x = tensor.extract %a[%row, %j] : tensor<?x3xf32>
    linalg.yield %x : f32
  } -> tensor<?x3xf32>
  return %b : tensor<?x3xf32>
}
// -----
!t = tensor<4xi32>
func.func @control_flow(%a: !t, %flag: tensor<i1>) -> !t {
  %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
  %five = "tosa.const"() {values = dense<5> : tensor<i32>} : () -> tensor<i32>
  %r:2 = tosa.while_loop (%i = %one, %x = %a) : (tensor<i32>, !t) -> (tensor<i32>, !t) {
    %more = tosa.greater %five, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%i: tensor<i32>, %x: !t):
    %next = tosa.add %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %y = tosa.cond_if %flag : tensor<i1> -> !t {
      %z = tosa.bitwise_xor %x, %a : (!t, !t) -> !t
      tosa.yield %z : !t
    } else {
      %z = tosa.reverse %x {axis = 0 : i32} : (!t) -> !t
      tosa.yield %z : !t
    }
    tosa.yield %next, %y : tensor<i32>, !t
  }
  return %r#1 : !t
}
// -----
func.func @table(%mem: memref<16xi32>, %i: index, %packed: vector<[16]xi8>)
    -> (vector<[8]xf16>, vector<[16]xi8>) attributes {arm_streaming, arm_inout_zt0} {
  sme.load_table %mem[%i] : memref<16xi32>
  %h:2 = sme.luti4 %packed[1] : vector<[16]xi8> to 2 x vector<[8]xf16>
  %b = sme.luti2 %packed[3] : vector<[16]xi8> to vector<[16]xi8>
  sme.zero_table
  sme.store_table %mem[%i] : memref<16xi32>
  return %h#0, %b : vector<[8]xf16>, vector<[16]xi8>
}
// -----
memref.global "private" constant @first : memref<2xf32> = dense<[1.0, 2.0]>
memref.global "private" constant @second : memref<2xf32> = dense<[3.0, 4.0]>
!t = memref<2xf32>
func.func @model(%a: !t, %b: !t, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %first = memref.get_global @first : !t
  %second = memref.get_global @second : !t
  linalg.add ins(%a, %first : !t, !t) outs(%b : !t)
  linalg.mul ins(%b, %first : !t, !t) outs(%a : !t)
  linalg.add ins(%a, %second : !t, !t) outs(%b : !t)
  return
}
// -----
!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>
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
// -----
func.func @tiles(%a: vector<[4]xf32>, %b: vector<[16]xi8>, %c: vector<[4]xi32>,
                 %m: vector<[4]xi1>, %n: vector<[16]xi1>)
    attributes {arm_streaming, arm_inout_za} {
  %t = sme.alloc_tile 2 : !sme.tile<f32>
  %u = sme.alloc_tile 1 : !sme.tile<i32>
  sme.zero %t, %u : !sme.tile<f32>, !sme.tile<i32>
  sme.mopa %t, %a, %a : !sme.tile<f32>, vector<[4]xf32>
  sme.mops %u, unsigned %b, %b rows(%n) columns(%n) : !sme.tile<i32>, vector<[16]xi8>
  sme.addha %u, %c columns(%m) : !sme.tile<i32>, vector<[4]xi32>
  sme.addva %u, %c : !sme.tile<i32>, vector<[4]xi32>
  return
}
// -----
!rows = vector<3x5xf32>
!matrix = memref<3x5xf32>
#ik = affine_map<(i, j, k) -> (k, i)>
#jk = affine_map<(i, j, k) -> (j, i, k)>
#ji = affine_map<(i, j, k) -> (j, i)>
!spaced = memref<4xf32, strided<[3]>>
func.func @shapes(%in: memref<2x3x4xi16>, %out: memref<4x12xi16>, %words: memref<2x3x2xi32>, %n: index) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i16
  %v = vector.transfer_read %in[%c0, %c0, %c0], %zero : memref<2x3x4xi16>, vector<2x3x4xi16>
  %turned = vector.transpose %v, [2, 0, 1] : vector<2x3x4xi16> to vector<4x2x3xi16>
  %flat = vector.shape_cast %turned : vector<4x2x3xi16> to vector<4x6xi16>
  %mixed = vector.shuffle %flat, %flat [3, 4, 1, 6] : vector<4x6xi16>, vector<4x6xi16>
  %zipped = vector.interleave %flat, %mixed : vector<4x6xi16> -> vector<4x12xi16>
  %even, %odd = vector.deinterleave %mixed : vector<4x6xi16> -> vector<4x3xi16>
  %patched = vector.insert_strided_slice %odd, %zipped {offsets = [0, 5], strides = [1, 1]} : vector<4x3xi16> into vector<4x12xi16>
  %e:12 = vector.to_elements %even : vector<4x3xi16>
  %corner = vector.from_elements %e#11, %e#0, %e#4, %e#7 : vector<2x2xi16>
  %result = vector.insert_strided_slice %corner, %patched {offsets = [1, 0], strides = [1, 1]} : vector<2x2xi16> into vector<4x12xi16>
  vector.transfer_write %result, %out[%c0, %c0] : vector<4x12xi16>, memref<4x12xi16>
  %cast = vector.bitcast %v : vector<2x3x4xi16> to vector<2x3x2xi32>
  vector.transfer_write %cast, %words[%c0, %c0, %c0] : vector<2x3x2xi32>, memref<2x3x2xi32>
  %lane = arith.andi %n, %c1 : index
  %picked = vector.extract %v[1, 2, %lane] : i16 from vector<2x3x4xi16>
  return %picked : i16
}
// -----
!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>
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
// -----
func.func @rotation() -> (i32, i64) attributes {arm_locally_streaming} {
  %c1 = arith.constant 1 : index
  %one = armature.opaque %c1 : index
  %lanes = vector.step : vector<[4]xindex>
  %ones = vector.broadcast %one : index to vector<[4]xindex>
  %numbers = arith.addi %lanes, %ones : vector<[4]xindex>
  %x = arith.index_cast %numbers : vector<[4]xindex> to vector<[4]xi32>
  %c31 = arith.constant dense<31> : vector<[4]xi32>
  %by1 = arith.constant dense<1> : vector<[4]xi32>
  %high = arith.shli %x, %c31 : vector<[4]xi32>
  %low = arith.shrui %x, %by1 : vector<[4]xi32>
  %rotated = arith.ori %high, %low : vector<[4]xi32>
  %least = vector.reduction <minsi>, %rotated : vector<[4]xi32> into i32
  %expected = arith.constant 0x80000000 : i32
  %wrong = arith.xori %least, %expected : i32

  %head = vector.scalable.extract %numbers[0] : vector<2xindex> from vector<[4]xindex>
  %y = arith.index_cast %head : vector<2xindex> to vector<2xi64>
  %by4 = arith.constant dense<4> : vector<2xi64>
  %turned = llvm.intr.fshl(%y, %y, %by4) : (vector<2xi64>, vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  %most = vector.reduction <maxui>, %turned : vector<2xi64> into i64
  %c32 = arith.constant 32 : i64
  %fixed = arith.xori %most, %c32 : i64
  return %wrong, %fixed : i32, i64
}
// -----
func.func @third_vector(%a: memref<256xi32>, %b: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %address = memref.extract_aligned_pointer_as_index %a : memref<256xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %first = llvm.inttoptr %bits : i64 to !llvm.ptr
  %third = llvm.getelementptr %first[2] : (!llvm.ptr) -> !llvm.ptr, vector<[4]xi32>
  %v = llvm.load %third {alignment = 4} : !llvm.ptr -> vector<[4]xi32>
  vector.store %v, %b[%c0] : memref<64xi32>, vector<[4]xi32>
  return
}
// -----
#id = affine_map<(i) -> (i)>

func.func @half(%x: memref<37xf16>, %y: memref<37xf16>, %z: memref<37xf16>) {
  linalg.tanh ins(%x : memref<37xf16>) outs(%y : memref<37xf16>)
  linalg.exp ins(%x : memref<37xf16>) outs(%z : memref<37xf16>)
  linalg.rsqrt ins(%z : memref<37xf16>) outs(%x : memref<37xf16>)
  return
}

func.func @brain(%x: memref<37xbf16>, %y: memref<37xbf16>, %z: memref<37xbf16>) {
  linalg.erf ins(%x : memref<37xbf16>) outs(%y : memref<37xbf16>)
  linalg.log ins(%x : memref<37xbf16>) outs(%z : memref<37xbf16>)
  return
}

func.func @integer_power(%x: memref<37xf32>, %n: memref<37xi8>) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%n : memref<37xi8>) outs(%x : memref<37xf32>) {
  ^bb0(%byte: i8, %base: f32):
    %four = arith.constant 4 : i8
    %small = arith.shrsi %byte, %four : i8
    %exponent = arith.extsi %small : i8 to i32
    %r = math.fpowi %base, %exponent : f32, i32
    linalg.yield %r : f32
  }
  return
}

func.func @matrix(%x: memref<2x3xf32>) {
  %zero = arith.constant 0 : index
  %matrix = vector.load %x[%zero, %zero] : memref<2x3xf32>, vector<2x3xf32>
  %cos = math.cos %matrix : vector<2x3xf32>
  %root = math.rsqrt %cos : vector<2x3xf32>
  vector.store %root, %x[%zero, %zero] : memref<2x3xf32>, vector<2x3xf32>
  return
}

func.func @matrix_reference(%x: memref<2x3xf32>) {
  linalg.map ins(%x : memref<2x3xf32>) outs(%x : memref<2x3xf32>) (%element: f32, %old: f32) {
    %cos = math.cos %element : f32
    %root = math.rsqrt %cos : f32
    linalg.yield %root : f32
  }
  return
}

func.func @three_registers(%y: memref<12xf32>) {
  %zero = arith.constant 0 : index
  %row = vector.load %y[%zero] : memref<12xf32>, vector<12xf32>
  %sin = math.sin %row : vector<12xf32>
  %power = math.powf %sin, %row : vector<12xf32>
  %result = math.rsqrt %power : vector<12xf32>
  vector.store %result, %y[%zero] : memref<12xf32>, vector<12xf32>
  return
}
// -----
func.func @kernel_for_a_dot(%v: memref<8xf32>, %r: memref<f32>) {
  linalg.dot {armature.kernel = "portable"} ins(%v, %v : memref<8xf32>, memref<8xf32>) outs(%r : memref<f32>)
  return
}
// -----
!tile = vector<[4]x[4]xf32>
!row = vector<[4]xf32>
!matrix = memref<8x8xf32>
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
// -----
func.func private @declared() attributes {arm_new_za}
func.func private @shared() attributes {arm_inout_za}
func.func private @overwrites() attributes {arm_out_za}
func.func private @agnostic() attributes {arm_agnostic_za}
llvm.func @throws()
func.func @returns(%c: i1) attributes {arm_new_za} {
  cf.cond_br %c, ^a, ^b
^a:
  return
^b:
  return
}
func.func @calls() attributes {arm_new_za} {
  call @declared() : () -> ()
  call @agnostic() : () -> ()
  call @shared() : () -> ()
  call @declared() : () -> ()
  call @overwrites() : () -> ()
  call @shared() : () -> ()
  return
}
func.func @liveness(%a: memref<?xf32>, %n: index) attributes {arm_streaming, arm_new_za} {
  call @declared() : () -> ()
  %first = sme.alloc_tile 0 : !sme.tile<f32>
  sme.load_slice %first[%n], %a[%n] : !sme.tile<f32>, memref<?xf32>
  sme.store_slice %first[%n], %a[%n] : !sme.tile<f32>, memref<?xf32>
  call @declared() : () -> ()
  sme.zero %first : !sme.tile<f32>
  scf.for %i = %n to %n step %n {
    sme.store_slice %first[%i], %a[%i] : !sme.tile<f32>, memref<?xf32>
    func.call @declared() : () -> ()
  }
  return
}
func.func @table(%a: memref<16xi32>, %i: index) attributes {arm_new_zt0} {
  call @declared() : () -> ()
  sme.store_table %a[%i] : memref<16xi32>
  return
}
func.func @library(%x: f32, %wide: i128, %n: i64, %a: memref<?xf32>, %b: memref<?xf32>)
    -> (f32, i128, i64) attributes {arm_new_za} {
  %0 = arith.remf %x, %x : f32
  %1 = math.tan %0 : f32
  %2 = arith.divui %wide, %wide : i128
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  %3 = math.sqrt %1 : f32
  %4 = arith.divsi %n, %n : i64
  return %3, %2, %4 : f32, i128, i64
}
func.func @sharing() attributes {arm_inout_za} {
  call @declared() : () -> ()
  return
}

llvm.func @invoking() attributes {arm_new_za, personality = @throws} {
  llvm.invoke @throws() to ^next unwind ^pad : () -> ()
^next:
  llvm.return
^pad:
  %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
}
// -----
#id = affine_map<(i) -> (i)>
func.func @elements(%a: tensor<2x3xf32>, %x: f32) -> (tensor<3x2xf32>, tensor<2xf32>, f32, tensor<2x3xf32>, tensor<2x3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %changed = tensor.insert %x into %a[%c1, %c0] : tensor<2x3xf32>
  %old = tensor.extract %a[%c1, %c0] : tensor<2x3xf32>
  %splat = tensor.splat %x : tensor<2x3xf32>
  %sum = arith.addf %changed, %splat : tensor<2x3xf32>
  %size = math.absf %sum : tensor<2x3xf32>
  %shape = arith.constant dense<[3, 2]> : tensor<2xi32>
  %reshaped = tensor.reshape %size(%shape) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %pair = tensor.from_elements %x, %old : tensor<2xf32>
  return %reshaped, %pair, %old, %a, %size : tensor<3x2xf32>, tensor<2xf32>, f32, tensor<2x3xf32>, tensor<2x3xf32>
}
// -----
func.func @ends_in_place(%a: memref<17x23xf32>, %b: memref<23x19xf32>, %bias: memref<19xf32>,
                         %c: memref<17x19xf32>) {
  linalg.broadcast ins(%bias : memref<19xf32>) outs(%c : memref<17x19xf32>) dimensions = [0]
  linalg.matmul ins(%a, %b : memref<17x23xf32>, memref<23x19xf32>) outs(%c : memref<17x19xf32>)
  linalg.abs ins(%c : memref<17x19xf32>) outs(%c : memref<17x19xf32>)
  return
}
// -----
func.func @streaming() {
  llvm.inline_asm has_side_effects "smstart\nptrue p0.s\nmov x9, #1000\n1:\nfmopa za0.s, p0/m, p0/m, z0.s, z0.s\nfmopa za1.s, p0/m, p0/m, z0.s, z0.s\nfadd z1.s, z0.s, z0.s\nsubs x9, x9, #1\nb.ne 1b\nsmstop", "" : () -> ()
  return
}
func.func @chain() {
  llvm.inline_asm has_side_effects "mov x9, #0x40000\n1:\nldr q1, [sp]\nfmla v0.4s, v1.4s, v1.4s\nsubs x9, x9, #1\nb.ne 1b", "" : () -> ()
  return
}
func.func @overlap() {
  llvm.inline_asm has_side_effects "mov r0, sp\nsub r0, #64\nmov lr, #1000\n1:\nvldrw.u32 q1, [r0]\nvfma.f32 q0, q2, q2\nle lr, 1b", "~{lr},~{r0}" : () -> ()
  return
}
// -----
!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>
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
// -----
func.func @streaming(%n: index) -> index {
  %side = sme.streaming_length f32
  %sum = sme.streaming -> index {
    %vscale = vector.vscale
    %inner = arith.addi %vscale, %side : index
    sme.yield %inner : index
  }
  return %sum : index
}
// -----
#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>
func.func @padding(%x: tensor<7xf32>, %taps: tensor<3xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<7xf32> to tensor<10xf32>
  %sums = linalg.conv_1d ins(%padded, %taps : tensor<10xf32>, tensor<3xf32>)
      outs(%y : tensor<8xf32>) -> tensor<8xf32>
  return %sums : tensor<8xf32>
}
// -----
!q = !quant.uniform<i8:f32, 0.5:-3>
func.func @main(%a: tensor<4x!q>) -> tensor<4xi8> attributes {tf.entry_function = {inputs = "image"}} {
  %b = quant.scast %a : tensor<4x!q> to tensor<4xi8>
  return %b : tensor<4xi8>
}
func.func private @helper() {
  return
}
// -----
!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>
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
// -----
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
// -----
!t = tensor<4xi32>
!q = tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
func.func @inferred(%a: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %b = tosa.abs %a : (tensor<2x3xf32>) -> tensor<*xf32>
  %r = tosa.floor %b : (tensor<*xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// -----
!t = tensor<4xi32>
!q = tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
func.func @shapes(%a: tensor<4x6xf32>) -> tensor<2x12xf32> {
  %two = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rows = tosa.dim %a {axis = 0 : i32} : (tensor<4x6xf32>) -> !tosa.shape<1>
  %columns = tosa.dim %a {axis = 1 : i32} : (tensor<4x6xf32>) -> !tosa.shape<1>
  %fewer = tosa.div_floor_shape %rows, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %more = tosa.mul_shape %columns, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %shape = tosa.concat_shape %fewer, %more : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %r = tosa.reshape %a, %shape : (tensor<4x6xf32>, !tosa.shape<2>) -> tensor<2x12xf32>
  return %r : tensor<2x12xf32>
}
// -----
func.func @q16(%a: memref<256xi32>, %b: memref<256xf32>) {
  %up = arith.constant dense<65536.0> : vector<4xf32>
  %down = arith.constant dense<0x37800000> : vector<4xf32>
  %sixteen = arith.constant 16 : i32
  affine.for %i = 0 to 256 step 4 {
    %x = vector.load %a[%i] : memref<256xi32>, vector<4xi32>
    %y = vector.load %b[%i] : memref<256xf32>, vector<4xf32>
    %float = arith.sitofp %x : vector<4xi32> to vector<4xf32>
    %real = arith.mulf %float, %down : vector<4xf32>
    %scaled = arith.mulf %y, %up : vector<4xf32>
    %fixed = arith.fptosi %scaled : vector<4xf32> to vector<4xi32>
    %marked = vector.insert %sixteen, %fixed[0] : i32 into vector<4xi32>
    vector.store %marked, %a[%i] : memref<256xi32>, vector<4xi32>
    vector.store %real, %b[%i] : memref<256xf32>, vector<4xf32>
  }
  return
}
// -----
!v = vector<4xi32>
!m = vector<4xi1>
func.func @multi_reduction(%a: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%s = %z) -> i32 {
    %k = arith.subi %n, %i : index
    %m = vector.create_mask %k : !m
    %p = vector.transfer_read %a[%i], %z, %m : memref<?xi32>, !v
    %t = vector.mask %m { vector.multi_reduction <add>, %p, %s [0] : !v to i32 } : !m -> i32
    scf.yield %t : i32
  }
  return %r : i32
}
// -----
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
// -----
#id = affine_map<(i) -> (i)>
func.func @resource(%a: tensor<3x2xi16>) -> tensor<3x2xi16> {
  %weights = arith.constant dense_resource<weights> : tensor<2x3xi16>
  %turned = linalg.transpose ins(%weights : tensor<2x3xi16>) outs(%a : tensor<3x2xi16>) permutation = [1, 0]
  %flat = tensor.collapse_shape %weights [[0, 1]] : tensor<2x3xi16> into tensor<6xi16>
  %same = tensor.expand_shape %flat [[0, 1]] output_shape [3, 2] : tensor<6xi16> into tensor<3x2xi16>
  %b = arith.muli %a, %turned : tensor<3x2xi16>
  %c = arith.addi %b, %same : tensor<3x2xi16>
  return %c : tensor<3x2xi16>
}
// -----
!rows = vector<3x5xf32>
!matrix = memref<3x5xf32>
#ik = affine_map<(i, j, k) -> (k, i)>
#jk = affine_map<(i, j, k) -> (j, i, k)>
#ji = affine_map<(i, j, k) -> (j, i)>
!spaced = memref<4xf32, strided<[3]>>
func.func @indexed(%in: memref<16xf32>, %out: memref<16xf32>, %packed: memref<16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0.0> : vector<6xf32>
  %order = arith.constant dense<[5, 0, 9, 3, 12, 1]> : vector<6xindex>
  %steps = vector.step : vector<6xindex>
  %mask = vector.create_mask %n : vector<6xi1>
  %v = vector.gather %in[%c2][%order], %mask, %zeros : memref<16xf32>, vector<6xindex>, vector<6xi1>, vector<6xf32> into vector<6xf32>
  vector.scatter %out[%c2][%steps], %mask, %v : memref<16xf32>, vector<6xindex>, vector<6xi1>, vector<6xf32>
  %positive = arith.cmpf ogt, %v, %zeros : vector<6xf32>
  %spread = vector.expandload %in[%c0], %positive, %v : memref<16xf32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
  vector.compressstore %packed[%c0], %positive, %spread : memref<16xf32>, vector<6xi1>, vector<6xf32>
  return
}
// -----
func.func @two_owners() attributes {arm_new_za} {
  sme.disable_za
  return
}
// -----
func.func @tanhf(%x: f32) -> f32 {
  %y = math.tanh %x : f32
  return %y : f32
}
// -----
#id = affine_map<(i) -> (i)>
func.func @winograd(%filter: tensor<2x3x3x2xf32>, %image: tensor<1x6x6x2xf32>) -> tensor<1x4x4x2xf32> {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : tensor<4x4x2x2xf32>
  %f = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<2x3x3x2xf32>) outs(%e0 : tensor<4x4x2x2xf32>) -> tensor<4x4x2x2xf32>
  %e1 = tensor.empty() : tensor<4x4x2x2x1x2xf32>
  %i = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x6x2xf32>) outs(%e1 : tensor<4x4x2x2x1x2xf32>) -> tensor<4x4x2x2x1x2xf32>
  %z1 = linalg.fill ins(%zero : f32) outs(%e1 : tensor<4x4x2x2x1x2xf32>) -> tensor<4x4x2x2x1x2xf32>
  %p = linalg.contract indexing_maps = [affine_map<(a, b, h, w, n, f, c) -> (a, b, h, w, n, c)>, affine_map<(a, b, h, w, n, f, c) -> (a, b, c, f)>,
      affine_map<(a, b, h, w, n, f, c) -> (a, b, h, w, n, f)>]
      ins(%i, %f : tensor<4x4x2x2x1x2xf32>, tensor<4x4x2x2xf32>) outs(%z1 : tensor<4x4x2x2x1x2xf32>) -> tensor<4x4x2x2x1x2xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x4x4x2xf32>
  %o = linalg.winograd_output_transform fmr(F_2_3) ins(%p : tensor<4x4x2x2x1x2xf32>) outs(%zeros : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %o : tensor<1x4x4x2xf32>
}
// -----
func.func @softmax(%a: memref<2x4xf32>, %b: memref<2x4xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<2x4xf32>) outs(%b : memref<2x4xf32>)
  return
}
func.func @pack(%a: tensor<8x8xf32>, %b: tensor<2x4x4x2xf32>) -> tensor<2x4x4x2xf32> {
  %c = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %b : tensor<8x8xf32> -> tensor<2x4x4x2xf32>
  return %c : tensor<2x4x4x2xf32>
}
// -----
func.func @pointers(%a: memref<4x8xi32>) -> i32 {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %pointer = armature.address %a[%c2, %c2] : memref<4x8xi32>
  %hidden = armature.opaque %pointer : !llvm.ptr
  %elements = armature.view %hidden : memref<?xi32>
  %element = memref.load %elements[%c9] : memref<?xi32>
  return %element : i32
}

func.func @pointers_reference(%a: memref<4x8xi32>) -> i32 {
  %c3 = arith.constant 3 : index
  %element = memref.load %a[%c3, %c3] : memref<4x8xi32>
  return %element : i32
}
func.func @window(%x: memref<20xi32>, %y: memref<19xi32>) {
  armature.contraction sizes [19, 2] factors(%x : memref<20xi32>) into(%y : memref<19xi32>)
      attributes {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (i)>],
                  kind = #vector.kind<maxsi>} {
  ^bb0(%largest: i32):
    armature.yield %largest : i32
  }
  return
}

func.func @window_reference(%x: memref<20xi32>, %y: memref<19xi32>) {
  affine.for %i = 0 to 19 {
    %old = affine.load %y[%i] : memref<19xi32>
    %left = affine.load %x[%i] : memref<20xi32>
    %right = affine.load %x[%i + 1] : memref<20xi32>
    %pair = arith.maxsi %left, %right : i32
    %largest = arith.maxsi %old, %pair : i32
    affine.store %largest, %y[%i] : memref<19xi32>
  }
  return
}
// -----
!tile = vector<[4]x[4]xf32>
!row = vector<[4]xf32>
!matrix = memref<8x8xf32>
!sums = vector<[4]x[4]xi32>
!bytes = vector<[16]xi8>
!shorts = vector<[8]xi16>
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
// -----
func.func @foreign(%p: !llvm.ptr, %v: vector<[3]xf32>) {
  llvm.store %v, %p : vector<[3]xf32>, !llvm.ptr
  return
}
// -----
func.func @apart(%a: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %max = tosa.reduce_max %a {axis = 1 : i32} : (tensor<?x6xi32>) -> tensor<?x1xi32>
  %b = tosa.sub %a, %max : (tensor<?x6xi32>, tensor<?x1xi32>) -> tensor<?x6xi32>
  return %b : tensor<?x6xi32>
}
func.func @mixes_samples(%a: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %b = tosa.reverse %a {axis = 0 : i32} : (tensor<?x6xi32>) -> tensor<?x6xi32>
  return %b : tensor<?x6xi32>
}
// -----
#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>
#ijk = affine_map<(i, j, k) -> (i, j, k)>
#doubled = affine_map<(i, j, k) -> (i floordiv 2, j floordiv 2, k)>
func.func @column_maxima(%a: memref<?x?xf32>, %b: memref<?xf32>)
    attributes {armature.shapes = "MxN,N"} {
  linalg.reduce { arith.maximumf } ins(%a : memref<?x?xf32>) outs(%b : memref<?xf32>) dimensions = [0]
  return
}
// -----
func.func @size_of() -> (i64, i64, i64) {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.getelementptr %null[3] : (!llvm.ptr) -> !llvm.ptr, vector<[4]xf32>
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %2 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<[16]xi1>
  %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
  %4 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<[2]xf16>
  %5 = llvm.ptrtoint %4 : !llvm.ptr to i64
  return %1, %3, %5 : i64, i64, i64
}
// -----
!h = vector<8xi16>
!w = vector<8xi64>
!mem = memref<64xi16>
func.func @vqshl_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k3 = arith.constant dense<3> : !w
    %k65535 = arith.constant dense<65535> : !w
    %p = arith.extui %a : !h to !w
    %0 = arith.shli %p, %k3 : !w
    %1 = arith.minsi %0, %k65535 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}
// -----
llvm.func @declared() attributes {arm_streaming, arm_new_za, arm_in_zt0}
llvm.func @pure(%x: f32) -> f32 {
  %y = llvm.frem %x, %x : f32
  llvm.return %y : f32
}
llvm.func @expanded(%x: f32) attributes {arm_locally_streaming, sme.expanded_za} {
  %y = llvm.call @pure(%x) : (f32) -> f32
  llvm.return
}
llvm.func @_mlir_ciface_expanded(%x: f32) attributes {arm_locally_streaming, sme.expanded_za} {
  llvm.call @expanded(%x) : (f32) -> ()
  llvm.return
}
llvm.func @left_to_llvm() attributes {arm_new_za} {
  llvm.return
}
// -----
!tile = vector<[4]x[4]xf32>
!row = vector<[4]xf32>
!matrix = memref<8x8xf32>
func.func @length() -> index {
  %words = arm_sme.streaming_vl <word>
  return %words : index
}
// -----
func.func @print() {
  %floats = arith.constant dense<[[1.5, -2.0], [0.0, 0x7F80]]> : vector<2x2xbf16>
  %bytes = arith.constant dense<[-1, 1]> : vector<2xi8>
  %unsigned = builtin.unrealized_conversion_cast %bytes : vector<2xi8> to vector<2xui8>
  %number = arith.constant -7 : i16
  vector.print %floats : vector<2x2xbf16>
  vector.print %unsigned : vector<2xui8>
  vector.print %number : i16
  vector.print str "100%s done\n"
  return
}
func.func @fail() {
  %false = arith.constant false
  cf.assert %false, "sizes differ by 100%s"
  return
}
// -----
llvm.func @fine() {
  llvm.return
}
llvm.func @foreign(%x: i32) -> i32 {
  %y = llvm.call_intrinsic "llvm.x86.bmi.pext.32"(%x, %x) : (i32, i32) -> i32
  llvm.return %y : i32
}
// -----
#id = affine_map<(i) -> (i)>
func.func @bitcast(%a: tensor<5xf32>) -> tensor<5xi32> {
  %bits = tensor.bitcast %a : tensor<5xf32> to tensor<5xi32>
  return %bits : tensor<5xi32>
}
// -----
!tile = vector<[4]x[4]xf32>
!row = vector<[4]xf32>
!matrix = memref<8x8xf32>
!sums = vector<[4]x[4]xi32>
!bytes = vector<[16]xi8>
!shorts = vector<[8]xi16>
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
// -----
#id = affine_map<(i) -> (i)>
func.func @bitcast_reference(%a: tensor<5xf32>) -> tensor<5xi32> {
  %bits = arith.bitcast %a : tensor<5xf32> to tensor<5xi32>
  return %bits : tensor<5xi32>
}
// -----
!t = tensor<4xi32>
!q = tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
func.func @quantized(%a: !q) -> !q {
  %r = tosa.clamp %a {min_val = -3 : i8, max_val = 21 : i8} : (!q) -> !q
  return %r : !q
}
// -----
#id = affine_map<(i) -> (i)>
func.func @gather_scatter(%a: tensor<4x3xf32>, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %rows = arith.constant dense<[[3], [1]]> : tensor<2x1xi32>
  %picked = tensor.gather %a[%rows] gather_dims([0]) : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %places = arith.constant dense<[[[0, 1], [0, 2], [0, 3]], [[1, 0], [1, 1], [1, 2]]]> : tensor<2x3x2xindex>
  %out = tensor.scatter %picked into %b[%places] scatter_dims([0, 1]) unique
      : (tensor<2x3xf32>, tensor<2x4xf32>, tensor<2x3x2xindex>) -> tensor<2x4xf32>
  return %out : tensor<2x4xf32>
}
// -----
func.func @plain(%acc: vector<[4]xi32>, %a: vector<[16]xi8>) -> (vector<[4]xi32>, vector<[4]xi32>) {
  %0 = arm_sve.usmmla %acc, %a, %a : vector<[16]xi8> to vector<[4]xi32>
  %1, %2 = arm_sve.zip.x2 %0, %acc : vector<[4]xi32>
  return %1, %2 : vector<[4]xi32>, vector<[4]xi32>
}
func.func @streaming(%acc: vector<[4]xi32>, %a: vector<[16]xi8>) -> (vector<[4]xi32>, vector<[4]xi32>)
    attributes {arm_streaming} {
  %0 = arm_sve.usmmla %acc, %a, %a : vector<[16]xi8> to vector<[4]xi32>
  %1, %2 = arm_sve.zip.x2 %0, %acc : vector<[4]xi32>
  return %1, %2 : vector<[4]xi32>, vector<[4]xi32>
}
// -----
func.func @tiles(%a: memref<3x5x8x8xi8>, %b: memref<4x5x8x8xi8>, %c: memref<3x4x8x8xi32>) {
  linalg.mmt4d ins(%a, %b : memref<3x5x8x8xi8>, memref<4x5x8x8xi8>) outs(%c : memref<3x4x8x8xi32>)
  return
}
// -----
func.func @split(%t: !sme.tile<f64>, %i: index) -> (vector<[2]xf64>, vector<[2]xf64>) {
  %v:4 = sme.read_slices %t[%i] : !sme.tile<f64>, 4 x vector<[2]xf64>
  return %v#0, %v#3 : vector<[2]xf64>, vector<[2]xf64>
}
func.func @offsets(%t: !sme.tile<f32>, %i: index, %x: vector<[4]xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = arith.addi %i, %c1 : index
  %1 = arith.addi %i, %c3 : index
  %2 = arith.addi %1, %c3 : index
  sme.write_slices %t[%0], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%1], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%2], %x : !sme.tile<f32>, vector<[4]xf32>
  sme.write_slices %t[%c3], %x : !sme.tile<f32>, vector<[4]xf32>
  return
}
func.func @intrinsic(%m: vector<[4]xi1>, %x: vector<[4]xf32>) {
  %c1 = arith.constant 1 : i32
  llvm.call_intrinsic "llvm.aarch64.sme.write.horiz"(%c1, %c1, %m, %x) : (i32, i32, vector<[4]xi1>, vector<[4]xf32>) -> ()
  return
}
func.func @save(%block: i64) {
  sme.save_za %block
  return
}
// -----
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
// -----
!q = tensor<1x4x!quant.uniform<u8:f32, 0.5:128>>
func.func @main(%a: !q) -> !q attributes {tf.entry_function = {inputs = "*/ #error \\", outputs = "??/"}} {
  return %a : !q
}
func.func @"a.b"(%a: tensor<?xf16>, %x: f16) -> (tensor<?xf16>, f16) {
  return %a, %x : tensor<?xf16>, f16
}
func.func @"a-b"(%a: tensor<i1>) -> tensor<i1> {
  return %a : tensor<i1>
}
func.func @class(%x: i32) -> i32 {
  return %x : i32
}
func.func @"größe \"*/"() {
  return
}
func.func @shared() attributes {arm_streaming, arm_inout_za} {
  return
}
func.func @kernel(%m: memref<?x4xf32>) attributes {llvm.emit_c_interface} {
  return
}
// -----
func.func @planes(%x: memref<2x3x6x9xf32>, %k: memref<3x3x3xf32>, %y: memref<2x3x4x7xf32>) {
  linalg.depthwise_conv_2d_nchw_chw ins(%x, %k : memref<2x3x6x9xf32>, memref<3x3x3xf32>) outs(%y : memref<2x3x4x7xf32>)
  return
}
// -----
func.func @halves(%x: memref<1x3x4x4xf16>, %k: memref<2x2x4xf16>, %y: memref<1x2x3x4xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %k : memref<1x3x4x4xf16>, memref<2x2x4xf16>) outs(%y : memref<1x2x3x4xf32>)
  return
}
// -----
func.func @table_per_register(%x: vector<[8]xf16>) -> vector<[8]xf16> {
  %r = math.exp %x : vector<[8]xf16>
  return %r : vector<[8]xf16>
}
func.func @no_table_when_streaming(%x: vector<[4]xf32>) -> vector<[4]xf32> attributes {arm_streaming} {
  %r = math.exp %x : vector<[4]xf32>
  return %r : vector<[4]xf32>
}
func.func @no_neon_when_streaming(%x: vector<4xf32>) -> vector<4xf32> attributes {arm_streaming_compatible} {
  %r = math.rsqrt %x : vector<4xf32>
  return %r : vector<4xf32>
}
func.func @one_clamp_when_non_positive(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %r = math.exp %x {armature.non_positive} : vector<[4]xf32>
  return %r : vector<[4]xf32>
}
func.func @sigmoid(%x: vector<4xf32>) -> vector<4xf32> {
  %one = arith.constant dense<1.0> : vector<4xf32>
  %e = math.exp %x : vector<4xf32>
  %sum = arith.addf %one, %e : vector<4xf32>
  %r = arith.divf %one, %sum : vector<4xf32>
  return %r : vector<4xf32>
}
func.func @divide_by_scalar(%x: vector<4xf32>, %y: f32) -> vector<4xf32> {
  %ys = vector.broadcast %y : f32 to vector<4xf32>
  %r = arith.divf %x, %ys : vector<4xf32>
  return %r : vector<4xf32>
}
func.func @cube(%x: f32) -> f32 {
  %three = arith.constant 3 : i64
  %r = math.fpowi %x, %three : f32, i64
  return %r : f32
}
func.func @large_angles_behind_a_branch(%x: vector<4xf32>) -> vector<4xf32> {
  %r = math.sin %x : vector<4xf32>
  return %r : vector<4xf32>
}
func.func @left_to_libm(%x: f64, %y: f32) -> (f64, f32) {
  %e = math.exp %x : f64
  %a = math.atan %y : f32
  return %e, %a : f64, f32
}
