// The arrays of --input must agree with `armature.shapes`.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = armature run %s --mcpu=cortex-m55
// RUN: %{run} --shapes=2x3,3x7 --output=a
// RUN: %{run} --shapes=5x3,4x8 --output=b

// RUN: %{run} --input=a/argument0.npy --input=a/argument1.npy --input=3 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: @f(2x3xf32, 3x7xf32, 3)

// DEFINE: %{deeper} = %{run} --input=a/argument0.npy --input=b/argument1.npy --input=3
// RUN: not %{deeper} 2>&1 | FileCheck %s --check-prefix=DEPTH
// DEPTH: error: argument 1, 'b/argument1.npy': dimension 0 is 4, not K = 3; armature.shapes is '2xK,Kx2*N+1,N', and --shapes overrides it
// RUN: %{deeper} --shapes=_,_,_

// RUN: not %{run} --input=a/argument0.npy --input=a/argument1.npy --input=4 2>&1 | FileCheck %s --check-prefix=SCALAR
// SCALAR: dimension 1 is 7, not 2*N+1 = 9

// A size is solved for where its name never stands alone.
// RUN: not %{deeper} --shapes=_,N+1xN*3,_ 2>&1 | FileCheck %s --check-prefix=SOLVED
// SOLVED: dimension 1 is 8, not N*3 = 9; --shapes is

// A plain number may be only a default.
// RUN: %{run} --input=b/argument0.npy --input=a/argument1.npy --input=3 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: warning: argument 0, 'b/argument0.npy': dimension 0 is 5, not 2

func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %n: index)
    attributes {armature.shapes = "2xK,Kx2*N+1,N"} {
  return
}
