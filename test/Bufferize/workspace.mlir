// RUN: armature-opt %s --split-input-file --armature-set-target=cpu=apple-m4 --armature-place-buffers --cse | FileCheck %s
// RUN: not armature-opt %s --split-input-file --armature-set-target=cpu=cortex-m55 --armature-place-buffers -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-HEAP --implicit-check-not=error:

// Scratch starts on a cache line, for which the caller's 16 bytes of alignment may lack 112. Each
// region's scratch is one block, and the two blocks take turns. A small alloca stays.
// CHECK-LABEL: func.func @scratch(
// CHECK-SAME: %[[WORKSPACE:[a-z0-9]+]]: memref<2144xi8>) attributes {armature.workspace_bytes = 2144 : i64}
// CHECK: memref.alloca() {alignment = 16 : i64} : memref<4xf32>
// CHECK: arith.constant 127
// CHECK: %[[ALIGNED:.*]] = memref.view %[[WORKSPACE]]
// CHECK: %[[BLOCK:.*]] = memref.view %[[ALIGNED]][%c0{{.*}} to memref<2032xi8>
// CHECK: sme.streaming
// CHECK-DAG: memref.view %[[BLOCK]][%c0{{.*}} to memref<250xf32>
// CHECK-DAG: memref.view %[[BLOCK]][%c1024{{.*}} to memref<250xf32>
// CHECK: memref.view %[[ALIGNED]][%c0{{.*}} to memref<1008xi8>
// CHECK-NOT: func.func
!t = memref<250xf32>
func.func @scratch(%x: !t, %y: memref<4xf32>, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %small = memref.alloca() : memref<4xf32>
  memref.copy %small, %y : memref<4xf32> to memref<4xf32>
  sme.streaming {
    %a = memref.alloca() : !t
    %b = memref.alloca() : !t
    memref.copy %a, %b : !t to !t
  }
  sme.streaming {
    %c = memref.alloca() : !t
    memref.copy %c, %x : !t to !t
  }
  return
}

// -----

// With no workspace, the SME unit's scratch is aligned on the stack.
// CHECK-LABEL: func.func @on_memrefs(
// CHECK: memref.alloca() {alignment = 128 : i64}
func.func @on_memrefs(%x: memref<250xf32>) {
  sme.streaming {
    %a = memref.alloca() : memref<250xf32>
    memref.copy %a, %x : memref<250xf32> to memref<250xf32>
  }
  return
}

// -----

// The third buffer takes the slot of the first. The size is checked before any work.
// CHECK-LABEL: func.func @slots(
// CHECK-SAME: memref<?xi8>) attributes {armature.dynamic_workspace, armature.size_function = @slots_workspace_bytes
// CHECK: cf.assert {{.*}} {armature.workspace_check}
// CHECK: %[[A:.*]] = memref.view
// CHECK: %[[B:.*]] = memref.view
// CHECK: memref.copy %[[A]], %[[B]]
// CHECK-NEXT: memref.copy %[[B]], %[[A]]
// CHECK-NOT: memref.dealloc
// CHECK: func.func @slots_workspace_bytes(%{{.*}}: index) -> index
!v = memref<?xf32>
func.func @slots(%n: index, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %a = memref.alloc(%n) : !v
  %b = memref.alloc(%n) : !v
  memref.copy %a, %b : !v to !v
  memref.dealloc %a : !v
  %c = memref.alloc(%n) : !v
  memref.copy %b, %c : !v to !v
  memref.dealloc %b : !v
  memref.dealloc %c : !v
  return
}

// -----

// A size that is the same on every trip needs no loop to find it.
// CHECK-LABEL: func.func @invariant_workspace_bytes(
// CHECK-NOT: scf.for
// CHECK: return
!v = memref<?xf32>
func.func @invariant(%x: !v, %trips: index, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %trips step %c1 {
    %n = memref.dim %x, %c0 : !v
    %row = memref.alloc(%n) : !v
    memref.copy %x, %row : !v to !v
    memref.dealloc %row : !v
  }
  return
}

// -----

// A size that depends on data stays on the heap, with the buffer that a branch mixes with it.
// CHECK-LABEL: func.func @data(
// CHECK-COUNT-2: memref.alloc(
// CHECK: memref.dealloc
!v = memref<?xf32>
func.func @data(%size: memref<index>, %n: index, %which: i1, %workspace: memref<0xi8>)
    attributes {armature.workspace_bytes = 0} {
  %either = scf.if %which -> !v {
    %a = memref.alloc(%n) : !v
    scf.yield %a : !v
  } else {
    %loaded = memref.load %size[] : memref<index>
    // NO-HEAP: :[[@LINE+1]]:10: error: the size of a temporary of type 'memref<?xf32>' depends on data
    %b = memref.alloc(%loaded) : !v
    scf.yield %b : !v
  }
  memref.dealloc %either : !v
  return
}
