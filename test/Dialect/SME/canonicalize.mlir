// RUN: armature-opt %s --canonicalize --cse --int-range-optimizations | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=apple-m4 streaming-vector-bits=512" --canonicalize \
// RUN:   | FileCheck %s --check-prefix=FIXED

// CHECK-LABEL: @masks
// CHECK-NEXT: sme.mopa %arg0, %arg1, %arg1 columns(%arg2) :
// CHECK-NEXT: sme.load_slice %arg0[%arg3], %arg4[%arg3] :
// CHECK-NEXT: %[[READ:.*]] = sme.read_slices %arg0[%arg3] :
// CHECK-NEXT: return %[[READ]], %arg1
func.func @masks(%t: !sme.tile<f32>, %a: vector<[4]xf32>, %m: vector<[4]xi1>, %i: index, %mem: memref<?xf32>)
    -> (vector<[4]xf32>, vector<[4]xf32>) {
  %all = vector.constant_mask [4] : vector<[4]xi1>
  %none = arith.constant dense<false> : vector<[4]xi1>
  sme.mopa %t, %a, %a rows(%all) columns(%m) : !sme.tile<f32>, vector<[4]xf32>
  sme.mops %t, %a, %a rows(%m) columns(%none) : !sme.tile<f32>, vector<[4]xf32>
  sme.load_slice %t[%i], %mem[%i] mask(%all) : !sme.tile<f32>, memref<?xf32>
  sme.store_slice %t[%i], %mem[%i] mask(%none) : !sme.tile<f32>, memref<?xf32>
  sme.write_slices %t[%i], %a mask(%none) : !sme.tile<f32>, vector<[4]xf32>
  sme.copy %t, %t : !sme.tile<f32>
  %0 = sme.read_slices %t[%i] mask(%all, %a) : !sme.tile<f32>, vector<[4]xf32>
  %1 = sme.read_slices %t[%i] mask(%none, %a) : !sme.tile<f32>, vector<[4]xf32>
  return %0, %1 : vector<[4]xf32>, vector<[4]xf32>
}

// A load with no active lane still zeroes its slice.
// CHECK-LABEL: @empty_load
// CHECK: sme.load_slice {{.*}} mask
func.func @empty_load(%t: !sme.tile<f32>, %i: index, %mem: memref<?xf32>) {
  %none = arith.constant dense<false> : vector<[4]xi1>
  sme.load_slice %t[%i], %mem[%i] mask(%none) : !sme.tile<f32>, memref<?xf32>
  return
}

// CHECK-LABEL: @zeros
// CHECK: sme.zero %{{[0-9]+}}, %{{[0-9]+}} : !sme.tile<f32>, !sme.tile<i64>
// CHECK-NEXT: return
func.func @zeros(%za: !sme.array) {
  %a = sme.tile_view %za[0] : !sme.tile<f32>
  sme.zero %a, %a : !sme.tile<f32>, !sme.tile<f32>
  %b = sme.tile_view %za[1] : !sme.tile<i64>
  sme.zero %b : !sme.tile<i64>
  return
}

// Tiles are distinct, and a read is reused only until the next write.
// CHECK-LABEL: @storage
// CHECK-COUNT-2: sme.alloc_tile
// CHECK: %[[FIRST:.*]] = sme.read_slices
// CHECK-NEXT: sme.copy
// CHECK-NEXT: %[[SECOND:.*]] = sme.read_slices
// CHECK-NEXT: return %[[FIRST]], %[[FIRST]], %[[SECOND]]
func.func @storage(%i: index) -> (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) {
  %a = sme.alloc_tile : !sme.tile<f32>
  %b = sme.alloc_tile : !sme.tile<f32>
  %0 = sme.read_slices %a[%i] : !sme.tile<f32>, vector<[4]xf32>
  %1 = sme.read_slices %a[%i] : !sme.tile<f32>, vector<[4]xf32>
  sme.copy %b, %a : !sme.tile<f32>
  %2 = sme.read_slices %a[%i] : !sme.tile<f32>, vector<[4]xf32>
  return %0, %1, %2 : vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>
}

// CHECK-LABEL: @length
// CHECK-DAG: %[[N:.*]] = sme.streaming_length f32
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: return %[[N]], %[[TRUE]]
// FIXED-LABEL: @length
// FIXED: arith.constant 16 : index
func.func @length() -> (index, i1) {
  %n = sme.streaming_length f32
  %c64 = arith.constant 64 : index
  %small = arith.cmpi ule, %n, %c64 : index
  return %n, %small : index, i1
}
