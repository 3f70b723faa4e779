// Arithmetic on floats for which the CPU has no instructions.

// DEFINE: %{run} = armature run %s --check --strict-fp --data=fine,extreme --tolerance=0
// RUN: %{run} --mcpu=cortex-a53
// RUN: %{run} --mcpu=a64fx --vector-bits=512
// RUN: %{run} --mcpu=cortex-m55
// RUN: %{run} --mcpu=cortex-m55 --mattr=-vfp2sp
// RUN: %{run} --mcpu=cortex-m55 --mattr=-fpregs --mtriple=thumbv8.1m.main-none-eabi

// Many of these results are ties.
func.func @bfloats(%a: tensor<301xbf16>, %b: tensor<301xbf16>) -> (tensor<301xbf16>, tensor<301xbf16>) {
  %difference = arith.subf %a, %b : tensor<301xbf16>
  %product = arith.mulf %a, %b : tensor<301xbf16>
  return %difference, %product : tensor<301xbf16>, tensor<301xbf16>
}

func.func @halves(%a: tensor<41xf16>, %b: tensor<41xf16>) -> tensor<41xf16> {
  %quotient = arith.divf %a, %b : tensor<41xf16>
  %negated = arith.negf %a : tensor<41xf16>
  %less = arith.cmpf ult, %a, %b : tensor<41xf16>
  %result = arith.select %less, %quotient, %negated : tensor<41xi1>, tensor<41xf16>
  return %result : tensor<41xf16>
}

// newlib has neither `roundevenf` nor `fmaximumf`.
func.func @c23(%a: tensor<41xf32>, %b: tensor<41xf32>) -> tensor<41xf32> {
  %whole = math.roundeven %a : tensor<41xf32>
  %result = arith.maximumf %whole, %b : tensor<41xf32>
  return %result : tensor<41xf32>
}

// Vectors of bf16 that span several registers, and are only moved.
func.func @moves(%a: memref<5x12xbf16>, %b: memref<24xbf16>, %x: bf16) {
  %start = vector.broadcast %x : bf16 to vector<24xbf16>
  %last = affine.for %i = 0 to 5 iter_args(%old = %start) -> vector<24xbf16> {
    %row = affine.vector_load %a[%i, 0] : memref<5x12xbf16>, vector<12xbf16>
    %even, %odd = vector.deinterleave %old : vector<24xbf16> -> vector<12xbf16>
    %new = vector.interleave %odd, %row : vector<12xbf16> -> vector<24xbf16>
    affine.yield %new : vector<24xbf16>
  }
  affine.vector_store %last, %b[0] : memref<24xbf16>, vector<24xbf16>
  return
}
