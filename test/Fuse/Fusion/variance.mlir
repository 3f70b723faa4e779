// A variance that PyTorch takes in f64 keeps its accuracy in f32, even beside a mean that is ten million times its deviation.

// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-input --armature-fuse-elementwise --canonicalize | FileCheck %s
// RUN: armature run %s --mcpu=neoverse-v2 --check --data=fine --tolerance=1e-5
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --tolerance=1e-5

// CHECK-NOT: tensor<4x300xf64>
// CHECK: :2 = linalg.generic {{.*}} outs(%{{.*}} : tensor<4xf32>, tensor<4xf32>)
// CHECK-NOT: tensor<4x300xf64>

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!wide = tensor<4x300xf64>
func.func @variance(%noise: tensor<4x300xf32>) -> tensor<4xf32> {
  %offset = arith.constant dense<3.0e6> : tensor<4x300xf32>
  %shifted = arith.addf %noise, %offset : tensor<4x300xf32>
  %x = call @stored(%shifted) : (tensor<4x300xf32>) -> tensor<4x300xf32>
  %wide = arith.extf %x : tensor<4x300xf32> to !wide
  %zeros = arith.constant dense<0.0> : tensor<4xf64>
  %length = arith.constant dense<300.0> : tensor<4xf64>
  %sums = linalg.reduce { arith.addf } ins(%wide : !wide) outs(%zeros : tensor<4xf64>) dimensions = [1]
  %means = arith.divf %sums, %length : tensor<4xf64>
  %room = tensor.empty() : !wide
  %squares = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%wide, %means : !wide, tensor<4xf64>) outs(%room : !wide) {
  ^bb0(%value: f64, %mean: f64, %unused: f64):
    %d = arith.subf %value, %mean : f64
    %square = arith.mulf %d, %d : f64
    linalg.yield %square : f64
  } -> !wide
  %total = linalg.reduce { arith.addf } ins(%squares : !wide) outs(%zeros : tensor<4xf64>) dimensions = [1]
  %variance = arith.divf %total, %length : tensor<4xf64>
  %narrow = arith.truncf %variance : tensor<4xf64> to tensor<4xf32>
  return %narrow : tensor<4xf32>
}

// As in a model, the rows come from an op that does not fuse with the conversion.
func.func private @stored(%x: tensor<4x300xf32>) -> tensor<4x300xf32> attributes {no_inline} {
  return %x : tensor<4x300xf32>
}
