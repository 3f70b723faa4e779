// RUN: armature-opt %s --split-input-file --armature-set-target=cpu=cortex-m55 --armature-place-buffers --verify-diagnostics | FileCheck %s
// RUN: armature-opt %s --split-input-file --armature-set-target='cpu=neoverse-v2 stack-limit=1000' --armature-place-buffers | FileCheck %s --check-prefix=HEAP

// The third buffer takes the place of the first.
// CHECK-LABEL: func.func @workspace
// CHECK-SAME: memref<40000xi8>) attributes {armature.workspace_bytes = 40000 : i64}
// CHECK-COUNT-3: memref.view
// CHECK-NOT: memref.dealloc
!big = memref<5000xf32>
func.func @workspace(%x: !big, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %a = memref.alloc() : !big
  memref.copy %x, %a : !big to !big
  %b = memref.alloc() : !big
  memref.copy %a, %b : !big to !big
  memref.dealloc %a : !big
  %c = memref.alloc() : !big
  memref.copy %b, %c : !big to !big
  memref.dealloc %b : !big
  memref.copy %c, %x : !big to !big
  memref.dealloc %c : !big
  return
}

// Together they would pass the limit; one after the other they do not.
// CHECK-LABEL: func.func @stack
// CHECK-NEXT: memref.alloca() {alignment = 16 : i64} : memref<20000xi8>
// CHECK-NOT: memref.alloc
// HEAP-LABEL: func.func @stack
// HEAP-NEXT: memref.alloc()
func.func @stack(%x: !big, %n: index) {
  %a = memref.alloc() : !big
  memref.copy %x, %a : !big to !big
  memref.dealloc %a : !big
  %bounded = affine.min affine_map<(n) -> (n, 5000)>(%n)
  %b = memref.alloc(%bounded) : memref<?xf32>
  memref.copy %x, %b : !big to memref<?xf32>
  memref.dealloc %b : memref<?xf32>
  return
}

// -----

// A caller has only what its callee leaves.
!big = memref<5000xf32>
func.func private @callee(%x: !big) {
  %a = memref.alloc() : !big
  memref.copy %x, %a : !big to !big
  memref.dealloc %a : !big
  return
}
func.func @caller() {
  // expected-error @below {{a temporary of 20000 bytes does not fit in the stack limit of 32768 bytes}}
  %a = memref.alloc() : !big
  call @callee(%a) : (!big) -> ()
  memref.dealloc %a : !big
  return
}

// -----

func.func @unbounded(%n: index) {
  // expected-error @below {{the size of a temporary of type 'memref<?xf32>' has no bound}}
  %a = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  return
}
