// An element's tolerance follows its own computation, not its neighbours.
// DEFINE: %{run} = armature run %s --mcpu=cortex-a76 --data=fine

// RUN: not %{run} --entry=masked --reference=masked_slightly_off | FileCheck %s --check-prefix=MASKED
// MASKED: differs in 3 of 8 elements
func.func @masked(%x: tensor<8xf32>) -> tensor<8xf32> {
  %mask = arith.constant dense<[0.0, -1.0e9, -1.0e9, 0.0, -1.0e9, -1.0e9, -1.0e9, 0.0]> : tensor<8xf32>
  %y = arith.addf %x, %mask : tensor<8xf32>
  return %y : tensor<8xf32>
}
func.func @masked_slightly_off(%x: tensor<8xf32>) -> tensor<8xf32> {
  %factor = arith.constant dense<1.001> : tensor<8xf32>
  %off = arith.mulf %x, %factor : tensor<8xf32>
  %y = call @masked(%off) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// There is no gap between the large elements and the small.
// RUN: not %{run} --entry=ramp --check | FileCheck %s --check-prefix=RAMP
// RAMP: differs in 1 of 8 elements
func.func @ramp(%x: f16) -> tensor<8xf16> {
  %y = arith.constant dense<[1.0, 4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0, 16384.0]> : tensor<8xf16>
  return %y : tensor<8xf16>
}
func.func @ramp_reference(%x: f16) -> tensor<8xf16> {
  %y = arith.constant dense<[1.1, 4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0, 16384.0]> : tensor<8xf16>
  return %y : tensor<8xf16>
}

// Sums that cancel pass in another order, though no relative bound holds.
// RUN: %{run} --entry=cancels --check
// RUN: not %{run} --entry=cancels --check --tolerance=1e-4
func.func @cancels(%x: tensor<64x300xf32>) -> (tensor<64xf32>, tensor<64xf32>) {
  %negated = arith.negf %x : tensor<64x300xf32>
  %zeros = arith.constant dense<0.0> : tensor<64xf32>
  %there = linalg.reduce { arith.addf } ins(%x : tensor<64x300xf32>) outs(%zeros : tensor<64xf32>) dimensions = [1]
  %back = linalg.reduce { arith.addf } ins(%negated : tensor<64x300xf32>) outs(%there : tensor<64xf32>) dimensions = [1]
  %usual = arith.constant dense<20.0> : tensor<1xf32>
  %all = tensor.insert_slice %usual into %back[0] [1] [1] : tensor<1xf32> into tensor<64xf32>
  %clipped = arith.maximumf %all, %zeros : tensor<64xf32>
  return %all, %clipped : tensor<64xf32>, tensor<64xf32>
}

// A sum in bf16 stalls at 256. One in f32 passes, unless each rounding counts.
// RUN: %{run} --range=0,1 --entry=wide_sum --reference=narrow_sum
// RUN: not %{run} --range=0,1 --entry=wide_sum --reference=narrow_sum --strict-fp --tolerance=0
// RUN: %{run} --range=0,1 --entry=narrow_sum --check --strict-fp --tolerance=0
// RUN: not %{run} --range=0,1 --entry=narrow_sum --reference=wide_sum --strict-fp
// RUN: not %{run} --range=0,1 --entry=overshoots --reference=narrow_sum
// RUN: not %{run} --range=0,1 --entry=falls_short --reference=narrow_sum
func.func @narrow_sum(%x: tensor<2000xbf16>) -> f32 {
  %zero = arith.constant dense<0.0> : tensor<bf16>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<2000xbf16>) outs(%zero : tensor<bf16>) dimensions = [0]
  %value = tensor.extract %sum[] : tensor<bf16>
  %wide = arith.extf %value : bf16 to f32
  return %wide : f32
}
func.func @wide_sum(%x: tensor<2000xbf16>) -> f32 {
  %terms = arith.extf %x : tensor<2000xbf16> to tensor<2000xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%terms : tensor<2000xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %value = tensor.extract %sum[] : tensor<f32>
  %rounded = arith.truncf %value : f32 to bf16
  %wide = arith.extf %rounded : bf16 to f32
  return %wide : f32
}
func.func @overshoots(%x: tensor<2000xbf16>) -> f32 {
  %sum = call @wide_sum(%x) : (tensor<2000xbf16>) -> f32
  %twice = arith.addf %sum, %sum : f32
  return %twice : f32
}
func.func @falls_short(%x: tensor<2000xbf16>) -> f32 {
  %sum = call @wide_sum(%x) : (tensor<2000xbf16>) -> f32
  %share = arith.constant 0.7 : f32
  %part = arith.mulf %sum, %share : f32
  return %part : f32
}

// This op has no narrow result to show that it computes in bf16.
// RUN: %{run} --entry=in_buffers --check
func.func @in_buffers(%x: memref<3x3000xbf16>, %y: memref<3x3000xbf16>) {
  linalg.softmax dimension(1) ins(%x : memref<3x3000xbf16>) outs(%y : memref<3x3000xbf16>)
  return
}

// A body may spell out the rounding of its accumulator, which the kernel skips.
// RUN: %{run} --range=0,1 --entry=spelled_out --check
func.func @spelled_out(%x: tensor<3x1500xbf16>, %zeros: tensor<3xbf16>) -> tensor<3xbf16> {
  %sums = linalg.reduce ins(%x : tensor<3x1500xbf16>) outs(%zeros : tensor<3xbf16>) dimensions = [1] (%term: bf16, %old: bf16) {
    %a = arith.extf %term : bf16 to f32
    %b = arith.extf %old : bf16 to f32
    %wide = arith.addf %a, %b : f32
    %new = arith.truncf %wide : f32 to bf16
    linalg.yield %new : bf16
  }
  return %sums : tensor<3xbf16>
}

// A conversion that the program asks for is no inaccuracy.
// RUN: not %{run} --entry=unrounded --check | FileCheck %s --check-prefix=ROUNDED
// ROUNDED: FAIL @unrounded
func.func @unrounded(%x: tensor<8xf32>) -> tensor<8xf32> {
  return %x : tensor<8xf32>
}
func.func @unrounded_reference(%x: tensor<8xf32>) -> tensor<8xf32> {
  %narrow = arith.truncf %x : tensor<8xf32> to tensor<8xbf16>
  %y = arith.extf %narrow : tensor<8xbf16> to tensor<8xf32>
  return %y : tensor<8xf32>
}
