// Softmax and normalisation chains, fused a block of rows at a time.

// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all --sizes=M=1/7/70,N=1/19/300 --data=fine --tolerance=1e-4,1e-5
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=128 --sizes=M=1/7/70,N=1/19/300 --data=fine --tolerance=1e-4,1e-5
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=M=1/7/70,N=1/19/300 --data=fine --tolerance=1e-4,1e-5

#all = affine_map<(b, r, c) -> (b, r, c)>
#rows = affine_map<(b, r, c) -> (b, r)>
#kept = affine_map<(b, r, c) -> (b, r, 0)>
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>

!scores = tensor<2x67x45xf32>

// As PyTorch spells it: the maximum comes with an index that nothing uses.
func.func @softmax_in_five_steps(%x: !scores) -> !scores {
  %zero = arith.constant 0.0 : f32
  %none = arith.constant 0 : i64
  %lowest = arith.constant 0xFF800000 : f32
  %full = tensor.empty() : !scores
  %indices = tensor.empty() : tensor<2x67xi64>
  %values = tensor.empty() : tensor<2x67xf32>
  %column = tensor.empty() : tensor<2x67x1xf32>
  %nones = linalg.fill ins(%none : i64) outs(%indices : tensor<2x67xi64>) -> tensor<2x67xi64>
  %lows = linalg.fill ins(%lowest : f32) outs(%values : tensor<2x67xf32>) -> tensor<2x67xf32>
  %max:2 = linalg.generic {indexing_maps = [#all, #rows, #rows], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x : !scores) outs(%lows, %nones : tensor<2x67xf32>, tensor<2x67xi64>) {
  ^bb0(%v: f32, %best: f32, %at: i64):
    %c = linalg.index 2 : index
    %i = arith.index_cast %c : index to i64
    %m = arith.maximumf %v, %best : f32
    %take = arith.cmpf ogt, %v, %best : f32
    %j = arith.select %take, %i, %at : i64
    linalg.yield %m, %j : f32, i64
  } -> (tensor<2x67xf32>, tensor<2x67xi64>)
  %kept = tensor.expand_shape %max#0 [[0], [1, 2]] output_shape [2, 67, 1] : tensor<2x67xf32> into tensor<2x67x1xf32>
  %shifted = linalg.generic {indexing_maps = [#all, #kept, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x, %kept : !scores, tensor<2x67x1xf32>) outs(%full : !scores) {
  ^bb0(%v: f32, %m: f32, %old: f32):
    %d = arith.subf %v, %m : f32
    linalg.yield %d : f32
  } -> !scores
  %exp = linalg.exp ins(%shifted : !scores) outs(%full : !scores) -> !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<2x67x1xf32>) -> tensor<2x67x1xf32>
  %sum = linalg.generic {indexing_maps = [#all, #kept], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%exp : !scores) outs(%zeros : tensor<2x67x1xf32>) {
  ^bb0(%e: f32, %acc: f32):
    %s = arith.addf %e, %acc : f32
    linalg.yield %s : f32
  } -> tensor<2x67x1xf32>
  %y = linalg.generic {indexing_maps = [#all, #kept, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%exp, %sum : !scores, tensor<2x67x1xf32>) outs(%full : !scores) {
  ^bb0(%e: f32, %s: f32, %old: f32):
    %q = arith.divf %e, %s : f32
    linalg.yield %q : f32
  } -> !scores
  return %y : !scores
}

// No temporary depends on the sizes, so this needs no heap.
func.func @softmax_of_any_size(%in: memref<?x?xf32>, %out: memref<?x?xf32>)
    attributes {armature.shapes = "MxN,MxN"} {
  %x = bufferization.to_tensor %in restrict : memref<?x?xf32> to tensor<?x?xf32>
  %init = bufferization.to_tensor %out restrict writable : memref<?x?xf32> to tensor<?x?xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%init : tensor<?x?xf32>) -> tensor<?x?xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<?x?xf32>, memref<?x?xf32>) -> ()
  return
}

func.func @softmax_over_channels(%x: tensor<2x5x150xf32>) -> tensor<2x5x150xf32> {
  %init = tensor.empty() : tensor<2x5x150xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<2x5x150xf32>) outs(%init : tensor<2x5x150xf32>) -> tensor<2x5x150xf32>
  return %y : tensor<2x5x150xf32>
}

func.func @softmax_of_short_rows(%x: tensor<200x10xf32>) -> tensor<200x10xf32> {
  %init = tensor.empty() : tensor<200x10xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<200x10xf32>) outs(%init : tensor<200x10xf32>) -> tensor<200x10xf32>
  return %y : tensor<200x10xf32>
}

!tokens = tensor<37x384xf32>

// The sum of the two inputs and the squares are results too.
func.func @add_and_normalize(%a: !tokens, %b: !tokens, %gain: tensor<384xf32>) -> (!tokens, !tokens, tensor<37xf32>) {
  %zero = arith.constant 0.0 : f32
  %count = arith.constant 384.0 : f32
  %full = tensor.empty() : !tokens
  %column = tensor.empty() : tensor<37xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<37xf32>) -> tensor<37xf32>
  %x = linalg.add ins(%a, %b : !tokens, !tokens) outs(%full : !tokens) -> !tokens
  %sum = linalg.reduce { arith.addf } ins(%x : !tokens) outs(%zeros : tensor<37xf32>) dimensions = [1]
  %sums = linalg.broadcast ins(%sum : tensor<37xf32>) outs(%full : !tokens) dimensions = [1]
  %counts = linalg.fill ins(%count : f32) outs(%full : !tokens) -> !tokens
  %means = linalg.div ins(%sums, %counts : !tokens, !tokens) outs(%full : !tokens) -> !tokens
  %centred = linalg.sub ins(%x, %means : !tokens, !tokens) outs(%full : !tokens) -> !tokens
  %squared = linalg.mul ins(%centred, %centred : !tokens, !tokens) outs(%full : !tokens) -> !tokens
  %squares = linalg.reduce { arith.addf } ins(%squared : !tokens) outs(%zeros : tensor<37xf32>) dimensions = [1]
  %y = linalg.generic {indexing_maps = [#ij, #row, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%centred, %squares, %gain : !tokens, tensor<37xf32>, tensor<384xf32>) outs(%full : !tokens) {
  ^bb0(%d: f32, %s: f32, %g: f32, %old: f32):
    %variance = arith.divf %s, %count : f32
    %deviation = math.sqrt %variance : f32
    %unit = arith.divf %d, %deviation : f32
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %position = arith.sitofp %n : i32 to f32
    %r = math.fma %unit, %g, %position : f32
    linalg.yield %r : f32
  } -> !tokens
  return %y, %x, %squares : !tokens, !tokens, tensor<37xf32>
}

// Each row needs the sums of all rows, so no block of rows stands alone.
func.func @rows_meet_columns(%x: tensor<70x70xf32>) -> tensor<70x70xf32> {
  %zero = arith.constant 0.0 : f32
  %full = tensor.empty() : tensor<70x70xf32>
  %column = tensor.empty() : tensor<70xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<70xf32>) -> tensor<70xf32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<70x70xf32>) outs(%zeros : tensor<70xf32>) dimensions = [1]
  %y = linalg.generic {indexing_maps = [#ij, #row, #col, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x, %sum, %sum : tensor<70x70xf32>, tensor<70xf32>, tensor<70xf32>) outs(%full : tensor<70x70xf32>) {
  ^bb0(%v: f32, %mine: f32, %other: f32, %old: f32):
    %d = arith.subf %v, %mine : f32
    %r = arith.addf %d, %other : f32
    linalg.yield %r : f32
  } -> tensor<70x70xf32>
  return %y : tensor<70x70xf32>
}

// The second result is an update of the first.
func.func @result_updates_result(%x: tensor<70x70xf32>) -> (tensor<70x70xf32>, tensor<70x70xf32>) {
  %zero = arith.constant 0.0 : f32
  %full = tensor.empty() : tensor<70x70xf32>
  %column = tensor.empty() : tensor<70xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<70xf32>) -> tensor<70xf32>
  %exp = linalg.exp ins(%x : tensor<70x70xf32>) outs(%full : tensor<70x70xf32>) -> tensor<70x70xf32>
  %sum = linalg.reduce { arith.addf } ins(%exp : tensor<70x70xf32>) outs(%zeros : tensor<70xf32>) dimensions = [1]
  %y = linalg.generic {indexing_maps = [#row, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%sum : tensor<70xf32>) outs(%exp : tensor<70x70xf32>) {
  ^bb0(%s: f32, %e: f32):
    %r = arith.subf %e, %s : f32
    linalg.yield %r : f32
  } -> tensor<70x70xf32>
  return %exp, %y : tensor<70x70xf32>, tensor<70x70xf32>
}

func.func @softmax_in_place(%x: memref<?x?xf32>) attributes {armature.shapes = "MxN"} {
  linalg.softmax dimension(1) ins(%x : memref<?x?xf32>) outs(%x : memref<?x?xf32>)
  return
}

func.func @softmax_in_place_reference(%x: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %x, %c0 : memref<?x?xf32>
  %n = memref.dim %x, %c1 : memref<?x?xf32>
  %copy = memref.alloc(%m, %n) : memref<?x?xf32>
  memref.copy %x, %copy : memref<?x?xf32> to memref<?x?xf32>
  func.call @softmax_of_any_size(%copy, %x) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  memref.dealloc %copy : memref<?x?xf32>
  return
}
