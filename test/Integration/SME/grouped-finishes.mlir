// Epilogues that become SME2's ops on groups, in blocks one to four vectors wide.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128,512,2048 --sizes=M=1/35,N=21/150,K=101
// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o - | FileCheck %s

#all = affine_map<(m, n) -> (m, n)>
#finish = {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
!bytes = tensor<?x?xi8>
!words = tensor<?x?xi32>

func.func private @product(%a: !bytes, %b: !bytes) -> (!words, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : !bytes
  %n = tensor.dim %b, %c1 : !bytes
  %empty = tensor.empty(%m, %n) : !words
  %zero = arith.constant 0 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : !words) -> !words
  %sums = linalg.matmul {armature.kernel = #armature.plan<kernel = "sme-outer-products", epilogue = "fused">}
      ins(%a, %b : !bytes, !bytes) outs(%zeros : !words) -> !words
  return %sums, %m, %n : !words, index, index
}

// CHECK-DAG: sqdmulh { z
// CHECK-DAG: srshl { z
// CHECK-DAG: sqcvt z{{[0-9]+}}.b, { z
func.func @to_signed(%a: !bytes, %b: !bytes) -> !bytes attributes {armature.shapes = "MxK,KxN"} {
  %sums, %m, %n = call @product(%a, %b) : (!bytes, !bytes) -> (!words, index, index)
  %empty = tensor.empty(%m, %n) : !bytes
  %y = linalg.generic #finish ins(%sums : !words) outs(%empty : !bytes) {
  ^bb0(%sum: i32, %out: i8):
    %multiplier = arith.constant 1500000000 : i32
    %shift = arith.constant 39 : i8
    %zero_point = arith.constant 9 : i32
    %low = arith.constant -128 : i32
    %high = arith.constant 127 : i32
    %0 = tosa.apply_scale %sum, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
    %1 = arith.addi %0, %zero_point : i32
    %2 = arith.maxsi %1, %low : i32
    %3 = arith.minsi %2, %high : i32
    %4 = arith.trunci %3 : i32 to i8
    linalg.yield %4 : i8
  } -> !bytes
  return %y : !bytes
}

// CHECK-DAG: sclamp { z
// CHECK-DAG: sqcvtu z{{[0-9]+}}.h, { z
func.func @to_unsigned(%a: !bytes, %b: !bytes) -> tensor<?x?xi16> attributes {armature.shapes = "MxK,KxN"} {
  %sums, %m, %n = call @product(%a, %b) : (!bytes, !bytes) -> (!words, index, index)
  %empty = tensor.empty(%m, %n) : tensor<?x?xi16>
  %y = linalg.generic #finish ins(%sums : !words) outs(%empty : tensor<?x?xi16>) {
  ^bb0(%sum: i32, %out: i16):
    %low = arith.constant 100 : i32
    %high = arith.constant 50000 : i32
    %0 = arith.minsi %sum, %high : i32
    %1 = arith.maxsi %0, %low : i32
    %2 = arith.trunci %1 : i32 to i16
    linalg.yield %2 : i16
  } -> tensor<?x?xi16>
  return %y : tensor<?x?xi16>
}

// The clamp is too wide for the bytes, which must wrap.
func.func @wrapping(%a: !bytes, %b: !bytes) -> !bytes attributes {armature.shapes = "MxK,KxN"} {
  %sums, %m, %n = call @product(%a, %b) : (!bytes, !bytes) -> (!words, index, index)
  %empty = tensor.empty(%m, %n) : !bytes
  %y = linalg.generic #finish ins(%sums : !words) outs(%empty : !bytes) {
  ^bb0(%sum: i32, %out: i8):
    %low = arith.constant -20000 : i32
    %high = arith.constant 20000 : i32
    %0 = arith.maxsi %sum, %low : i32
    %1 = arith.minsi %0, %high : i32
    %2 = arith.trunci %1 : i32 to i8
    linalg.yield %2 : i8
  } -> !bytes
  return %y : !bytes
}
