// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-bufferize-tensors | FileCheck %s

// A temporary is freed after its last use, and the program's own buffer is left alone.
// CHECK-LABEL: @temporary
// CHECK: %[[OWN:.*]] = memref.alloc() {armature.explicit}
// CHECK: %[[ROOM:.*]] = memref.alloc() {{.*}} : memref<8xf32>
// CHECK: linalg.fill {{.*}} outs(%[[ROOM]]
// CHECK: memref.load %[[ROOM]]
// CHECK-NEXT: memref.dealloc %[[ROOM]]
// CHECK-NOT: memref.dealloc
// CHECK: return %[[OWN]]
func.func @temporary(%x: f32, %i: index) -> memref<f32> {
  %own = memref.alloc() : memref<f32>
  %room = tensor.empty() : tensor<8xf32>
  %filled = linalg.fill ins(%x : f32) outs(%room : tensor<8xf32>) -> tensor<8xf32>
  %changed = tensor.insert %x into %filled[%i] : tensor<8xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %changed[%c0] : tensor<8xf32>
  memref.store %first, %own[] : memref<f32>
  return %own : memref<f32>
}
