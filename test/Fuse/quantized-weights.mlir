// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-plan | armature-opt \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SME2
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-plan | FileCheck %s --check-prefixes=CHECK,SVE

#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#groups = affine_map<(m, n, k) -> (n, k floordiv 4)>
#pairs = affine_map<(m, n, k) -> (n, k floordiv 2)>

// Constant codes go two to a byte, with their columns last.
// CHECK-LABEL: @constant
// SME2-DAG: dense<{{\[\[}}-127], [-110], [-93], [-76], [-59], [-42], [-25], [8]]> : tensor<8x1xi8>
// SVE-DAG: dense<{{\[\[}}33, -104], [67, -70], [101, -36], [-121, 14]]> : tensor<4x2xi8>
// CHECK-DAG: dense<{{\[\[}}1.000000e+00, 3.000000e+00], [2.000000e+00, 4.000000e+00]]>
// CHECK: armature.contraction
// CHECK: decode {
// CHECK:   arith.mulf {{.*}} fastmath<reassoc>
func.func @constant(%x: tensor<?x8xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %codes = arith.constant dense<[[1, 2, 3, 4, 5, 6, 7, -8], [-8, -7, -6, -5, -4, -3, -2, 0]]> : tensor<2x8xi4>
  %scales = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %r = linalg.generic {indexing_maps = [#mk, #nk, #groups, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %codes, %scales : tensor<?x8xf32>, tensor<2x8xi4>, tensor<2x2xf32>) outs(%y : tensor<?x2xf32>) {
  ^bb0(%a: f32, %code: i4, %scale: f32, %sum: f32):
    %0 = arith.sitofp %code : i4 to f32
    %1 = arith.mulf %0, %scale : f32
    %2 = arith.mulf %a, %1 : f32
    %3 = arith.addf %sum, %2 : f32
    linalg.yield %3 : f32
  } -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// A shift of three bits takes no half of a byte.
// CHECK-LABEL: @not_nibbles
// CHECK-NOT: armature.contraction
func.func @not_nibbles(%x: memref<4x8xf32>, %bytes: memref<2x4xi8>, %y: memref<4x2xf32>) {
  linalg.generic {indexing_maps = [#mk, #pairs, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %bytes : memref<4x8xf32>, memref<2x4xi8>) outs(%y : memref<4x2xf32>) {
  ^bb0(%a: f32, %byte: i8, %sum: f32):
    %k = linalg.index 2 : index
    %shift = affine.apply affine_map<(k) -> ((k mod 2) * 3)>(%k)
    %amount = arith.index_cast %shift : index to i8
    %moved = arith.shrui %byte, %amount : i8
    %code = arith.trunci %moved : i8 to i4
    %0 = arith.sitofp %code : i4 to f32
    %1 = arith.mulf %a, %0 : f32
    %2 = arith.addf %sum, %1 : f32
    linalg.yield %2 : f32
  }
  return
}
