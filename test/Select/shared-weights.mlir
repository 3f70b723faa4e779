// Each table is stored once, in its own width, whatever reads it.
// RUN: %python %S/../Fuse/Inputs/fill_constants.py %s > %t.mlir
// DEFINE: %{stored} = armature compile %t.mlir --emit=llvm -o -
// RUN: %{stored} --mcpu=apple-m4 | cut -c -120 | FileCheck %s --implicit-check-not='{{\[[0-9]{5,} x}}'
// RUN: %{stored} --mcpu=neoverse-v2 | cut -c -120 | FileCheck %s --implicit-check-not='{{\[[0-9]{5,} x}}'
// RUN: armature run %t.mlir --mcpu=apple-m4 --check --sizes=0/77/255 --vector-bits=128,512,2048
// RUN: armature run %t.mlir --mcpu=neoverse-v2 --check --sizes=0/77/255
// RUN: armature run %t.mlir --mcpu=cortex-m55 --check --sizes=77

// The floats, the codes of the head, those of the second embedding, and the bytes.
// CHECK-DAG: constant [81920 x i8]
// CHECK-DAG: constant [12288 x i8]
// CHECK-DAG: constant [10240 x i8]
// CHECK-DAG: constant [65536 x i8]

#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>

func.func @tied_floats(%token: index) -> tensor<1x256xf32> {
  %table = arith.constant dense<-1..1> : tensor<256x80xf32>
  %x = tensor.extract_slice %table[%token, 0] [1, 80] [1, 1] : tensor<256x80xf32> to tensor<1x80xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x256xf32>
  %y = linalg.contract indexing_maps = [#mk, #nk, #mn] ins(%x, %table : tensor<1x80xf32>, tensor<256x80xf32>)
      outs(%zeros : tensor<1x256xf32>) -> tensor<1x256xf32>
  return %y : tensor<1x256xf32>
}

func.func @tied_codes(%token: index, %x: tensor<1x96xi8>) -> (tensor<96xf32>, tensor<1x256xf32>) {
  %codes = arith.constant dense<-8..7> : tensor<256x96xi8>
  %scales = arith.constant dense<0..1> : tensor<256x3xf32>
  %room = tensor.empty() : tensor<256x96xf32>
  %table = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n, k floordiv 32)>, affine_map<(n, k) -> (n, k)>],
                           iterator_types = ["parallel", "parallel"]}
      ins(%codes, %scales : tensor<256x96xi8>, tensor<256x3xf32>) outs(%room : tensor<256x96xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<256x96xf32>
  %row = tensor.generate {
  ^bb0(%k: index):
    %weight = tensor.extract %table[%token, %k] : tensor<256x96xf32>
    tensor.yield %weight : f32
  } : tensor<96xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x256xf32>
  %y = linalg.contract indexing_maps = [#mk, #nk, #mn] ins(%x, %table : tensor<1x96xi8>, tensor<256x96xf32>)
      outs(%zeros : tensor<1x256xf32>) -> tensor<1x256xf32>
  return %row, %y : tensor<96xf32>, tensor<1x256xf32>
}

func.func @embedding(%token: index) -> tensor<80xi8> {
  %codes = arith.constant dense<-8..7> : tensor<256x80xi8>
  %row = tensor.generate {
  ^bb0(%k: index):
    %code = tensor.extract %codes[%token, %k] : tensor<256x80xi8>
    tensor.yield %code : i8
  } : tensor<80xi8>
  return %row : tensor<80xi8>
}

// Left to itself, each of these would take another layout.
func.func @two_shapes(%one: tensor<1x256xi8>, %many: tensor<48x256xi8>) -> (tensor<1x256xi32>, tensor<48x256xi32>) {
  %w = arith.constant dense<-128..127> : tensor<256x256xi8>
  %few = arith.constant dense<0> : tensor<1x256xi32>
  %more = arith.constant dense<0> : tensor<48x256xi32>
  %a = linalg.matmul ins(%one, %w : tensor<1x256xi8>, tensor<256x256xi8>) outs(%few : tensor<1x256xi32>) -> tensor<1x256xi32>
  %b = linalg.matmul ins(%many, %w : tensor<48x256xi8>, tensor<256x256xi8>) outs(%more : tensor<48x256xi32>) -> tensor<48x256xi32>
  return %a, %b : tensor<1x256xi32>, tensor<48x256xi32>
}
