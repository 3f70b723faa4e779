// Each entry is right when D is 0, and fails an assertion when D is 1.

// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=D=0,4
// RUN: sed -n 's/^func.func @\([a-z_]*\).*/--entry=\1/p' %s \
// RUN:   | not xargs -n 1 armature run %s --mcpu=neoverse-v2 --sizes=D=1,4 2>&1 | FileCheck %s

!row = tensor<?xi32>
!matrix = tensor<?x?xi32>
!batch = tensor<?x?x?xf32>

// CHECK: @product failed an assertion
func.func @product(%a: !matrix, %b: !matrix, %c: !matrix) -> !matrix attributes {armature.shapes = "MxK+D,KxN,MxN"} {
  %d = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %d : !matrix
}

// CHECK: @elementwise failed an assertion
func.func @elementwise(%a: !row, %b: !row) -> !row attributes {armature.shapes = "N+D,N"} {
  %c = arith.addi %a, %b : !row
  return %c : !row
}

// CHECK: @window failed an assertion
func.func @window(%a: !row, %taps: tensor<3xi32>, %c: !row) -> !row attributes {armature.shapes = "N+2-D,N"} {
  %d = linalg.conv_1d ins(%a, %taps : !row, tensor<3xi32>) outs(%c : !row) -> !row
  return %d : !row
}

// CHECK: @wraps failed an assertion
func.func @wraps(%a: !row, %c: !row) -> !row attributes {armature.shapes = "5-D,11"} {
  %d = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 5)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : !row) outs(%c : !row) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x : i32
  } -> !row
  return %d : !row
}

// The two sides of a branch need not agree, but the one that is taken must.
// CHECK: @longer failed an assertion
func.func @longer(%a: !row, %b: !row, %c: !row) -> !row attributes {armature.shapes = "N,N+2,N+2-D"} {
  %c0 = arith.constant 0 : index
  %m = tensor.dim %a, %c0 : !row
  %n = tensor.dim %b, %c0 : !row
  %first = arith.cmpi sgt, %m, %n : index
  %taken = scf.if %first -> !row { scf.yield %a : !row } else { scf.yield %b : !row }
  %d = arith.addi %taken, %c : !row
  return %d : !row
}

// CHECK: @backwards failed an assertion
func.func @backwards(%a: tensor<4xi32>, %c: !row) -> !row attributes {armature.shapes = "4+D"} {
  %d = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xi32>) outs(%c : !row) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> !row
  return %d : !row
}

// The canonicalizer would give the producer the size that the cast promises.
// CHECK: @cast failed an assertion
func.func @cast(%a: !row) -> tensor<5xi32> attributes {armature.shapes = "5-D"} {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : !row
  %e = tensor.empty(%n) : !row
  %b = linalg.add ins(%a, %a : !row, !row) outs(%e : !row) -> !row
  %c = tensor.cast %b : !row to tensor<5xi32>
  return %c : tensor<5xi32>
}

// CHECK: @concat failed an assertion
func.func @concat(%a: !matrix, %b: !matrix) -> !matrix attributes {armature.shapes = "MxN,MxN-D"} {
  %c = tensor.concat dim(0) %a, %b : (!matrix, !matrix) -> !matrix
  return %c : !matrix
}

// CHECK: @expand failed an assertion
func.func @expand(%a: !row, %n: index) -> tensor<?x4xi32> attributes {armature.shapes = "4*N,N+D"} {
  %b = tensor.expand_shape %a [[0, 1]] output_shape [%n, 4] : !row into tensor<?x4xi32>
  return %b : tensor<?x4xi32>
}

// CHECK: @reshape failed an assertion
func.func @reshape(%a: !row, %m: index, %n: index) -> !matrix attributes {armature.shapes = "M*N,M,N+D"} {
  %shape = tensor.from_elements %m, %n : tensor<2xindex>
  %b = tensor.reshape %a(%shape) : (!row, tensor<2xindex>) -> !matrix
  return %b : !matrix
}

// CHECK: @extract failed an assertion
func.func @extract(%a: tensor<9xi32>, %at: index) -> tensor<3xi32> attributes {armature.shapes = "_,4+D"} {
  %b = tensor.extract_slice %a[%at] [3] [2] : tensor<9xi32> to tensor<3xi32>
  return %b : tensor<3xi32>
}

// CHECK: @insert failed an assertion
func.func @insert(%a: !row, %b: tensor<9xi32>, %n: index) -> tensor<9xi32> attributes {armature.shapes = "N+D,_,N"} {
  %c = tensor.insert_slice %a into %b[5] [%n] [1] : !row into tensor<9xi32>
  return %c : tensor<9xi32>
}

// CHECK: @rows failed an assertion
func.func @rows(%a: tensor<3xi32>, %b: tensor<?x3xi32>, %n: index) -> tensor<?x3xi32> attributes {armature.shapes = "_,5x3,6+D"} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c = scf.for %i = %c0 to %n step %c2 iter_args(%old = %b) -> tensor<?x3xi32> {
    %new = tensor.insert_slice %a into %old[%i, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<?x3xi32>
    scf.yield %new : tensor<?x3xi32>
  }
  return %c : tensor<?x3xi32>
}

// CHECK: @pad failed an assertion
func.func @pad(%a: !row, %high: index) -> tensor<8xi32> attributes {armature.shapes = "N+D,8-N"} {
  %zero = arith.constant 0 : i32
  %b = tensor.pad %a low[0] high[%high] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : !row to tensor<8xi32>
  return %b : tensor<8xi32>
}

// CHECK: @scatter failed an assertion
func.func @scatter(%a: tensor<1x?xi32>, %b: tensor<2x?xi32>) -> tensor<2x?xi32> attributes {armature.shapes = "1xN+D,2xN"} {
  %row = arith.constant dense<1> : tensor<1x1xindex>
  %c = tensor.scatter %a into %b[%row] scatter_dims([0]) unique
      : (tensor<1x?xi32>, tensor<2x?xi32>, tensor<1x1xindex>) -> tensor<2x?xi32>
  return %c : tensor<2x?xi32>
}

// CHECK: @pack failed an assertion
func.func @pack(%a: !row, %b: tensor<?x4xi32>) -> tensor<?x4xi32> attributes {armature.shapes = "4*N+D,Nx4"} {
  %zero = arith.constant 0 : i32
  %c = linalg.pack %a padding_value(%zero : i32) inner_dims_pos = [0] inner_tiles = [4] into %b : !row -> tensor<?x4xi32>
  return %c : tensor<?x4xi32>
}

// CHECK: @unpack failed an assertion
func.func @unpack(%a: tensor<?x4xi32>, %b: !row) -> !row attributes {armature.shapes = "Nx4,4*N+D"} {
  %c = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<?x4xi32> -> !row
  return %c : !row
}

// CHECK: @softmax failed an assertion
func.func @softmax(%a: !batch, %b: !batch) -> !batch attributes {armature.shapes = "2xNxN+D,2xNxN"} {
  %c = linalg.softmax dimension(2) ins(%a : !batch) outs(%b : !batch) -> !batch
  return %c : !batch
}

// CHECK: @tosa_add failed an assertion
func.func @tosa_add(%a: !matrix, %b: !matrix) -> !matrix attributes {armature.shapes = "MxN,1xN+D"} {
  %c = tosa.add %a, %b : (!matrix, !matrix) -> !matrix
  return %c : !matrix
}

// CHECK: @tosa_matmul failed an assertion
func.func @tosa_matmul(%a: !batch, %b: !batch) -> !batch attributes {armature.shapes = "2xMxK,2xK-DxN"} {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c = tosa.matmul %a, %b, %zero, %zero : (!batch, !batch, tensor<1xf32>, tensor<1xf32>) -> !batch
  return %c : !batch
}

// CHECK: @tosa_reshape failed an assertion
func.func @tosa_reshape(%a: !row) -> tensor<?x4xi32> attributes {armature.shapes = "8+D"} {
  %shape = tosa.const_shape {values = dense<[-1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.reshape %a, %shape : (!row, !tosa.shape<2>) -> tensor<?x4xi32>
  return %b : tensor<?x4xi32>
}

// CHECK: @tosa_concat failed an assertion
func.func @tosa_concat(%a: !matrix, %b: !matrix) -> !matrix attributes {armature.shapes = "MxN,MxN-D"} {
  %c = tosa.concat %a, %b {axis = 0 : i32} : (!matrix, !matrix) -> !matrix
  return %c : !matrix
}

// CHECK: @tosa_slice failed an assertion
func.func @tosa_slice(%a: !row) -> tensor<4xi32> attributes {armature.shapes = "5-D"} {
  %start = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
  %b = tosa.slice %a, %start, %size : (!row, !tosa.shape<1>, !tosa.shape<1>) -> tensor<4xi32>
  return %b : tensor<4xi32>
}

// CHECK: @tosa_pool failed an assertion
func.func @tosa_pool(%a: tensor<1x?x2x1xf32>) -> tensor<1x3x1x1xf32> attributes {armature.shapes = "1x6-Dx2x1"} {
  %b = tosa.max_pool2d %a {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x?x2x1xf32>) -> tensor<1x3x1x1xf32>
  return %b : tensor<1x3x1x1xf32>
}

// Shape inference would give the argument's users the size of the result.
// CHECK: @tosa_static failed an assertion
func.func @tosa_static(%a: !row) -> tensor<5xi32> attributes {armature.shapes = "5-D"} {
  %b = tosa.abs %a : (!row) -> tensor<5xi32>
  return %b : tensor<5xi32>
}
