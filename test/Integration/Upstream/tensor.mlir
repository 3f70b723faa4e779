// The tensor, bufferization and linalg dialects, through plain C entries.

// RUN: armature run %s --mcpu=c1-ultra --vector-bits=128 --check --sizes=1/7
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=1/7

#id = affine_map<(i) -> (i)>

func.func @pad_concat(%a: tensor<2x3xf32>, %b: tensor<4x2xf32>) -> (tensor<4x9xf32>, tensor<5xindex>) {
  %pad = arith.constant 0.5 : f32
  %padded = tensor.pad %a low[1, 2] high[1, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %pad : f32
  } : tensor<2x3xf32> to tensor<4x7xf32>
  %both = tensor.concat dim(1) %padded, %b : (tensor<4x7xf32>, tensor<4x2xf32>) -> tensor<4x9xf32>
  %squares = tensor.generate {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<3xindex>
  %edged = tensor.pad %squares low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex> to tensor<5xindex>
  return %both, %edged : tensor<4x9xf32>, tensor<5xindex>
}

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

// One result is the initial value of another.
func.func @chained_results(%x: tensor<9xi32>) -> (tensor<9xi32>, tensor<9xi32>) {
  %empty = tensor.empty() : tensor<9xi32>
  %a = linalg.mul ins(%x, %x : tensor<9xi32>, tensor<9xi32>) outs(%empty : tensor<9xi32>) -> tensor<9xi32>
  %b = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : tensor<9xi32>) outs(%a : tensor<9xi32>) {
  ^bb0(%v: i32, %old: i32):
    %sum = arith.addi %v, %old : i32
    linalg.yield %sum : i32
  } -> tensor<9xi32>
  return %b, %a : tensor<9xi32>, tensor<9xi32>
}

// The destination is read after the result is computed, and the result changed after it is written.
func.func @busy_destination(%x: tensor<9xi32>, %first: memref<9xi32>, %second: memref<9xi32>) -> tensor<9xi32> {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<9xi32>
  %a = linalg.mul ins(%x, %x : tensor<9xi32>, tensor<9xi32>) outs(%empty : tensor<9xi32>) -> tensor<9xi32>
  %old = memref.load %first[%c0] : memref<9xi32>
  bufferization.materialize_in_destination %a in restrict writable %first : (tensor<9xi32>, memref<9xi32>) -> ()
  %b = linalg.add ins(%x, %x : tensor<9xi32>, tensor<9xi32>) outs(%empty : tensor<9xi32>) -> tensor<9xi32>
  bufferization.materialize_in_destination %b in restrict writable %second : (tensor<9xi32>, memref<9xi32>) -> ()
  %c = tensor.insert %old into %b[%c0] : tensor<9xi32>
  return %c : tensor<9xi32>
}

func.func @bitcast(%a: tensor<5xf32>) -> tensor<5xi32> {
  %bits = tensor.bitcast %a : tensor<5xf32> to tensor<5xi32>
  return %bits : tensor<5xi32>
}
func.func @bitcast_reference(%a: tensor<5xf32>) -> tensor<5xi32> {
  %bits = arith.bitcast %a : tensor<5xf32> to tensor<5xi32>
  return %bits : tensor<5xi32>
}

func.func @gather_scatter(%a: tensor<4x3xf32>, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %rows = arith.constant dense<[[3], [1]]> : tensor<2x1xi32>
  %picked = tensor.gather %a[%rows] gather_dims([0]) : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %places = arith.constant dense<[[[0, 1], [0, 2], [0, 3]], [[1, 0], [1, 1], [1, 2]]]> : tensor<2x3x2xindex>
  %out = tensor.scatter %picked into %b[%places] scatter_dims([0, 1]) unique
      : (tensor<2x3xf32>, tensor<2x4xf32>, tensor<2x3x2xindex>) -> tensor<2x4xf32>
  return %out : tensor<2x4xf32>
}
func.func @gather_scatter_reference(%a: tensor<4x3xf32>, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %x = tensor.extract_slice %a[3, 0] [1, 3] [1, 1] : tensor<4x3xf32> to tensor<3xf32>
  %y = tensor.extract_slice %a[1, 0] [1, 3] [1, 1] : tensor<4x3xf32> to tensor<3xf32>
  %c = tensor.insert_slice %x into %b[0, 1] [1, 3] [1, 1] : tensor<3xf32> into tensor<2x4xf32>
  %d = tensor.insert_slice %y into %c[1, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}

func.func @packs(%a: tensor<7x5xf32>) -> (tensor<3x2x4x2xf32>, tensor<7x5xf32>) {
  %pad = arith.constant 9.0 : f32
  %tiles = tensor.empty() : tensor<3x2x4x2xf32>
  %packed = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2]
      into %tiles : tensor<7x5xf32> -> tensor<3x2x4x2xf32>
  %squared = arith.mulf %packed, %packed : tensor<3x2x4x2xf32>
  %back = linalg.unpack %squared outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2]
      into %a : tensor<3x2x4x2xf32> -> tensor<7x5xf32>
  return %packed, %back : tensor<3x2x4x2xf32>, tensor<7x5xf32>
}

func.func @dynamic_pack(%a: tensor<?x5xf32>) -> tensor<?x?x4x2xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 9.0 : f32
  %n = tensor.dim %a, %c0 : tensor<?x5xf32>
  %count = affine.apply affine_map<(n) -> (n ceildiv 4)>(%n)
  %tiles = tensor.empty(%c3, %count) : tensor<?x?x4x2xf32>
  %packed = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2]
      into %tiles : tensor<?x5xf32> -> tensor<?x?x4x2xf32>
  return %packed : tensor<?x?x4x2xf32>
}

func.func @dynamic_unpack(%a: tensor<?x3x2x4xf32>, %like: tensor<?x5xf32>) -> tensor<?x5xf32>
    attributes {armature.shapes = "Nx3x2x4,4*N-1x5"} {
  %back = linalg.unpack %a inner_dims_pos = [1, 0] inner_tiles = [2, 4] into %like : tensor<?x3x2x4xf32> -> tensor<?x5xf32>
  return %back : tensor<?x5xf32>
}

func.func @softmax(%a: tensor<3x5x2xf32>) -> tensor<3x5x2xf32> {
  %empty = tensor.empty() : tensor<3x5x2xf32>
  %b = linalg.softmax dimension(1) ins(%a : tensor<3x5x2xf32>) outs(%empty : tensor<3x5x2xf32>) -> tensor<3x5x2xf32>
  return %b : tensor<3x5x2xf32>
}

func.func @softmax_in_place(%a: memref<3x5xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<3x5xf32>) outs(%a : memref<3x5xf32>)
  return
}
func.func @softmax_in_place_reference(%a: memref<3x5xf32>) {
  %in = bufferization.to_tensor %a restrict : memref<3x5xf32> to tensor<3x5xf32>
  %empty = tensor.empty() : tensor<3x5xf32>
  %b = linalg.softmax dimension(1) ins(%in : tensor<3x5xf32>) outs(%empty : tensor<3x5xf32>) -> tensor<3x5xf32>
  bufferization.materialize_in_destination %b in writable %a : (tensor<3x5xf32>, memref<3x5xf32>) -> ()
  return
}

// Each trip makes a new tensor, and the old ones change places.
func.func @recurrence(%a: tensor<5xi32>, %b: tensor<5xi32>, %n: index) -> (tensor<5xi32>, tensor<5xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (tensor<5xi32>, tensor<5xi32>) {
    %empty = tensor.empty() : tensor<5xi32>
    %sum = linalg.add ins(%x, %y : tensor<5xi32>, tensor<5xi32>) outs(%empty : tensor<5xi32>) -> tensor<5xi32>
    scf.yield %sum, %x : tensor<5xi32>, tensor<5xi32>
  }
  return %r#0, %r#1 : tensor<5xi32>, tensor<5xi32>
}

func.func @while_and_if(%a: tensor<5xi32>, %n: index) -> tensor<5xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.while (%x = %a, %i = %n) : (tensor<5xi32>, index) -> (tensor<5xi32>, index) {
    %empty = tensor.empty() : tensor<5xi32>
    %next = linalg.add ins(%x, %a : tensor<5xi32>, tensor<5xi32>) outs(%empty : tensor<5xi32>) -> tensor<5xi32>
    %more = arith.cmpi ne, %i, %c0 : index
    scf.condition(%more) %next, %i : tensor<5xi32>, index
  } do {
  ^bb0(%x: tensor<5xi32>, %i: index):
    %odd = arith.index_cast %i : index to i1
    %y = scf.if %odd -> tensor<5xi32> {
      %empty = tensor.empty() : tensor<5xi32>
      %z = linalg.mul ins(%x, %a : tensor<5xi32>, tensor<5xi32>) outs(%empty : tensor<5xi32>) -> tensor<5xi32>
      scf.yield %z : tensor<5xi32>
    } else {
      scf.yield %x : tensor<5xi32>
    }
    %less = arith.subi %i, %c1 : index
    scf.yield %y, %less : tensor<5xi32>, index
  }
  return %r#0 : tensor<5xi32>
}

func.func @branch_loop(%a: tensor<5xi32>, %n: index) -> tensor<5xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%a, %n : tensor<5xi32>, index)
^head(%x: tensor<5xi32>, %i: index):
  %done = arith.cmpi eq, %i, %c0 : index
  cf.cond_br %done, ^exit, ^body
^body:
  %y = arith.addi %x, %a : tensor<5xi32>
  %less = arith.subi %i, %c1 : index
  cf.br ^head(%y, %less : tensor<5xi32>, index)
^exit:
  return %x : tensor<5xi32>
}
func.func @branch_loop_reference(%a: tensor<5xi32>, %n: index) -> tensor<5xi32> {
  %count = arith.index_cast %n : index to i32
  %counts = tensor.splat %count : tensor<5xi32>
  %more = arith.muli %a, %counts : tensor<5xi32>
  %all = arith.addi %a, %more : tensor<5xi32>
  return %all : tensor<5xi32>
}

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

func.func private @double(%a: tensor<5xi32>) -> tensor<5xi32> attributes {no_inline} {
  %b = arith.addi %a, %a : tensor<5xi32>
  return %b : tensor<5xi32>
}
func.func private @power(%a: tensor<5xi32>, %n: index) -> tensor<5xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> tensor<5xi32> {
    scf.yield %a : tensor<5xi32>
  } else {
    %less = arith.subi %n, %c1 : index
    %b = func.call @double(%a) : (tensor<5xi32>) -> tensor<5xi32>
    %c = func.call @power(%b, %less) : (tensor<5xi32>, index) -> tensor<5xi32>
    scf.yield %c : tensor<5xi32>
  }
  return %r : tensor<5xi32>
}
func.func @calls(%a: tensor<5xi32>, %n: index) -> tensor<5xi32> {
  %b = call @power(%a, %n) : (tensor<5xi32>, index) -> tensor<5xi32>
  %c = arith.subi %b, %a : tensor<5xi32>
  return %c : tensor<5xi32>
}

// Without `restrict`, the tensor keeps the values that the buffer had.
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
func.func @snapshot_reference(%a: memref<5xi32>, %b: memref<5xi32>) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} outs(%a, %b : memref<5xi32>, memref<5xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %y, %x : i32, i32
  }
  return
}

func.func @resource(%a: tensor<3x2xi16>) -> tensor<3x2xi16> {
  %weights = arith.constant dense_resource<weights> : tensor<2x3xi16>
  %turned = linalg.transpose ins(%weights : tensor<2x3xi16>) outs(%a : tensor<3x2xi16>) permutation = [1, 0]
  %flat = tensor.collapse_shape %weights [[0, 1]] : tensor<2x3xi16> into tensor<6xi16>
  %same = tensor.expand_shape %flat [[0, 1]] output_shape [3, 2] : tensor<6xi16> into tensor<3x2xi16>
  %b = arith.muli %a, %turned : tensor<3x2xi16>
  %c = arith.addi %b, %same : tensor<3x2xi16>
  return %c : tensor<3x2xi16>
}

func.func @mixed(%a: tensor<?xf32>, %b: memref<?xf32>, %none: tensor<0x3xf32>) -> (tensor<?xf32>, tensor<0x3xf32>)
    attributes {armature.shapes = "N,N"} {
  %squares = arith.mulf %a, %a : tensor<?xf32>
  bufferization.materialize_in_destination %squares in restrict writable %b : (tensor<?xf32>, memref<?xf32>) -> ()
  %nothing = arith.negf %none : tensor<0x3xf32>
  return %a, %nothing : tensor<?xf32>, tensor<0x3xf32>
}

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
func.func @winograd_reference(%filter: tensor<2x3x3x2xf32>, %image: tensor<1x6x6x2xf32>) -> tensor<1x4x4x2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x4x4x2xf32>
  %o = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x6x6x2xf32>, tensor<2x3x3x2xf32>) outs(%zeros : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %o : tensor<1x4x4x2xf32>
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x02000000010002000300040005000600"
    }
  }
#-}
