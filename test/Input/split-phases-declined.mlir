// A zero between pixels adds nothing only if the body multiplies it as it is, by a float.
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-split-phases | not grep tensor.pad
// RUN: armature run %s --mcpu=apple-m4 --check

func.func @sums(%x: tensor<4xf32>) -> (tensor<7xf32>, tensor<7xf32>) {
  %zero = arith.constant 0.0 : f32
  %floats = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %bytes = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %room = tensor.empty() : tensor<9xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<9xf32>) -> tensor<9xf32>
  %spread = tensor.insert_slice %x into %zeros[1] [4] [2] : tensor<4xf32> into tensor<9xf32>
  %output = tensor.empty() : tensor<7xf32>
  %start = linalg.fill ins(%zero : f32) outs(%output : tensor<7xf32>) -> tensor<7xf32>
  %of_exp = linalg.generic {iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(o, k) -> (o + k)>, affine_map<(o, k) -> (k)>, affine_map<(o, k) -> (o)>]}
      ins(%spread, %floats : tensor<9xf32>, tensor<3xf32>) outs(%start : tensor<7xf32>) {
  ^bb0(%pixel: f32, %weight: f32, %sum: f32):
    %0 = math.exp %pixel : f32
    %1 = arith.mulf %0, %weight : f32
    %2 = arith.addf %1, %sum : f32
    linalg.yield %2 : f32
  } -> tensor<7xf32>
  %by_bytes = linalg.conv_1d ins(%spread, %bytes : tensor<9xf32>, tensor<3xi8>)
      outs(%start : tensor<7xf32>) -> tensor<7xf32>
  return %of_exp, %by_bytes : tensor<7xf32>, tensor<7xf32>
}
