// RUN: armature-opt %s --armature-fold-constants --armature-fold-views --canonicalize --mlir-print-local-scope | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check

// CHECK-LABEL: func.func @constants
// CHECK-NEXT: arith.constant dense<{{\[}}[1.000000e+00, 2.500000e-01], [5.000000e-01, 2.000000e+00]]>
// CHECK-NEXT: return
func.func @constants() -> tensor<2x2xf32> {
  %a = arith.constant dense_resource<squares> : tensor<4xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %c = linalg.transpose ins(%b : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) permutation = [1, 0]
  %d = linalg.rsqrt ins(%c : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %d : tensor<2x2xf32>
}

// A broadcast would make a constant larger, so it goes into the maps.
// CHECK-LABEL: func.func @views
// CHECK: dense<{{.*}}> : tensor<2x2xf32>
// CHECK-NEXT: linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3, d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d3, d2)>,
func.func @views(%a: tensor<2x3x4xf32>, %c: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<3x2x2xf32>
  %repeated = linalg.broadcast ins(%weights : tensor<2x2xf32>) outs(%empty : tensor<3x2x2xf32>) dimensions = [0]
  %turned = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%c : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %d = linalg.batch_matmul ins(%turned, %repeated : tensor<3x4x2xf32>, tensor<3x2x2xf32>) outs(%c : tensor<3x4x2xf32>) -> tensor<3x4x2xf32>
  return %d : tensor<3x4x2xf32>
}

#same = affine_map<(i, j) -> (i, j)>

// The wider copy is not stored, but its sums are.
// CHECK-LABEL: func.func @column_sums
// CHECK-NEXT: arith.constant dense<[-252, 130]>
// CHECK-NEXT: return
func.func @column_sums() -> tensor<2xi32> {
  %codes = arith.constant dense<[[-128, 127], [-127, 5], [3, -2]]> : tensor<3x2xi8>
  %room = tensor.empty() : tensor<3x2xi32>
  %wide = linalg.copy ins(%codes : tensor<3x2xi8>) outs(%room : tensor<3x2xi32>) -> tensor<3x2xi32>
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %sums = linalg.reduce { arith.addi } ins(%wide : tensor<3x2xi32>) outs(%zeros : tensor<2xi32>) dimensions = [0]
  return %sums : tensor<2xi32>
}

// A row that is picked and reversed, with arithmetic in each kind of number.
// CHECK-LABEL: func.func @gathered
// CHECK-NOT: linalg
// CHECK: return
func.func @gathered() -> tensor<2x3xbf16> {
  %table = arith.constant dense<[[0.1, -7.5, 300.0], [2.5, 3.5, -0.0]]> : tensor<2x3xf16>
  %rows = arith.constant dense<[-1, 6]> : tensor<2xi4>
  %last = arith.constant 2 : index
  %one = arith.constant 1 : i4
  %three = arith.constant 3 : i4
  %third = arith.constant 0.333 : f16
  %room = tensor.empty() : tensor<2x3xbf16>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%rows : tensor<2xi4>) outs(%room : tensor<2x3xbf16>) {
  ^bb0(%code: i4, %unused: bf16):
    %sign = arith.shrui %code, %three : i4
    %row = arith.index_cast %sign : i4 to index
    %j = linalg.index 1 : index
    %mirrored = arith.subi %last, %j : index
    %x = tensor.extract %table[%row, %mirrored] : tensor<2x3xf16>
    %next = arith.addi %code, %one : i4
    %term = arith.sitofp %next : i4 to f16
    %product = arith.mulf %x, %third : f16
    %isLess = arith.cmpf olt, %product, %term : f16
    %picked = arith.select %isLess, %product, %term : f16
    %wide = arith.extf %picked : f16 to f32
    %narrow = arith.truncf %wide : f32 to bf16
    linalg.yield %narrow : bf16
  } -> tensor<2x3xbf16>
  return %y : tensor<2x3xbf16>
}

// CHECK-LABEL: func.func @mask
// CHECK-NEXT: arith.constant dense<[false, true, false]>
func.func @mask() -> tensor<3xi1> {
  %indices = arith.constant dense<[0, -1, 2]> : tensor<3xi64>
  %zero = arith.constant 0 : i64
  %room = tensor.empty() : tensor<3xi1>
  %y = linalg.map ins(%indices : tensor<3xi64>) outs(%room : tensor<3xi1>) (%index: i64, %unused: i1) {
    %isNegative = arith.cmpi slt, %index, %zero : i64
    linalg.yield %isNegative : i1
  }
  return %y : tensor<3xi1>
}

{-#
  dialect_resources: {
    builtin: {
      squares: "0x040000000000803F00008040000080410000803E"
    }
  }
#-}
