// RUN: armature-opt %s --sme-allocate-tiles --split-input-file --verify-diagnostics | FileCheck %s
// Allocation is idempotent.
// RUN: armature-opt %s --sme-allocate-tiles --sme-allocate-tiles --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

!row = vector<[4]xf32>

// A tile is free once its contents are dead, wherever its handle was made.
// CHECK-LABEL: func @reuse
// CHECK: sme.alloc_tile 0 : !sme.tile<f32>
// CHECK: sme.alloc_tile 0 : !sme.tile<i8>
func.func @reuse(%i: index) -> (!row, vector<[16]xi8>) {
  %a = sme.alloc_tile : !sme.tile<f32>
  %b = sme.alloc_tile : !sme.tile<i8>
  sme.zero %a : !sme.tile<f32>
  %x = sme.read_slices %a[%i] : !sme.tile<f32>, !row
  sme.zero %b : !sme.tile<i8>
  %y = sme.read_slices %b[%i] : !sme.tile<i8>, vector<[16]xi8>
  return %x, %y : !row, vector<[16]xi8>
}

// The small tiles share ZA0.H, which leaves ZA1.H whole.
// CHECK-LABEL: func @overlap
// CHECK: sme.alloc_tile 0 : !sme.tile<f32>
// CHECK: sme.alloc_tile 2 : !sme.tile<f64>
// CHECK: sme.alloc_tile 1 : !sme.tile<f16>
// CHECK-NOT: sme.store_vector
func.func @overlap(%i: index) -> (!row, vector<[2]xf64>, vector<[8]xf16>) {
  %s = sme.alloc_tile : !sme.tile<f32>
  %d = sme.alloc_tile : !sme.tile<f64>
  %h = sme.alloc_tile : !sme.tile<f16>
  sme.zero %s, %d, %h : !sme.tile<f32>, !sme.tile<f64>, !sme.tile<f16>
  %x = sme.read_slices %s[%i] : !sme.tile<f32>, !row
  %y = sme.read_slices %d[%i] : !sme.tile<f64>, vector<[2]xf64>
  %z = sme.read_slices %h[%i] : !sme.tile<f16>, vector<[8]xf16>
  return %x, %y, %z : !row, vector<[2]xf64>, vector<[8]xf16>
}

// Only the copy whose source is still needed is made.
// CHECK-LABEL: func @copies
// CHECK:      %[[A:.*]] = sme.alloc_tile 0
// CHECK:      %[[B:.*]] = sme.alloc_tile 2
// CHECK:      scf.for
// CHECK-NEXT:   sme.read_slices %[[A]]
// CHECK-NEXT:   sme.write_slices %[[B]]
// CHECK-NOT:  scf.for
// CHECK:      sme.mops %[[B]]
// CHECK:      return
func.func @copies(%v: !row, %i: index) -> (!row, !row) {
  %a = sme.alloc_tile : !sme.tile<f32>
  %b = sme.alloc_tile : !sme.tile<f32>
  %c = sme.alloc_tile : !sme.tile<f32>
  sme.zero %a : !sme.tile<f32>
  sme.copy %a, %b : !sme.tile<f32>
  sme.mopa %b, %v, %v : !sme.tile<f32>, !row
  sme.copy %b, %c : !sme.tile<f32>
  sme.mops %c, %v, %v : !sme.tile<f32>, !row
  %x = sme.read_slices %a[%i] : !sme.tile<f32>, !row
  %y = sme.read_slices %c[%i] : !sme.tile<f32>, !row
  return %x, %y : !row, !row
}

// CHECK-LABEL: func @array_is_untouched
// CHECK-NEXT: sme.alloc_array
// CHECK-NEXT: sme.tile_view
// CHECK-NEXT: sme.zero
// CHECK-NEXT: sme.read_slices
// CHECK-NEXT: return
func.func @array_is_untouched(%i: index) -> !row {
  %za = sme.alloc_array : !sme.array
  %t = sme.tile_view %za[3] : !sme.tile<f32>
  sme.zero %za : !sme.array
  %x = sme.read_slices %t[%i] : !sme.tile<f32>, !row
  return %x : !row
}

// -----

!row = vector<[8]xf16>

// The tile that the loop does not use is the one to leave, and it leaves once.
// CHECK-LABEL: func @spill_outside_loop
// CHECK:      memref.alloca
// CHECK:      sme.store_vector
// CHECK:      scf.for
// CHECK-NEXT:   sme.mopa
// CHECK-NEXT:   sme.mopa
// CHECK-NEXT: }
// CHECK:      sme.load_vector
// CHECK-NOT:  sme.{{load|store}}_vector
func.func @spill_outside_loop(%v: !row, %i: index, %n: index) -> (!row, !row, !row) {
  %idle = sme.alloc_tile : !sme.tile<f16>
  %a = sme.alloc_tile : !sme.tile<f16>
  %b = sme.alloc_tile : !sme.tile<f16>
  sme.zero %idle, %a, %b : !sme.tile<f16>, !sme.tile<f16>, !sme.tile<f16>
  scf.for %k = %i to %n step %n {
    sme.mopa %a, %v, %v : !sme.tile<f16>, !row
    sme.mopa %b, %v, %v : !sme.tile<f16>, !row
  }
  %x = sme.read_slices %a[%i] : !sme.tile<f16>, !row
  %y = sme.read_slices %b[%i] : !sme.tile<f16>, !row
  %z = sme.read_slices %idle[%i] : !sme.tile<f16>, !row
  return %x, %y, %z : !row, !row, !row
}

// -----

!row = vector<[4]xf32>
func.func private @changes() attributes {arm_streaming, arm_inout_za}
func.func private @preserves() attributes {arm_streaming, arm_preserves_za}

// CHECK-LABEL: func @calls
// CHECK-NOT:  sme.store_vector
// CHECK:      call @preserves
// CHECK-NEXT: sme.mopa
// CHECK:      sme.store_vector
// CHECK:      call @changes
// CHECK:      sme.load_vector
func.func @calls(%v: !row, %i: index) -> !row attributes {arm_streaming, arm_new_za} {
  %t = sme.alloc_tile : !sme.tile<f32>
  sme.zero %t : !sme.tile<f32>
  func.call @preserves() : () -> ()
  sme.mopa %t, %v, %v : !sme.tile<f32>, !row
  func.call @changes() : () -> ()
  %x = sme.read_slices %t[%i] : !sme.tile<f32>, !row
  return %x : !row
}

// -----

func.func @unbounded(%i: index, %n: index) {
  %first = sme.alloc_tile : !sme.tile<f32>
  // expected-error @below {{cannot tell which part of ZA this handle names}}
  %last = scf.for %k = %i to %n step %n iter_args(%previous = %first) -> !sme.tile<f32> {
    sme.zero %previous, %first : !sme.tile<f32>, !sme.tile<f32>
    %next = sme.alloc_tile : !sme.tile<f32>
    scf.yield %next : !sme.tile<f32>
  }
  return
}
