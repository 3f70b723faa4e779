// A kernel that reads codes where they lie must not be chosen for the strides of their widened copy.
// RUN: not armature compile %s --mcpu=c1-ultra -o %t.o 2>&1 | FileCheck %s
// RUN: sed 's/armature.kernel = "decoding-dots", //' %s | armature run - --mcpu=c1-ultra --check --tolerance=1e-4,1e-2

// CHECK: error: no kernel 'decoding-dots' computes this
func.func @apart(%x: tensor<5x6xf16>, %codes: tensor<5x6x2xi8>, %scales: tensor<5xf16>,
                 %start: tensor<5x5xf32>) -> tensor<5x5xf32> {
  %even = tensor.extract_slice %codes[0, 0, 0] [5, 6, 1] [1, 1, 1] : tensor<5x6x2xi8> to tensor<5x6xi8>
  %y = linalg.generic {armature.kernel = "decoding-dots", iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>]}
      ins(%x, %even, %scales : tensor<5x6xf16>, tensor<5x6xi8>, tensor<5xf16>) outs(%start : tensor<5x5xf32>) {
  ^bb0(%left: f16, %code: i8, %scale: f16, %sum: f32):
    %real = arith.sitofp %code : i8 to f16
    %weight = arith.mulf %real, %scale : f16
    %wide = arith.extf %left : f16 to f32
    %right = arith.extf %weight : f16 to f32
    %next = math.fma %wide, %right, %sum : f32
    linalg.yield %next : f32
  } -> tensor<5x5xf32>
  return %y : tensor<5x5xf32>
}
