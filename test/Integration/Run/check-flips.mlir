// A rounding to a byte may flip by one step, and no further.

// RUN: armature run %s --mcpu=neoverse-v2 --check --entry=nudged --reference=quantize | FileCheck %s
// CHECK: PASS @nudged{{.*}}, allowing for roundings that flip by one step

// RUN: not armature run %s --mcpu=neoverse-v2 --check --entry=shifted --reference=quantize | FileCheck %s --check-prefix=WRONG
// RUN: not armature run %s --mcpu=neoverse-v2 --check --entry=nudged --reference=quantize --strict-fp | FileCheck %s --check-prefix=WRONG
// RUN: not armature run %s --mcpu=neoverse-v2 --check --entry=nudged --reference=quantize --tolerance=0 | FileCheck %s --check-prefix=WRONG
// From 127 to -128 is no single step.
// RUN: not armature run %s --mcpu=neoverse-v2 --check --entry=wrapped --reference=quantize --range=1.2618,1.263 --data=fine | FileCheck %s --check-prefix=WRONG
// WRONG: FAIL

func.func private @round(%x: tensor<999xf32>, %offset: tensor<999xf32>) -> tensor<999xi8> {
  %steps = arith.constant dense<100.3> : tensor<999xf32>
  %scaled = arith.mulf %x, %steps : tensor<999xf32>
  %moved = arith.addf %scaled, %offset : tensor<999xf32>
  %whole = math.roundeven %moved : tensor<999xf32>
  %codes = arith.fptosi %whole : tensor<999xf32> to tensor<999xi8>
  return %codes : tensor<999xi8>
}

func.func @quantize(%x: tensor<999xf32>) -> tensor<999xi8> {
  %offset = arith.constant dense<0.0> : tensor<999xf32>
  %codes = call @round(%x, %offset) : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xi8>
  return %codes : tensor<999xi8>
}

func.func @nudged(%x: tensor<999xf32>) -> tensor<999xi8> {
  %offset = arith.constant dense<0.02> : tensor<999xf32>
  %codes = call @round(%x, %offset) : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xi8>
  return %codes : tensor<999xi8>
}

func.func @wrapped(%x: tensor<999xf32>) -> tensor<999xi8> {
  %codes = arith.constant dense<-128> : tensor<999xi8>
  return %codes : tensor<999xi8>
}

// This truncates, as a wrong kernel might. No code is more than one step off.
func.func @shifted(%x: tensor<999xf32>) -> tensor<999xi8> {
  %offset = arith.constant dense<-0.5> : tensor<999xf32>
  %codes = call @round(%x, %offset) : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xi8>
  return %codes : tensor<999xi8>
}
