// Matrix products in every element type, at sizes around every block size.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all --sizes=M=1/15/66,N=17/65/130,K=1/67 --sizes=M=5,N=33,K=2400
// RUN: armature run %s --mcpu=apple-m4 --mattr=-sme2 --check --vector-bits=all --sizes=M=1/35,N=17/130,K=67

func.func @f64(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf64>, memref<?x?xf64>) outs(%c : memref<?x?xf64>)
  return
}

func.func @f16(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

func.func @bf16(%a: memref<?x?xbf16>, %b: memref<?x?xbf16>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xbf16>, memref<?x?xbf16>) outs(%c : memref<?x?xf32>)
  return
}

func.func @i8(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}

func.func @u8(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}

func.func @i16(%a: memref<?x?xi16>, %b: memref<?x?xi16>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xi16>, memref<?x?xi16>) outs(%c : memref<?x?xi32>)
  return
}

func.func @i16_into_i64(%a: memref<?x?xi16>, %b: memref<?x?xi16>, %c: memref<?x?xi64>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xi16>, memref<?x?xi16>) outs(%c : memref<?x?xi64>)
  return
}

func.func @mixed_signs_transposed(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                   affine_map<(m, n, k) -> (m, n)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %wide_x = arith.extui %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %product = arith.muli %wide_y, %wide_x : i32
    %next = arith.addi %product, %sum : i32
    linalg.yield %next : i32
  }
  return
}

func.func @bf16_transposed_lhs(%a: memref<?x?xbf16>, %b: memref<?x?xbf16>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "KxM,KxN,MxN"} {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : memref<?x?xbf16>, memref<?x?xbf16>) outs(%c : memref<?x?xf32>)
  return
}

func.func @floats_by_bytes(%a: memref<?x?xf32>, %b: memref<?x?xi8>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xi8>) outs(%c : memref<?x?xf32>)
  return
}
