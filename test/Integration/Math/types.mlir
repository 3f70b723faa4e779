// Narrow floats, integer powers and odd vector shapes, with no call to a library.
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512 --data=fine --tolerance=1e-2
// RUN: armature run %s --mcpu=apple-m4 --check --data=fine --tolerance=1e-2
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --tolerance=1e-2
// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o
// RUN: llvm-nm --undefined-only %t.o | FileCheck %s --allow-empty --implicit-check-not='{{tanh|exp|log|pow|sin|cos|erf|fma|trunc|sqrt|__aeabi_[fdl]}}'

#id = affine_map<(i) -> (i)>

func.func @half(%x: memref<37xf16>, %y: memref<37xf16>, %z: memref<37xf16>) {
  linalg.tanh ins(%x : memref<37xf16>) outs(%y : memref<37xf16>)
  linalg.exp ins(%x : memref<37xf16>) outs(%z : memref<37xf16>)
  linalg.rsqrt ins(%z : memref<37xf16>) outs(%x : memref<37xf16>)
  return
}

func.func @brain(%x: memref<37xbf16>, %y: memref<37xbf16>, %z: memref<37xbf16>) {
  linalg.erf ins(%x : memref<37xbf16>) outs(%y : memref<37xbf16>)
  linalg.log ins(%x : memref<37xbf16>) outs(%z : memref<37xbf16>)
  return
}

func.func @integer_power(%x: memref<37xf32>, %n: memref<37xi8>) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%n : memref<37xi8>) outs(%x : memref<37xf32>) {
  ^bb0(%byte: i8, %base: f32):
    %four = arith.constant 4 : i8
    %small = arith.shrsi %byte, %four : i8
    %exponent = arith.extsi %small : i8 to i32
    %r = math.fpowi %base, %exponent : f32, i32
    linalg.yield %r : f32
  }
  return
}

func.func @matrix(%x: memref<2x3xf32>) {
  %zero = arith.constant 0 : index
  %matrix = vector.load %x[%zero, %zero] : memref<2x3xf32>, vector<2x3xf32>
  %cos = math.cos %matrix : vector<2x3xf32>
  %root = math.rsqrt %cos : vector<2x3xf32>
  vector.store %root, %x[%zero, %zero] : memref<2x3xf32>, vector<2x3xf32>
  return
}

func.func @matrix_reference(%x: memref<2x3xf32>) {
  linalg.map ins(%x : memref<2x3xf32>) outs(%x : memref<2x3xf32>) (%element: f32, %old: f32) {
    %cos = math.cos %element : f32
    %root = math.rsqrt %cos : f32
    linalg.yield %root : f32
  }
  return
}

func.func @three_registers(%y: memref<12xf32>) {
  %zero = arith.constant 0 : index
  %row = vector.load %y[%zero] : memref<12xf32>, vector<12xf32>
  %sin = math.sin %row : vector<12xf32>
  %power = math.powf %sin, %row : vector<12xf32>
  %result = math.rsqrt %power : vector<12xf32>
  vector.store %result, %y[%zero] : memref<12xf32>, vector<12xf32>
  return
}
