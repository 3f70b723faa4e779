// Regions that stay in their function have no frames of their own, so their buffers share one arena.
// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o --header=- | FileCheck %s

// CHECK: STACK_BYTES 24{{[0-9][0-9][0-9]$}}
!row = memref<6000xf32>
func.func @twice(%x: !row, %i: index, %j: index, %k: index) {
  scf.execute_region no_inline {
    %copy = memref.alloc() : !row
    memref.copy %x, %copy : !row to !row
    %element = memref.load %copy[%i] : !row
    memref.store %element, %x[%j] : !row
    memref.dealloc %copy : !row
    scf.yield
  }
  scf.execute_region no_inline {
    %copy = memref.alloc() : !row
    memref.copy %x, %copy : !row to !row
    %element = memref.load %copy[%i] : !row
    memref.store %element, %x[%k] : !row
    memref.dealloc %copy : !row
    scf.yield
  }
  return
}
