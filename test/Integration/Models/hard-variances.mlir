// Variances that f32 could not take.
// RUN: armature run %s --check --mcpu=neoverse-v2 --data=fine --entry=columns --range=1000.3,1000.3003
// RUN: armature run %s --check --mcpu=neoverse-v2 --data=fine --entry=root --range=-1e-24,1e-24

// A long sum in order is too far from a large mean to correct.
func.func @columns(%x: tensor<16384x8xf32>) -> (tensor<8xf32>) {
  %v1 = tensor.empty() : tensor<16384x8xf64>
  %v2 = linalg.generic {indexing_maps = [affine_map<(j, i) -> (j, i)>, affine_map<(j, i) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]} ins(%x : tensor<16384x8xf32>) outs(%v1 : tensor<16384x8xf64>) {
  ^bb0(%a: f32, %o: f64):
    %r = arith.extf %a : f32 to f64
    linalg.yield %r : f64
  } -> tensor<16384x8xf64>
  %v3 = arith.constant 0.0 : f64
  %v4 = tensor.empty() : tensor<8xf64>
  %v5 = linalg.fill ins(%v3 : f64) outs(%v4 : tensor<8xf64>) -> tensor<8xf64>
  %v6 = linalg.generic {indexing_maps = [affine_map<(j, i) -> (j, i)>, affine_map<(j, i) -> (i)>],
      iterator_types = ["reduction", "parallel"]} ins(%v2 : tensor<16384x8xf64>) outs(%v5 : tensor<8xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.addf %a, %o : f64
    linalg.yield %r : f64
  } -> tensor<8xf64>
  %v7 = arith.constant 16384.0 : f64
  %v8 = tensor.empty() : tensor<8xf64>
  %v9 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%v6 : tensor<8xf64>) outs(%v8 : tensor<8xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.divf %a, %v7 : f64
    linalg.yield %r : f64
  } -> tensor<8xf64>
  %v10 = tensor.empty() : tensor<16384x8xf64>
  %v11 = linalg.generic {indexing_maps = [affine_map<(j, i) -> (j, i)>, affine_map<(j, i) -> (i)>, affine_map<(j, i) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]} ins(%v2, %v9 : tensor<16384x8xf64>, tensor<8xf64>) outs(%v10 : tensor<16384x8xf64>) {
  ^bb0(%a: f64, %b: f64, %o: f64):
    %t = arith.subf %a, %b : f64
    %r = arith.mulf %t, %t : f64
    linalg.yield %r : f64
  } -> tensor<16384x8xf64>
  %v12 = arith.constant 0.0 : f64
  %v13 = tensor.empty() : tensor<8xf64>
  %v14 = linalg.fill ins(%v12 : f64) outs(%v13 : tensor<8xf64>) -> tensor<8xf64>
  %v15 = linalg.generic {indexing_maps = [affine_map<(j, i) -> (j, i)>, affine_map<(j, i) -> (i)>],
      iterator_types = ["reduction", "parallel"]} ins(%v11 : tensor<16384x8xf64>) outs(%v14 : tensor<8xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.addf %a, %o : f64
    linalg.yield %r : f64
  } -> tensor<8xf64>
  %v16 = tensor.empty() : tensor<8xf32>
  %v17 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%v15 : tensor<8xf64>) outs(%v16 : tensor<8xf32>) {
  ^bb0(%a: f64, %o: f32):
    %t = arith.divf %a, %v7 : f64
    %r = arith.truncf %t : f64 to f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  return %v17 : tensor<8xf32>
}

// The squares underflow, but their root does not.
func.func @root(%x: tensor<4x100xf32>) -> (tensor<4xf32>) {
  %v1 = tensor.empty() : tensor<4x100xf64>
  %v2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%x : tensor<4x100xf32>) outs(%v1 : tensor<4x100xf64>) {
  ^bb0(%a: f32, %o: f64):
    %r = arith.extf %a : f32 to f64
    linalg.yield %r : f64
  } -> tensor<4x100xf64>
  %v3 = arith.constant 0.0 : f64
  %v4 = tensor.empty() : tensor<4xf64>
  %v5 = linalg.fill ins(%v3 : f64) outs(%v4 : tensor<4xf64>) -> tensor<4xf64>
  %v6 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v2 : tensor<4x100xf64>) outs(%v5 : tensor<4xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.addf %a, %o : f64
    linalg.yield %r : f64
  } -> tensor<4xf64>
  %v7 = arith.constant 100.0 : f64
  %v8 = tensor.empty() : tensor<4xf64>
  %v9 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%v6 : tensor<4xf64>) outs(%v8 : tensor<4xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.divf %a, %v7 : f64
    linalg.yield %r : f64
  } -> tensor<4xf64>
  %v10 = tensor.empty() : tensor<4x100xf64>
  %v11 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v2, %v9 : tensor<4x100xf64>, tensor<4xf64>) outs(%v10 : tensor<4x100xf64>) {
  ^bb0(%a: f64, %b: f64, %o: f64):
    %t = arith.subf %a, %b : f64
    %r = arith.mulf %t, %t : f64
    linalg.yield %r : f64
  } -> tensor<4x100xf64>
  %v12 = arith.constant 0.0 : f64
  %v13 = tensor.empty() : tensor<4xf64>
  %v14 = linalg.fill ins(%v12 : f64) outs(%v13 : tensor<4xf64>) -> tensor<4xf64>
  %v15 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v11 : tensor<4x100xf64>) outs(%v14 : tensor<4xf64>) {
  ^bb0(%a: f64, %o: f64):
    %r = arith.addf %a, %o : f64
    linalg.yield %r : f64
  } -> tensor<4xf64>
  %v16 = tensor.empty() : tensor<4xf32>
  %v17 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%v15 : tensor<4xf64>) outs(%v16 : tensor<4xf32>) {
  ^bb0(%a: f64, %o: f32):
    %t = arith.divf %a, %v7 : f64
    %u = math.sqrt %t : f64
    %r = arith.truncf %u : f64 to f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %v17 : tensor<4xf32>
}
