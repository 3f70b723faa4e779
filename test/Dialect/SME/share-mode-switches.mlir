// RUN: armature-opt %s --sme-share-mode-switches | FileCheck %s

// CHECK-LABEL: func.func private @layer
// CHECK-SAME: arm_streaming
func.func private @layer(%a: memref<?xindex>, %i: index) {
  sme.streaming {
    memref.store %i, %a[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func.func @neighbours
// CHECK-NEXT: arith.addi
// CHECK-NEXT: sme.streaming {
// CHECK-NEXT:   sme.streaming {
// CHECK-NEXT:     memref.store
// CHECK-NEXT:   }
// CHECK-NEXT:   call @layer
// CHECK-NEXT: }
// CHECK-NEXT: memref.store
// CHECK-NEXT: call @layer
func.func @neighbours(%a: memref<?xindex>, %i: index) {
  sme.streaming {
    memref.store %i, %a[%i] : memref<?xindex>
  }
  %j = arith.addi %i, %i : index
  call @layer(%a, %j) : (memref<?xindex>, index) -> ()
  memref.store %j, %a[%i] : memref<?xindex>
  call @layer(%a, %i) : (memref<?xindex>, index) -> ()
  return
}

// CHECK-LABEL: func.func @loops
// CHECK-NEXT: sme.streaming {
// CHECK-NEXT:   scf.for
// CHECK:      vector.vscale
// CHECK-NOT:  sme.streaming
func.func @loops(%a: memref<?xindex>, %n: index) {
  scf.for %i = %n to %n step %n {
    func.call @layer(%a, %i) : (memref<?xindex>, index) -> ()
  }
  scf.for %i = %n to %n step %n {
    %vscale = vector.vscale
    func.call @layer(%a, %vscale) : (memref<?xindex>, index) -> ()
  }
  return
}

// Its callers may be anywhere.
// CHECK-LABEL: func.func @public_layer() {
func.func @public_layer() {
  sme.streaming {}
  return
}

// CHECK-LABEL: func.func @calls_public
// CHECK-NOT: sme.streaming
func.func @calls_public() {
  call @public_layer() : () -> ()
  call @public_layer() : () -> ()
  return
}
