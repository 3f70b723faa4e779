// Products of f16 that are totalled in f32 a stretch at a time. A depth that turns out short needs the totals too, and these
// outputs are larger than the buffer that holds them.

// DEFINE: %{check} = armature run %s --check --sizes=M=1/41,N=1/67,K=0/1/64/65/449
// RUN: %{check} --mcpu=cortex-a76 --stack-limit=4096
// RUN: %{check} --mcpu=cortex-m55

!matrix = memref<?x?xf16>

func.func @columns_contiguous(%a: !matrix, %b: !matrix, %c: !matrix) attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}

func.func @depth_contiguous(%a: !matrix, %b: !matrix, %c: !matrix) attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}
