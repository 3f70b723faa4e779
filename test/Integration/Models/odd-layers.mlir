// Programs that the rewrites of networks must decline, or take with care.
// RUN: armature run %s --check --mcpu=apple-m4 --data=fine --sizes=3
// RUN: armature run %s --check --mcpu=neoverse-v2 --data=fine --sizes=3

// Its rows have no elements.
func.func @empty_softmax(%x: tensor<8x0xf32>) -> tensor<8x0xf32> {
  %e = tensor.empty() : tensor<8x0xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<8x0xf32>) outs(%e : tensor<8x0xf32>) -> tensor<8x0xf32>
  return %y : tensor<8x0xf32>
}

// Attention over no keys.
func.func @no_keys(%q: tensor<8x8xf32>, %k: tensor<0x8xf32>, %w: tensor<0x8xf32>) -> (tensor<8x8xf32>) {
  %v1 = arith.constant 0.0 : f32
  %v2 = tensor.empty() : tensor<8x0xf32>
  %v3 = linalg.fill ins(%v1 : f32) outs(%v2 : tensor<8x0xf32>) -> tensor<8x0xf32>
  %v4 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%q, %k : tensor<8x8xf32>, tensor<0x8xf32>) outs(%v3 : tensor<8x0xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.mulf %a, %b : f32
    %r = arith.addf %o, %t : f32
    linalg.yield %r : f32
  } -> tensor<8x0xf32>
  %v5 = tensor.empty() : tensor<8x0xf32>
  %v6 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v4 : tensor<8x0xf32>) outs(%v5 : tensor<8x0xf32>) {
  ^bb0(%a: f32, %o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %h = arith.cmpi ugt, %j, %i : index
    %n = arith.constant 0xFF800000 : f32
    %r = arith.select %h, %n, %a : f32
    linalg.yield %r : f32
  } -> tensor<8x0xf32>
  %v7 = arith.constant 0xFF800000 : f32
  %v8 = tensor.empty() : tensor<8xf32>
  %v9 = linalg.fill ins(%v7 : f32) outs(%v8 : tensor<8xf32>) -> tensor<8xf32>
  %v10 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v6 : tensor<8x0xf32>) outs(%v9 : tensor<8xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.maximumf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  %v11 = tensor.empty() : tensor<8x0xf32>
  %v12 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v6, %v10 : tensor<8x0xf32>, tensor<8xf32>) outs(%v11 : tensor<8x0xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.subf %a, %b : f32
    %r = math.exp %t : f32
    linalg.yield %r : f32
  } -> tensor<8x0xf32>
  %v13 = arith.constant 0.0 : f32
  %v14 = tensor.empty() : tensor<8xf32>
  %v15 = linalg.fill ins(%v13 : f32) outs(%v14 : tensor<8xf32>) -> tensor<8xf32>
  %v16 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v12 : tensor<8x0xf32>) outs(%v15 : tensor<8xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  %v17 = tensor.empty() : tensor<8x0xf32>
  %v18 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v12, %v16 : tensor<8x0xf32>, tensor<8xf32>) outs(%v17 : tensor<8x0xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<8x0xf32>
  %v19 = arith.constant 0.0 : f32
  %v20 = tensor.empty() : tensor<8x8xf32>
  %v21 = linalg.fill ins(%v19 : f32) outs(%v20 : tensor<8x8xf32>) -> tensor<8x8xf32>
  %v22 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%v18, %w : tensor<8x0xf32>, tensor<0x8xf32>) outs(%v21 : tensor<8x8xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.mulf %a, %b : f32
    %r = arith.addf %o, %t : f32
    linalg.yield %r : f32
  } -> tensor<8x8xf32>
  return %v22 : tensor<8x8xf32>
}

// A generic with no outputs, beside merged batches.
func.func @no_outputs(%a: tensor<2x3x4x5xf32>, %b: tensor<6x5x4xf32>, %n: tensor<4xi32>) -> tensor<6x4x4xf32> {
  linalg.generic {indexing_maps = [affine_map<(i)->(i)>],
      iterator_types = ["parallel"]} ins(%n : tensor<4xi32>) {
  ^bb0(%v: i32):
    %c = arith.constant 2147483647 : i32
    %ok = arith.cmpi ne, %v, %c : i32
    cf.assert %ok, "bad"
    linalg.yield
  }
  %c = tensor.collapse_shape %a [[0,1],[2],[3]] : tensor<2x3x4x5xf32> into tensor<6x4x5xf32>
  %z = arith.constant dense<0.0> : tensor<6x4x4xf32>
  %y = linalg.batch_matmul ins(%c, %b : tensor<6x4x5xf32>, tensor<6x5x4xf32>) outs(%z : tensor<6x4x4xf32>) -> tensor<6x4x4xf32>
  return %y : tensor<6x4x4xf32>
}

// A sum of squares that stays f64 keeps f64's accuracy.
func.func @wide_variance(%x: tensor<4x100xf32>) -> (tensor<4xf64>) {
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
  return %v15 : tensor<4xf64>
}

// An op that touches memory runs once, and in its place.
func.func @effects_stale_load(%x: tensor<1x2x4x4xf32>, %w: tensor<3x2x1x1xf32>, %m: memref<f32>) -> tensor<1x3x4x4xf32> {
  %e = tensor.empty() : tensor<1x3x4x4xf32>
  %init = linalg.generic {indexing_maps = [affine_map<(a,b,c,d)->(a,b,c,d)>],
      iterator_types = ["parallel","parallel","parallel","parallel"]} outs(%e : tensor<1x3x4x4xf32>) {
  ^bb0(%o: f32):
    %v = memref.load %m[] : memref<f32>
    linalg.yield %v : f32
  } -> tensor<1x3x4x4xf32>
  %c = arith.constant 100.0 : f32
  memref.store %c, %m[] : memref<f32>
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x2x4x4xf32>, tensor<3x2x1x1xf32>) outs(%init : tensor<1x3x4x4xf32>) -> tensor<1x3x4x4xf32>
  return %y : tensor<1x3x4x4xf32>
}
func.func @effects_twice(%x: tensor<1x2x4x4xf32>, %w: tensor<3x2x1x1xf32>, %m: memref<i32>) -> tensor<1x3x4x4xf32> {
  %e = tensor.empty() : tensor<1x3x4x4xf32>
  %init = linalg.generic {indexing_maps = [affine_map<(a,b,c,d)->(a,b,c,d)>],
      iterator_types = ["parallel","parallel","parallel","parallel"]} outs(%e : tensor<1x3x4x4xf32>) {
  ^bb0(%o: f32):
    %one = arith.constant 1 : i32
    %v = memref.load %m[] : memref<i32>
    %n = arith.addi %v, %one : i32
    memref.store %n, %m[] : memref<i32>
    %z = arith.constant 0.0 : f32
    linalg.yield %z : f32
  } -> tensor<1x3x4x4xf32>
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x2x4x4xf32>, tensor<3x2x1x1xf32>) outs(%init : tensor<1x3x4x4xf32>) -> tensor<1x3x4x4xf32>
  return %y : tensor<1x3x4x4xf32>
}

// Without a guard, a row of only -inf gives NaN.
func.func @dead_row(%q: tensor<4x8xf32>, %k: tensor<16x8xf32>, %w: tensor<16x2xf32>) -> (tensor<4x2xf32>) {
  %v1 = arith.constant 0.0 : f32
  %v2 = tensor.empty() : tensor<4x16xf32>
  %v3 = linalg.fill ins(%v1 : f32) outs(%v2 : tensor<4x16xf32>) -> tensor<4x16xf32>
  %v4 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%q, %k : tensor<4x8xf32>, tensor<16x8xf32>) outs(%v3 : tensor<4x16xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.mulf %a, %b : f32
    %r = arith.addf %o, %t : f32
    linalg.yield %r : f32
  } -> tensor<4x16xf32>
  %v5 = tensor.empty() : tensor<4x16xf32>
  %v6 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v4 : tensor<4x16xf32>) outs(%v5 : tensor<4x16xf32>) {
  ^bb0(%a: f32, %o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %h = arith.cmpi uge, %j, %i : index
    %n = arith.constant 0xFF800000 : f32
    %r = arith.select %h, %n, %a : f32
    linalg.yield %r : f32
  } -> tensor<4x16xf32>
  %v7 = arith.constant 0xFF7FFFFF : f32
  %v8 = tensor.empty() : tensor<4xf32>
  %v9 = linalg.fill ins(%v7 : f32) outs(%v8 : tensor<4xf32>) -> tensor<4xf32>
  %v10 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v6 : tensor<4x16xf32>) outs(%v9 : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.maximumf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  %v11 = tensor.empty() : tensor<4x16xf32>
  %v12 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v6, %v10 : tensor<4x16xf32>, tensor<4xf32>) outs(%v11 : tensor<4x16xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.subf %a, %b : f32
    %r = math.exp %t : f32
    linalg.yield %r : f32
  } -> tensor<4x16xf32>
  %v13 = arith.constant 0.0 : f32
  %v14 = tensor.empty() : tensor<4xf32>
  %v15 = linalg.fill ins(%v13 : f32) outs(%v14 : tensor<4xf32>) -> tensor<4xf32>
  %v16 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%v12 : tensor<4x16xf32>) outs(%v15 : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  %v17 = tensor.empty() : tensor<4x16xf32>
  %v18 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%v12, %v16 : tensor<4x16xf32>, tensor<4xf32>) outs(%v17 : tensor<4x16xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<4x16xf32>
  %v19 = arith.constant 0.0 : f32
  %v20 = tensor.empty() : tensor<4x2xf32>
  %v21 = linalg.fill ins(%v19 : f32) outs(%v20 : tensor<4x2xf32>) -> tensor<4x2xf32>
  %v22 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%v18, %w : tensor<4x16xf32>, tensor<16x2xf32>) outs(%v21 : tensor<4x2xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.mulf %a, %b : f32
    %r = arith.addf %o, %t : f32
    linalg.yield %r : f32
  } -> tensor<4x2xf32>
  return %v22 : tensor<4x2xf32>
}

// The reshape names the size of the batch.
func.func @fixed_batch(%x: tensor<?x4x4x2xf32>) -> tensor<?x8xf32> {
  %p = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<?x4x4x2xf32>) -> tensor<?x2x2x2xf32>
  %s = tosa.const_shape {values = dense<[3, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.reshape %p, %s : (tensor<?x2x2x2xf32>, !tosa.shape<2>) -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}
