// Products that become contractions only once they are rewritten.
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-plan-contractions | FileCheck %s --check-prefixes=CHECK,SME
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-plan-contractions | FileCheck %s --check-prefixes=CHECK,MVE

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#k = affine_map<(m, n, k) -> (k)>
#n = affine_map<(m, n, k) -> (n)>

// A moderate constant scales the sum.
// CHECK-LABEL: @constant_scale
// CHECK-NOT: linalg
// CHECK: armature.contraction
// CHECK: arith.mulf
// CHECK: arith.subf
func.func @constant_scale(%a: memref<19x21xf32>, %b: memref<21x23xf32>, %c: memref<19x23xf32>) {
  linalg.generic {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<19x21xf32>, memref<21x23xf32>) outs(%c : memref<19x23xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %half = arith.constant 0.5 : f32
    %product = arith.mulf %x, %y : f32
    %scaled = arith.mulf %product, %half : f32
    %term = arith.negf %scaled : f32
    %sum = arith.addf %old, %term : f32
    linalg.yield %sum : f32
  }
  return
}

// A branch checks that any other scale is moderate.
// CHECK-LABEL: @variable_scale
// CHECK: math.absf
// CHECK: scf.if
// CHECK: armature.contraction
func.func @variable_scale(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %alpha: f32) attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.generic {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %product = arith.mulf %x, %y : f32
    %term = arith.mulf %alpha, %product : f32
    %sum = arith.addf %old, %term : f32
    linalg.yield %sum : f32
  }
  return
}

// An array of scales is checked likewise, and then multiplies a factor.
// CHECK-LABEL: @column_scales
// CHECK: scf.for
// CHECK: math.absf
// CHECK: scf.if
// CHECK: linalg.generic
// CHECK: armature.contraction
// CHECK: else
// CHECK: linalg.generic
func.func @column_scales(%a: tensor<19x21xf32>, %b: tensor<21x23xf32>, %c: tensor<19x23xf32>, %v: tensor<23xf32>) -> tensor<19x23xf32> {
  %r = linalg.generic {indexing_maps = [#mk, #kn, #n, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %v : tensor<19x21xf32>, tensor<21x23xf32>, tensor<23xf32>) outs(%c : tensor<19x23xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %old: f32):
    %product = arith.mulf %x, %y : f32
    %term = arith.mulf %product, %z : f32
    %sum = arith.addf %old, %term : f32
    linalg.yield %sum : f32
  } -> tensor<19x23xf32>
  return %r : tensor<19x23xf32>
}

// CHECK-LABEL: @expressions
// CHECK: linalg.generic
// CHECK: math.absf
// CHECK: linalg.generic
// CHECK: arith.subf
// CHECK: armature.contraction
func.func @expressions(%a: tensor<19x21xf32>, %b: tensor<21x23xf32>, %c: tensor<19x23xf32>, %v: tensor<21xf32>) -> tensor<19x23xf32> {
  %r = linalg.generic {indexing_maps = [#mk, #kn, #k, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %v : tensor<19x21xf32>, tensor<21x23xf32>, tensor<21xf32>) outs(%c : tensor<19x23xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %old: f32):
    %left = math.absf %x : f32
    %right = arith.subf %y, %z : f32
    %term = arith.mulf %left, %right : f32
    %sum = arith.addf %old, %term : f32
    linalg.yield %sum : f32
  } -> tensor<19x23xf32>
  return %r : tensor<19x23xf32>
}

// CHECK-LABEL: @integer_scales
// CHECK-NOT: linalg
// CHECK: armature.contraction
// CHECK: arith.muli
func.func @integer_scales(%a: memref<19x21xi8>, %b: memref<21x23xi8>, %c: memref<19x23xi32>, %v: memref<23xi32>) {
  linalg.generic {indexing_maps = [#mk, #kn, #n, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %v : memref<19x21xi8>, memref<21x23xi8>, memref<23xi32>) outs(%c : memref<19x23xi32>) {
  ^bb0(%x: i8, %y: i8, %z: i32, %old: i32):
    %left = arith.extui %x : i8 to i32
    %right = arith.extsi %y : i8 to i32
    %scaled = arith.muli %z, %right : i32
    %term = arith.muli %left, %scaled : i32
    %sum = arith.addi %old, %term : i32
    linalg.yield %sum : i32
  }
  return
}

// CHECK-LABEL: @narrow_sum
// CHECK: armature.contraction
// CHECK: arith.trunci {{.*}} : i32 to i16
func.func @narrow_sum(%a: memref<19x21xi8>, %b: memref<21x23xi8>, %c: memref<19x23xi16>) {
  linalg.matmul ins(%a, %b : memref<19x21xi8>, memref<21x23xi8>) outs(%c : memref<19x23xi16>)
  return
}

// CHECK-LABEL: @wide_sum
// SME: armature.contraction
func.func @wide_sum(%a: memref<19x21xi8>, %b: memref<21x23xi8>, %c: memref<19x23xi64>) {
  linalg.matmul ins(%a, %b : memref<19x21xi8>, memref<21x23xi8>) outs(%c : memref<19x23xi64>)
  return
}

// CHECK-LABEL: @words
// SME-COUNT-3: armature.contraction {{.*}}xi16>
// SME: arith.shli
// MVE: armature.contraction {{.*}}xi32>
func.func @words(%a: memref<63x67xi32>, %b: memref<67x77xi32>, %c: memref<63x77xi32>) {
  linalg.matmul ins(%a, %b : memref<63x67xi32>, memref<67x77xi32>) outs(%c : memref<63x77xi32>)
  return
}

// Splitting these would cost more than it saves.
// CHECK-LABEL: @few_words
// CHECK-NOT: i16
// CHECK: return
func.func @few_words(%a: memref<33x35xi32>, %b: memref<35x37xi32>, %c: memref<33x37xi32>) {
  linalg.matmul ins(%a, %b : memref<33x35xi32>, memref<35x37xi32>) outs(%c : memref<33x37xi32>)
  return
}

// CHECK-LABEL: @odd_width
// SME: armature.contraction {{.*}} into({{.*}}xi64>)
func.func @odd_width(%a: tensor<9x21xi16>, %b: tensor<21x23xi16>) -> tensor<9x23xi64> {
  %start = arith.constant dense<-7> : tensor<9x23xi48>
  %sum = linalg.matmul ins(%a, %b : tensor<9x21xi16>, tensor<21x23xi16>) outs(%start : tensor<9x23xi48>) -> tensor<9x23xi48>
  %wide = arith.extsi %sum : tensor<9x23xi48> to tensor<9x23xi64>
  return %wide : tensor<9x23xi64>
}

// Without a heap, tiles bound the sums for the zero points.
// CHECK-LABEL: @zero_points
// MVE-COUNT-2: scf.for
// CHECK: armature.contraction
func.func @zero_points(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>, %p: i32, %q: i32)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.quantized_matmul ins(%a, %b, %p, %q : memref<?x?xi8>, memref<?x?xi8>, i32, i32) outs(%c : memref<?x?xi32>)
  return
}

// Three uses of an element repay a temporary only for costly arithmetic.
// CHECK-LABEL: @cheap_with_few_uses
// CHECK-NOT: armature.contraction
func.func @cheap_with_few_uses(%a: tensor<3x21xf32>, %b: tensor<21x23xf32>, %c: tensor<3x23xf32>) -> tensor<3x23xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<3x21xf32>, tensor<21x23xf32>) outs(%c : tensor<3x23xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %z = math.absf %y : f32
    %product = arith.mulf %x, %z : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<3x23xf32>
  return %r : tensor<3x23xf32>
}

// CHECK-LABEL: @costly_with_few_uses
// CHECK: math.tanh
// CHECK: armature.contraction
func.func @costly_with_few_uses(%a: tensor<3x21xf32>, %b: tensor<21x23xf32>, %c: tensor<3x23xf32>) -> tensor<3x23xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<3x21xf32>, tensor<21x23xf32>) outs(%c : tensor<3x23xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %z = math.tanh %y : f32
    %product = arith.mulf %x, %z : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<3x23xf32>
  return %r : tensor<3x23xf32>
}
