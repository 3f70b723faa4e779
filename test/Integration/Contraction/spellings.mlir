// Products in every arrangement of their operands.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all --sizes=B=2,M=1/19,N=1/70,K=0/37
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all --sizes=B=2,M=1/19,N=1/70,K=0/37
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=B=2,M=1/19,N=1/70,K=0/37

#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#nm = affine_map<(m, n, k) -> (n, m)>
!vector = memref<?xf32>
!matrix = memref<?x?xf32>
!batch = memref<?x?x?xf32>
!rows = memref<?x?xf32, strided<[?, 1], offset: ?>>
!scattered = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @transposed_lhs(%a: !matrix, %b: !matrix, %c: !matrix)
    attributes {armature.shapes = "KxM,KxN,MxN"} {
  linalg.matmul indexing_maps = [#km, #kn, #mn] ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}

func.func @transposed_rhs(%a: !matrix, %b: !matrix, %c: !matrix)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.matmul indexing_maps = [#mk, #nk, #mn] ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}

func.func @transposed_output(%a: !matrix, %b: !matrix, %c: !matrix)
    attributes {armature.shapes = "MxK,KxN,NxM"} {
  linalg.contract indexing_maps = [#mk, #kn, #nm] ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}

func.func @views(%a: !rows, %b: !rows, %c: !rows)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  %half = arith.constant 0.5 : f32
  linalg.fill ins(%half : f32) outs(%c : !rows)
  linalg.matmul ins(%a, %b : !rows, !rows) outs(%c : !rows)
  return
}

func.func @any_strides(%a: !scattered, %b: !scattered, %c: !scattered)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : !scattered, !scattered) outs(%c : !scattered)
  return
}

func.func @matvec(%a: !matrix, %x: !vector, %y: !vector)
    attributes {armature.shapes = "NxK,K,N"} {
  linalg.matvec ins(%a, %x : !matrix, !vector) outs(%y : !vector)
  return
}

func.func @vecmat(%x: !vector, %a: !matrix, %y: !vector)
    attributes {armature.shapes = "K,KxN,N"} {
  linalg.vecmat ins(%x, %a : !vector, !matrix) outs(%y : !vector)
  return
}

func.func @batched(%a: !batch, %b: !batch, %c: !batch)
    attributes {armature.shapes = "BxMxK,BxKxN,BxMxN"} {
  linalg.batch_matmul ins(%a, %b : !batch, !batch) outs(%c : !batch)
  return
}

func.func @shared_rhs(%a: !batch, %b: !matrix, %c: !batch)
    attributes {armature.shapes = "BxMxK,KxN,BxMxN"} {
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>,
                                       affine_map<(b, m, n, k) -> (k, n)>,
                                       affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : !batch, !matrix) outs(%c : !batch)
  return
}

func.func @reduced_batch(%a: !batch, %b: !batch, %c: !matrix)
    attributes {armature.shapes = "BxMxK,BxKxN,MxN"} {
  linalg.batch_reduce_matmul ins(%a, %b : !batch, !batch) outs(%c : !matrix)
  return
}

func.func @filter(%x: !vector, %taps: !vector, %y: !vector)
    attributes {armature.shapes = "N+M-1,M,N"} {
  linalg.conv_1d ins(%x, %taps : !vector, !vector) outs(%y : !vector)
  return
}

func.func @subtracted(%a: !matrix, %b: !matrix, %c: !matrix)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.generic {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) {
  ^bb0(%x: f32, %y: f32, %rest: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.subf %rest, %product : f32
    linalg.yield %next : f32
  }
  return
}
