// RUN: armature compile %s --mcpu=neoverse-v2 -o %t.o --header=- | FileCheck %s

func.func private @use(memref<?xi8>)
func.func private @use_vectors(memref<4xvector<[4]xf32>>)

func.func private @inner() attributes {no_inline} {
  %a = memref.alloca() : memref<3000xi8>
  %b = memref.cast %a : memref<3000xi8> to memref<?xi8>
  call @use(%b) : (memref<?xi8>) -> ()
  return
}

// Four vectors of 2048 bits, and the callee's frame.
// CHECK: #define ARMATURE_OUTER_STACK_BYTES 4{{[01][0-9][0-9]$}}
func.func @outer() {
  %a = memref.alloca() : memref<4xvector<[4]xf32>>
  call @inner() : () -> ()
  call @use_vectors(%a) : (memref<4xvector<[4]xf32>>) -> ()
  return
}

// The prologue may skip 1008 bytes to align this frame of 1024.
// CHECK: #define ARMATURE_ALIGNED_STACK_BYTES {{[23]0[0-9][0-9]$}}
func.func @aligned() {
  %a = memref.alloca() {alignment = 1024} : memref<8xi8>
  %b = memref.cast %a : memref<8xi8> to memref<?xi8>
  call @use(%b) : (memref<?xi8>) -> ()
  return
}

// CHECK: The function "unbounded"
// CHECK: Its stack has no known bound.
func.func @unbounded(%n: index) {
  %a = memref.alloca(%n) : memref<?xi8>
  call @use(%a) : (memref<?xi8>) -> ()
  return
}
