// The consumer spells the one filter as 0, which would make it a reduced dimension of the paired codes.
// RUN: armature run %s --check --mcpu=c1-ultra --strict-fp
// RUN: armature run %s --check --mcpu=apple-m4

func.func @main(%v0: tensor<1x1x1x2xbf16>, %v31: tensor<1x4x1x1x1xbf16>) -> (tensor<1x4x1x1x1xbf16>) {
  %v1 = arith.constant 0.0 : bf16
  %v6 = tensor.pad %v0 low[0, 2, 0, 0] high[0, 2, 0, 0] {
  ^bb0(%v2: index, %v3: index, %v4: index, %v5: index):
    tensor.yield %v1 : bf16
  } : tensor<1x1x1x2xbf16> to tensor<1x5x1x2xbf16>
  %v7 = arith.constant dense<"0x8519"> : tensor<1x2x1x1xi8>
  %v8 = arith.constant dense<"0x003f"> : tensor<1x1xbf16>
  %v9 = tensor.empty() : tensor<1x2x1x2xbf16>
  %v23 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3 floordiv 2)>, affine_map<(d0, d1, d2, d3) -> (d3 floordiv 16, d0)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v7, %v8 : tensor<1x2x1x1xi8>, tensor<1x1xbf16>) outs(%v9 : tensor<1x2x1x2xbf16>) {
  ^bb0(%v10: i8, %v11: bf16, %v12: bf16):
    %v13 = linalg.index 3 : index
    %v14 = arith.index_cast %v13 : index to i32
    %v15 = arith.trunci %v14 : i32 to i1
    %v16 = arith.constant 4 : i8
    %v17 = arith.constant 0 : i8
    %v18 = arith.select %v15, %v16, %v17 : i8
    %v19 = arith.shrui %v10, %v18 : i8
    %v20 = arith.trunci %v19 : i8 to i4
    %v21 = arith.uitofp %v20 : i4 to bf16
    %v22 = arith.mulf %v21, %v11 : bf16
    linalg.yield %v22 : bf16
  } -> tensor<1x2x1x2xbf16>
  %v24 = arith.constant dense<1.0> : tensor<1x4x1x1xbf16>
  %v30 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1+d4, d2+d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d4, d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%v6, %v23 : tensor<1x5x1x2xbf16>, tensor<1x2x1x2xbf16>) outs(%v24 : tensor<1x4x1x1xbf16>) {
  ^bb0(%v25: bf16, %v26: bf16, %v27: bf16):
    %v28 = arith.mulf %v26, %v25 : bf16
    %v29 = arith.addf %v27, %v28 : bf16
    linalg.yield %v29 : bf16
  } -> tensor<1x4x1x1xbf16>
  %v35 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (0, d1, 0, 0)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%v30 : tensor<1x4x1x1xbf16>) outs(%v31 : tensor<1x4x1x1x1xbf16>) {
  ^bb0(%v32: bf16, %v33: bf16):
    %v34 = arith.addf %v32, %v33 : bf16
    linalg.yield %v34 : bf16
  } -> tensor<1x4x1x1x1xbf16>
  return %v35 : tensor<1x4x1x1x1xbf16>
}
