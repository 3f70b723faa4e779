// Tiles of linalg.mmt4d that SVE and NEON read in place.
// DEFINE: %{unit} =
// DEFINE: %{target} =
// DEFINE: %{force} = sed 's/mmt4d ins/mmt4d {armature.kernel = "%{unit}-prepacked"} ins/' %s \
// DEFINE:   | armature run - %{target} --check --sizes=0/1/7 --remarks 2>&1 | FileCheck %s -DUNIT=%{unit}

// REDEFINE: %{unit} = sve
// REDEFINE: %{target} = --mcpu=neoverse-v2 --vector-bits=all
// RUN: %{force}
// REDEFINE: %{unit} = neon
// REDEFINE: %{target} = --mcpu=apple-m2
// RUN: %{force}

// CHECK-COUNT-4: uses [[UNIT]]-prepacked
// CHECK: checks passed

func.func @lanes(%a: memref<2x?x8x1xf32>, %b: memref<2x?x8x1xf32>, %c: memref<2x2x8x8xf32>) {
  linalg.mmt4d ins(%a, %b : memref<2x?x8x1xf32>, memref<2x?x8x1xf32>) outs(%c : memref<2x2x8x8xf32>)
  return
}

func.func @pairs(%a: memref<2x?x8x4xbf16>, %b: memref<2x?x8x4xbf16>, %c: memref<2x2x8x8xf32>) {
  linalg.mmt4d ins(%a, %b : memref<2x?x8x4xbf16>, memref<2x?x8x4xbf16>) outs(%c : memref<2x2x8x8xf32>)
  return
}

func.func @dots(%a: memref<2x?x4x4xi8>, %b: memref<2x?x16x4xi8>, %c: memref<2x2x4x16xi32>) {
  linalg.mmt4d ins(%a, %b : memref<2x?x4x4xi8>, memref<2x?x16x4xi8>) outs(%c : memref<2x2x4x16xi32>)
  return
}

func.func @one_row(%a: memref<1x?x1x4xi8>, %b: memref<2x?x16x4xi8>, %c: memref<1x2x1x16xi32>) {
  linalg.mmt4d ins(%a, %b : memref<1x?x1x4xi8>, memref<2x?x16x4xi8>) outs(%c : memref<1x2x1x16xi32>)
  return
}
