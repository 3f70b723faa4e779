// MVE has no bf16, so its lanes move as integers and are computed in f32.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm --remarks -o - 2>%t | FileCheck %s
// RUN: not grep fallback %t
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --sizes=M=7,N=1/4/19

// CHECK-LABEL: add:
// CHECK: vldrh{{t?}}.u32
// CHECK: vadd.f32 q
// CHECK: vstrh{{t?}}.32
func.func @add(%x: memref<?xbf16>, %y: memref<?xbf16>) attributes {armature.shapes = "N,N"} {
  linalg.add ins(%x, %y : memref<?xbf16>, memref<?xbf16>) outs(%y : memref<?xbf16>)
  return
}

// CHECK-LABEL: matvec:
// CHECK-NOT: {{[[:space:]]ldrh}}
// CHECK: vldrh{{t?}}.u32
// CHECK: vfma{{t?}}.f32 q
func.func @matvec(%a: memref<?x?xbf16>, %x: memref<?xbf16>, %y: memref<?xf32>)
    attributes {armature.shapes = "MxN,N,M"} {
  linalg.matvec ins(%a, %x : memref<?x?xbf16>, memref<?xbf16>) outs(%y : memref<?xf32>)
  return
}

func.func @matmul(%a: memref<5x9xbf16>, %b: memref<9x11xbf16>, %c: memref<5x11xbf16>) {
  linalg.matmul ins(%a, %b : memref<5x9xbf16>, memref<9x11xbf16>) outs(%c : memref<5x11xbf16>)
  return
}

func.func @pool(%x: memref<1x5x5x7xbf16>, %window: memref<2x2xbf16>, %y: memref<1x4x4x7xbf16>) {
  linalg.pooling_nhwc_max ins(%x, %window : memref<1x5x5x7xbf16>, memref<2x2xbf16>)
      outs(%y : memref<1x4x4x7xbf16>)
  return
}
