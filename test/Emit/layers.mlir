// RUN: armature-opt %s --armature-set-target='cpu=cortex-m55 remarks' --armature-mark-layers --armature-emit-fallback \
// RUN:   --armature-outline-layers --verify-diagnostics | FileCheck %s

memref.global "private" constant @first : memref<2xf32> = dense<[1.0, 2.0]>
memref.global "private" constant @second : memref<2xf32> = dense<[3.0, 4.0]>

// A loop that allocates stays in the entry, which can report a failure, but its kernels leave.
// CHECK-LABEL: func.func @rows(
// CHECK: scf.for
// CHECK-NEXT: memref.alloc
// CHECK-COUNT-3: call @rows.layer0
func.func @rows(%n: index, %x: f32, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  scf.for %i = %n to %n step %n {
    %row = memref.alloc(%n) : memref<?xf32>
    // expected-remark @below {{linalg.fill: fallback}}
    // expected-remark @below {{the layer lies in .text.rows.layer0}}
    linalg.fill ins(%x : f32) outs(%row : memref<?xf32>)
    // expected-remark @below {{linalg.fill: fallback}}
    // expected-remark @below {{the layer lies in .text.rows.layer0}}
    linalg.fill ins(%x : f32) outs(%row : memref<?xf32>)
    // expected-remark @below {{linalg.fill: fallback}}
    // expected-remark @below {{the layer lies in .text.rows.layer0}}
    linalg.fill ins(%x : f32) outs(%row : memref<?xf32>)
    memref.dealloc %row : memref<?xf32>
  }
  return
}

// Layers that differ only in their weights share a function.
// CHECK-LABEL: func.func @model(
// CHECK: call @model.layer0
// CHECK: call @model.layer1
// CHECK: call @model.layer0
// CHECK: func.func private @model.layer0
// CHECK: arith.addf
// CHECK: func.func private @model.layer1
// CHECK-NOT: func.func
!t = memref<2xf32>
func.func @model(%a: !t, %b: !t, %workspace: memref<0xi8>) attributes {armature.workspace_bytes = 0} {
  %first = memref.get_global @first : !t
  %second = memref.get_global @second : !t
  // expected-remark @below {{linalg.add: fallback to scalar loops}}
  // expected-remark @below {{the layer lies in .text.model.layer0 and .rodata.model.layer0.*}}
  linalg.add ins(%a, %first : !t, !t) outs(%b : !t)
  // expected-remark @below {{linalg.mul: fallback}}
  // expected-remark @below {{the layer lies in .text.model.layer1}}
  linalg.mul ins(%b, %first : !t, !t) outs(%a : !t)
  // expected-remark @below {{linalg.add: fallback}}
  // expected-remark @below {{the layer lies in .text.model.layer0 and .rodata.model.layer2.*}}
  linalg.add ins(%a, %second : !t, !t) outs(%b : !t)
  return
}
